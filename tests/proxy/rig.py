"""A logging upstream on loopback, and the built proxy in front of it."""

import contextlib
import http.client
import json
import socket
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.product import Server
from support.waiting import eventually

CREDENTIAL = "sk_test/upstream+0123456789"
TOKEN = "token-of-support-1"
OTHER_TOKEN = "token-of-support-2"
SECRETS = {"SHOP_KEY": CREDENTIAL, "TOKEN_1": TOKEN, "TOKEN_2": OTHER_TOKEN}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
JSON = {"Content-Type": "application/json"}

POLICY = """\
version: 1
tools:
  refund:
    fields: {amount: amount, currency: USD}
    limits:
      - {amount: 250 USD, over: narrow}
      - {amount: 1000 USD, over: review}
      - {amount: 5000 USD, over: block}
  export: {limits: [{arg: rows, max: 100, over: narrow}]}
  close: {risk: high}
  cite: {evidence: [order]}
  free: {}
"""

HEAD = """\
version: 1
upstream: UPSTREAM
credential: {env: SHOP_KEY}
callers:
  support-1: {env: TOKEN_1}
  support-2: {env: TOKEN_2}
"""

ROUTES = f"""{HEAD}\
headers: {{Shop-Version: "2026-01-01"}}
routes:
  POST /refunds: refund
  POST /form/refunds: {{tool: refund, body: form}}
  POST /orders/{{order}}/refunds:
    tool: refund
    target: "order:{{order}}"
    query: [notify]
    header_args: {{account: Shop-Account}}
  GET /orders/{{order}}: free
  HEAD /orders/{{order}}: free
  GET /orders/purge: unlisted
  DELETE /orders/{{order}}: close
  DELETE /accounts/{{order}}: close
  POST /orders/{{order}}/ship: {{tool: free, body: none}}
  GET /files/{{name}}.json: free
  GET /export: export
  GET /export/{{rows}}: export
  GET /top/{{rows}}: export
  GET /top/100: unlisted
  GET /search:
    tool: free
    query: [filter.name]
    types: {{limit: number, page.size: number, paid: boolean, tag: list}}
  POST /form: {{tool: free, body: form}}
  PUT /json: free
  POST /cite: cite
  POST /strict: {{tool: free, no_effect: [402]}}
"""


@dataclass
class Arrival:
    method: str
    target: str
    headers: http.client.HTTPMessage
    body: str


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.log.append(Arrival(self.command, self.path, self.headers, body))
        with contextlib.suppress(ConnectionError):
            self.server.behave(self)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = serve

    def answer(self, status=200, body=b'{"ok":true}', headers=()):
        self.send_response(status)
        for name, value in [("Content-Length", len(body)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def hang_up(self):
        self.close_connection = True

    def log_message(self, *_):
        pass


class Upstream(ThreadingHTTPServer):
    """Keeps each request in `log`, and answers as `behave` does."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def reset(self):
        self.log = []
        self.behave = Handler.answer

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Proxy(Server):
    """`warrant proxy` on a free loopback port."""

    def __init__(self, warrant, upstream_url, routes=ROUTES, options=(), env=None):
        self.warrant = warrant
        self.log = warrant.folder / "proxy.log"
        file = warrant.write("routes.yaml", routes.replace("UPSTREAM", upstream_url))
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                warrant.command("proxy", file, "--json", "--listen", "127.0.0.1:0", *options),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=warrant.folder,
                env={**warrant.env, **SECRETS, **(env or {})},
            )
        with self.process.stdout as out:
            line = out.readline()
        assert line, self.log.read_text()
        self.url = json.loads(line)["url"]
        self.port = int(self.url.rsplit(":", 1)[1])

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        if error:
            self.kill()
        elif self.process.returncode is None:
            self.stop()

    def send(self, line, body=None, headers=None, token=TOKEN, **options):
        """`line` is a method and a target. Text goes as a form, and a dict as JSON."""
        kind = {} if body is None else FORM if isinstance(body, str) else JSON
        return self.request(*line.split(" "), token, body, {**kind, **(headers or {})}, **options)

    def open_raw(self, line, *headers, body=b""):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        lines = [f"{line} HTTP/1.1", "Host: proxy", f"Authorization: Bearer {TOKEN}", *headers]
        connection.sendall("\r\n".join([*lines, "", ""]).encode("latin-1") + body)
        return connection

    def raw(self, line, *headers, body=b""):
        """The status for a request that an HTTP library would not send."""
        with self.open_raw(line, *headers, body=body) as connection:
            return status_on(connection)

    def payloads(self, kind):
        rows = self.warrant.run("export").lines[:-1]
        return [json.loads(r["payload"]) for r in rows if json.loads(r["entry"])["kind"] == kind]

    def last_proposal(self):
        return self.payloads("decision")[-1]["proposal"]

    def receipts(self):
        return [row["status"] for row in self.warrant.entries() if row["kind"] == "receipt"]


def status_on(connection):
    with connection.makefile("rb") as answer:
        return int(answer.readline().split()[1])


def pending_review(warrant):
    return eventually(lambda: warrant.run("review", "list", "--json").lines)[0]["id"]
