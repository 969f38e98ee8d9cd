"""The rows that are written once for each block: `verify` checks them, and views survive them."""

import pytest
from ledger.history import connect, execute, fault, verified
from state.desk import open_desk, pay
from support.product import RELEASE, Warrant

POLICY = """\
tools: {pay: {}, wire: {risk: high}}
budgets: {each: {tools: pay, per: actor, window: 1h, count: 9}}
"""
READERS = {
    "terms": "search?actor=nobody",
    "hours": "overview",
    "days": "overview?window=30d",
    "conduct": "inbox",
    "leaders": "overview",
    "backlog": "inbox",
    "policies": "policies",
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    warrant = Warrant(tmp_path_factory.mktemp("original"), RELEASE)
    with open_desk(warrant, POLICY) as desk:
        desk.held(pay(action="wire"))
        warrant.decide_all(pay(actor=f"bot-{number}") for number in range(520))
    return warrant, desk.key("admin")


@pytest.fixture
def copy(original, blank):
    original[0].copy_state(blank.state)
    return blank


@pytest.mark.parametrize("space", READERS)
def test_a_malformed_or_missing_row_fails_verify_and_its_view_says_so(copy, original, space):
    with connect(copy) as database:
        assert database.execute("SELECT 1 FROM state WHERE space = ?", [space]).fetchone()
    execute(copy, "UPDATE state SET value = '[1]' WHERE space = ?", space)
    fault(copy)
    with copy.serve() as server:
        response = server.get(READERS[space], original[1])
    assert response.status >= 500 and "verify" in response.text + server.log.read_text()
    execute(copy, "DELETE FROM state WHERE space = ?", space)
    fault(copy)


def test_a_search_does_not_pass_over_a_gap_in_its_index(copy, original):
    execute(copy, "DELETE FROM state WHERE space = 'terms' AND key = '000000000064'")
    with copy.serve() as server:
        assert server.get("search?actor=bot-70", original[1]).status >= 500


def test_processes_that_take_turns_across_a_block_s_end_leave_the_same_rows(copy):
    copy.decide_all([pay(actor="filler")] * (256 - copy.size() % 256 - 3))
    for value in range(5):
        copy.decide(pay(value))
    verified(copy)


def test_entries_that_were_rolled_back_at_a_block_s_end_leave_no_trace(copy, original):
    key = original[1]
    copy.decide_all([pay(actor="filler")] * (256 - copy.size() % 256 - 3))
    with copy.serve() as server:
        for _ in range(5):
            assert server.post("admissions", key, pay(actor="kept")).status == 200
            with copy.without_room(server):
                assert server.post("admissions", key, pay(actor="lost")).status == 503
        found = [server.get(f"search?actor={actor}", key).json for actor in ("kept", "lost")]
    assert [len(page["entries"]) for page in found] == [5, 0]
    verified(copy)
