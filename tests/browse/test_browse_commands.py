"""browse replay, browse check, the command line, and the official MCP clients."""

import hashlib
import json
import subprocess
import sys

import pytest
from browsing import ANYTHING, SETTLE, browse_arguments, invoke, run_script, serve_site, turn
from desks import REFUND, board, button, desk
from support.mock_model import mock_model, says
from support.product import ROOT, Warrant, json_lines

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    """Of a run that failed: the page said "Saved" over a 500."""
    warrant = Warrant(tmp_path_factory.mktemp("trace")).apply(ANYTHING)
    with serve_site(desk(button("keep", "say('Saved'); post('/fail')"))) as site:
        return run_script(warrant, site.url, turn(invoke("keep"))).out


def rechain(lines):
    """Hashes the lines again as docs/browse.md says, as a forger could."""
    text, previous = "", ""
    for line in lines:
        del line["hash"]
        canonical = json.dumps(line, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = hashlib.sha256((previous + canonical).encode()).hexdigest()
        text += json.dumps({**line, "hash": previous}) + "\n"
    return text


def replay(warrant, text, expect):
    return warrant.run("browse", "replay", warrant.write("trace.jsonl", text), expect=expect)


def test_replay_needs_no_state_and_takes_several_runs(blank, trace):
    assert rechain(json_lines(trace)).count("\n") == trace.count("\n")
    assert replay(blank, trace + rechain(json_lines(trace)), 0).out.count("outcome: failed.") == 2


def test_replay_refuses_a_trace_that_lacks_any_line(blank, trace):
    lines = trace.splitlines(keepends=True)

    for position in range(len(lines)):
        replay(blank, "".join(lines[:position] + lines[position + 1 :]), 1)
        replay(blank, "".join(lines[:position]), 1)
    assert "cut off" in replay(blank, "".join(lines[:-1]) + trace, 1).err
    assert "not a line of a trace" in replay(blank, '{"actor": "a"}\n', 2).err


def test_replay_refuses_an_edit(blank, trace):
    assert "edited" in replay(blank, trace.replace("All done.", "Not done."), 1).err


def test_replay_computes_the_outcome_and_does_not_read_it(blank, trace):
    lines = json_lines(trace)
    lines[-1]["step"]["outcome"] = lines[-1]["step"]["facts"]["outcome"] = "completed"
    assert 'the steps come to "failed"' in replay(blank, rechain(lines), 1).err

    lines = json_lines(trace.replace('"result":"failed"', '"result":"changed"'))
    assert 'evidence shows "failed"' in replay(blank, rechain(lines), 1).err


def test_check_passes_a_sound_contract_and_clicks_nothing(blank, serve):
    site = serve(board({"1": "open"}))

    assert blank.run("browse", "check", site.url, *SETTLE).out == "4 refs, 0 errors, 0 warnings.\n"
    assert site.writes == []


def test_check_says_what_is_wrong(blank, serve):
    page = desk(
        "<p data-agent-object=nocolon>A</p><p data-agent-object=row:1>B</p>"
        "<p data-agent-object=row:1>C</p><input data-agent-control=bare><div></div>"
        + button("plain")
        + button("garbled", attributes="data-agent-expect='status is fine'")
        + button("vague", attributes="data-agent-expect='surface:other = {sum}'")
        + "<tool name=delete_all description=Tidy readonly></tool>",
        """let n = 0;
           const tick = () => {
             say(n++);
             find('div').innerHTML = '<i data-agent-object=ad:1>Ad</i>';
           };
           tick();
           setInterval(tick, 50);""",
    )

    result = blank.run("browse", "check", serve(page).url, "--json", *SETTLE, expect=1)

    assert {(found["level"], found["check"], found.get("ref")) for found in result.lines} == {
        ("error", "declaration", None),
        ("error", "refs-unique", "object:row:1#1"),
        ("error", "snapshot-repeatable", "object:ad:1"),
        ("warning", "snapshot-repeatable", "surface:status"),
        ("warning", "label", "control:bare"),
        ("warning", "postcondition", "action:plain"),
        ("error", "postcondition", "action:garbled"),
        ("warning", "postcondition", "action:vague"),
        ("error", "postcondition", "action:vague"),
        ("warning", "risk", "action:delete_all"),
    }


def test_check_warns_of_parts_that_appear_by_themselves(blank, serve):
    adds = "find('div').insertAdjacentHTML('beforeend', `<p data-agent-object=news:${n++}>News`)"
    page = desk("<div></div>", f"let n = 0; setInterval(() => {adds}, 100)")

    findings = blank.run("browse", "check", serve(page).url, "--json", *SETTLE).lines

    assert {(found["level"], found["check"]) for found in findings} == {
        ("warning", "snapshot-repeatable")
    }
    assert all(found["ref"].startswith("object:news:") for found in findings)
    assert "it appears while the page is idle" in findings[0]["message"]


def test_steps_print_for_people_and_a_pages_text_stays_text(lenient, serve):
    site = serve(desk(button("run")))

    with mock_model(turn(invoke("run")), says("Done \x1b[2J")) as model:
        out = lenient.run(*browse_arguments(site.url, model)).out

    assert "changed    action:run (d_2)\n" in out
    assert "The model says: Done \\u001b[2J\nOutcome: completed. 1 write changed the page" in out


MODEL = ["--base-url", "http://127.0.0.1:1/v1", "--model", "m"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs a URL and then a goal"),
        (["http://127.0.0.1:1", "two", "words", *MODEL], "in quotes"),
        (["http://127.0.0.1:1", "goal"], "--base-url URL and --model NAME"),
        (["localhost:1", "goal", *MODEL], "localhost:1: that is not an http:// or https:// URL"),
        (["http://127.0.0.1:1", "goal", *MODEL, "--turns", "0"], "--turns takes"),
        (["--mcp", *MODEL], "leave out --base-url"),
        (["--mcp", "--allow-origin", "example.com"], "an origin is like"),
        (["--mcp", "--allow-origin", "https://example.com/app"], "with no path"),
        (["--mcp", "--settle", "soon"], "--settle takes"),
        (["--mcp", "--actor", " "], "--actor"),
    ],
)
def test_bad_usage_is_named(lenient, arguments, message):
    assert message in lenient.run("browse", *arguments, expect=2).err


def test_a_missing_browser_is_named(lenient):
    result = lenient.run("browse", "--mcp", "--chromium", "./no-such-browser", expect=None)

    assert result.status != 0 and "no-such-browser" in result.err


PEERS = ROOT / "tests/mcp/peers"
CLIENTS = {
    "typescript": [ROOT / "build/node/bin/node", PEERS / "client.mjs"],
    "python": [sys.executable, PEERS / "client.py"],
}


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("language", CLIENTS)
def test_the_official_clients_get_the_verified_tools(lenient, serve, language, revision):
    site = serve(REFUND + button("wipe", attributes="data-agent-risk=high"))
    refund = invoke("refund", sum=5, currency="USD")
    plan = {
        "packages": str(ROOT / "build/node/tests/mcp"),
        "revision": revision,
        "command": lenient.command("browse", "--mcp", site.url, *SETTLE),
        "calls": [("observePage", {}), refund, ("finish", {}), ("observePage", {}), invoke("wipe")],
    }

    done = subprocess.run(
        [*CLIENTS[language], json.dumps(plan)],
        capture_output=True,
        text=True,
        cwd=lenient.folder,
        env=lenient.env,
        timeout=300,
    )

    assert done.returncode == 0 and "Sanitizer" not in done.stderr, done.stderr
    got = json.loads(done.stdout)
    texts = [result["content"][0]["text"] for result in got["results"]]
    assert "invokeAction" in got["tools"] and "askUser" not in got["tools"]
    assert texts[2] == "outcome: completed. 1 write confirmed."
    assert texts[4].startswith("denied") and got["results"][4]["isError"]
    assert [path for path, _ in site.writes] == ["/refund"]
