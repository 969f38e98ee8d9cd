"""Holds values against the published schemas and the OpenAPI document."""

import functools
import json

import yaml
from jsonschema import Draft202012Validator
from referencing import Registry
from referencing.jsonschema import DRAFT202012
from support.product import ROOT, json_lines

FOLDER = ROOT / "schemas"
NAMES = ["proposal", "action", "decision", "receipt", "entry", "problem"]
OPENAPI = yaml.safe_load((FOLDER / "openapi.yaml").read_text())

# Each operation of the document by its id, as (METHOD, path, description).
OPERATIONS = {
    operation["operationId"]: (method.upper(), path, operation)
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}


def load(name):
    return json.loads((FOLDER / f"{name}.schema.json").read_text())


def _closed(schema):
    """Published schemas leave room for new members. Here one that is not described is a fault."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {name: _closed(value) for name, value in schema.items()}
    if copy.get("type") == "object" and "properties" in copy:
        copy.setdefault("additionalProperties", False)
    return copy


@functools.cache
def _validator(reference):
    documents = {f"{name}.schema.json": load(name) for name in NAMES} | {"openapi.yaml": OPENAPI}
    registry = Registry().with_resources(
        (name, DRAFT202012.create_resource(_closed(document)))
        for name, document in documents.items()
    )
    return Draft202012Validator({"$ref": reference}, registry=registry)


def fits(name, value):
    return _validator(f"{name}.schema.json").is_valid(value)


def check(name, value):
    """Returns the value, once it fits schemas/NAME.schema.json."""
    _validator(f"{name}.schema.json").validate(value)
    return value


def check_problem(response, status):
    """Returns the problem, once the response is one with this status."""
    assert response.status == status, response.text
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.json["status"] == status
    return check("problem", response.json)


def _check_content(name, place, media_type, value):
    method, path, _ = OPERATIONS[name]
    steps = ["paths", path, method.lower(), *place, "content", media_type, "schema"]
    pointer = "/".join(step.replace("/", "~1") for step in steps)
    _validator(f"openapi.yaml#/{pointer}").validate(value)


def check_request(name, body):
    _check_content(name, ["requestBody"], "application/json", body)


def check_answer(name, response):
    """The response is the 200 that the document describes for this operation."""
    assert response.status == 200, response.text
    media_type = response.headers.get_content_type()
    readers = {
        "application/json": lambda text: [json.loads(text)],
        "application/x-ndjson": json_lines,
        "text/plain": lambda text: [text],
        "text/csv": lambda text: [text],
    }
    values = readers[media_type](response.text)
    assert values
    for value in values:
        _check_content(name, ["responses", "200"], media_type, value)
