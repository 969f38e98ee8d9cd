import pytest
from postgres.nodes import on_database
from postgres.relay import Relay
from support.postgres import shared


@pytest.fixture
def url(tmp_path):
    """An empty database."""
    return shared().url_for(tmp_path)


@pytest.fixture
def first(tmp_path, url):
    """The node that made the ledger there, with the REFUNDS policy."""
    return on_database(tmp_path / "first", url).apply()


@pytest.fixture
def relay(tmp_path):
    """Its `url` leads to the same database."""
    with Relay(shared()) as relay:
        relay.url = shared().url_for(tmp_path, relay.address)
        yield relay
