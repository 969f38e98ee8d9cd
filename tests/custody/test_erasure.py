"""Erasing by recipient, target or age removes the bytes, and changes nothing else."""

import contextlib
import json
import random

import pytest
from custody.sites import audit
from ledger.history import connect, verified
from state.desk import DAY, HOUR, ok, pay
from support.product import REFUNDS, refund

ADA = "ada.lovelace@example.org"


def erase(warrant, *arguments, **options):
    """The matches by id, and the totals."""
    *matches, totals = warrant.run("erase", "--json", *arguments, **options).lines
    return {match["id"]: match["match"] for match in matches}, totals


def erased(warrant):
    lines = warrant.run("export").lines[:-1]
    return {index for index, line in enumerate(lines) if line["payload"] is None}


@pytest.mark.parametrize("member", ["recipient", "target"])
def test_a_decision_goes_with_its_verdict_and_receipt_and_others_stay(warrant, member):
    other = "target" if member == "recipient" else "recipient"
    held = warrant.decide(refund(2400, **{member: ADA}))
    warrant.run("review", "approve", held["reviewId"], "--note", "Spoke to her")
    granted = warrant.decide(refund(2400, **{member: ADA}))
    warrant.run("receipt", granted["id"], "--status", "succeeded", "--note", "Sent to her home")
    warrant.decide_all([refund(**{member: ADA + "x"}), refund(**{other: ADA}), refund()])

    before = warrant.run("checkpoint").out
    trial = erase(warrant, f"--{member}", ADA, "--dry-run")
    assert warrant.run("checkpoint").out == before
    matches, totals = erase(warrant, f"--{member}", ADA)
    assert matches == trial[0]
    assert matches == {"d_2": "due", "e_3": "due", "d_4": "due", "e_5": "due", "d_7": "mention"}
    assert (totals["erased"], totals["mentions"]) == (4, 1)
    assert erased(warrant) == {2, 3, 4, 5}

    assert erase(warrant, f"--{member}", ADA)[1]["erased"] == 0
    assert erase(warrant, f"--{member}", ADA, "--mentions")[0] == {"d_7": "mention"}
    assert erased(warrant) == {2, 3, 4, 5, 7}
    audit(warrant)


def test_erasure_breaks_no_proof_and_refunds_no_budget(blank):
    budget = "{tools: [issue_refund], per: recipient, window: 24h, amount: 200 USD, over: block}"
    blank.apply(f"{REFUNDS}budgets: {{each: {budget}}}\n")
    decision = blank.decide(refund(150, recipient=ADA))
    proof = blank.write("proof", blank.run("prove", decision["id"]).out)
    assert erase(blank, "--recipient", ADA)[1]["erased"] == 1

    assert verified(blank, "--checkpoint", proof)["erased"] == 1
    export = blank.write("export.jsonl", blank.run("export").out)
    verified(blank, "--export", export, "--key", blank.pubkey())
    assert blank.decide(refund(51, recipient=ADA))["reasonCodes"] == ["over-budget"]
    assert blank.redeem(decision)["redeemed"]


def test_a_recipient_is_found_in_the_arguments_and_in_any_script(blank):
    blank.apply("version: 1\ntools: {send: {fields: {recipient: to}}}\n")
    odd = 'Zoë "Z" O\\Neil'
    sent = [[ADA, "b@example.org"], odd, "b@example.org"]
    blank.decide_all({"actor": "a", "action": "send", "args": {"to": to}} for to in sent)
    assert erase(blank, "--recipient", f" {ADA} ")[0] == {"d_2": "due"}
    assert erase(blank, "--recipient", odd)[0] == {"d_3": "due"}


def test_what_cannot_be_erased_is_named(warrant):
    warrant.decide(refund(actor=ADA))
    warrant.run("hold", "add", "--target", ADA)
    said = warrant.run("erase", "--target", ADA, "--mentions").out
    assert "2 entries have the value for good" in said
    assert erase(warrant, "--target", ADA)[0] == {"d_2": "permanent", "h_3": "permanent"}


@pytest.mark.sqlite_files
@pytest.mark.parametrize("route", ["no-server", "beside-a-server", "through-a-server"])
def test_no_file_holds_an_erased_recipient(warrant, route):
    budget = "{tools: [issue_refund], per: recipient, window: 24h, count: 9999, over: block}"
    key = warrant.apply(f"{REFUNDS}budgets: {{each: {budget}}}\n").key("admin")
    chance = random.Random(1)
    people = [f"person-{number}@example.org" for number in range(3)]
    proposals = [
        refund(chance.choice([80, 2400]), recipient=person, args={"text": f"{person} " * copies})
        for person in [people[0]] * 270 + people * 20
        for copies in [chance.choice([1, 20, 140, 400])]
    ]
    chance.shuffle(proposals)

    with contextlib.ExitStack() as stack:
        env = {}
        if route != "no-server":
            server = stack.enter_context(warrant.serve())
            for person in people:
                ok(server.post("admissions", key, refund(recipient=person)))
        if route == "through-a-server":
            env = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        warrant.decide_all(proposals)
        for number, person in enumerate(people):
            assert warrant.places_holding(person)
            erase(warrant, "--recipient", person, env=env)
            assert not any(warrant.places_holding(gone) for gone in people[: number + 1])
    verified(warrant)


@pytest.mark.sqlite_files
def test_bytes_that_a_long_read_needs_go_as_soon_as_it_ends(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        decision = ok(server.post("admissions", key, refund(recipient=ADA)))
        with connect(warrant) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM entries").fetchall()
            ok(server.post("erasures", key, {"id": decision["id"]}))
            ok(server.post("admissions", key, refund()))
            assert reader.execute("SELECT 1 FROM entries WHERE instr(payload, ?)", [ADA]).fetchall()
        ok(server.post("admissions", key, refund()))
        assert warrant.places_holding(ADA) == []


def test_retention_erases_what_is_old_and_spares_what_is_in_use(serve_timed):
    limits = [{"amount": "100 USD", "over": "review"}]
    desk = serve_timed({"review_ttl": "5d", "tools": {"pay": {"limits": limits}}})
    old = desk.decide(pay(recipient="old@example.org"))
    review = desk.held(pay(500))
    desk.clock.advance(2 * DAY)
    recent = desk.decide(pay())

    def sweep(age):
        return erase(desk.warrant, "--older-than", age)[1]

    def index(name):
        return int(name[2:])

    desk.clock.advance(60)
    assert erase(desk.warrant, "--older-than", "1d", "--dry-run")[0] == {old["id"]: "due"}
    assert (sweep("1d")["erased"], sweep("1s")["spared"]) == (1, 1)
    assert erased(desk.warrant) == {index(old["id"])}
    assert desk.warrant.places_holding("old@example.org") == []
    assert desk.review(review)["status"] == "pending"

    size = desk.warrant.size()
    assert sweep("1s")["erased"] == 0
    assert desk.warrant.size() == size

    desk.clock.advance(HOUR)
    assert sweep("1s")["erased"] == 1
    desk.clock.advance(4 * DAY)
    assert sweep("1d")["erased"] == 1
    assert erased(desk.warrant) == set(map(index, [old["id"], review, recent["id"]]))


def test_retention_goes_through_a_long_ledger_in_batches(release):
    release.decide_all([refund(2400), *[refund(9500)] * 2500])
    assert erase(release, "--older-than", "1ms", "--dry-run")[1]["erased"] == 2500
    totals = erase(release, "--older-than", "1ms")[1]
    assert (totals["erased"], totals["spared"]) == (2500, 1)
    assert erased(release) == set(range(3, 2503))
    for _ in range(2):
        assert erase(release, "--older-than", "1ms")[1]["erased"] == 0
    audit(release)


def test_a_repeated_sweep_gives_its_first_answer(warrant):
    key = warrant.key("admin")
    warrant.decide(refund(9500))
    once = {"headers": {"Idempotency-Key": "k"}}
    with warrant.serve() as server:
        first = ok(server.post("erasures/sweeps", key, {"olderThan": "1ms"}, **once))
        repeat = ok(server.post("erasures/sweeps", key, {"olderThan": "1ms"}, **once))
    assert first["erased"] == 1 and repeat == {**first, "replayed": True}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "needs one of"),
        (["d_2", "--recipient", ADA], "needs one of"),
        (["--recipient", " ", "--mentions"], "blank"),
        (["--older-than", "90"], "takes a duration"),
        (["--older-than", "-1d"], "takes a duration"),
        (["--older-than", "1d", "--mentions"], "--mentions goes with"),
        (["d_2", "--dry-run"], "--dry-run is for a search"),
    ],
)
def test_bad_usage_erases_nothing(warrant, arguments, words):
    warrant.run("decide", stdin=json.dumps(refund(9500, recipient=ADA)), expect=5)
    assert words in warrant.run("erase", *arguments, expect=2).err
    assert warrant.size() == 3
