"""Holds the release binary, in 256 MiB of address space, to the table in docs/limits.md."""

import contextlib
import json
import re
import resource
import subprocess

import pytest
from proxy.rig import SECRETS, Proxy, Upstream
from serve.serving import KIB, MIB, Capped, cpu_seconds, head, open_tcp, read_response
from support.product import ROOT
from support.waiting import eventually

from .limit_cases import CASES, FILES, POLICY, proposal

UNITS = {"": 1, "bytes": 1, "KiB": KIB, "MiB": MIB}


def stated_limits():
    doc = (ROOT / "docs" / "limits.md").read_text()
    table = re.search(r"## Input\n.*?---\|\n(.*?)\n\n", doc, re.DOTALL)[1]
    for row in re.sub(r"\[(.*?)\]\(.*?\)", r"\1", table).splitlines():
        what, limit = (cell.strip() for cell in row.split("|")[1:3])
        terms = re.findall(r"([\d,]+) ?(\w*)", limit)
        if not what.startswith("**"):
            yield what, sum(int(number.replace(",", "")) * UNITS[unit] for number, unit in terms)


LIMITS = dict(stated_limits())


class Rig:
    """Each way of sending returns a status and what was said, and adds its cost to `costs`."""

    def __init__(self, warrant, server, proxy, upstream):
        self.warrant, self.server, self.proxy, self.upstream = warrant, server, proxy, upstream
        self.key = warrant.key("admin")
        self.pubkey = warrant.pubkey()
        self.costs = []

    def measure(self, server, send):
        before = cpu_seconds(server.process)
        answer = send()
        self.costs.append(cpu_seconds(server.process) - before)
        return f"{answer.status} {answer.text}"

    def get(self, path, headers=None):
        return self.measure(self.server, lambda: self.server.get(path, self.key, headers=headers))

    def post(self, path, body, headers=None):
        if isinstance(body, dict):
            body = json.dumps(body)
        path = path if path.startswith("/") else f"/api/v1/{path}"
        headers = {"Authorization": f"Bearer {self.key}", **(headers or {})}

        def send():
            with contextlib.closing(self.server.connect()) as connection:
                with contextlib.suppress(ConnectionError):  # it was answered before its end
                    connection.request("POST", path, body, headers)
                return read_response(connection.sock)

        return self.measure(self.server, send)

    def through_proxy(self, *request):
        return self.measure(self.proxy, lambda: self.proxy.send(*request))

    def run(self, *arguments, stdin="/dev/null", env=None):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with (self.warrant.folder / stdin).open("rb") as source:
            done = subprocess.run(
                self.warrant.command(*arguments),
                stdin=source,
                capture_output=True,
                cwd=self.warrant.folder,
                env=self.warrant.env | SECRETS | (env or {}),
                timeout=300,
            )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.costs.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        assert 0 <= done.returncode <= 5, done.stderr
        return f"{done.returncode} {(done.stderr + done.stdout)[:2000].decode()}"

    def ask_gateway(self, server, request):
        """The cost is the gateway's own, without its server's."""
        params = {"protocolVersion": "2025-11-25", "capabilities": {}}
        hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
        log = self.warrant.folder / "gateway.log"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        place = {"cwd": self.warrant.folder, "env": self.warrant.env}
        command = self.warrant.command("mcp", "--", *server)
        with (
            log.open("w") as err,
            subprocess.Popen(command, stderr=err, **pipes, **place) as gateway,
        ):
            for line in (json.dumps(hello), request):
                print(line, file=gateway.stdin, flush=True)
                answer = gateway.stdout.readline()
            self.costs.append(cpu_seconds(gateway))
        assert gateway.returncode == 0
        return answer + log.read_text()


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    warrant = Capped(tmp_path_factory.mktemp("limits")).apply(POLICY)
    for name, text in FILES.items():
        warrant.write(name, text)
    with (
        warrant.serve("--timeout", "1h") as server,
        Upstream() as upstream,
        Proxy(warrant, upstream.url) as proxy,
    ):
        yield Rig(warrant, server, proxy, upstream)


def test_each_stated_limit_has_a_case():
    assert list(LIMITS) == list(CASES)


@pytest.mark.parametrize("what", LIMITS)
def test_input_over_a_limit_is_refused_within_a_second(rig, what):
    case, limit = CASES[what], LIMITS[what]
    far = 10 * limit if case.far is None else case.far
    rig.costs.clear()
    for size in filter(None, [limit + 1, far]):
        said = case.send(rig, size)
        assert re.search(case.refusal, said), said[:600]
        assert not said.startswith("0 ") or "deny" in said
        assert '"allowed":true' not in said
    assert max(rig.costs) < 1
    if case.exact:
        said = case.send(rig, limit)
        assert not re.search(case.refusal, said), said[:600]
        assert "out of memory" not in said
    assert '"allowed":true' in rig.post("admissions", proposal("free"))


def test_a_declared_length_is_refused_before_any_of_the_body(rig):
    with open_tcp(rig.server) as caller:
        caller.sendall(head("POST /api/v1/admissions", rig.key, f"Content-Length: {2**50}"))
        assert read_response(caller).status == 413


def test_a_body_that_never_ends_is_refused(rig):
    endless = iter(lambda: b" " * MIB, None)
    assert rig.post("admissions", endless).startswith("413 ")
    assert rig.costs[-1] < 1


def test_a_body_within_its_limit_that_does_not_fit_in_memory_stops_nothing(rig):
    said = rig.post("correlations", '{"receipts":[' + "{}," * (10 * MIB) + "{}]}")
    assert re.match("503 .*out-of-memory", said)
    assert '"allowed":true' in rig.post("admissions", proposal("free"))


def test_requests_over_a_key_s_rate_are_refused_unparsed(rig):
    creation = ["key", "create", "--role", "enforcer", "--name", "slow", "--rate", "2/h"]
    slow = {"Authorization": f"Bearer {rig.warrant.run(*creation).out.strip()}"}
    answers = [rig.post("admissions", proposal("free"), slow)[:3] for _ in range(3)]
    assert answers == ["200", "200", "429"]
    assert rig.post("admissions", "[" * MIB, slow).startswith("429 ")
    assert rig.costs[-1] < 1


def test_connections_past_the_limit_wait_their_turn(tmp_path):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    warrant = Capped(tmp_path).apply()
    with warrant.serve("--timeout", "1h", preexec_fn=few_files) as server:
        with contextlib.ExitStack() as crowd:
            callers = [crowd.enter_context(open_tcp(server)) for _ in range(200)]
            for caller in callers:
                caller.sendall(head("GET /healthz", "none", "Connection: close"))
            assert all(read_response(caller).status == 200 for caller in callers)
        eventually(lambda: server.get("/readyz").status == 200)
