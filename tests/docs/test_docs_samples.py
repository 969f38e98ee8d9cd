"""The manual's sample files, messages and tables of routes, against the binary and its schemas."""

import json
import re

import pytest
from docs.pages import PAGES
from reconcile.shop import ORDERS, reconcile
from support import schemas
from support.product import RELEASE, Warrant

# Their YAML is routes, alerts and reconciliation's settings.
NOT_POLICIES = {"docs/proxy.md", "docs/monitoring.md", "docs/reconcile-files.md"}


def route_of(method, path):
    """As the pages write it."""
    path = re.sub(r"\{(\w+)\}", lambda member: member[1].upper(), path)
    return f"{method} {path.removeprefix('/api/v1')}"


OPERATIONS = {
    route_of(method, path): operation
    for method, path, operation in schemas.OPERATIONS.values()
    if path.startswith("/api/v1/")
}


@pytest.fixture
def warrant(tmp_path):
    return Warrant(tmp_path, RELEASE)


def rows(page, heading):
    section = PAGES[page].text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [row.split("|")[1:-1] for row in section.splitlines() if row.startswith("| `")]


def spans(cell):
    return re.findall(r"`([^`]+)`", cell)


def test_every_sample_policy_loads(warrant):
    for page in PAGES.values():
        for text in page.texts("yaml") if page.name not in NOT_POLICIES else []:
            policy = text if text.startswith("version:") else f"version: 1\n{text}"
            checked = warrant.run("policy", "check", "-", stdin=policy, expect=None)
            assert checked.status == 0, f"{page}: {checked.err}"


def test_every_json_sample_is_json():
    for page in PAGES.values():
        for text in page.texts("json"):
            assert isinstance(json.loads(text), dict), page


def test_the_sample_proposal_and_case_get_their_decisions(warrant):
    warrant.run("init")
    warrant.run("decide", stdin=PAGES["docs/gate.md"].texts("json")[0])
    warrant.run(
        "simulate", "--policy", "warrant.yaml", stdin=PAGES["docs/simulate.md"].texts("json")[0]
    )


def test_the_sample_posting_is_posted(warrant):
    key = warrant.apply(warrant.run("reconcile", "policy").out).key("enforcer")
    with warrant.serve() as server:
        answer = server.post("postings", key, PAGES["docs/reconcile-posting.md"].texts("json")[0])
    assert answer.json["status"] == "posted"


def test_the_settings_shown_as_defaults_change_nothing(warrant):
    defaults = PAGES["docs/reconcile-files.md"].texts("yaml")[0]
    assert "\nfees:" in defaults
    assert reconcile(warrant, settings=defaults).out == reconcile(warrant).out


def test_the_sample_errors_are_the_binary_s(warrant):
    warrant.write("warrant.yaml", "version: 1\ntools:\n  pay:" + "\n" * 9 + "    limts: []\n")
    misspelt_key = warrant.run("policy", "check", "warrant.yaml", expect=2).err
    assert misspelt_key in PAGES["docs/policy.md"].texts("")

    misspelt_method = reconcile(warrant, orders=ORDERS.replace("upi", "upii", 1), expect=2).err
    (shown,) = PAGES["docs/reconcile-files.md"].texts("")
    assert shown in misspelt_method


def test_the_c_api_s_operations_have_the_routes_that_it_gives():
    stated = {
        route: name
        for names, routes in rows("docs/c-api.md", "Operations")
        for name, route in zip(spans(names), spans(routes), strict=True)
    }
    assert stated == {route: operation["operationId"] for route, operation in OPERATIONS.items()}


def test_each_route_has_the_roles_and_parameters_that_the_table_gives():
    every_role = {"agent", "enforcer", "reviewer", "auditor"}
    for routes, roles, inputs, _ in rows("docs/http.md", "Routes"):
        roles = roles.replace("its proposer", "agent, enforcer")
        stated = every_role if roles.strip() == "any" else every_role & {*re.findall(r"\w+", roles)}
        for route in spans(routes):
            operation = OPERATIONS[route]
            assert stated | {"admin"} == set(operation["x-roles"]), route
            if route.startswith("GET") and "[filters]" not in inputs:
                assert set(spans(inputs)) == query_parameters(operation), route


def query_parameters(operation):
    shared = schemas.OPENAPI["components"]["parameters"]
    parameters = [
        shared[each["$ref"].split("/")[-1]] if "$ref" in each else each
        for each in operation.get("parameters", [])
    ]
    return {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
