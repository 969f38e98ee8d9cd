"""A console session or a link is good on every node, and the database gives none away."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from console.test_sign_in import Session, token_of
from postgres.nodes import another_node


@pytest.fixture
def servers(first):
    with first.serve() as one, another_node(first, "second").serve() as two:
        yield one, two


def test_a_session_is_good_on_every_node_until_it_ends_on_any(first, servers):
    one, two = servers
    session = Session(one, first.key("reviewer"))
    session.server = two
    assert session.identity().json["role"] == "reviewer"
    assert two.get("identity", headers=session.cookie).status == 403
    assert session.request("DELETE", "/console/session").status == 200
    session.server = one
    assert session.identity().status == 401


def test_a_session_outlives_the_node_that_opened_it(first):
    with first.serve() as server:
        session = Session(server, token_of(server.link))
    with first.serve() as session.server:
        assert session.identity().json["role"] == "operator"


def test_only_the_first_node_prints_a_link_and_it_works_once_among_all(servers):
    one, two = servers
    assert two.link is None
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(
            lambda server: server.post("/console/session", token_of(one.link)).status, servers * 8
        )
    assert sorted(answers) == [200] + [401] * 15


def test_the_database_holds_no_key_cookie_token_or_link(first, servers):
    key = first.key("admin")
    session = Session(servers[0], key)
    stored = first.stored_bytes()
    words = [key, session.morsel.value, session.token["X-CSRF-Token"], token_of(servers[0].link)]
    for word in (word.rsplit("_", 1)[-1] for word in words):
        assert word.encode() not in stored and bytes.fromhex(word) not in stored


@pytest.mark.parametrize(
    "content",
    [
        "set_byte(content, 80, get_byte(content, 80) # 1)",
        "substr(content, 2)",
        "(SELECT content FROM warrant_passes ORDER BY ends LIMIT 1)",
    ],
    ids=["one-bit", "shorter", "a-link's"],
)
def test_an_altered_row_is_no_session(first, servers, content):
    session = Session(servers[0], first.key("auditor"))
    with psycopg.connect(first.url) as connection:
        connection.execute(f"UPDATE warrant_passes SET content = {content}")
    assert session.identity().status == 401
