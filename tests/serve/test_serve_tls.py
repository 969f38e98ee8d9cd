"""HTTPS: what is offered, what is refused at the start, renewal, and who trusts it."""

import contextlib
import json
import signal
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from proxy.rig import POLICY, Proxy, Upstream
from serve.serving import (
    METRICS,
    PEM,
    Authority,
    Scrape,
    decides,
    key_text,
    open_socket,
    open_tcp,
)
from support.browser import sign_in, tab
from support.product import ROOT, Server, refund
from support.waiting import eventually


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def server(warrant, authority):
    with warrant.serve(*authority.issue(), *METRICS) as server:
        authority.trust(server)
        yield server


def presented(server):
    with open_socket(server) as connection:
        return x509.load_der_x509_certificate(connection.getpeercert(binary_form=True))


def shake_hands(server, context):
    with open_tcp(server) as plain, context.wrap_socket(plain, server_hostname="127.0.0.1") as tls:
        return tls.version()


@pytest.mark.parametrize(
    "make_key",
    [lambda: rsa.generate_private_key(65537, 2048), ed25519.Ed25519PrivateKey.generate],
    ids=["rsa", "ed25519"],
)
def test_other_kinds_of_key_serve_too(warrant, authority, make_key):
    with warrant.serve(*authority.issue(make_key())) as server:
        authority.trust(server)
        assert decides(server, warrant.key("enforcer"))


def test_every_address_that_it_gives_out_is_https(server):
    assert server.url == f"https://127.0.0.1:{server.port}"
    assert server.link.startswith(f"{server.url}/console/")
    configuration = server.get("/.well-known/authzen-configuration").json
    assert configuration["policy_decision_point"] == server.url


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_only_tls_1_2_and_1_3_with_modern_ciphers_are_spoken(server, authority):
    def offer(version, ciphers="ALL"):
        context = authority.context()
        context.set_ciphers(f"{ciphers}:@SECLEVEL=0")
        context.minimum_version = context.maximum_version = version
        return shake_hands(server, context)

    assert offer(ssl.TLSVersion.TLSv1_3) == "TLSv1.3"
    assert offer(ssl.TLSVersion.TLSv1_2) == "TLSv1.2"
    for old in [
        (ssl.TLSVersion.TLSv1_1,),
        (ssl.TLSVersion.TLSv1,),
        (ssl.TLSVersion.TLSv1_2, "ECDHE-ECDSA-AES128-SHA"),
    ]:
        # The hello was sent, and it is the server that hangs up.
        with pytest.raises((ssl.SSLEOFError, ConnectionResetError)):
            offer(*old)


def test_plain_http_to_the_tls_port_decides_nothing(warrant, server):
    key = warrant.key("enforcer")
    size = warrant.size()
    with contextlib.closing(Server.connect(server)) as plain, pytest.raises(ConnectionError):
        server.post("admissions", key, refund(), connection=plain)
    assert warrant.size() == size
    assert decides(server, key)


def test_a_wrong_file_is_named_with_its_fault(warrant, authority):
    authority.issue(days=-1)
    (warrant.folder / "cert.pem").rename(warrant.folder / "old.pem")
    authority.issue()
    other = ec.generate_private_key(ec.SECP256R1())
    leaf = authority.leaf.public_bytes(PEM)
    warrant.write("other.pem", key_text(other))
    warrant.write("locked.pem", key_text(other, b"secret"))
    warrant.write("cut.pem", leaf[:200] + leaf[-27:])
    warrant.write("backwards.pem", authority.intermediate.public_bytes(PEM) + leaf)
    warrant.write("long.pem", leaf * 17)
    for certificate, key, complaint in [
        ("missing.pem", "key.pem", "missing.pem: No such file"),
        ("cert.pem", "missing.pem", "missing.pem: No such file"),
        ("key.pem", "cert.pem", "key.pem: there is no PEM certificate"),
        ("cert.pem", "cert.pem", "cert.pem: there is no PEM private key"),
        ("cert.pem", "other.pem", "other.pem is not the key of the first certificate in cert.pem"),
        ("backwards.pem", "key.pem", "not the key of the first certificate"),
        ("cert.pem", "locked.pem", "locked.pem: the key has a passphrase"),
        ("cut.pem", "key.pem", "cut.pem: the certificate cannot be read"),
        ("old.pem", "key.pem", "old.pem: the certificate expired at"),
        ("long.pem", "key.pem", "at most 16 certificates"),
    ]:
        options = ["--listen", "127.0.0.1:0", "--tls-cert", certificate, "--tls-key", key]
        assert complaint in warrant.run("serve", *options, expect=2).err
    assert "needs --tls-cert" in warrant.run("serve", "--tls-key", "key.pem", expect=2).err


def test_sighup_renews_the_certificate_and_drops_no_decision(warrant, server, authority):
    key = warrant.key("enforcer")
    kept = server.connect()
    assert server.get("/healthz", connection=kept).status == 200
    renewed = False

    def decide_until_renewed():
        answers = [decides(server, key)]
        while not renewed:
            answers.append(decides(server, key))
        return answers

    with ThreadPoolExecutor() as pool:
        load = pool.submit(decide_until_renewed)
        try:
            authority.issue(days=90)
            server.process.send_signal(signal.SIGHUP)
            eventually(lambda: presented(server) == authority.leaf)
        finally:
            renewed = True
    assert all(load.result())
    assert server.post("admissions", key, refund(), connection=kept).status == 200
    kept.close()
    expiry = authority.leaf.not_valid_after_utc.timestamp()
    assert Scrape(server)("tls_expiry_time_seconds") == expiry


def test_a_bad_renewal_leaves_the_old_certificate(warrant, server, authority):
    warrant.write("key.pem", key_text(ec.generate_private_key(ec.SECP256R1())))
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: "the old certificate stays in use: key.pem is not" in server.log.read_text())
    assert presented(server) == authority.leaf


def test_the_console_works_and_its_cookie_is_secure(warrant, server, browser):
    key = warrant.key("reviewer")
    assert server.post("/console/session", key).headers["Set-Cookie"].endswith("; Secure")
    with tab(browser, server.url, ignore_https_errors=True) as page:
        sign_in(page, server, key)
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]


def test_a_command_trusts_only_the_named_authority_and_the_right_name(warrant, server, authority):
    env = {"WARRANT_KEY": warrant.key("enforcer"), "WARRANT_SERVER": server.url}

    def decide(expect, **more):
        return warrant.run("decide", stdin=json.dumps(refund()), env=env | more, expect=expect).err

    decide(0, WARRANT_CA_FILE="root.pem")
    size = warrant.size()
    assert "set WARRANT_CA_FILE" in decide(1)
    assert "not trusted" in decide(1, WARRANT_CA_FILE=Authority(warrant.folder, "other").file)
    assert "PEM certificate" in decide(1, WARRANT_CA_FILE="policy.yaml")
    assert "WARRANT_CA_FILE: nowhere: No such file" in decide(2, WARRANT_CA_FILE="nowhere")
    by_name = f"https://localhost:{server.port}"
    assert "another name" in decide(1, WARRANT_CA_FILE="root.pem", WARRANT_SERVER=by_name)
    assert warrant.size() == size


def test_the_python_sdk_verifies_the_certificate(warrant, server, authority, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "sdk" / "python" / "src")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    import warrant as sdk

    key = warrant.key("enforcer")
    assert sdk.connect(server.url, key, tls=authority.context()).decide(refund()).allowed
    with pytest.raises(sdk.Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
        sdk.connect(server.url, key, attempts=1).decide(refund())


def test_plain_http_beyond_loopback_is_warned_of(warrant, authority):
    def log_of(*options):
        command = warrant.command("serve", *options)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=warrant.folder, env=warrant.env, **pipes) as process:
            process.stdout.readline()
            process.terminate()
            return process.communicate()[1]

    assert "plain HTTP beyond loopback" in log_of("--listen", "0.0.0.0:0")
    assert log_of("--listen", "0.0.0.0:0", *authority.issue()) == ""
    assert log_of("--listen", "127.0.0.1:0", *METRICS) == ""
    exposed = log_of("--listen", "127.0.0.1:0", "--metrics-listen", "0.0.0.0:0")
    assert "the metrics need no key" in exposed


def test_the_proxy_serves_https_and_renews(blank, authority):
    warrant = blank.apply(POLICY)
    with Upstream() as upstream, Proxy(warrant, upstream.url, options=authority.issue()) as proxy:
        authority.trust(proxy)
        assert proxy.url.startswith("https://")
        assert proxy.send("GET /orders/1").status == 200
        authority.issue()
        proxy.process.send_signal(signal.SIGHUP)
        eventually(lambda: presented(proxy) == authority.leaf)


class Gateway(Server):
    def __init__(self, warrant, *options):
        self.log = warrant.folder / "gateway.log"
        upstream = [sys.executable, ROOT / "tests/mcp/peers/upstream.py", "--log", "upstream.log"]
        command = warrant.command("mcp", "--json", "--listen", "127.0.0.1:0", *options, "--")
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, *upstream],
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=warrant.folder,
                env=warrant.env,
            )
        with self.process.stdout as out:
            self.url = json.loads(out.readline())["url"]
        self.port = int(self.url.rsplit(":", 1)[1].removesuffix("/mcp"))


def test_the_mcp_gateway_serves_https_and_renews(warrant, authority):
    gateway = Gateway(warrant, *authority.issue())
    authority.trust(gateway)
    try:
        assert gateway.url.startswith("https://")
        params = {"protocolVersion": "2025-11-25", "capabilities": {}}
        hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
        answer = gateway.post("/mcp", None, hello, headers={"Content-Type": "application/json"})
        assert "serverInfo" in answer.text
        authority.issue()
        gateway.process.send_signal(signal.SIGHUP)
        eventually(lambda: presented(gateway) == authority.leaf)
    finally:
        gateway.stop()
