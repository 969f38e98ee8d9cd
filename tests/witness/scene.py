"""A witness in a folder of its own, and an address that can be pointed at any server."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.product import Warrant


class Witness(Warrant):
    def __init__(self, folder, api_key):
        super().__init__(folder, env={"WARRANT_KEY": api_key})
        self.memory = self.folder / ".warrant-witness"

    def look(self, server, *options, expect=0, env=None):
        arguments = ["witness", "--once", "--json", "--server", server.url, *options]
        return self.run(*arguments, expect=expect, env=env).json

    def visit(self, warrant, *options, **settings):
        with warrant.serve() as server:
            return self.look(server, *options, **settings)

    def alarm(self, warrant):
        report = self.visit(warrant, expect=1)
        assert report["status"] == "alarm", report
        return report["kind"]

    def kept(self):
        return (self.memory / "checkpoint").read_text()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.answer(self.path, self.headers["Authorization"])
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def answering(answer):
    """`answer(path, authorization)` gives a status and a body. It may be replaced meanwhile."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer = answer
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def passing_to(server, change=lambda answer: answer):
    def answer(path, authorization):
        response = server.get(path, headers={"Authorization": authorization or ""})
        return response.status, change(response.json)

    return answer
