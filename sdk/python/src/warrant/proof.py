"""Opens a warrant: a proof (c2sp.org/tlog-proof) that a granting entry is in a ledger."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .action import Proposal, canonical_action
from .canonical import parse_object
from .note import Verifiers, decode_base64, verify_checkpoint

LONGEST = 256 * 1024
SALT_SIZE = 16
COUNT = "0|[1-9][0-9]{0,18}"
HASH = "[A-Za-z0-9+/]{43}="
PROOF = re.compile(
    rf"c2sp\.org/tlog-proof@v1\nextra (?P<extra>[^\n]+)\nindex (?P<index>{COUNT})\n"
    rf"(?P<path>(?:{HASH}\n){{0,64}})\n"
    rf"(?P<note>warrant/[^\n]*\n(?P<size>{COUNT})\n(?P<root>{HASH})\n.*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Warrant:
    salt: bytes
    entry: dict[str, Any]
    expires: datetime

    @property
    def id(self) -> str:
        return f"d_{self.entry['index']}"

    def binds(self, action: Proposal) -> bool:
        digest = hashlib.sha256(self.salt + canonical_action(action).encode())
        return bool(digest.hexdigest() == self.entry["grant"])


def _root(entry: bytes, index: int, size: int, path: list[bytes]) -> bytes | None:
    """RFC 9162, section 2.1.3.2."""
    node, last = hashlib.sha256(b"\0" + entry).digest(), size - 1
    if index > last:
        return None
    for sibling in path:
        if last == 0:
            return None
        while index == last and index % 2 == 0:
            index, last = index // 2, last // 2
        node = hashlib.sha256(b"\1" + (sibling + node if index % 2 else node + sibling)).digest()
        index, last = index // 2, last // 2
    return node if last == 0 else None


def open_warrant(token: object, verifier: Verifiers | None) -> Warrant:
    """Raises ValueError if it is not sound. With no verifier, the signature goes unchecked."""
    if not isinstance(token, str) or len(token) > LONGEST or not re.fullmatch("[-\\w]+", token):
        raise ValueError("this is not a warrant")
    padded = token.replace("-", "+").replace("_", "/") + "=" * (-len(token) % 4)
    proof = PROOF.fullmatch(decode_base64(padded).decode())
    if proof is None:
        raise ValueError("this is not a warrant")
    if verifier is not None:
        verify_checkpoint(proof["note"], int(proof["size"]), verifier)

    extra, index = decode_base64(proof["extra"]), int(proof["index"])
    path = [decode_base64(line) for line in proof["path"].split()]
    if _root(extra[SALT_SIZE:], index, int(proof["size"]), path) != decode_base64(proof["root"]):
        raise ValueError("its entry is not in the signed ledger")

    entry = parse_object(extra[SALT_SIZE:])
    if (
        entry.get("index") != index
        or entry.get("kind") != "decision"
        or entry.get("effect") not in ("admit", "narrow")
        or entry.get("mode") not in ("observe", "warn", "review", "enforce")
        or not isinstance(entry.get("grant"), str)
        or not str(entry.get("expires")).endswith("Z")
    ):
        raise ValueError("its entry grants nothing")
    return Warrant(extra[:SALT_SIZE], entry, datetime.fromisoformat(entry["expires"]))
