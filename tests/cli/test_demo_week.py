"""`demo --serve`: the generated week, and the server on it."""

import contextlib
import json
import signal
import subprocess
import urllib.request
from collections import Counter
from datetime import datetime, timedelta

import pytest
from support import clock
from support.product import RELEASE, Warrant


@contextlib.contextmanager
def demo(warrant):
    """Gives the binary pointed at the demo's state, and a function that asks its server."""
    warrant.env.pop("WARRANT_DATABASE", None)  # the demo keeps its week in SQLite in any case
    env = {**warrant.env, "TMPDIR": str(warrant.folder), "WARRANT_STATE": "mine"}
    command = warrant.command("demo", "--serve", "--json", "--listen", "127.0.0.1:0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env, cwd=warrant.folder) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            (state,) = warrant.folder.iterdir()
            warrant.env["WARRANT_STATE"] = str(state)
            headers = {"Authorization": f"Bearer {warrant.key('auditor')}"}
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def get(path):
                request = urllib.request.Request(f"{url}/api/v1/{path}", headers=headers)
                with opener.open(request) as response:
                    return json.load(response)

            yield get
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert list(warrant.folder.iterdir()) == []


def check_week(warrant, get):
    overview = get("overview?window=7d")
    entries = warrant.entries()
    kinds = Counter(entry["kind"] for entry in entries)
    first, last = (datetime.fromisoformat(entries[end]["time"]) for end in (0, -2))

    assert overview["generated"] and overview["totals"]["decisions"] == kinds["decision"] > 0
    assert last - first > timedelta(days=6, hours=12)
    assert timedelta(0) < datetime.fromisoformat(overview["time"]) - last < timedelta(minutes=10)
    for audit in ("verify", "replay", "correlate"):
        warrant.run(audit)


def check_events(warrant, get):
    """The traffic is drawn by the hour, so these are checked only where the end is fixed."""
    overview, inbox = get("overview?window=7d"), get("inbox")
    kinds = Counter(entry["kind"] for entry in warrant.entries())

    assert kinds["decision"] > 900
    assert min(overview["totals"]["byEffect"].values()) > 0 and overview["shadow"]["count"] > 0
    assert all(0 < budget["usage"][0]["share"] <= 1 for budget in overview["budgets"])
    assert overview["holds"] == [] and kinds["release"] == 1 and kinds["policy"] == 2
    assert all(kinds[kind] for kind in ("approval", "rejection", "promotion", "demotion"))
    assert {ladder["level"] for ladder in get("autonomy")["ladders"]} == {"auto", "suggest"}
    assert 6 <= inbox["total"] <= 10
    assert len({review["tool"] for review in inbox["reviews"]}) >= 4


@pytest.mark.slow
def test_the_demo_serves_a_sound_week_that_ends_now_and_leaves_nothing(blank):
    with demo(blank) as get:
        check_week(blank, get)


@pytest.mark.slow
@pytest.mark.parametrize("end", ["2030-01-07T03:10:00Z", "2030-01-09T15:45:00Z"])
def test_the_week_has_every_event_whenever_it_ends(tmp_path, end):
    warrant = Warrant(tmp_path, RELEASE, clock.at(end))
    with demo(warrant) as get:
        check_week(warrant, get)
        check_events(warrant, get)


def test_listen_alone_is_refused(blank):
    assert "--serve" in blank.run("demo", "--listen", "127.0.0.1:0", expect=2).err
