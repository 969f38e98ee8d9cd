"""Well-formed calldata for each function that src/inspect decodes. No mutation would find it."""

import re
from collections.abc import Iterator
from pathlib import Path

FUNCTION = re.compile(r'\{0x([0-9a-f]{8}),\s*"\w+(\([^"]*)"')


def word(number: int) -> bytes:
    return number.to_bytes(32, "big")


ADDRESS = bytes(12) + b"\xa1" * 20
TRANSFER = bytes.fromhex("a9059cbb") + ADDRESS + word(5)

# What a `bytes` argument holds: a call, an account's call of it, and a multiSend of it.
EXECUTE = bytes.fromhex("b61d27f6") + ADDRESS + word(0) + word(96) + word(68) + TRANSFER + bytes(28)
PACKED = b"\0" + ADDRESS[12:] + word(0) + word(len(TRANSFER)) + TRANSFER
MULTI_SEND = bytes.fromhex("8d80ff0a") + word(32) + word(len(PACKED)) + PACKED + bytes(7)


def members(tuple_type: str) -> list[str]:
    """Splits at the commas outside inner brackets. No decoded function nests them deeper."""
    return re.findall(r"\(.*?\)(?:\[\])?|[^,]+", tuple_type[1:-1])


def encode_all(types: list[str], inner: bytes) -> bytes:
    """As the ABI does, given that each tuple here has a dynamic member."""
    head = tail = b""
    for name in types:
        if name == "bytes" or name[-1] in "])":
            head += word(32 * len(types) + len(tail))
            tail += encode_dynamic(name, inner)
        else:
            head += ADDRESS if name == "address" else word(1)
    return head + tail


def encode_dynamic(name: str, inner: bytes) -> bytes:
    if name == "bytes":
        return word(len(inner)) + inner + bytes(-len(inner) % 32)
    if name.endswith("[]"):
        return word(1) + encode_all([name[:-2]], inner)
    return encode_all(members(name), inner)


def calls() -> Iterator[bytes]:
    for path in sorted(Path(__file__).resolve().parent.parent.glob("src/inspect/call_*.c")):
        source = re.sub(r'"\s+"', "", path.read_text(encoding="utf-8"))
        for selector, arguments in FUNCTION.findall(source):
            for inner in TRANSFER, EXECUTE, MULTI_SEND:
                yield bytes.fromhex(selector) + encode_all(members(arguments), inner)
