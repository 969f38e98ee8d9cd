"""Drives the built binary as a user would: a working folder, commands, and a server."""

import base64
import contextlib
import http.client
import itertools
import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHECKED = ROOT / "build" / "checked" / "warrant"  # with ASan and UBSan
RELEASE = ROOT / "build" / "warrant"  # for load, and where a sanitizer gets in the way

# Where each Warrant keeps its ledgers, unless its test says: "sqlite" or "postgres".
STORE = os.environ.get("WARRANT_TEST_STORE", "sqlite")

# The run on SQLite has had the sanitizers' attention, and tests/postgres gives it to the other.
USUAL = RELEASE if STORE == "postgres" else CHECKED

# A sanitizer's report must not pass for one of the product's own exit statuses.
SANITIZER_EXIT = 99

REFUNDS = """\
version: 1
tools:
  issue_refund:
    evidence: [order]
    limits:
      - {amount: 250 USD, over: narrow}
      - {amount: 1000 USD, over: review}
      - {amount: 5000 USD, over: block}
"""


def refund(value=80, **members):
    """Under REFUNDS: 80 is admitted, 380 narrowed, 2400 held and 9500 blocked."""
    return {
        "actor": "support-1",
        "action": "issue_refund",
        "amount": {"value": value, "currency": "USD"},
        "evidenceRefs": ["order:987"],
        **members,
    }


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def decode_warrant(token):
    return base64.urlsafe_b64decode(token + "=" * (-len(token) % 4)).decode()


def encode_warrant(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return json_lines(self.out)

    @property
    def json(self):
        (only,) = self.lines
        return only


def postgres():
    from support import postgres  # only a run that needs it needs libpq

    return postgres


class Warrant:
    """The binary, run in a folder of its own, with state in the default place."""

    def __init__(self, folder, binary=USUAL, env=None, store=STORE):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.binary = binary
        self.state = self.folder / ".warrant"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("WARRANT_") and not name.lower().endswith("_proxy")
        }
        self.env["ASAN_OPTIONS"] = self.env["UBSAN_OPTIONS"] = f"exitcode={SANITIZER_EXIT}"
        self.store = store
        if store == "postgres":
            self.env["WARRANT_DATABASE"] = self.database_of(self.state)
        self.env.update(env or {})

    @property
    def url(self):
        """The database's URL, or None on SQLite."""
        return self.env.get("WARRANT_DATABASE")

    def database_of(self, state):
        return postgres().shared().url_for((self.folder / state).resolve())

    def command(self, *arguments):
        """On PostgreSQL, another state folder has another database."""
        words = list(map(str, arguments))
        states = [value for word, value in itertools.pairwise(words) if word == "--state"]
        states += [word.removeprefix("--state=") for word in words if word.startswith("--state=")]
        if self.store == "postgres" and states and "--database" not in words:
            words[:0] = ["--database", self.database_of(states[0])]
        return [str(self.binary), *words]

    def run(self, *arguments, stdin=b"", expect=0, env=None, **options):
        """Runs a command and checks its exit status, unless `expect` is None."""
        done = subprocess.run(
            self.command(*arguments),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.folder,
            env={**self.env, **(env or {})},
            timeout=300,
            **options,
        )
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert 0 <= result.status < SANITIZER_EXIT, result.err
        assert expect is None or result.status == expect, result
        return result

    def write(self, name, content):
        """Writes text, bytes, or anything else as JSON, and returns the file's name."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def apply(self, policy=REFUNDS):
        self.run("policy", "apply", self.write("policy.yaml", policy))
        return self

    def decide_all(self, proposals, *options):
        text = "".join(json.dumps(proposal) + "\n" for proposal in proposals)
        result = self.run("decide", "--json", *options, stdin=text, expect=None)
        assert result.status in (0, 3, 4, 5), result
        return result.lines

    def decide(self, proposal, *options):
        (decision,) = self.decide_all([proposal], *options)
        return decision

    def redeem(self, decision, action=None, **options):
        """The redemption, or the problem with its `reasonCodes`."""
        text = json.dumps(decision["granted"] if action is None else action)
        arguments = ["redeem", "--json", "--warrant", decision["warrant"], "-"]
        result = self.run(*arguments, stdin=text, expect=None, **options)
        assert result.status == (0 if result.json.get("redeemed") else 1), result
        return result.json

    def key(self, role, name=None, actor=None):
        pattern = ["--actor", actor] if actor else []
        return self.run(
            "key", "create", "--role", role, "--name", name or role, *pattern
        ).out.strip()

    def pubkey(self):
        return self.run("pubkey").out.strip()

    def size(self):
        return int(self.run("checkpoint").out.split("\n")[1])

    def entries(self):
        return self.run("log", "--json").lines

    def tables(self):
        """The ledger as a SQLite connection, to read. On PostgreSQL that is to a mirror of it."""
        if self.url:
            return postgres().as_sqlite(self.url)
        return contextlib.closing(sqlite3.connect(self.state / "default.db", timeout=60))

    def count_rows(self):
        """As size(), but quick enough to poll."""
        if self.url:
            return postgres().count_rows(self.url)
        with self.tables() as database:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0]

    @contextlib.contextmanager
    def database(self):
        """The same with no triggers, as someone who can write the database would have it."""
        with self.tables() as database:
            triggers = database.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'")
            for (name,) in triggers.fetchall():
                database.execute(f"DROP TRIGGER {name}")
            yield database
            database.commit()

    @contextlib.contextmanager
    def locked(self):
        """Holds the ledger's head, as another writer would."""
        with postgres().locked(self.url) if self.url else self.tables() as rival:
            if not self.url:
                rival.execute("BEGIN IMMEDIATE")
            yield

    @contextlib.contextmanager
    def without_room(self, server):
        """None of this server's writes can be committed."""
        if self.url:
            with postgres().full(self.url):
                yield
            return
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))

    def copy_state(self, state):
        """Copies the secret and the ledger to another state folder, as a careless backup would."""
        shutil.rmtree(state, ignore_errors=True)
        shutil.copytree(self.state, state)
        if self.url:
            postgres().copy_ledger(self.url, self.database_of(state))

    def places_holding(self, text):
        """The names of the state folder's files that hold a text, and of the database."""
        files = (path for path in self.state.rglob("*") if path.is_file())
        places = {path.name: path.read_bytes() for path in files}
        if self.url:
            places["the database"] = postgres().stored_bytes(self.url)
        return [name for name, content in places.items() if text.encode() in content]

    def stored_bytes(self):
        """All that the state folder and the database hold."""
        files = b"".join(path.read_bytes() for path in self.state.rglob("*") if path.is_file())
        return files + (postgres().stored_bytes(self.url) if self.url else b"")

    @contextlib.contextmanager
    def serve(self, *options, **process_options):
        server = Server(self, options, process_options)
        try:
            yield server
        except BaseException:
            server.kill()
            raise
        if server.process.returncode is None:
            server.stop()


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """`warrant serve` on a free loopback port."""

    def __init__(self, warrant, options, process_options):
        self.log = warrant.folder / "server.log"
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                warrant.command("serve", "--json", "--listen", "127.0.0.1:0", *options),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=warrant.folder,
                env=warrant.env,
                **process_options,
            )
        with self.process.stdout as out:
            line = out.readline()
        assert line, self.log.read_text()
        self.url = json.loads(line)["url"]
        self.link = json.loads(line).get("signIn")
        self.metrics_url = json.loads(line).get("metrics")
        self.port = int(self.url.rsplit(":", 1)[1])

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, method, path, key=None, body=None, headers=None, connection=None):
        """A path with no leading slash is under /api/v1. A body that is not text goes as JSON."""
        if body is not None and not isinstance(body, str | bytes):
            body = json.dumps(body)
        headers = {**({"Authorization": f"Bearer {key}"} if key else {}), **(headers or {})}
        with contextlib.ExitStack() as stack:
            connection = connection or stack.enter_context(contextlib.closing(self.connect()))
            connection.request(
                method,
                path if path.startswith("/") else f"/api/v1/{path}",
                body.encode() if isinstance(body, str) else body,
                headers,
            )
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read().decode())

    def get(self, path, key=None, **options):
        return self.request("GET", path, key, **options)

    def post(self, path, key, body=None, **options):
        return self.request("POST", path, key, body, **options)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(timeout=120) == 0, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
