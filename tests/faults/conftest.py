import pytest

pytest.register_assert_rewrite("state.desk")

from state.fixtures import serve_timed  # noqa: E402

__all__ = ["serve_timed"]
