"""A second copy of a state row, which no lookup by key finds, can still get in a decision's way."""

import pytest
from ledger.history import execute, fault, verified
from support.product import refund


@pytest.mark.sqlite_files
@pytest.mark.parametrize("copy", ["space, CAST(key AS BLOB)", "CAST(space AS BLOB), key"])
def test_a_state_row_that_is_stored_twice_fails_verify(warrant, copy):
    warrant.redeem(warrant.decide(refund()))
    verified(warrant)
    execute(warrant, f"INSERT INTO state SELECT {copy}, value FROM state WHERE space = 'standing'")
    assert "the state table does not follow from the entries" in fault(warrant)["problem"]
