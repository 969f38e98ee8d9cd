"""`verify` on a ledger too long for its reader to hold at once, whose fold looks back at it."""

import pytest
from ledger.history import copy_of, execute, fault, replace_text, verified
from support.product import RELEASE, Warrant

DECISIONS = 2600
POLICY = "version: 1\ntools: {pay: {}}\n"
BUDGET = "budgets: {cap: {tools: [pay], per: actor, window: 24h, amount: 100000 USD}}\n"


def pay(number):
    amount = {"value": "3", "currency": "USD"}
    return {"actor": f"bot-{number % 7}", "action": "pay", "amount": amount}


@pytest.fixture(scope="module")
def long_ledger(tmp_path_factory):
    """The budget comes late, so folding it reads every earlier decision again."""
    warrant = Warrant(tmp_path_factory.mktemp("long"), RELEASE)
    warrant.run("policy", "apply", warrant.write("policy.yaml", POLICY))
    early = warrant.decide_all([pay(number) for number in range(DECISIONS)])
    warrant.run("policy", "apply", warrant.write("policy.yaml", POLICY + BUDGET))
    warrant.run("cancel", early[5]["id"])
    warrant.decide_all([pay(number) for number in range(DECISIONS)], "--redeem")
    return warrant


@pytest.fixture
def copy(long_ledger, warrant, tmp_path):
    return copy_of(long_ledger, tmp_path / "copy", warrant.binary)


def test_it_verifies_whole(copy):
    assert verified(copy)["entries"] == 3 * DECISIONS + 4


@pytest.mark.parametrize("index", [255, 256, 2047, 2048, DECISIONS])
def test_a_changed_or_missing_entry_is_blamed_wherever_the_reader_is(copy, index):
    replace_text(copy, index, "entry", '"amount":"3"', '"amount":"4"')
    assert fault(copy)["index"] == index
    execute(copy, "DELETE FROM entries WHERE id = ?", index)
    assert fault(copy)["problem"] == f"entry {index}: it is missing or out of order"


@pytest.mark.sqlite_files
def test_a_row_that_the_store_cannot_read_is_blamed_in_its_turn(copy):
    execute(copy, "UPDATE entries SET payload = payload || char(0) WHERE id = 7000")
    assert fault(copy)["problem"] == "entry 7000: stored text holds a NUL byte"
    execute(copy, "UPDATE entries SET entry = '{' WHERE id = 6999")
    assert fault(copy)["problem"] == "entry 6999: it is not valid JSON"


@pytest.mark.sqlite_files
def test_a_state_row_that_only_a_scan_can_find_fails_verify(copy):
    last = "(SELECT max(key) FROM state WHERE space = 'standing')"
    hide = f"UPDATE state SET key = CAST(key AS BLOB) WHERE space = 'standing' AND key = {last}"
    execute(copy, hide)
    assert "does not follow from the entries, at standing/" in fault(copy)["problem"]
