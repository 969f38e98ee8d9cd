"""Verifier keys and signed notes (c2sp.org/signed-note)."""

import base64
import hashlib
import re
from typing import NamedTuple

from .errors import InvalidInput

ED25519 = b"\x01"
MOST_SIGNATURES = 100
MOST_KEYS = 1000
KEY = re.compile(r"([^+\s]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})(?:@(0|[1-9][0-9]{0,18}))?")


class Verifier(NamedTuple):
    name: str
    id: bytes
    key: bytes
    last_size: int | None  # of the largest tree that it may sign, if it is retired


def decode_base64(text: str) -> bytes:
    """Accepts only the one spelling that each value has."""
    data = base64.b64decode(text, validate=True)
    if base64.b64encode(data).decode() != text:
        raise ValueError("not canonical base64")
    return data


Verifiers = tuple[Verifier, ...]


def _parse_verifier(text: str) -> Verifier:
    match = KEY.fullmatch(text)
    if match and int(match[4] or 0) < 2**63:
        name, stated, key = match[1], bytes.fromhex(match[2]), decode_base64(match[3])
        if key[:1] == ED25519 and hashlib.sha256(f"{name}\n".encode() + key).digest()[:4] == stated:
            return Verifier(name, stated, key[1:], None if match[4] is None else int(match[4]))
    raise InvalidInput("not a verifier key; `warrant pubkey` prints one")


def parse_verifiers(text: str) -> Verifiers:
    """Keys between white space or commas, as `warrant pubkey --all` prints them."""
    words = text.replace(",", " ").split() or [""]
    if len(words) > MOST_KEYS:
        raise InvalidInput(f"there are more than {MOST_KEYS} verifier keys")
    return tuple(map(_parse_verifier, words))


def verify_checkpoint(note: str, size: int, verifiers: Verifiers) -> None:
    """Raises ValueError unless one of the keys signed it, and was not retired before its tree."""
    retired = {(v.name, v.key) for v in verifiers if v.last_size is not None and size > v.last_size}
    fault = ValueError("not signed by this ledger's key")
    for verifier in verifiers:
        try:
            verify_note(note, verifier)
        except ValueError as error:
            fault = error
            continue
        if (verifier.name, verifier.key) not in retired:
            return
        fault = ValueError("signed by a key that was retired earlier")
    raise fault


def verify_note(note: str, verifier: Verifier) -> None:
    """Raises ValueError unless the note has exactly one signature by this key, and it is good."""
    # Imported late, so that a client that checks no signature starts without it.
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    text, divider, block = note.rpartition("\n\n")
    *lines, rest = block.split("\n")
    if not divider or rest or len(lines) > MOST_SIGNATURES or re.search("[\0-\t\v-\x1f]", note):
        raise ValueError("not a signed note")

    signatures = []
    for line in lines:
        match = re.fullmatch("\N{EM DASH} ([^ +]+) (.+)", line)
        if not match or len(signature := decode_base64(match[2])) <= 4:
            raise ValueError("not a signed note")
        if match[1] == verifier.name and signature[:4] == verifier.id:
            signatures.append(signature[4:])
    if len(signatures) != 1 or not text.startswith(f"{verifier.name}\n"):
        raise ValueError("not signed by this ledger's key")
    try:
        Ed25519PublicKey.from_public_bytes(verifier.key).verify(signatures[0], f"{text}\n".encode())
    except InvalidSignature:
        raise ValueError("its signature is wrong") from None
