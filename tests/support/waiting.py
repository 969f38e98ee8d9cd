"""Waiting for what another process will do."""

import time


def eventually(look, patience=120):
    """What `look` gives, once that is true."""
    deadline = time.monotonic() + patience
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return seen
