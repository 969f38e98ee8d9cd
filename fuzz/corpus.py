"""Seeds and dictionaries for the fuzz targets, from fuzz/seeds and the rest of the repository."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from calldata import calls

ROOT = Path(__file__).resolve().parent.parent

# The sources whose short string literals are a target's dictionary.
SOURCES = {
    "calldata": ["inspect/request*.c", "inspect/typed*.c", "inspect/chain.c"],
    "cedar": ["cedar/*.c"],
    "import": ["import/*.c"],
    "intake": ["foundry/intake*.c", "foundry/classify*.c"],
    "json": ["base/json_load.c"],
    "mcp": ["mcp/wire.c", "mcp/headers.c", "net/sse.c"],
    "note": ["tlog/*.c"],
    "page": ["browse/schema.c", "browse/postcondition.c", "browse/parts.c"],
    "policy": ["policy/*.c", "gate/guards/*.c"],
    "proposal": ["gate/*.c", "gate/guards/*.c"],
    "proxy": ["proxy/form*.c", "proxy/path.c"],
    "sheet": ["reconcile/read*.c", "reconcile/settings.c", "reconcile/table*.c"],
    "shell": ["inspect/shell*.c"],
    "sql": ["inspect/sql*.c"],
    "value": ["base/time.c"],
}
LITERAL = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
WORD = re.compile(r"[!#-\[\]-~]{2,40}")


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        for path in sorted(ROOT.glob(pattern)):
            yield path.read_text(encoding="utf-8")


def documented(language: str) -> Iterator[str]:
    for page in texts("docs/**/*.md"):
        yield from re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def proposals(pack: str = "*") -> Iterator[dict[str, object]]:
    for cases in texts(f"packs/{pack}/cases.jsonl"):
        yield from (json.loads(line)["proposal"] for line in cases.splitlines())


def policies() -> Iterator[str]:
    yield from documented("yaml")
    yield from texts("examples/*/warrant.yaml", "src/cli/*.yaml")
    for cases in sorted(ROOT.glob("packs/*/cases.jsonl")):
        lines = [json.dumps(proposal) for proposal in proposals(cases.parent.name)]
        yield cases.with_name("warrant.yaml").read_text() + "%%\n" + "\n".join(lines[:3])


def shell_lines() -> Iterator[str]:
    for commands in texts("tests/hook/commands/*"):
        yield from (line.replace("⏎", "\n") for line in commands.splitlines()[1:])


BORROWED: dict[str, Callable[[], Iterator[str | bytes]]] = {
    "calldata": lambda: iter([*calls(), *(json.dumps(p["args"]) for p in proposals("prog*"))]),
    "cedar": lambda: documented("cedar"),
    "policy": policies,
    "proposal": lambda: map(json.dumps, proposals()),
    "shell": shell_lines,
}


def written(target: str) -> Iterator[str | bytes]:
    """Each file is a seed. In a .jsonl file each line is one, and a string stands for its text."""
    for path in sorted((ROOT / "fuzz/seeds" / target).iterdir()):
        if path.suffix != ".jsonl":
            yield path.read_bytes()
            continue
        for line in path.read_text(encoding="utf-8").splitlines():
            yield json.loads(line) if line.startswith('"') else line


def write_seeds(target: str, folder: Path) -> None:
    borrowed = BORROWED[target]() if target in BORROWED else []
    for number, seed in enumerate([*written(target), *borrowed]):
        (folder / f"{number:04}").write_bytes(seed.encode() if isinstance(seed, str) else seed)


def write_dictionary(target: str, path: Path) -> None:
    sources = "".join(texts(*(f"src/{pattern}" for pattern in SOURCES[target])))
    words = {word for word in LITERAL.findall(sources) if WORD.fullmatch(word)}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words) if not word.endswith(".h")))
