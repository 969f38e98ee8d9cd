"""A TCP relay in front of a test's PostgreSQL, which can fail at a chosen point."""

import contextlib
import select
import socket
import socketserver
import threading

# As they appear on the wire: the prepared statement's name, and the server's CommandComplete.
COMMIT_REQUEST = b"commit\0"
COMMIT_ANSWER = b"C\0\0\0\x0bCOMMIT\0"


class Passage(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.socket(socket.AF_UNIX) as database, contextlib.suppress(OSError):
            database.connect(str(self.server.target))
            other = {self.request: database, database: self.request}
            while True:
                for side in select.select(list(other), [], [])[0]:
                    data = side.recv(1 << 16)
                    if not data or not self.server.lets_through(data):
                        return
                    other[side].sendall(data)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), Passage)
        self.target = server.socket
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.trigger = None
        self.stalls = False
        self.triggered = threading.Event()
        self.released = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.released.set()
        self.shutdown()
        self.server_close()

    def cut_at(self, trigger, stall=False):
        """Closes the next connection that carries these bytes, or leaves it open and silent."""
        self.triggered.clear()
        self.trigger, self.stalls = trigger, stall

    def lets_through(self, data):
        if self.trigger is None or self.trigger not in data:
            return True
        self.trigger = None
        self.triggered.set()
        if self.stalls:
            self.released.wait()
        return False
