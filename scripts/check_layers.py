"""Check that each folder of src/ includes only folders below it, and that pure ones do no I/O."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first. docs/architecture.md says what each is for.
LAYERS = ["base", "cedar", "tlog", "inspect", "policy", "gate", "import", "store", "ledger", "net"]
LAYERS += ["plane", "door", "views", "foundry", "reconcile", "browse", "api", "notify"]
LAYERS += ["witness", "doctor", "console", "http", "mcp", "hook", "proxy", "cli"]

PURE_LAYERS = {"cedar", "tlog", "inspect", "policy", "gate", "import"}
IMPURE_CALL = re.compile(
    r"\b(wr_time_now|wr_time_steady|wr_time_sleep|wr_random|wr_file_\w+|time|clock_gettime"
    r"|gettimeofday|rand|random|getenv|f?open|read|write|socket)\("
)
PRINT_OR_EXIT = re.compile(r"\b(printf|puts|perror|exit|abort)\(|\b(stdout|stderr)\b")
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)


def include_faults(layer: str, text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        include = INCLUDE.match(line)
        if include is None:
            continue
        quote, path = include.groups()
        folder = path.split("/")[0]
        if ".." in path or (quote == '"' and folder not in LAYERS):
            yield number, f'include "{path}" by its path from src/'
        elif folder in LAYERS and LAYERS.index(folder) > LAYERS.index(layer):
            yield number, f"{layer}/ may not include {folder}/, which is above it"


def call_faults(layer: str, text: str) -> Iterator[tuple[int, str]]:
    code = COMMENT_OR_STRING.sub(lambda match: "\n" * match[0].count("\n"), text)
    for number, line in enumerate(code.splitlines(), 1):
        if layer in PURE_LAYERS and (call := IMPURE_CALL.search(line)):
            yield number, f"{layer}/ is pure and may not call {call[1]}()"
        if layer != "cli" and PRINT_OR_EXIT.search(line):
            yield number, "only cli/ prints or exits"


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.rglob("*.[ch]")):
        layer = path.relative_to(source).parts[0]
        if layer not in LAYERS:
            yield f"{path}: {layer}/ is not a listed layer"
            continue
        text = path.read_text(encoding="utf-8")
        for number, fault in [*include_faults(layer, text), *call_faults(layer, text)]:
            yield f"{path}:{number}: {fault}"


def main() -> int:
    found = list(faults(Path(sys.argv[1])))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
