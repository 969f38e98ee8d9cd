"""A record is posted once, ever, and a crash loses and repeats nothing."""

import random
import subprocess
import time

import pytest
from support.payouts import OPEN_POLICY, Books, journal, many, post, reconcile_arguments, statuses
from support.product import Warrant

COUNT = 120

# It fits many(COUNT) to the paisa, so one charge too many blocks the last payout.
TERMS = f"per: tenant, window: 1h, amount: {COUNT * 1000} INR, count: {COUNT}, over: block"
EXACT_BUDGET = OPEN_POLICY + f"budgets: {{all: {{tools: [post_settlement], {TERMS}}}}}"


@pytest.fixture
def ledger(blank):
    return blank.apply(OPEN_POLICY)


@pytest.fixture
def exact_budget(blank):
    return blank.apply(EXACT_BUDGET)


def start(warrant, arguments, env=None):
    return subprocess.Popen(
        warrant.command(*arguments, "--post"),
        cwd=warrant.folder,
        env={**warrant.env, **(env or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def size(warrant):
    return warrant.count_rows()


def kill_after_a_commit(victim, warrant, runner, chance):
    """Returns whether the run was still going."""
    before = size(warrant)
    while size(warrant) == before and runner.poll() is None:
        time.sleep(0.001)
    time.sleep(chance.uniform(0, 0.01))
    victim.kill()
    return runner.wait(timeout=120) != 0


def check_whole(warrant):
    orders = [order for entry in journal(warrant) for order in entry["orders"]]
    assert sorted(orders) == sorted(order[0] for order in many(COUNT).orders)
    kinds = [entry["kind"] for entry in warrant.entries()]
    for kind in ("decision", "redemption", "posting", "receipt"):
        assert kinds.count(kind) == COUNT
    warrant.run("verify")
    warrant.run("correlate")


def test_a_rerun_adds_no_entry(ledger):
    first = post(ledger, many(2))
    again = post(ledger, many(2))
    assert statuses(again) == ["already-posted"] * 2
    assert [r["entry"] for r in again.values()] == [r["entry"] for r in first.values()]
    entries = ledger.size()
    post(ledger, many(2))
    assert ledger.size() == entries


CHANGED = {
    "an order moves": (Books().payout("two", {"ord_2": 500, "ord_3": 700}), "order ord_2"),
    "the payout is renamed": (Books().payout("uno", {"ord_1": 900, "ord_2": 500}), "order ord_1"),
    "it has other orders": (Books().payout("one", {"ord_8": 1400}, {"rf_2": 100}), "payout one"),
    "an amount changes": (
        Books().payout("one", {"ord_1": 901, "ord_2": 500}, {"rf_1": 100}),
        "payout one",
    ),
    "a refund moves": (Books().payout("two", {"ord_3": 700}, {"rf_1": 100}), "adjustment rf_1"),
}


@pytest.mark.parametrize("is_erased", [False, True])
def test_changed_files_cannot_post_a_record_again(ledger, is_erased):
    original = Books().payout("one", {"ord_1": 900, "ord_2": 500}, {"rf_1": 100})
    first = post(ledger, original)["one"]
    if is_erased:
        ledger.run("erase", first["entry"])
        ledger.run("erase", first["decisionId"])
    ledger.apply(OPEN_POLICY + "mode: observe\n")
    for books, record in CHANGED.values():
        (result,) = post(ledger, books, expect=1).values()
        assert result["status"] == "conflict"
        assert f"{record} was posted in {first['entry']}" in result["detail"]
    assert statuses(post(ledger, original)) == ["already-posted"]

    # The refused payouts claimed nothing, and an order may share its id with a payout.
    assert statuses(post(ledger, Books().payout("two", {"ord_3": 700, "one": 5}))) == ["posted"]
    ledger.run("verify")


@pytest.mark.parametrize("is_erased", [False, True])
def test_respelled_ids_wait_for_a_person(ledger, is_erased):
    spellings = {
        "INV-1": "inv-1",
        "0002": "2",
        "#3": "3",
        "4": "4.0",
        "5005": "5,005",
        "ord_6": "ord 06",
        "\u00c9-7": "e\u0301-\uff17",
    }
    original, respelled = Books(), Books()
    for number, (old, new) in enumerate(spellings.items()):
        original.payout(f"first_{number}", {old: 500 + number})
        respelled.payout(f"second_{number}", {new: 500 + number})
    first = list(post(ledger, original).values())
    for each in first if is_erased else []:
        ledger.run("erase", each["entry"])
    held = post(ledger, respelled, expect=4)
    assert statuses(held) == ["held"] * len(spellings)
    assert f"It may repeat {first[0]['entry']}" in ledger.run("review", "list").out

    ledger.run("review", "approve", held["second_0"]["reviewId"])
    assert statuses(post(ledger, respelled, expect=4))[:2] == ["posted", "held"]
    for audit in ("verify", "replay"):
        ledger.run(audit)


def test_ids_that_are_only_similar_are_posted(ledger):
    post(ledger, Books().payout("one", {"aB": 500, "1-11": 600, "10": 700, "2.5": 800}))
    others = Books().payout("two", {"Ab": 501, "11-1": 600, "100": 700, "2": 800})
    assert statuses(post(ledger, others)) == ["posted"]


def test_renumbered_files_are_known_by_the_payouts_id_or_bank_reference(ledger):
    def books(payout, order, utr):
        result = Books().payout(payout, {order: 500})
        result.settlements[0][3] = utr
        return result

    post(ledger, books("P-1", "a", "UTR900000001"))
    assert statuses(post(ledger, books("P-1", "a", ""))) == ["already-posted"]
    assert statuses(post(ledger, books("p1", "b", ""), expect=4)) == ["held"]
    assert statuses(post(ledger, books("other", "c", "utr900000001"), expect=4)) == ["held"]
    assert statuses(post(ledger, books("other", "d", "UTR900000002"))) == ["posted"]


@pytest.mark.slow
def test_rival_runs_post_each_payout_once(exact_budget):
    arguments = reconcile_arguments(exact_budget, many(COUNT))
    key = exact_budget.key("enforcer")
    with exact_budget.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        rivals = [start(exact_budget, arguments, env) for env in (None, remote, None, remote)]
        assert [rival.wait(timeout=280) for rival in rivals] == [0] * 4
    check_whole(exact_budget)


@pytest.mark.slow
def test_rivals_that_disagree_never_share_an_order(ledger):
    rivals = []
    for shift in (0, 1):
        books = Books()
        for number in range(shift, 80, 2):
            books.payout(f"setl_{number}", {f"ord_{number}": 500, f"ord_{number + 1}": 500})
        rivals.append(reconcile_arguments(ledger, books, f"books{shift}"))
    exits = [rival.wait(timeout=280) for rival in [start(ledger, each) for each in rivals]]
    assert 1 in exits
    assert set(exits) <= {0, 1}
    orders = [order for entry in journal(ledger) for order in entry["orders"]]
    assert len(orders) == len(set(orders)) >= 54
    ledger.run("verify")


def kill_runs(warrant, chance):
    arguments = reconcile_arguments(warrant, many(COUNT))
    posted_at_kills = set()
    for _ in range(12):
        runner = start(warrant, arguments)
        if not kill_after_a_commit(runner, warrant, runner, chance):
            break
        posted_at_kills.add(len(journal(warrant)))
    return any(0 < posted < COUNT for posted in posted_at_kills)


def kill_servers(warrant, chance):
    arguments = reconcile_arguments(warrant, many(COUNT))
    key = warrant.key("enforcer")
    interrupted = 0
    for _ in range(5):
        with warrant.serve() as server:
            runner = start(warrant, arguments, {"WARRANT_SERVER": server.url, "WARRANT_KEY": key})
            interrupted += kill_after_a_commit(server, warrant, runner, chance)
    return interrupted > 0


@pytest.mark.slow
@pytest.mark.parametrize(("interrupt", "seed"), [(kill_runs, 7), (kill_servers, 11)])
def test_kills_lose_nothing_and_charge_nothing_twice(tmp_path, interrupt, seed):
    """A run can end before the first kill lands. That shows little, so it is done again."""
    chance = random.Random(seed)
    for attempt in range(10):
        warrant = Warrant(tmp_path / str(attempt)).apply(EXACT_BUDGET)
        was_interrupted = interrupt(warrant, chance)
        warrant.run(*reconcile_arguments(warrant, many(COUNT)), "--post")
        check_whole(warrant)
        if was_interrupted:
            break
    assert was_interrupted


def test_verify_exposes_an_edited_table_and_the_second_posting_that_it_allowed(ledger):
    post(ledger, many(1))
    with ledger.database() as database:
        assert database.execute("DELETE FROM state WHERE space = 'posted'").rowcount == 3
        assert database.execute("DELETE FROM state WHERE space = 'alike'").rowcount == 3
    assert "alike/" in ledger.run("verify", "--json", expect=1).json["problem"]

    second = post(ledger, many(1))["setl_000"]["entry"]
    export = ledger.write("export.jsonl", ledger.run("export").out)
    for options in ([], ["--export", export, "--key", ledger.pubkey()]):
        report = ledger.run("verify", "--json", *options, expect=1).json
        assert "already posted" in report["problem"]
        assert f"e_{report['index']}" == second
