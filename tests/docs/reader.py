"""Types a page's commands into one shell, in a folder of its own, on ports of its own."""

import contextlib
import itertools
import os
import re
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from docs.not_run import reason_not_to_run
from docs.shell_text import commands, programs
from support.product import RELEASE, ROOT

PATIENCE = 300  # seconds

# Anything else might need root or the network, so it needs a reason in not_run.py.
HARMLESS = {"warrant", "cd", "cp", "curl", "echo", "export", "install", "jq", "openssl", "uniq"}
EXAMPLE_SERVERS = [["python3", "shop.py"], ["python3", "refunds.py"]]

DOCUMENTED_PORTS = ["3000", "8470", "8471", "8472", "8473", "9470"]
DEFAULT_PORTS = {"warrant serve": "8470", "warrant demo --serve": "8470", "warrant proxy": "8471"}
RUNS_UNTIL_STOPPED = (*DEFAULT_PORTS, "warrant witness --server")

ADDRESS = re.compile(r"""\w+://([^/\s"']*)|((?:localhost|[\d.]{7,}|\[[\w:]*\]):\d+)""")


class Ports:
    """A free port for each documented one. A bound socket keeps it from any other test."""

    def __init__(self, stack):
        self.stack = stack
        self.own = {port: self.reserve() for port in DOCUMENTED_PORTS}

    def reserve(self):
        # A server that also sets SO_REUSEADDR can listen there. Until one does, nothing answers.
        holder = self.stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return str(holder.getsockname()[1])

    def in_text(self, text):
        text = text.replace("0.0.0.0:", "127.0.0.1:")
        return re.sub(rf"\b({'|'.join(self.own)})\b", lambda port: self.own[port[0]], text)

    def in_command(self, code):
        """The command as it may be run. It is refused if it names an address that is not ours."""
        for start, port in DEFAULT_PORTS.items():
            if "--listen " not in code:
                code = code.replace(start, f"{start} --listen 127.0.0.1:{port}")
        code = self.in_text(code)
        hosts = ("127.0.0.1", "localhost")
        ours = {f"{host}:{port}" for host in hosts for port in self.own.values()}
        others = {"".join(found) for found in ADDRESS.findall(code)} - ours
        assert not others, f"fill in {others} in walks.py, or give a reason in not_run.py: {code}"
        return code


def check_programs(code):
    for words in programs(code):
        known = words[0] in HARMLESS or words[:2] in EXAMPLE_SERVERS
        assert known, f"give a reason in not_run.py, or add {words[0]} to HARMLESS: {code}"


def fits(shown, printed):
    """`...` stands for any text, and a line of it for any lines or none."""
    pattern = re.escape(shown.strip()).replace(re.escape("...\n"), ".*?")
    return re.fullmatch(pattern.replace(re.escape("..."), ".*?"), printed.strip(), re.DOTALL)


class Reader:
    def __init__(self, page, scratch, stack):
        self.page = page
        self.stack = stack
        self.scratch = scratch
        self.folder = scratch / "folder"
        self.ports = Ports(stack)
        self.outputs = (scratch / f"output-{number}" for number in itertools.count())
        self.fills = {}
        self.filled = set()
        self.printed = ""
        self.steps = self.type_page()
        self.next_code = next(self.steps, None)
        self.copy_samples()
        self.shell = self.start_shell()
        self.send("set -u -o pipefail; trap 'kill 0' EXIT")  # its own process group

    def copy_samples(self):
        for name in ("examples", "packs"):
            ignored = shutil.ignore_patterns("__pycache__", ".*")
            shutil.copytree(ROOT / name, self.folder / name, ignore=ignored)
        for path in (self.folder / "examples").rglob("*.*"):
            path.write_text(self.ports.in_text(path.read_text()))

    def start_shell(self):
        for name in ("bin", "home"):
            (self.scratch / name).mkdir()
        (self.scratch / "bin/warrant").symlink_to(RELEASE)
        nowhere = f"http://127.0.0.1:{self.ports.reserve()}"
        env = {
            "PATH": f"{self.scratch / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(self.scratch / "home"),
            # For a host that a command has built in, and so does not name.
            "http_proxy": nowhere,
            "https_proxy": nowhere,
            "no_proxy": "127.0.0.1,localhost",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        shell = subprocess.Popen(["bash"], cwd=self.folder, env=env, process_group=0, **pipes)
        self.stack.enter_context(shell)
        self.stack.callback(self.end_group, shell.pid)
        return shell

    @staticmethod
    def end_group(leader):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(leader, signal.SIGKILL)

    def send(self, code):
        """Gives the status, or None if the shell ended, as it does on a variable that is unset."""
        self.shell.stdin.write(f"{code}\necho $?\n".encode())
        assert select.select([self.shell.stdout], [], [], PATIENCE)[0], f"no end to: {code}"
        line = self.shell.stdout.readline()
        return int(line) if line else None

    def run(self, code, status=0):
        """Runs shell code, and gives all that it printed."""
        output = next(self.outputs)
        code = self.ports.in_command(code)
        ended = self.send(f"eval {shlex.quote(code)} </dev/null >{shlex.quote(str(output))} 2>&1")
        printed = output.read_text()
        assert ended == status, f"{code}\nexited {ended}, and printed:\n{printed}"
        return printed

    def start(self, code):
        """Leaves a server running, and gives the first that it prints, which says it is ready."""
        output = next(self.outputs)
        file = shlex.quote(str(output))
        self.run(f"{code} >{file} 2>{file}.errors &")
        self.send(f"until [ -s {file} ] || ! kill -0 $!; do sleep 0.02; done")
        assert self.send("kill -0 $!") == 0, Path(f"{output}.errors").read_text()
        return output.read_text()

    def type(self, command):
        check_programs(command.code)
        code = command.code
        for placeholder, value in self.fills.items():
            if placeholder in code:
                self.filled.add(placeholder)
                code = code.replace(placeholder, value)
        if code.endswith("&"):
            return self.start(code.removesuffix("&"))
        if code.startswith(RUNS_UNTIL_STOPPED):
            return self.start(code) + self.run("kill $! && wait $!")
        return self.run(code, command.status)

    def type_page(self):
        """Yields each command before it is typed."""
        for block in self.page.blocks:
            printed = ""
            for command in commands(block.text) if block.language == "sh" else []:
                if reason_not_to_run(self.page.name, command.code):
                    assert block.shown is None, f"nothing checks what {command.code} prints"
                    continue
                yield command.code
                self.printed = self.type(command)
                printed += self.printed
            assert block.shown is None or fits(block.shown, printed), printed

    def fill(self, placeholder, value):
        """From now on, types `value` where the page has `placeholder`."""
        self.fills[placeholder] = value

    def export(self, **variables):
        """A stand-in's address comes this way, since `run` refuses to see one."""
        for name, value in variables.items():
            self.send(f"export {name}={shlex.quote(str(value))}")

    def save(self, name, text):
        (self.folder / name).write_text(text)

    def until(self, start):
        """Types the page's commands, and stops before the next one that starts so."""
        while not self.next_code.startswith(start):
            self.next_code = next(self.steps)

    def finish(self):
        for _ in self.steps:
            pass
        assert self.filled == set(self.fills), "a placeholder is no longer on the page"
