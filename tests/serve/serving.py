"""Certificates, scrapes, raw connections and a memory cap, for the tests of `warrant serve`."""

import contextlib
import datetime
import http.client
import ipaddress
import os
import resource
import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from prometheus_client.parser import text_string_to_metric_families
from support.product import RELEASE, Response, Warrant, json_lines, refund
from support.waiting import eventually

KIB = 1024
MIB = 1024 * KIB
MEMORY_CAP = 256 * MIB
METRICS = ("--metrics-listen", "127.0.0.1:0")
PEM = serialization.Encoding.PEM
DAY = datetime.timedelta(days=1)


def key_text(key, passphrase=None):
    lock = serialization.NoEncryption()
    if passphrase:
        lock = serialization.BestAvailableEncryption(passphrase)
    return key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)


def certify(name, key, issuer, issuer_key, extension, days=30):
    def named(text):
        return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        named(issuer),
        named(name),
        key.public_key(),
        x509.random_serial_number(),
        now - 9 * DAY,
        now + days * DAY,
    )
    return builder.add_extension(extension, critical=False).sign(issuer_key, hashes.SHA256())


class Authority:
    """A private root. It issues through an intermediate, so a server must send its chain."""

    def __init__(self, folder, name="root"):
        self.folder = folder
        self.file = folder / f"{name}.pem"
        root_key, self.key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        may_issue = x509.BasicConstraints(ca=True, path_length=None)
        self.file.write_bytes(certify(name, root_key, name, root_key, may_issue).public_bytes(PEM))
        self.intermediate = certify("intermediate", self.key, name, root_key, may_issue)

    def issue(self, key=None, address="127.0.0.1", days=30):
        """Writes cert.pem and key.pem, and returns the options that name them."""
        key = key or ec.generate_private_key(ec.SECP256R1())
        names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
        self.leaf = certify("warrant", key, "intermediate", self.key, names, days)
        chain = self.leaf.public_bytes(PEM) + self.intermediate.public_bytes(PEM)
        (self.folder / "cert.pem").write_bytes(chain)
        (self.folder / "key.pem").write_bytes(key_text(key))
        return ("--tls-cert", "cert.pem", "--tls-key", "key.pem")

    def context(self):
        return ssl.create_default_context(cafile=self.file)

    def trust(self, server):
        """Makes the server's requests use HTTPS."""
        context = self.context()
        server.connect = lambda: http.client.HTTPSConnection(
            "127.0.0.1", server.port, timeout=120, context=context
        )


@contextlib.contextmanager
def serve_over(scheme, warrant, *options):
    if scheme == "http":
        with warrant.serve(*options) as server:
            yield server
        return
    authority = Authority(warrant.folder)
    with warrant.serve(*options, *authority.issue()) as server:
        authority.trust(server)
        yield server


def open_socket(server):
    """Connected, and past any handshake."""
    connection = server.connect()
    connection.connect()
    return connection.sock


def open_tcp(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=120)


def head(line, key, *headers):
    lines = [f"{line} HTTP/1.1", "Host: warrant", f"Authorization: Bearer {key}", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def read_response(connection):
    with contextlib.closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return Response(response.status, response.headers, response.read().decode())


def decides(server, key):
    return server.post("admissions", key, refund()).json["decision"] == "admit"


def get_metrics(server, path="/metrics"):
    address = urlsplit(server.metrics_url).netloc
    with contextlib.closing(http.client.HTTPConnection(address, timeout=120)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read().decode())


class Scrape:
    def __init__(self, server):
        self.text = get_metrics(server).text
        families = text_string_to_metric_families(self.text)
        self.samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        """The sum of the samples that have these labels, or None if there is none."""
        values = [
            sample.value
            for sample in self.samples
            if sample.name == f"warrant_{name}" and labels.items() <= sample.labels.items()
        ]
        return sum(values) if values else None


def scrape_after(server, requests):
    """A request is counted once its answer has left, so a client can be ahead of the count."""
    eventually(lambda: Scrape(server)("requests_total") == requests)
    return Scrape(server)


def logged(server, event="request"):
    return [line for line in json_lines(server.log.read_text()) if line["event"] == event]


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def allow_many_files():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class Capped(Warrant):
    """The release binary in 256 MiB of address space. A sanitizer reserves far more than that."""

    def __init__(self, folder):
        super().__init__(folder, RELEASE)

    def command(self, *arguments):
        return ["prlimit", f"--as={MEMORY_CAP}", *super().command(*arguments)]
