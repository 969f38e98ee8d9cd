"""Random calls on the store interface get the same answers from both back ends."""

import pytest
from support.product import CHECKED, Warrant


@pytest.mark.parametrize("seed", range(3))
def test_both_back_ends_answer_alike(tmp_path, url, seed):
    driver = Warrant(tmp_path, CHECKED.parent / "tests" / "unit" / "drive_store", store="sqlite")
    expected = driver.run("sqlite", "ledger.db", seed).out.splitlines()
    assert len(set(expected)) > 1000
    assert driver.run("postgres", url, seed).out.splitlines() == expected
