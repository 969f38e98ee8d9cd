"""The console's files, links and sessions, over plain HTTP."""

import concurrent.futures
import http.cookies

import pytest
from support import clock
from support.product import Warrant, refund


class Session:
    def __init__(self, server, credential, **headers):
        self.server = server
        self.response = server.post("/console/session", credential, headers=headers)
        assert self.response.status == 200, self.response.text
        (self.morsel,) = http.cookies.SimpleCookie(self.response.headers["Set-Cookie"]).values()
        self.cookie = {"Cookie": f"{self.morsel.key}={self.morsel.value}"}
        self.token = {"X-CSRF-Token": self.response.json["token"]}

    def request(self, method, path, body=None):
        return self.server.request(method, path, None, body, self.cookie | self.token)

    def identity(self):
        return self.request("GET", "identity")


def token_of(link):
    return link.strip().rsplit("/", 1)[1]


def test_only_the_first_start_prints_a_link_and_it_outlasts_a_restart(warrant):
    with warrant.serve() as server:
        link = server.link
        assert link.startswith(f"{server.url}/console/#/sign-in/")
    with warrant.serve() as server:
        assert server.link is None
        assert Session(server, token_of(link)).identity().json["role"] == "operator"


def test_of_many_requests_with_one_link_one_signs_in(warrant):
    with warrant.serve() as server, concurrent.futures.ThreadPoolExecutor(8) as pool:
        spend = [token_of(server.link)] * 16
        answers = pool.map(lambda token: server.post("/console/session", token).status, spend)
        assert sorted(answers) == [200] + [401] * 15


def test_the_state_folder_never_holds_a_link_s_token(warrant):
    token = token_of(warrant.run("console").out)
    for path in warrant.state.iterdir():
        assert token not in path.name
        assert token.encode() not in path.read_bytes()


def test_a_link_is_for_the_tenant_that_made_it(warrant):
    warrant.run("--tenant", "acme", "policy", "apply", "policy.yaml")
    link = warrant.run("--tenant", "acme", "console", "https://example.com/w/", "--json").json
    assert link["signIn"].startswith("https://example.com/w/console/#/sign-in/")
    with warrant.serve() as server:
        assert Session(server, token_of(link["signIn"])).identity().json["tenant"] == "acme"


def test_no_link_is_made_without_local_state(warrant, tmp_path):
    assert "warrant init" in Warrant(tmp_path / "empty").run("console", expect=1).err
    assert "sign in with a key" in warrant.run("console", "--server", "http://x", expect=2).err
    warrant.run("console", "not a url", expect=2)


@pytest.mark.parametrize("role", ["agent", "enforcer"])
def test_a_key_that_proposes_cannot_sign_in(warrant, role):
    key = warrant.key(role)
    with warrant.serve() as server:
        assert server.post("/console/session", key).status == 403


@pytest.mark.parametrize("credential", [None, "wl_", "wl_../secret", "wk_default_" + "0" * 48, "x"])
def test_a_stranger_cannot_sign_in(warrant, credential):
    with warrant.serve() as server:
        response = server.post("/console/session", credential)
        assert response.status == 401
        assert "Set-Cookie" not in response.headers


def test_a_session_has_its_key_s_name_role_and_actors_until_the_key_is_revoked(warrant):
    own = warrant.decide(refund(2400))["reviewId"]
    other = warrant.decide(refund(2400, actor="billing-1"))["reviewId"]
    key = warrant.key("reviewer", "reviewer-1", "support-*")
    with warrant.serve() as server:
        session = Session(server, key)
        assert key not in str(session.response.headers) + session.response.text
        assert session.request("POST", f"reviews/{other}/approve").status == 403
        assert session.request("GET", "entries").status == 403
        assert session.request("POST", f"reviews/{own}/approve").status == 200
        assert warrant.entries()[-1]["by"] == "reviewer-1"

        warrant.run("key", "revoke", "reviewer-1")
        assert session.identity().status == 401


def test_neither_half_of_a_session_is_enough(warrant):
    held = warrant.decide(refund(2400))["reviewId"]
    with warrant.serve() as server:
        session = Session(server, token_of(server.link))
        other = Session(server, warrant.key("auditor"))
        size = warrant.size()
        for headers, status in [
            (session.cookie, 403),
            (session.cookie | {"X-CSRF-Token": ""}, 403),
            (session.cookie | other.token, 403),
            (session.token, 401),
        ]:
            assert server.post(f"reviews/{held}/approve", None, headers=headers).status == status
            assert server.get("identity", headers=headers).status == status
            assert server.request("DELETE", "/console/session", headers=headers).status == status
        assert warrant.size() == size
        assert session.request("POST", f"reviews/{held}/approve").status == 200


def test_a_bad_key_does_not_fall_back_on_a_session(warrant):
    with warrant.serve() as server:
        session = Session(server, token_of(server.link))
        assert server.get("identity", "x", headers=session.cookie | session.token).status == 401


def test_the_cookie_is_strict_and_behind_tls_secure(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        plain = Session(server, key).morsel
        assert (plain["httponly"], plain["samesite"], plain["secure"]) == (True, "Strict", "")
        assert Session(server, key, Origin="https://example.com").morsel["secure"]


def test_signing_out_ends_that_session_alone(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        first, second = Session(server, key), Session(server, key)
        assert first.request("DELETE", "/console/session").status == 200
        assert (first.identity().status, second.identity().status) == (401, 200)


def test_a_key_that_signs_in_again_and_again_ends_only_its_own_sessions(warrant):
    key = warrant.key("auditor")
    with warrant.serve() as server:
        operator = Session(server, token_of(server.link))
        sessions = [Session(server, key) for _ in range(18)]
        assert [session.identity().status for session in sessions] == [401] * 2 + [200] * 16
        assert operator.identity().status == 200


def test_the_files_need_no_key_and_come_with_a_strict_policy(warrant):
    with warrant.serve() as server:
        for path in ("/", "/console"):
            assert server.get(path).headers["Location"] == "console/"
        for path, kind in [("", "text/html"), ("main.js", "text/javascript")]:
            response = server.get(f"/console/{path}")
            policy = response.headers["Content-Security-Policy"]
            assert response.headers["Content-Type"].startswith(kind)
            assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
            assert "unsafe" not in policy and "*" not in policy
        for path in ("../secret", "%2e%2e/secret", "package.json", "pages"):
            assert server.get(f"/console/{path}").status == 404
        assert server.post("/console/", None).status == 405

        preflight = server.request("OPTIONS", "/console/session", headers={"Origin": "http://x"})
        assert preflight.status == 405
        assert "Access-Control-Allow-Origin" not in preflight.headers


@pytest.mark.parametrize(("time", "status"), [("10:59:00", 200), ("11:01:00", 401)])
def test_a_link_lasts_an_hour(dated, time, status):
    link = dated.run("console", env=clock.at("2040-01-01T10:00:00Z")).out
    dated.env |= clock.at(f"2040-01-01T{time}Z")
    with dated.serve() as server:
        assert server.post("/console/session", token_of(link)).status == status
