"""A ledger from a build that had no quotas, usage or rotation. Never make it again to pass.

It has 160 decisions in January 2025 and 120 in February, so one block of summaries spans both. Its
secret and key guard nothing else.
"""

import json
import lzma
from pathlib import Path

import pytest
from support import clock
from support.product import RELEASE, Warrant

FIXTURE = Path(__file__).parent / "before_quotas"
CREDENTIALS = json.loads((FIXTURE / "credentials.json").read_text())
PROPOSAL = {"actor": "x", "action": "a"}

pytestmark = pytest.mark.sqlite_files


@pytest.fixture
def old(tmp_path):
    warrant = Warrant(tmp_path, RELEASE, clock.at("2025-02-10T00:00:00Z"))
    warrant.state.mkdir(mode=0o700)
    database = lzma.decompress((FIXTURE / "default.db.xz").read_bytes())
    (warrant.state / "default.db").write_bytes(database)
    (warrant.state / "secret").write_text(CREDENTIALS["secret"])
    (warrant.state / "secret").chmod(0o600)
    return warrant


def test_its_months_are_counted(old):
    columns = ["month", "decisions", "admitted", "held", "blocked"]
    assert [[month[name] for name in columns] for month in old.run("usage", "--json").lines] == [
        ["2025-01", 160, 80, 40, 40],
        ["2025-02", 120, 60, 30, 30],
    ]
    old.run("verify")


def test_a_quota_counts_its_decisions_and_its_key_rotates(old):
    old.run("tenant", "quota", "default", "--monthly", "122")
    new = old.run("key", "rotate", "old", "--overlap", "1h").out.strip()
    with old.serve() as server:
        keys = [CREDENTIALS["key"], new, new]
        assert [server.post("admissions", key, PROPOSAL).status for key in keys] == [200, 200, 429]
    old.run("verify")
