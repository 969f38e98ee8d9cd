"""Under each limit, each door runs nothing and says why. The SDKs' tests are in tests/sdk."""

import subprocess

import pytest
from hook.hosts import HOSTS, Project
from proxy.rig import Proxy, Upstream
from rig import Rig, words
from support.product import Warrant
from support.schemas import check_problem
from support.waiting import eventually
from tenants.limited import make_key, set_quota

OPEN = 'version: 1\ntools: {"*": {}}\n'
ASKING = "version: 1\ntools: {Bash: {risk: high}}\n"
EVALUATION = {
    "subject": {"type": "agent", "id": "a"},
    "action": {"name": "read"},
    "resource": {"type": "order", "id": "7"},
}

# A word of the explanation, and the server's status and code.
LIMITS = {
    "suspended": (403, "tenant-suspended"),
    "quota": (429, "over-quota"),
    "rate": (429, "rate-limited"),
    "expired": (401, "unauthenticated"),
}


class Gate:
    """A server, and an enforcer's key that works until `impose`."""

    def __init__(self, warrant, server, limit):
        self.warrant, self.server, self.limit = warrant, server, limit
        self.key = make_key(warrant, "enforcer", "--rate", "30/h")
        self.env = {"WARRANT_SERVER": server.url, "WARRANT_KEY": self.key}

    def impose(self):
        if self.limit == "suspended":
            self.warrant.run("tenant", "suspend", "default")
        elif self.limit == "quota":
            set_quota(self.warrant, 1)
        elif self.limit == "rate":
            eventually(lambda: self.server.get("checkpoint", self.key).status == 429)
        else:
            self.warrant.run("key", "rotate", "enforcer", "--overlap", "1h", "--expires", "1ms")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(params=LIMITS)
def gate(request, project):
    with project.apply(OPEN).serve() as server:
        yield Gate(project, server, request.param)
    assert project.run("usage", "--json").json["decisions"] == 1


def test_authzen(gate):
    def ask(route):
        return gate.server.post(f"/access/v1/{route}", gate.key, EVALUATION)

    assert ask("evaluation").json["decision"] is True
    gate.impose()
    status, code = LIMITS[gate.limit]
    for route in ["evaluation", "evaluations"]:
        problem = check_problem(ask(route), status)
        assert problem["code"] == code and gate.limit in problem["detail"]


def test_an_authzen_batch_is_false_from_where_the_quota_ends(blank):
    key = blank.apply(OPEN).key("enforcer")
    set_quota(blank, 2)
    with blank.serve() as server:
        batch = {**EVALUATION, "evaluations": [{}] * 4}
        results = server.post("/access/v1/evaluations", key, batch).json["evaluations"]
    assert [result["decision"] for result in results] == [True, True, False, False]
    assert results[3]["context"]["error"]["status"] == 429
    blank.run("verify")


def test_the_hook_and_run(gate, project):
    assert project.answer("claude", project.shell_event("claude", "ls"), env=gate.env) == "pass"
    gate.impose()
    for host in HOSTS:
        result = project.hook(host, project.shell_event(host, "ls"), env=gate.env, expect=2)
        assert result.out == "" and gate.limit in result.err

    command = project.command("run", "--", "echo", "ran")
    done = subprocess.run(command, env=project.env | gate.env, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (125, "") and gate.limit in done.stderr


@pytest.mark.parametrize("limit", ["quota", "rate"])
def test_a_host_s_approval_is_not_left_for_a_later_action(project, limit):
    """The limit has room for the question, but not for the decision that follows the answer."""
    key = make_key(
        project.apply(ASKING), "enforcer", "--rate", "2/h" if limit == "rate" else "none"
    )
    set_quota(project, 1 if limit == "quota" else "none")
    before, after = (project.shell_event("claude", "ls", after) for after in [False, True])
    with project.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        assert project.answer("claude", before, env=remote) == "ask"
        project.hook("claude", after, env=remote)
    assert project.kinds() == ["tenancy", "review", "succeeded"]
    project.run("correlate", expect=1)
    set_quota(project, "none")
    with project.serve() as server:
        remote["WARRANT_SERVER"] = server.url
        assert project.answer("claude", before, env=remote) == "ask"


def test_the_proxy(gate, project):
    with Upstream() as upstream, Proxy(project, upstream.url, env=gate.env) as proxy:
        assert proxy.send("GET /orders/1").status == 200
        gate.impose()
        response = proxy.send("GET /orders/1")
    expected = (503, "unavailable") if gate.limit == "expired" else LIMITS[gate.limit]
    assert (response.status, response.json["code"]) == expected
    assert gate.limit in response.json["detail"]
    assert len(upstream.log) == 1
    if response.status == 429:
        longest = 3600 if gate.limit == "rate" else 31 * 86400
        assert 0 < int(response.headers["Retry-After"]) == response.json["retryAfter"] <= longest
    else:
        assert "Retry-After" not in response.headers


def test_the_proxy_on_local_state_says_when_to_retry(project):
    set_quota(project.apply(OPEN), 1)
    with Upstream() as upstream, Proxy(project, upstream.url) as proxy:
        first, second = (proxy.send("GET /orders/1") for _ in range(2))
    assert (first.status, second.status) == (200, 429)
    assert 0 < int(second.headers["Retry-After"]) <= 31 * 86400


def test_the_mcp_gateway(gate, project):
    rig = Rig(project)
    with rig.stack:
        upstream = rig.upstream()
        client = rig.connect(*upstream.operands, env=gate.env)
        assert not client.call("environment").get("isError")
        gate.impose()
        result = client.call("environment")
    assert result["isError"] and gate.limit in words(result)
    assert len(upstream.calls) == 1


@pytest.mark.parametrize("role", ["enforcer", "agent"])
def test_a_gateway_lists_more_tools_than_its_rate(tmp_path, role):
    rig = Rig(Warrant(tmp_path).apply(OPEN))
    key = make_key(rig.warrant, role, "--rate", "1/h")
    with rig.warrant.serve() as server, rig.stack:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        client = rig.connect(*rig.upstream().operands, env=remote)
        assert len(client.tools()) > 1
        assert not client.call("environment").get("isError")
