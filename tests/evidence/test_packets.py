"""What an evidence packet holds, and that no change to one verifies."""

import json
import random

import pytest
from support import clock
from support.product import REFUNDS, RELEASE, Warrant, json_lines, refund

PRIVATE = {"args": {"card": "PRIVATE-card"}, "target": "PRIVATE-order", "recipient": "PRIVATE-to"}


def make(warrant, *arguments, **options):
    path = warrant.folder / "evidence.packet"
    path.unlink(missing_ok=True)
    warrant.run("packet", "--out", path, *arguments, **options)
    return path.read_text()


def entries(packet):
    return [json.loads(line["entry"]) for line in json_lines(packet) if "entry" in line]


def check(warrant, packet, key, expect=0):
    """In a folder with no state."""
    auditor = Warrant(warrant.folder / "auditor", warrant.binary)
    arguments = ["verify", "--json", "--packet", "-", "--key", key]
    return auditor.run(*arguments, stdin=packet, expect=expect).json


def tell_a_story(warrant):
    """Gives the ids of a held refund, of its grant, and of its receipt."""
    held = warrant.decide(refund(2400, **PRIVATE))
    warrant.decide(refund(80, actor="other"))
    warrant.run("review", "approve", held["reviewId"], "--note", "PRIVATE-note")
    grant = warrant.decide(refund(2400, **PRIVATE))
    warrant.redeem(grant)
    receipt = warrant.run("receipt", grant["id"], "--status", "succeeded", "--json").json
    return held["id"], grant["id"], receipt["entry"]


def test_any_id_of_a_story_gives_the_whole_story_and_no_other(warrant):
    story = ["policy", "decision", "approval", "decision", "redemption", "receipt"]
    for chosen in tell_a_story(warrant):
        packet = make(warrant, chosen)
        assert [entry["kind"] for entry in entries(packet)] == story

    summary = check(warrant, packet, warrant.pubkey())["summary"]
    assert summary == json_lines(packet)[-2]["summary"]
    assert (summary["effects"], summary["granted"]) == ({"review": 1, "narrow": 1}, {"USD": "250"})


def test_arguments_and_notes_are_there_only_when_asked_for_and_not_erased(warrant):
    held, grant, _ = tell_a_story(warrant)
    assert "PRIVATE" not in make(warrant)
    assert make(warrant, "--payloads").count("PRIVATE-card") == 2
    warrant.run("erase", held)
    packet = make(warrant, grant, "--payloads")
    assert packet.count("PRIVATE-card") == 1 and entries(packet)[-1]["kind"] == "erasure"
    check(warrant, packet, warrant.pubkey())


def test_it_holds_each_policy_that_decided_or_ran_in_shadow_and_no_other(warrant):
    texts = [REFUNDS + f"# {name}\n" for name in ("active", "candidate")]
    warrant.apply(texts[0])
    warrant.run("rollout", "start", warrant.write("candidate.yaml", texts[1]))
    packet = make(warrant, warrant.decide(refund())["id"])
    payloads = [json.loads(line["payload"]) for line in json_lines(packet) if "payload" in line]
    assert [payload["text"] for payload in payloads] == texts
    check(warrant, packet, warrant.pubkey())


def test_filters_choose_decisions_and_their_follow_ups_come_whenever_they_were(tmp_path):
    warrant = Warrant(tmp_path, RELEASE, clock.at("2030-01-01T00:00:00Z")).apply()
    for day, time in [(1, "23:59:50"), (2, "00:00:01"), (3, "23:59:50"), (4, "00:00:01")]:
        warrant.env |= clock.stopped_at(f"2030-01-0{day}T{time}Z")
        warrant.decide_all([refund(day), refund(50, actor="other")])
    warrant.run("receipt", "d_4", "--status", "succeeded")

    days = ["--since", "2030-01-02", "--until", "2030-01-03", "--actor", "support-*"]
    chosen = entries(make(warrant, *days))
    assert [entry.get("amount", entry["kind"]) for entry in chosen] == [
        "policy",
        "2",
        "3",
        "receipt",
    ]
    assert [entry["amount"] for entry in warrant.run("log", "--json", *days).lines] == ["2", "3"]
    assert warrant.run("log", "--json", "--last", "1", *days).json["amount"] == "3"
    recent = warrant.run("log", "--json", "--since", "1h", "--actor", "support-*").lines
    assert [entry["amount"] for entry in recent] == ["3", "4"]


def test_no_changed_byte_verifies(release):
    tell_a_story(release)
    key, packet = release.pubkey(), make(release, "--payloads").encode()
    ends = [at for at, byte in enumerate(packet) if byte == ord("\n")]
    for at in [*random.Random(1).sample(range(len(packet)), 150), *ends]:
        changed = packet[:at] + bytes([packet[at] ^ 1]) + packet[at + 1 :]
        assert not check(release, changed, key, expect=1)["ok"], at


def test_no_line_can_be_dropped_repeated_moved_or_added(warrant):
    tell_a_story(warrant)
    key, lines = warrant.pubkey(), make(warrant).splitlines(keepends=True)
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        for changed in (before + after, [*lines, line], [*before, line[:-2] + ',"a":1}\n', *after]):
            check(warrant, "".join(changed), key, expect=1)
    check(warrant, "".join([*lines[:3], lines[4], lines[3], *lines[5:]]), key, expect=1)


def test_leaving_out_a_decision_fails_even_with_a_summary_that_fits(warrant):
    warrant.decide_all([refund(80), refund(9500)])
    header = make(warrant, "d_2,d_3").splitlines(keepends=True)
    fewer = make(warrant, "d_2").splitlines(keepends=True)
    forged = "".join([header[0], *fewer[1:-1], header[-1]])
    assert "seal" in check(warrant, forged, warrant.pubkey(), expect=1)["problem"]
    forged = "".join([*header[:-2], fewer[-2], header[-1]])
    assert "summary" in check(warrant, forged, warrant.pubkey(), expect=1)["problem"]


def test_line_ends_may_change_but_the_key_may_not(warrant, tmp_path):
    packet = make(warrant)
    check(warrant, "\ufeff" + packet.replace("\n", "\r\n") + "\r\n", warrant.pubkey())
    stranger = Warrant(tmp_path / "stranger").apply().pubkey()
    assert "checkpoint" in check(warrant, packet, stranger, expect=1)["problem"]


def test_a_server_gives_an_auditor_a_packet_that_verifies(warrant):
    warrant.decide(refund(actor="a\u202e\u2028b"))
    auditor, agent, key = warrant.key("auditor"), warrant.key("agent"), warrant.pubkey()
    with warrant.serve() as server:
        packet = make(warrant, "--server", server.url, "d_2", env={"WARRANT_KEY": auditor})
        assert server.post("packets", agent, {}).status == 403
    assert check(warrant, packet, key)["summary"]["granted"] == {"USD": "80"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["d_99"], "d_99"),
        (["--actor", "nobody"], "no entry matches"),
        (["e_1", "--tool", "x"], "not both"),
        (["--since", "01/02/2030"], "2026-12-25"),
        (["--since", "2030-01-02", "--until", "2030-01-01"], "before"),
    ],
)
def test_a_bad_request_names_its_cause_and_leaves_no_file(warrant, arguments, message):
    result = warrant.run("packet", "--out", "bad.packet", *arguments, expect=None)
    assert result.status != 0 and message in result.err
    assert not (warrant.folder / "bad.packet").exists()


def test_a_file_is_never_overwritten(warrant):
    assert "exists" in warrant.run("packet", "--out", "policy.yaml", expect=1).err
    assert (warrant.folder / "policy.yaml").read_text() == REFUNDS


def test_a_damaged_entry_is_not_sealed(warrant):
    warrant.decide_all([refund(80), refund(90)])
    with warrant.database() as database:
        database.execute("""UPDATE entries SET entry = replace(entry, '"80"', '"8"')""")
    assert "entry 2" in warrant.run("packet", "--out", "bad.packet", expect=1).err


@pytest.mark.slow
def test_past_the_limit_it_refuses(release):
    lines = (json.dumps(refund(9500)) + "\n") * 100_000
    release.run("decide", stdin=lines, expect=5)
    assert "at most 100000" in release.run("packet", "--out", "big.packet", expect=2).err
