from state.fixtures import serve, serve_timed

__all__ = ["serve", "serve_timed"]
