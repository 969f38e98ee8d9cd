"""Decisions a second on PostgreSQL, with 64 connections over one tenant and over eight.

The database is the tests' own server, on this machine's cores and with its commits synced.
Usage: PYTHONPATH=tests build/bench-venv/bin/python bench/tenants.py
"""

import os
import tempfile
from pathlib import Path

from compare import Figures, Report, alternate
from load import BENCH, BUILD, CONNECTIONS, State, check_recorded, measure, parse_lengths
from support.postgres import Postgres

# The last is PostgreSQL's default, which the tests lower.
SETTINGS = {"fsync": "on", "synchronous_commit": "on", "shared_buffers": "128MB"}


def decisions(server: Postgres, count: int, seconds: int) -> Figures:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        node = State(Path(folder) / "state", ("--database", server.url_for(folder)))
        tenants = []
        for name in ["default", *(f"tenant-{number}" for number in range(1, count))]:
            node.run("tenant", "create", name)
            tenants.append(State(node.folder, (*node.options, "--tenant", name)))
            tenants[-1].run("policy", "apply", str(BENCH / "refunds.yaml"))
        keys = [tenant.create_key() for tenant in tenants]
        before = sum(tenant.size() for tenant in tenants)
        server.execute("CHECKPOINT")  # so that no run pays for the one before it
        with node.serve() as url:
            run = measure(url, keys, CONNECTIONS, seconds)
        check_recorded("decisions", run.answers, sum(tenant.size() for tenant in tenants) - before)
    return {"rate": run.per_second, "p99_ms": run.p99_ms}


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=3, seconds=4)
    # /tmp may not be on a disk, and the server's account may not reach build/.
    tempfile.tempdir = "/var/tmp"
    with Postgres(**SETTINGS) as server:
        os.sync()  # initdb did not
        ((version,),) = server.execute("SHOW server_version")
        sides = {
            "one tenant": lambda: decisions(server, 1, seconds),
            "eight tenants": lambda: decisions(server, 8, seconds),
        }
        medians = alternate(rounds, sides)

    report = Report()
    for name, figures in medians.items():
        detail = f"{figures['rate']:,.0f} decisions a second, p99 {figures['p99_ms']:.1f} ms"
        report.tell(f"PostgreSQL {version.split()[0]}, {name}", detail)


if __name__ == "__main__":
    main()
