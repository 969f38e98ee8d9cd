"""The checked server with fault_shim.c preloaded, and a sweep that fails each call in turn."""

import contextlib
import http.client
import itertools
import mmap
import subprocess
from pathlib import Path

from state.desk import Desk, policy_text

NONE, ALLOCATION, STATEMENT, STATEMENT_RESULT = range(4)
FAULT, FIRST, LAST, SEEN = range(4)
FOR_GOOD = 2**30


def build_shim(folder):
    """Gives the LD_PRELOAD. The shim must come before the sanitizer, whose malloc it calls."""
    shim, source = folder / "fault_shim.so", Path(__file__).with_name("fault_shim.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", shim, source], check=True)
    return str(shim)


class Faults:
    def __init__(self, desk, plan, fault, lasts):
        self.desk, self.plan, self.fault, self.lasts = desk, plan, fault, lasts

    def post(self, number, *request, **options):
        """The response while call `number` fails, or None if the connection was dropped."""
        self.plan[SEEN] = 0
        self.plan[FIRST] = number
        self.plan[LAST] = FOR_GOOD if self.lasts else number
        self.plan[FAULT] = self.fault
        try:
            return self.desk.post(*request, **options)
        except (ConnectionError, http.client.HTTPException):
            return None
        finally:
            self.plan[FAULT] = NONE

    def sweep(self):
        """Counts up, until a request ends before that call. Post once for each number."""
        for number in itertools.count(1):
            yield number
            assert self.desk.server.process.poll() is None, self.desk.server.log.read_text()
            if self.plan[SEEN] < number:
                assert number > 3, "the shim is not in the server's way"
                return


@contextlib.contextmanager
def faulty_desk(warrant, shim, policy, fault, lasts):
    """Afterwards the server must stop cleanly, with no leak, and the ledger verify and replay."""
    admin = warrant.apply(policy_text(policy)).key("admin")
    plain = dict(warrant.env)
    with (warrant.folder / "faults").open("w+b") as file, contextlib.ExitStack() as stack:
        file.truncate(mmap.PAGESIZE)
        plan = memoryview(mmap.mmap(file.fileno(), 0)).cast("i")
        warrant.env |= {"LD_PRELOAD": shim, "FAULT_FILE": file.name}
        warrant.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        server = stack.enter_context(warrant.serve())
        warrant.env = plain
        yield Faults(Desk(warrant, server, admin), plan, fault, lasts)
    warrant.run("verify")
    warrant.run("replay")
