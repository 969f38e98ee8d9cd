from state.fixtures import serve_timed

__all__ = ["serve_timed"]
