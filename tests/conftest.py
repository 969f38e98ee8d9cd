from pathlib import Path

import pytest
from support import clock
from support.product import RELEASE, STORE, Warrant, postgres

# Named here, since a module is rewritten only if no folder's conftest has imported it yet.
pytest.register_assert_rewrite("browsing", "rollout.steps", "state.desk", "state.model_run")

# With WARRANT_TEST_STORE=postgres, every test runs but those marked `sqlite_files` and those in
# these folders, which open no store or else choose their own.
SAME_ON_BOTH_STORES = ["base", "cedar", "docs", "inspect", "postgres", "scripts", "serve"]


def pytest_configure(config):
    if STORE not in ("sqlite", "postgres"):
        raise pytest.UsageError("WARRANT_TEST_STORE is sqlite or postgres")
    config.addinivalue_line("markers", "sqlite_files: about SQLite's own files")


def pytest_ignore_collect(collection_path):
    is_folder = collection_path.parent == Path(__file__).parent
    if STORE == "postgres" and is_folder and collection_path.name in SAME_ON_BOTH_STORES:
        return True


def pytest_collection_modifyitems(config, items):
    if STORE == "postgres":
        left_out = [item for item in items if item.get_closest_marker("sqlite_files")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session", autouse=True)
def database_server():
    """Started here because it ends with the thread that starts it."""
    if STORE == "postgres":
        postgres().shared()


@pytest.fixture(autouse=True)
def one_day():
    """Quotas, usage and daily figures start again at midnight, which no test should span."""
    clock.wait_out_the_end_of_a_day()


@pytest.fixture
def blank(tmp_path):
    """The binary in an empty folder."""
    return Warrant(tmp_path)


@pytest.fixture
def warrant(blank):
    """The same with the REFUNDS policy applied, so the first decision is d_2."""
    return blank.apply()


@pytest.fixture
def release(tmp_path):
    """The release binary with the REFUNDS policy applied."""
    return Warrant(tmp_path, RELEASE).apply()


@pytest.fixture
def dated(tmp_path):
    """The same in 2030, so that the later dates that a test names never lie in the past."""
    return Warrant(tmp_path, RELEASE, clock.at("2030-01-01T00:00:00Z")).apply()


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, so it must end before another module's tests start theirs."""
    from support.browser import chromium  # the SDKs' environment has no Playwright

    with chromium() as started:
        yield started
