"""A gateway between a bare client and the logging upstream, over any transport and revision."""

import contextlib
import http.client
import itertools
import json
import queue
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

from support import waiting

OLD, LEGACY, MODERN = "2025-06-18", "2025-11-25", "2026-07-28"
META = "io.modelcontextprotocol/"
PEERS = Path(__file__).parent / "peers"
PATIENCE = 90
CAPABILITIES = {"elicitation": {}, "sampling": {}, "roots": {}}
FORM_ANSWER = {"action": "accept", "content": {"name": "A"}}

POLICY = """\
version: 1
tools:
  "*": {}
  pay:
    fields: {amount: amount, currency: currency, recipient: to}
    limits:
      - {amount: 250 USD, over: narrow}
      - {amount: 1000 USD, over: review}
      - {amount: 5000 USD, over: block}
  read_inbox: {returns: [untrusted]}
  send_email: {surface: external}
"""


def payment(amount=80, **more):
    """Under POLICY: 80 is admitted, 380 narrowed, 2400 held and 9500 blocked."""
    return {"amount": amount, "currency": "USD", "to": "customer:1", **more}


def words(result):
    return " ".join(block.get("text", "") for block in result["content"])


def decision(result):
    return result["_meta"]["warrant/decision"]


def eventually(look):
    return waiting.eventually(look, PATIENCE)


class Upstream:
    def __init__(self, log, options):
        self.log = log
        self.command = [sys.executable, str(PEERS / "upstream.py"), "--log", str(log), *options]
        self.operands = ["--", *self.command]
        self.entry = {"command": self.command[0], "args": self.command[1:]}

    def listen(self):
        self.process = subprocess.Popen([*self.command, "--http"], stdout=subprocess.PIPE)
        with self.process.stdout as out:
            self.url = json.loads(out.readline())["url"]
        self.operands = ["--url", self.url]
        self.entry = {"url": self.url}

    def stop(self):
        self.process.kill()
        self.process.wait()

    def got(self, method):
        lines = self.log.read_text().split("\n")[:-1] if self.log.exists() else []
        return [message for message in map(json.loads, lines) if message.get("method") == method]

    @property
    def calls(self):
        return [message["params"]["arguments"] for message in self.got("tools/call")]


class Client:
    """Speaks just enough MCP, and keeps what it was sent unasked in `heard`."""

    def __init__(self, process, revision, url):
        self.process, self.revision, self.url = process, revision, url
        self.inbox = queue.Queue()
        self.ids = itertools.count(1)
        self.heard, self.responses, self.headers, self.connections = [], {}, {}, {}

    def read_stdio(self):
        with self.process.stdout as out:
            for line in out:
                self.inbox.put(json.loads(line))

    def http(self, method, body=None, headers=None):
        address = urlsplit(self.url)
        connection = http.client.HTTPConnection(address.netloc, timeout=PATIENCE)
        usual = {"Content-Type": "application/json", "MCP-Protocol-Version": self.revision}
        connection.request(method, address.path, body, usual | self.headers | (headers or {}))
        return connection

    def read_http(self, connection, response=None):
        broken = contextlib.suppress(OSError, http.client.HTTPException)
        with broken, contextlib.closing(connection):
            response = response or connection.getresponse()
            if session := response.headers["Mcp-Session-Id"]:
                self.headers["Mcp-Session-Id"] = session
            for line in response:
                if line.startswith((b"data: ", b"{")):
                    self.inbox.put(json.loads(line.removeprefix(b"data: ")))

    def mirrors(self, message):
        params = message.get("params", {})
        headers = {
            "Mcp-Method": message.get("method"),
            "Mcp-Name": params.get("name", params.get("uri")),
            "Mcp-Param-Amount": params.get("arguments", {}).get("amount"),
        }
        return {name: str(value) for name, value in headers.items() if value is not None}

    def write(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def send(self, **members):
        message = {"jsonrpc": "2.0", **members}
        if self.url is None:
            return self.write(json.dumps(message))
        connection = self.http("POST", json.dumps(message), self.mirrors(message))
        self.connections[message.get("id")] = connection.sock
        if "id" not in message:
            return self.read_http(connection)
        threading.Thread(target=self.read_http, args=(connection,), daemon=True).start()

    def initialize(self):
        hello = {"capabilities": CAPABILITIES, "clientInfo": {"name": "rig", "version": "1"}}
        greeting = self.result("initialize", protocolVersion=self.revision, **hello)
        assert greeting["protocolVersion"] == self.revision
        self.send(method="notifications/initialized")
        if self.url:
            self.open_stream()

    def open_stream(self):
        """Returns once the gateway has it, so that no notice is sent before it is there."""
        connection = self.http("GET")
        stream = connection, connection.getresponse()
        threading.Thread(target=self.read_http, args=stream, daemon=True).start()

    def meta(self):
        return {META + "protocolVersion": MODERN, META + "clientCapabilities": CAPABILITIES}

    def begin(self, method, **params):
        if self.revision == MODERN:
            params["_meta"] = self.meta() | params.get("_meta", {})
        id = f"request-{next(self.ids)}"
        self.send(id=id, method=method, params=params)
        return id

    def pump(self):
        message = self.inbox.get(timeout=PATIENCE)
        if "method" not in message:
            self.responses[message["id"]] = message
            return
        self.heard.append(message)
        if "id" in message:
            self.send(id=message["id"], result=FORM_ANSWER)

    def finish(self, id):
        while id not in self.responses:
            self.pump()
        return self.responses.pop(id)

    def hear(self, method, count=1):
        while len(found := [each for each in self.heard if each["method"] == method]) < count:
            self.pump()
        return [each.get("params") for each in found]

    def cancel(self, id):
        if self.url and self.revision == MODERN:
            self.connections[id].shutdown(socket.SHUT_RDWR)
        else:
            self.send(method="notifications/cancelled", params={"requestId": id})

    def request(self, method, **params):
        return self.finish(self.begin(method, **params))

    def result(self, method, **params):
        response = self.request(method, **params)
        assert "result" in response, response
        return response["result"]

    def call(self, name, arguments=None, **params):
        return self.result("tools/call", name=name, arguments=arguments or {}, **params)

    def tools(self):
        return {tool["name"]: tool for tool in self.result("tools/list")["tools"]}


class Rig:
    def __init__(self, warrant):
        self.warrant = warrant
        self.stack = contextlib.ExitStack()
        self.serials = itertools.count(1)
        self.log = warrant.folder / "gateway.log"

    def upstream(self, *options, revision=LEGACY, transport="stdio"):
        log = self.warrant.folder / f"upstream-{next(self.serials)}.log"
        upstream = Upstream(log, ["--revision", revision, *map(str, options)])
        if transport == "http":
            upstream.listen()
            self.stack.callback(upstream.stop)
        return upstream

    def config(self, servers):
        entries = {name: upstream.entry for name, upstream in servers.items()}
        return ["--config", self.warrant.write("servers.json", {"mcpServers": entries})]

    def start(self, *arguments, revision=LEGACY, transport="stdio", env=None):
        listen = ["--json", "--listen", "127.0.0.1:0"] if transport == "http" else []
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                self.warrant.command("mcp", *listen, *arguments),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self.warrant.folder,
                env=self.warrant.env | (env or {}),
            )
        client = Client(process, revision, None)
        self.stack.callback(self.stop, client)
        if listen:
            with process.stdout as out:
                client.url = json.loads(out.readline())["url"]
        else:
            threading.Thread(target=client.read_stdio, daemon=True).start()
        return client

    def connect(self, *arguments, **options):
        client = self.start(*arguments, **options)
        if client.revision != MODERN:
            client.initialize()
        return client

    def stop(self, client):
        """The status also shows that the sanitizers found nothing."""
        client.process.terminate()
        try:
            assert client.process.wait(PATIENCE) == 0, self.log.read_text()
        finally:
            client.process.kill()
            client.process.stdin.close()

    def recorded(self, kind):
        """The entries of a kind, each with its payload's members."""
        lines = [line for line in self.warrant.run("export").lines if "entry" in line]
        both = [json.loads(line["payload"] or "{}") | json.loads(line["entry"]) for line in lines]
        return [each for each in both if each["kind"] == kind]

    def receipts(self):
        return [receipt["status"] for receipt in self.recorded("receipt")]
