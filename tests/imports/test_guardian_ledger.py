"""verify and correlate, on Guardian's files and with no state."""

import hashlib
import json
import random
import struct

import pytest
from imports.moving import lines
from support.product import json_lines
from support.shared import shared_path

SIX = ["timestamp", "actor", "action", "target", "decision", "previous_hash"]
INTENT = {"actor": "a", "action": "pay", "target": "t", "timestamp": "2026-12-25T10:00:00Z"}


@pytest.fixture
def samples():
    return shared_path("data", "guardian")


def digest(value):
    text = json.dumps(value, sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()


def decision_hash(result="ALLOW"):
    return digest({**INTENT, "policy_result": result})


def chain(*entries):
    """Each entry is its extra members, and the names that its hash covers (None for all)."""
    chained = []
    for extra, covered in entries:
        previous = chained[-1]["hash"] if chained else "0"
        entry = {**INTENT, "decision": "ALLOW", "previous_hash": previous, **extra}
        chained.append({**entry, "hash": digest({name: entry[name] for name in covered or entry})})
    return lines(chained)


def verify(warrant, ledger, *options):
    result = warrant.run("verify", "--json", "--from", "guardian", ledger, *options, expect=None)
    assert result.status == (0 if result.json["ok"] else 1)
    assert not warrant.state.exists()
    return result.json


def correlate(warrant, receipts, *options):
    arguments = ["correlate", "--json", "--from", "guardian", "-", *options]
    result = warrant.run(*arguments, stdin=lines(receipts), expect=None)
    *judged, summary = result.lines
    assert result.status == (0 if summary["ok"] else 1)
    return [(one["result"], one.get("finding")) for one in judged]


@pytest.mark.parametrize(
    ("name", "result", "line", "entries"),
    [
        ("ledger.jsonl", "valid", None, 12),
        ("damaged/edited.jsonl", "invalid", 4, 3),
        ("damaged/middle-removed.jsonl", "invalid", 4, 3),
        ("damaged/junk-line.jsonl", "invalid", 6, 5),
        ("damaged/torn-last-line.jsonl", "torn", 12, 11),
        ("damaged/extra-field.jsonl", "valid", None, 12),
        ("damaged/tail-removed.jsonl", "valid", None, 8),
    ],
)
def test_each_sample_ledger_gets_its_result(blank, samples, name, result, line, entries):
    report = verify(blank, samples / name)
    assert (report["result"], report.get("line"), report["entries"]) == (result, line, entries)
    assert report["ok"] == (result == "valid")
    assert bool(report["unhashed"]) == ("extra-field" in name)

    said = blank.run("verify", "--from", "guardian", samples / name, expect=1 if line else 0)
    assert f"{result} at line {line}" in said.err if line else f"{entries} entries" in said.out


def test_a_member_outside_the_hash_is_flagged(blank, samples):
    ledger = samples / "damaged/extra-field.jsonl"
    assert verify(blank, ledger)["unhashed"] == [{"member": "metadata", "line": 1, "lines": 1}]
    assert ':1: "metadata" is not hashed' in blank.run("verify", "--from", "guardian", ledger).out


@pytest.mark.parametrize(("option", "member"), [("--head", "head"), ("--length", "entries")])
def test_the_end_must_be_the_one_expected(blank, samples, option, member):
    whole, cut = samples / "ledger.jsonl", samples / "damaged/tail-removed.jsonl"
    assert verify(blank, whole, option, verify(blank, whole)[member])["ok"]
    assert verify(blank, cut, option, verify(blank, whole)[member])["result"] == "invalid"
    assert verify(blank, whole, option, verify(blank, cut)[member])["result"] == "invalid"


def test_replay_agrees_with_guardian(blank, samples):
    for name, theirs in json.loads((samples / "guardian-verdicts.json").read_text())[
        "ledgers"
    ].items():
        report = verify(blank, samples / name, "--policy", samples / "policy.json")
        assert ("FAIL" if report["diverged"] else "PASS") == theirs["replay"], name


def test_a_valid_chain_fails_under_a_policy_that_decides_otherwise(blank):
    blank.write("policy.json", [{"actor": "*", "action": "pay", "target": "*", "effect": "DENY"}])
    report = verify(blank, blank.write("ledger", chain(({}, SIX))), "--policy", "policy.json")
    assert (report["result"], report["ok"]) == ("valid", False)
    assert report["diverged"] == [{"line": 1, "recorded": "ALLOW", "replayed": "DENY", "rule": 1}]


def test_an_empty_ledger_is_valid_only_when_expected(blank):
    blank.write("ledger", "\n")
    assert not verify(blank, "ledger")["ok"]
    assert verify(blank, "ledger", "--length", "0")["ok"]


def test_blank_lines_and_windows_line_ends_change_nothing(blank):
    text = chain(({}, SIX), ({}, SIX)).replace("\n", "\r\n \r\n").rstrip()
    assert verify(blank, blank.write("ledger", "\ufeff" + text))["entries"] == 2


@pytest.mark.parametrize(
    "line",
    [
        "[]",
        "{}",
        '{"hash": 1}',
        "\0",
        chain(({"target": "\0"}, SIX)).strip(),
        chain(({}, SIX)).strip().replace("{", '{"decision": "DENY", '),
    ],
)
def test_a_line_that_is_no_entry_is_invalid(blank, line):
    report = verify(blank, blank.write("ledger", f"\n{line}\n"))
    assert (report["result"], report["line"]) == ("invalid", 2)


@pytest.mark.parametrize(
    ("covered", "unhashed"),
    [(SIX, ["decision_hash", "metadata"]), ([*SIX, "decision_hash"], ["metadata"]), (None, [])],
)
def test_each_formula_of_the_newest_schema_verifies(blank, covered, unhashed):
    entry = ({"decision_hash": decision_hash(), "metadata": {"n": 1}}, covered)
    report = verify(blank, blank.write("ledger", chain(({}, SIX), entry, entry)))
    assert report["ok"]
    assert report["unhashed"] == [{"member": name, "line": 2, "lines": 2} for name in unhashed]


def test_one_file_keeps_to_one_formula(blank):
    extra = {"metadata": {"n": 1}}
    assert verify(blank, blank.write("ledger", chain((extra, None), (extra, SIX))))["line"] == 2


def test_metadata_is_hashed_as_python_writes_it(blank):
    chance = random.Random(1)
    numbers = [0.0, -0.0, 380.0, 0.1, 1e-4, 1e-5, 1.5e-7, 1e15, 1e16, 1e22, 5e-324, -(2**63)]
    numbers += [struct.unpack("d", struct.pack("Q", chance.getrandbits(62)))[0] for _ in range(99)]
    numbers += [round(chance.uniform(-1e6, 1e6), 2) for _ in range(99)]
    keys = {"\U0001f600": [], "\uffff": {}, "b": None, "a": [True, "\x7f\x1f/"]}
    text = chain(({"metadata": {"numbers": numbers, **keys}}, None))
    assert verify(blank, blank.write("ledger", text))["ok"]


@pytest.mark.parametrize(
    "against", [("--ledger", "ledger.jsonl"), ("--decisions", "decisions.jsonl")]
)
def test_each_sample_receipt_gets_its_result(blank, samples, against):
    receipts = json_lines((samples / "receipts.jsonl").read_text())
    judged = correlate(blank, receipts, against[0], samples / against[1])
    assert {one["receipt_id"]: result for one, result in zip(receipts, judged, strict=True)} == {
        "ok": ("correlated", None),
        "ok-unicode": ("correlated", None),
        "ok-failed-run": ("correlated", None),
        "unknown-decision": ("not-correlated", "unknown-decision"),
        "wrong-target": ("not-correlated", "action-mismatch"),
        "ran-after-deny": ("divergence", "no-warrant"),
        "ran-after-escalate": ("divergence", "no-warrant"),
        "second-use": ("divergence", "second-use"),
        "before-decision": ("divergence", "before-decision"),
    }


def test_decisions_that_share_a_hash_allow_one_receipt_each(blank):
    blank.write("ledger", chain(({}, SIX), ({}, SIX)))
    judged = correlate(
        blank, [{**INTENT, "decision_id": decision_hash()}] * 3, "--ledger", "ledger"
    )
    assert [finding for _, finding in judged] == [None, None, "second-use"]


@pytest.mark.parametrize(("covered", "finding"), [(None, None), (SIX, "unknown-decision")])
def test_a_stated_decision_hash_counts_only_if_it_is_hashed(blank, covered, finding):
    blank.write("ledger", chain(({"decision_hash": "stated"}, covered)))
    judged = correlate(blank, [{**INTENT, "decision_id": "stated"}], "--ledger", "ledger")
    assert judged[0][1] == finding


def test_receipts_are_not_held_against_changed_decisions(blank):
    record = {**INTENT, "policy_result": "DENY", "decision_hash": decision_hash("DENY")}
    for option, text in [
        ("--ledger", chain(({"decision": "DENY"}, SIX)).replace("DENY", "ALLOW")),
        ("--decisions", lines([{**record, "decision": "ALLOW"}])),
        ("--decisions", lines([{**record, "decision": "ALLOW", "policy_result": "ALLOW"}])),
    ]:
        blank.write("changed", text)
        result = blank.run("correlate", "--from", "guardian", "-", option, "changed", expect=1)
        assert "changed:1: " in result.err


def test_a_bad_receipt_is_refused_with_its_line(blank):
    blank.write("ledger", chain(({}, SIX)))
    blank.write("receipts", "\n" + lines([{**INTENT, "decision_id": "x", "timestamp": "noon"}]))
    result = blank.run(
        "correlate", "--from", "guardian", "receipts", "--ledger", "ledger", expect=2
    )
    assert 'receipts:2: "timestamp" must be a time' in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("verify ledger", "need --from guardian"),
        ("verify --length 3", "need --from guardian"),
        ("verify --from guardian", "needs LEDGER"),
        ("verify --from upholdr ledger", "upholdr verify"),
        ("verify --from guardian ledger --head abc", "64 lower-case hex"),
        ("verify --from guardian ledger --length many", "--length takes a whole number"),
        ("verify --from guardian ledger --checkpoint x", "does not go with --from"),
        ("correlate --ledger ledger", "need --from guardian"),
        ("correlate --from guardian receipts", "either --ledger FILE or --decisions FILE"),
        ("correlate --from guardian x --decisions x --length 1", "go with --ledger"),
    ],
)
def test_no_option_is_silently_ignored(blank, arguments, cause):
    assert cause in blank.run(*arguments.split(), expect=2).err
