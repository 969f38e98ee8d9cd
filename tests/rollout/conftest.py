import contextlib

import pytest
from state.desk import open_desk


@pytest.fixture
def desk_for(blank):
    """Gives a desk for an active policy. What was done there must pass `verify` and `replay`."""
    with contextlib.ExitStack() as stack:
        yield lambda policy: stack.enter_context(open_desk(blank, policy))
