import pytest
from witness.scene import Witness


@pytest.fixture
def witness(warrant, tmp_path):
    """It has seen nothing yet. Its key is entry 2 of `warrant`'s ledger."""
    return Witness(tmp_path / "witness", warrant.key("agent", "witness"))
