from types import SimpleNamespace

import pytest
from ledger.history import KINDS, copy_of, rows, write_short_history
from support.product import Warrant


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """A ledger with every kind of entry. Tests change only copies of it."""
    warrant = Warrant(tmp_path_factory.mktemp("original"))
    erased_payload = write_short_history(warrant)
    assert [entry["kind"] for entry in warrant.entries()] == KINDS
    return SimpleNamespace(
        warrant=warrant,
        key=warrant.pubkey(),
        rows=rows(warrant),
        export=warrant.run("export").lines,
        erased_payload=erased_payload,
    )


@pytest.fixture
def full(original, tmp_path):
    return copy_of(original.warrant, tmp_path / "full")
