"""More that a test's site can do: redirect, push events, send a file, and tell the time."""

import contextlib
import itertools
import time
from unittest import mock
from urllib.parse import unquote

from browsing import Handler

counter = itertools.count()


class Routes(Handler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        if path == "/redirect":
            self.begin(302, {"Location": unquote(query)})
        elif path == "/download":
            self.begin(200, {"Content-Disposition": "attachment; filename=report.csv"})
        elif path == "/count":
            self.send(200, f"Count {next(counter)}")
        elif path == "/fortune":
            self.send(200, f"<p>Fortune {next(counter)}</p><form><button>Go</button></form>")
        elif path == "/nothing":
            self.begin(204, {})
        elif path == "/broken":
            self.send(500, "Broken")
        elif path == "/events":
            self.push()
        elif path.endswith(".js"):
            self.begin(200, {"Content-Type": "text/javascript"})
            self.wfile.write(self.server.pages[path].encode())
        else:
            super().do_GET()

    def do_POST(self):
        if self.path.startswith("/redirect"):
            self.do_GET()
        else:
            super().do_POST()

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def push(self):
        self.begin(200, {"Content-Type": "text/event-stream"})
        with contextlib.suppress(ConnectionError):
            while not self.server.stopping.is_set():
                self.wfile.write(f"data: News {next(counter)}\n\n".encode())
                time.sleep(0.15)


def with_routes(on, pages):
    """As `on(pages)`, on a site that has these routes."""
    with mock.patch("browsing.Handler", Routes):
        return on(pages)


def lines_of(observation):
    """The parts that an observation lists."""
    kinds = ("object ", "action ", "control ", "surface ")
    return [line.partition(" ")[2] for line in observation.split("\n") if line.startswith(kinds)]
