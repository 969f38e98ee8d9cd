"""The JSON Schemas against what the product really takes and gives."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from support import schemas
from support.every_kind import record_every_kind
from support.product import REFUNDS, ROOT, refund

MODES = ["observe", "warn", "review", "enforce"]
SAMPLES = ["text", "", " padded", "x" * 257, 7, True, None, [], ["text"], [7], {}, {"other": 1}]


@pytest.mark.parametrize("name", schemas.NAMES)
def test_the_schema_is_valid(name):
    Draft202012Validator.check_schema(schemas.load(name))


@pytest.mark.parametrize("mode", MODES)
def test_decisions_and_their_entries_fit_in_every_mode(blank, mode):
    blank.apply(f"mode: {mode}\n{REFUNDS}")
    proposals = [
        *(refund(value) for value in (0, "80.50", 380, 2400, 9500, -1, "lots", [1], None)),
        refund(evidenceRefs=[]),
        refund(action="unlisted"),
        refund(amount=None),
        refund(amount={"value": 5, "currency": "usd", "asset": "USDC", "chain": "base"}),
        refund(target="order:987", recipient="c:1", args={"n": None}, downstreamSystem="pay"),
    ]
    for proposal in proposals:
        schemas.check("proposal", proposal)
    decisions = blank.decide_all(proposals) + blank.decide_all(proposals, "--redeem")
    for decision in decisions:
        assert schemas.check("decision", decision)["mode"] == mode
    assert {decision["decision"] for decision in decisions} == set(
        schemas.load("decision")["properties"]["decision"]["enum"]
    )
    for entry in blank.entries():
        schemas.check("entry", entry)


def test_every_kind_of_entry_fits(warrant):
    record_every_kind(warrant)

    entries = [json.loads(line["entry"]) for line in warrant.run("export").lines[:-1]]
    kinds = {schemas.check("entry", entry)["kind"] for entry in entries}
    assert kinds == set(schemas.load("entry")["properties"]["kind"]["enum"])


def test_a_decision_that_contradicts_itself_does_not_fit(warrant):
    admitted, narrowed, blocked = warrant.decide_all([refund(), refund(380), refund(9500)])
    assert not schemas.fits("decision", {**blocked, "warrant": admitted["warrant"]})
    assert not schemas.fits("decision", {**narrowed, "allowed": True})
    assert not schemas.fits("decision", {**admitted, "undescribed": 1})
    del admitted["warrant"]
    assert not schemas.fits("decision", admitted)


def test_the_proposal_schema_has_the_members_that_the_gate_reads():
    source = (ROOT / "src" / "gate" / "proposal.c").read_text()
    members = schemas.load("proposal")["properties"]
    assert set(re.findall(r'\{"(\w+)", WR_SHAPE', source)) == {
        *members,
        *members["amount"]["properties"],
    }


@pytest.mark.parametrize(("name", "route"), [("proposal", "admissions"), ("receipt", "receipts")])
def test_the_server_takes_exactly_the_inputs_that_fit(warrant, name, route):
    key = warrant.key("enforcer")
    sound = refund() if name == "proposal" else {"id": "d_999", "status": "failed"}
    with warrant.serve() as server:
        for member in [*schemas.load(name)["properties"], "unheard"]:
            for sample in SAMPLES:
                body = {**sound, member: sample}
                taken = server.post(route, key, body).status != 400
                assert taken == schemas.fits(name, body), (member, sample)
