"""Who may use the Streamable HTTP front, and how it answers bad requests."""

import contextlib
import json

import pytest
from rig import MODERN, eventually, payment

PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})


def status(client, method="POST", body=PING, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with contextlib.closing(client.http(method, body, headers)) as connection:
        return connection.getresponse().status


def test_bad_requests_get_their_status(rig):
    client = rig.connect(*rig.upstream().operands, transport="http")

    assert status(client) == status(client, Origin="http://localhost:3000") == 200
    for origin in ("http://example.com", "http://localhost.example.com", "null"):
        assert status(client, Origin=origin) == 403
    assert status(client, Host="example.com") == 403
    assert status(client, Content_Type="text/plain") == 415
    assert status(client, body=None, Content_Length="9000000") == 413
    assert status(client, body=f"[{PING}]") == 400
    assert status(client, Transfer_Encoding="gzip") == status(client, Note="a\r\n b") == 400
    assert status(client, MCP_Protocol_Version="1999-01-01") == 400
    assert status(client, Mcp_Session_Id="0" * 32) == 404
    assert status(client, "PUT") == 405
    assert status(client, "DELETE", None) == 200
    assert status(client) == 404
    client.headers.clear()
    assert status(client) == 400
    assert status(client, "GET", None) == 405


@pytest.mark.parametrize(
    "wrong", [{"Mcp_Name": "other"}, {"Mcp_Method": "ping"}, {"Mcp_Param_Amount": "1"}]
)
def test_headers_must_mirror_the_body(rig, wrong):
    upstream = rig.upstream()
    client = rig.connect(*upstream.operands, transport="http", revision=MODERN)
    params = {"name": "pay", "arguments": payment(), "_meta": client.meta()}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    right = {"Mcp_Name": "=?base64?cGF5?=", "Mcp_Method": "tools/call", "Mcp_Param_Amount": "80"}

    assert status(client, body=body, **right | wrong) == 400
    assert upstream.calls == []
    assert status(client, body=body, **right) == 200


@pytest.mark.parametrize("own", [None, "upstream-secret"])
def test_the_clients_token_is_required_and_never_goes_upstream(rig, own):
    upstream = rig.upstream(transport="http")
    env = {"WARRANT_MCP_TOKEN": "client-secret", "WARRANT_MCP_UPSTREAM_TOKEN": own or ""}
    client = rig.start(*upstream.operands, transport="http", env=env)
    assert status(client) == status(client, Authorization="Bearer guess") == 401

    client.headers["Authorization"] = "Bearer client-secret"
    client.initialize()
    client.call("pay", payment())

    assert "client-secret" not in upstream.log.read_text()
    (call,) = upstream.got("tools/call")
    assert call["headers"].get("Authorization") == (own and f"Bearer {own}")


def test_listening_beyond_loopback_needs_a_token(rig):
    refusal = rig.warrant.run("mcp", "--listen", "0.0.0.0:0", "--", "true", expect=2)

    assert "WARRANT_MCP_TOKEN" in refusal.err


def test_the_idlest_session_gives_way(rig):
    client = rig.start(*rig.upstream(transport="http").operands, transport="http")
    sessions = []
    for _ in range(33):
        client.result("initialize", protocolVersion=client.revision)
        sessions.append(client.headers["Mcp-Session-Id"])

    eventually(lambda: status(client, Mcp_Session_Id=sessions[0]) == 404)
    assert status(client, Mcp_Session_Id=sessions[-1]) == 200
