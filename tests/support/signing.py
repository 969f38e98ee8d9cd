"""What someone who holds a ledger's signing key can sign. It uses no code of the product's."""

import base64
import hashlib

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


class Signer:
    def __init__(self, origin, private):
        public = b"\x01" + private.public_key().public_bytes_raw()
        self.origin, self.private = origin, private
        self.id = hashlib.sha256(f"{origin}\n".encode() + public).digest()[:4]
        self.key = f"{origin}+{self.id.hex()}+{base64.b64encode(public).decode()}"

    def line(self, text):
        signature = base64.b64encode(self.id + self.private.sign(text.encode())).decode()
        return f"\N{EM DASH} {self.origin} {signature}\n"


def signer_of(warrant, number):
    origin = warrant.pubkey().split("+")[0]
    secret = bytes.fromhex((warrant.state / "secret").read_text())
    seed = HKDF(SHA256(), 32, origin.encode(), f"signing/{number}".encode()).derive(secret)
    return Signer(origin, Ed25519PrivateKey.from_private_bytes(seed))


def stranger_to(warrant):
    return Signer(warrant.pubkey().split("+")[0], Ed25519PrivateKey.generate())


def signed(text, *signers):
    return text + "\n" + "".join(signer.line(text) for signer in signers)


def signed_again(note, *signers):
    """A note, or a proof that ends in one, with only these signatures."""
    start, body = note.rsplit("\n\n", 1)[0].rpartition("\n\n")[::2]
    return (start + "\n\n" if start else "") + signed(body + "\n", *signers)


def handover(old, new, size):
    return signed(f"warrant-handover/1\nfrom {old.key}\nto {new.key}\nsize {size}\n", old, new)


def rotate(warrant, *options):
    return warrant.run("pubkey", "rotate", "--json", *options).json


def all_keys(warrant):
    return warrant.run("pubkey", "--all").out
