"""What the tests of tenants and their limits share."""

import csv
import io
import json
from collections import Counter

from support.product import Warrant


def as_tenant(warrant, name):
    return Warrant(warrant.folder, warrant.binary, {"WARRANT_TENANT": name})


def make_key(warrant, role, *terms, name=None):
    """A key for any actor, with terms such as `--rate 5/h`."""
    naming = ["--role", role, "--name", name or role, "--actor", "*"]
    return warrant.run("key", "create", *naming, *terms).out.strip()


def set_quota(warrant, monthly, *options):
    warrant.run("tenant", "quota", "default", "--monthly", monthly, *options)


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def exported_decisions(warrant):
    """Counts by (month, effect), from the entries alone."""
    entries = [json.loads(line["entry"]) for line in warrant.run("export").lines[:-1]]
    return Counter((e["time"][:7], e["effect"]) for e in entries if e["kind"] == "decision")
