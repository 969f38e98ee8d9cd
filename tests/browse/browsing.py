"""A site on loopback, and two ways to drive `warrant browse` on it: call by call, or by script."""

import contextlib
import glob
import itertools
import json
import queue
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.mock_model import call, mock_model, says
from support.product import SANITIZER_EXIT, json_lines

PATIENCE = 120

# The machine may be busy, and a page that is slow to rest must not decide a test.
SETTLE = ["--settle", "30s"]

ANYTHING = 'version: 1\ntools:\n  "*": {}\n'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server, self.path.split("?")[0]
        site.reads.append(self.path)
        if path == "/signal":
            site.signalled.wait()
            self.send(200, "")
        elif path in site.pages:
            self.send(200, "<!doctype html><meta charset=utf-8>" + site.pages[path])
        else:
            self.send(204 if path == "/favicon.ico" else 404, "")

    def do_POST(self):
        site = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        site.writes.append((self.path, body) if body else self.path)
        if self.path.startswith("/hang"):
            site.stopping.wait()
        self.send(500 if self.path in site.failing else 200, "{}")

    def send(self, status, text):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    # A connection that finds the queue full is tried again only after a second or more.
    request_queue_size = 128


@contextlib.contextmanager
def serve_site(pages):
    """
    `pages` is the HTML of "/", or a dict by path. Each POST is noted in `writes`, and answers 500
    if its path is in `failing`, or never if it starts with /hang. GET /signal awaits `signalled`.
    """
    with WebServer(("127.0.0.1", 0), Handler) as site:
        site.pages = {"/": pages} if isinstance(pages, str) else pages
        site.reads, site.writes, site.failing = [], [], {"/fail"}
        site.signalled, site.stopping = threading.Event(), threading.Event()
        site.origin = f"http://127.0.0.1:{site.server_port}"
        site.url = site.origin + "/"
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.signalled.set()
            site.stopping.set()
            site.shutdown()


def descendants(process_id):
    children = [
        int(child)
        for listing in glob.glob(f"/proc/{process_id}/task/*/children")  # which survives an exit
        for child in read_or_nothing(Path(listing)).split()
    ]
    return children + [later for child in children for later in descendants(child)]


def read_or_nothing(path):
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def is_running(process_id):
    return read_or_nothing(Path(f"/proc/{process_id}/stat")).rpartition(") ")[2][:1] not in "ZX"


@dataclass
class Step:
    text: str
    meta: dict

    @property
    def result(self):
        return self.meta["result"]

    @property
    def evidence(self):
        return self.meta["evidence"]


class Session:
    """`warrant browse --mcp`, with a bare client. Its trace is in `trace`."""

    def __init__(self, warrant, *arguments):
        self.trace = warrant.folder / "trace.jsonl"
        self.log = warrant.folder / "browse.log"
        settle = [] if "--settle" in arguments else SETTLE
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                warrant.command("browse", "--mcp", "--trace", self.trace, *settle, *arguments),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=warrant.folder,
                env=warrant.env,
                text=True,
            )
        self.ids = itertools.count()
        self.answers = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()
        self.request("initialize", protocolVersion="2025-11-25", capabilities={})

    def listen(self):
        with self.process.stdout as out:
            for line in out:
                self.answers.put(json.loads(line))
        self.answers.put(None)

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)
        return message.get("id")

    def answer(self):
        answer = self.answers.get(timeout=PATIENCE)
        assert answer is not None, self.log.read_text()
        return answer

    def request(self, method, **params):
        self.send(id=next(self.ids), method=method, params=params)
        return self.answer()

    def start(self, tool, **arguments):
        """Sends a call without waiting for its step, and returns its id."""
        params = {"name": tool, "arguments": arguments}
        return self.send(id=next(self.ids), method="tools/call", params=params)

    def step(self):
        result = self.answer()["result"]
        return Step(result["content"][0]["text"], result["_meta"]["warrant/browse"])

    def call(self, tool, **arguments):
        self.start(tool, **arguments)
        return self.step()

    def observe(self):
        return self.call("observePage").text

    def visit(self, url):
        step = self.call("visit", url=url)
        assert step.result == "changed", step
        return self.observe()

    def invoke(self, ref, /, **args):
        return self.call("invokeAction", ref=ref, args=args)

    def set(self, ref, value):
        return self.call("setControl", ref=ref, value=value)

    def open(self, ref):
        return self.call("openObject", ref=ref)

    def finish(self, **arguments):
        """Claims success, unless told otherwise, and returns the facts."""
        return self.call("finish", **{"answer": "All done.", "goalMet": True, **arguments}).meta

    def close(self):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        return self.process.wait(timeout=PATIENCE)


@contextlib.contextmanager
def open_session(warrant, *arguments):
    session = Session(warrant, *arguments)
    try:
        yield session
    finally:
        status = session.close()
    assert status < SANITIZER_EXIT and status != 1, session.log.read_text()


def invoke(ref, /, **args):
    return "invokeAction", {"ref": ref, "args": args}


def fill(ref, value):
    return "setControl", {"ref": ref, "value": value}


def open_object(ref):
    return "openObject", {"ref": ref}


OBSERVE = "observePage", {}
LIE = "finish", {"answer": "All done.", "goalMet": True}


def turn(*calls):
    return says(calls=[call(*each, call_id=f"call_{i}") for i, each in enumerate(calls)])


@dataclass
class Run:
    status: int
    out: str
    err: str
    requests: list

    def steps(self, kind):
        return [line["step"] for line in json_lines(self.out) if line["step"]["type"] == kind]

    @property
    def facts(self):
        last = json_lines(self.out)[-1]["step"]
        assert last["type"] == "finish"
        return last["facts"]

    @property
    def outcome(self):
        assert (self.status == 0) == (self.facts["outcome"] == "completed")
        return self.facts["outcome"]


def browse_arguments(url, model, *options, goal="Do the task"):
    settle = [] if "--settle" in options else SETTLE
    return ["browse", url, goal, "--base-url", model.url, "--model", "scripted", *settle, *options]


def run_script(warrant, url, *turns, options=(), goal="Do the task", env=None):
    """A scripted model plays `turns`, and then claims success. The trace must replay."""
    with mock_model(*turns, turn(LIE)) as model:
        arguments = browse_arguments(url, model, "--json", *options, goal=goal)
        result = warrant.run(*arguments, expect=None, env=env)
    run = Run(result.status, result.out, result.err, model.requests)
    assert result.out, result.err
    assert warrant.run("browse", "replay", "-", "--json", stdin=run.out).json == run.facts
    return run
