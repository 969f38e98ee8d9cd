import contextlib
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from browsing import ANYTHING, open_session, serve_site
from support.product import Warrant


@pytest.fixture
def serve():
    """Serves pages until the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda pages: stack.enter_context(serve_site(pages))


@pytest.fixture
def lenient(blank):
    """Under a policy that admits every tool."""
    return blank.apply(ANYTHING)


@pytest.fixture
def web(blank):
    """Under the web pack."""
    blank.run("init", "--pack", "web")
    return blank


@pytest.fixture(scope="module")
def shared_session(tmp_path_factory):
    warrant = Warrant(tmp_path_factory.mktemp("browse")).apply(ANYTHING)
    with open_session(warrant, "--allow-origin", "http://127.0.0.1:*") as session:
        session.warrant = warrant
        yield session


@pytest.fixture
def on(shared_session, serve):
    """
    Starts a run on these pages, in a browser that the module shares, under a policy that admits
    every tool. The session has the `site`, and its first observation as `first`.
    """

    def start(pages):
        # A test that failed may have left a call under way, whose answer is not the next test's.
        ending = shared_session.start("finish")
        while shared_session.answer()["id"] != ending:
            pass
        shared_session.site = serve(pages)
        shared_session.first = shared_session.visit(shared_session.site.url)
        return shared_session

    return start
