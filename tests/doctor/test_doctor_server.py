"""The checks of a server, from outside."""

import contextlib

import pytest
from doctor.findings import Findings, later
from notify.receivers import Receiver
from serve.serving import Authority
from support.signing import rotate
from witness.scene import answering


def examine(warrant, url, key, **env):
    return Findings(warrant, "--server", url, env={"WARRANT_KEY": key, **env})


def test_a_sound_server_passes_what_the_key_may_see(warrant):
    auditor, agent = warrant.key("auditor"), warrant.key("agent")
    rotate(warrant)
    with warrant.serve() as server:
        seen, unseen = (examine(warrant, server.url, key) for key in (auditor, agent))
    basics = {"transport", "server", "skew", "key", "head", "signing-key"}
    assert seen.having("ok") >= basics | {"clock", "policy", "mode", "holds", "receipts"}
    assert unseen.having("ok") >= basics and unseen.having("skip") >= {"clock", "policy", "keys"}
    assert not seen.having("fail") and not unseen.having("fail")


def test_no_key_is_sent_in_plain_http_to_what_is_not_loopback(blank):
    asked = []
    with answering(lambda *request: asked.append(request) or (200, {})) as server:
        url = f"http://0.0.0.0:{server.server_port}"  # the same socket, by another name
        examine(blank, url, "secret").says("transport", "fail", "https://")
    assert not asked


def test_an_address_that_is_no_url(blank):
    examine(blank, "http://", "secret").says("transport", "fail", "https://")


def test_a_server_that_is_down_or_not_ready(warrant):
    key = warrant.key("auditor")
    with contextlib.closing(Receiver(down=True)) as nobody:
        examine(warrant, nobody.origin, key).says("server", "fail", "warrant serve")
    with answering(lambda *_: (503, {})) as server:
        examine(warrant, server.url, key).says("server", "fail", "503")


@pytest.mark.parametrize(("seconds", "status"), [(30, "warn"), (-3600, "fail")])
def test_clocks_that_disagree(release, seconds, status):
    key = release.key("auditor")
    with release.serve() as server:
        findings = examine(release, server.url, key, **later(seconds=seconds))
    findings.says("skew", status, "behind" if seconds > 0 else "ahead")
    findings.says("clock", "ok")


def test_a_missing_or_revoked_key(warrant):
    key = warrant.key("auditor")
    warrant.run("key", "revoke", "auditor")
    with warrant.serve() as server:
        for given in (key, ""):
            examine(warrant, server.url, given).says("key", "fail", "WARRANT_KEY")


def test_a_checkpoint_that_the_servers_key_did_not_sign(warrant):
    key = warrant.key("auditor")
    with warrant.serve() as server:

        def altered(path, authorization):
            response = server.get(path, headers={"Authorization": authorization or ""})
            return response.status, response.text.replace("\n3\n", "\n4\n")

        with answering(altered) as liar:
            examine(warrant, liar.url, key).says("head", "fail", "warrant verify")


@pytest.mark.parametrize(
    ("issued", "trusted", "status"),
    [
        ({"days": 30}, True, "ok"),
        ({"days": 3}, True, "warn"),
        ({"days": 30}, False, "fail"),
        ({"address": "127.0.0.2"}, True, "fail"),
    ],
    ids=["sound", "expiring", "unknown-authority", "other-name"],
)
def test_the_certificate(warrant, issued, trusted, status):
    key, authority = warrant.key("auditor"), Authority(warrant.folder)
    trust = {"WARRANT_CA_FILE": str(authority.file)} if trusted else {}
    with warrant.serve(*authority.issue(**issued)) as server:
        findings = examine(warrant, server.url, key, **trust)
    expiry = f"{authority.leaf.not_valid_after_utc:%Y-%m-%dT%H:%M:%S}"
    findings.says("certificate", status, "WARRANT_CA_FILE" if status == "fail" else expiry)
    assert ("head" in findings.having("ok")) == (status != "fail")
