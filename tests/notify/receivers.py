"""Receivers on loopback, and a way to run `warrant notify` beside a test."""

import contextlib
import json
import signal
import subprocess
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.product import refund
from support.waiting import eventually

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
SECRET_PATH = "/services/T0/B0/not-for-logs"
HANG = "hang"
PATIENCE = 50  # seconds: ample, yet less than a remote client would wait for a server that hangs


def open_review(warrant, order=1, **members):
    return warrant.decide(refund(2400, target=f"order:{order}", **members))["reviewId"]


@dataclass
class Message:
    path: str
    headers: dict
    body: bytes
    arrived: float

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def fields(self):
        """Of a Slack message."""
        (section,) = self.json["blocks"]
        return dict(field["text"].split(": ", 1) for field in section["fields"])

    @property
    def review(self):
        return self.fields["Review"] if "blocks" in self.json else self.json["data"]["id"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        message = Message(self.path, dict(self.headers), body, time.monotonic())
        answer = receiver.answers.pop(0) if receiver.answers else receiver.answer
        receiver.messages.append(message)
        if answer == HANG:
            receiver.closing.wait()
            return
        status, headers, text = answer if isinstance(answer, tuple) else (answer, {}, b"")
        self.send_response(status)
        for name, value in {"Content-Length": len(text), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(text)

    def do_GET(self):
        self.server.messages.append(Message(self.path, dict(self.headers), b"", time.monotonic()))
        self.server.closing.wait()

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    """Gives each of `answers` once, and then `answer`.

    An answer is a status, a (status, headers, body) or HANG. A GET always hangs.
    While it is `down` it refuses connections, but keeps strangers off its port.
    """

    def __init__(self, *answers, answer=200, down=False):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.is_up = False
        self.answers = list(answers)
        self.answer = answer
        self.messages = []
        self.closing = threading.Event()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SECRET_PATH
        if not down:
            self.come_up()

    def come_up(self):
        self.server_activate()
        self.is_up = True
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        if self.is_up:
            self.shutdown()
        self.server_close()

    @property
    def reviews(self):
        return [message.review for message in self.messages]

    def wait(self, count=1):
        eventually(lambda: len(self.messages) >= count)
        return self.messages[:count]

    def wait_for(self, review):
        eventually(lambda: review in self.reviews)


class Background:
    def __init__(self, warrant, arguments, env):
        self.log = warrant.folder / f"{arguments[0]}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                warrant.command(*arguments),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=warrant.folder,
                env={**warrant.env, **env},
            )
        assert self.process.stdout.readline(), self.log.read_text()

    def wait_to_log(self, text):
        eventually(lambda: text in self.log.read_text())


@contextlib.contextmanager
def running(warrant, *arguments, **env):
    """Runs a command from its first line of output, and expects it to exit 0 on SIGTERM."""
    command = Background(warrant, arguments, env)
    with command.process as process:
        try:
            yield command
            if process.returncode is None:
                process.send_signal(signal.SIGTERM)
                assert process.wait(PATIENCE) == 0, command.log.read_text()
        finally:
            process.kill()


def notifying(warrant, *options, **env):
    return running(warrant, "notify", *options, **env)
