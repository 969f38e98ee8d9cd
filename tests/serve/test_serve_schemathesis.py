"""Schemathesis sends what schemas/openapi.yaml allows and forbids, and holds each answer to it."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import yaml
from serve.serving import decides, logged
from support.product import ROOT, refund
from support.schemas import OPERATIONS

# `make schemathesis` sets these for a longer run.
EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "5")
PHASES = os.environ.get("FUZZ_PHASES", "fuzzing")
SEED = os.environ.get("FUZZ_SEED", "1")


def admit_null(schema, components):
    """A request's schema, with what the document says in words: an optional member may be null."""
    if isinstance(schema, list):
        return [admit_null(item, components) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("$ref", "").startswith("#/components/"):
        section, name = schema["$ref"].split("/")[2:4]
        if schema["$ref"].endswith(f"/{section}/{name}"):
            return admit_null(components[section][name], components)
    copy = {key: admit_null(schema[key], components) for key in schema if key != "properties"}
    for name, member in schema.get("properties", {}).items():
        member = admit_null(member, components)
        if name not in schema.get("required", []):
            member = {"anyOf": [member, {"type": "null"}]}
        copy.setdefault("properties", {})[name] = member
    return copy


def write_document(folder):
    path = shutil.copytree(ROOT / "schemas", folder / "schemas") / "openapi.yaml"
    document = yaml.safe_load(path.read_text())
    for route in document["paths"].values():
        if "requestBody" in route.get("post", {}):
            body = route["post"]["requestBody"]
            route["post"]["requestBody"] = admit_null(body, document["components"])
    path.write_text(yaml.safe_dump(document))
    return path


@pytest.mark.slow
def test_no_generated_request_gets_an_answer_outside_the_document(warrant):
    warrant.decide_all([refund(value) for value in (80, 380, 2400, 9500)])
    warrant.key("agent", "spare")
    key = warrant.key("admin")
    command = [sys.executable, "-m", "schemathesis.cli", "--no-color"]
    command += ["--config-file", Path(__file__).with_name("schemathesis.toml")]
    command += ["run", write_document(warrant.folder), "--seed", SEED, "--no-shrink"]
    command += ["--phases", PHASES, "--max-examples", EXAMPLES]
    with warrant.serve("--log", "json") as server:
        assert decides(server, key)
        run = subprocess.run(
            [*command, "--url", server.url],
            cwd=warrant.folder,
            env=warrant.env | {"FUZZ_KEY": key},
            capture_output=True,
            text=True,
        )
        warrant.write("report.txt", run.stdout + run.stderr)
        assert run.returncode == 0, run.stdout + run.stderr
        assert server.get("identity", key).status == 200

    requests = logged(server)
    print(len(requests), "requests:", Counter(line["status"] for line in requests))
    assert {line["operation"] for line in requests} >= set(OPERATIONS)
    warrant.run("verify")
    warrant.run("replay")
