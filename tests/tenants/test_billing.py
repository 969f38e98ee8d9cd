"""`usage`, held against counts made from an export."""

import json
import shlex

import pytest
from ledger.history import execute, fault
from support import clock
from support.product import REFUNDS, refund
from tenants.limited import as_tenant, exported_decisions, make_key, rows, set_quota

EFFECTS = {"admit": "admitted", "narrow": "narrowed", "review": "held", "block": "blocked"}
MIX = [refund(value) for value in (80, 80, 80, 80, 380, 380, 380, 2400, 2400, 9500)]


def decide_at(warrant, time, proposals):
    warrant.run("decide", stdin=json.dumps(proposals), env=clock.at(time), expect=None)


def counts(months):
    return {
        (month["month"], effect): int(month[column])
        for month in months
        for effect, column in EFFECTS.items()
        if int(month[column])
    }


def test_months_are_exact_across_their_edges_in_every_form(dated):
    key = dated.key("auditor")
    decide_at(dated, "2039-12-31T23:58:00Z", MIX * 61)
    decide_at(dated, "2040-01-01T00:00:00Z", MIX[:7])
    decide_at(dated, "2040-02-29T23:58:00Z", MIX * 30)
    dated.run("rollout", "start", dated.write("next.yaml", REFUNDS.replace("250", "9")))
    decide_at(dated, "2040-04-01T00:00:00Z", MIX)
    dated.run("erase", "d_5")
    expected = exported_decisions(dated)
    assert sum(expected.values()) == 927

    dated.env["TZ"] = "Pacific/Kiritimati"
    months = dated.run("usage", "--json").lines
    table = dated.run("usage", "--format=csv").out
    assert counts(months) == counts(rows(table)) == expected
    assert [(month["decisions"], month["closed"]) for month in months[-5:]] == [
        *((count, True) for count in (610, 7, 300, 0)),
        (10, False),
    ]
    times = [json.loads(line["entry"])["time"] for line in dated.run("export").lines[:-1]]
    for month in months:
        indexes = [index for index, time in enumerate(times) if time.startswith(month["month"])]
        assert indexes == list(range(month.get("firstIndex", 0), month.get("lastIndex", -1) + 1))

    with dated.serve() as server:
        assert server.get("usage", key).json["months"] == months
        assert server.get("usage.csv", key).text == table
        assert server.get("usage?month=previous", key).json["months"] == [months[-2]]
        by_key = server.get("usage/keys?month=2039-12", key).json["keys"]
        assert counts(by_key) == counts([months[-5]])
        assert (
            dated.run("usage", "--format=csv", "--server", server.url, env={"WARRANT_KEY": key}).out
            == table
        )
    dated.run("verify")


def test_a_quiet_month_closes_an_hour_after_its_end(dated):
    decide_at(dated, "2040-01-15T00:00:00Z", MIX)
    for time, closed in [("00:30", False), ("01:00", True)]:
        now = clock.at(f"2040-02-01T{time}:00Z")
        assert dated.run("usage", "--month", "previous", "--json", env=now).json["closed"] is closed


def test_a_past_month_keeps_the_quota_that_it_ended_with(dated):
    set_quota(dated, 4, "--soft")
    decide_at(dated, "2040-01-15T00:00:00Z", MIX)
    now = clock.at("2040-02-02T00:00:00Z")
    dated.run("tenant", "quota", "default", "--monthly", "100", env=now)
    january = dated.run("usage", "--month", "2040-01", "--json").json
    assert (january["cap"], january["quota"], january["overage"]) == ("soft", 4, 6)


def test_only_recorded_decisions_count(warrant):
    key = warrant.key("agent", "support-1")
    with warrant.serve() as server:
        for body in [refund(), refund()]:
            server.post("admissions?redeem=true", key, body, headers={"Idempotency-Key": "k"})
        assert server.post("admissions", key, refund(actor="other")).status == 403
        assert server.post("admissions", key, {}).status == 400
    assert warrant.run("usage", "--json").json["decisions"] == 1


def test_verify_exposes_an_edited_count(warrant):
    warrant.decide_all(MIX * 60)
    execute(warrant, "DELETE FROM state WHERE space = 'days'")
    assert warrant.run("usage", "--json").json["decisions"] < 600
    fault(warrant)


def test_names_stay_text_in_a_spreadsheet(warrant):
    tenant = as_tenant(warrant, "-1-1").apply()
    names = ["+1+1", "=SUM(A1:A9)", "@x", 'a,"b"']
    keys = [make_key(tenant, "agent", name=name) for name in names]
    with warrant.serve() as server:
        for key in keys:
            assert server.post("admissions", key, refund()).status == 200
    tenant.decide(refund())
    table = rows(warrant.run("usage", "--all-tenants", "--by-key", "--format=csv").out)
    assert [row["key"] for row in table] == ["", "'+1+1", "'=SUM(A1:A9)", "'@x", 'a,"b"']
    assert {(row["tenant"], row["decisions"]) for row in table} == {("'-1-1", "1")}


def test_a_tenant_that_cannot_be_read_is_named_and_fails_the_report(warrant):
    as_tenant(warrant, "other").apply().decide(refund())
    execute(warrant, "UPDATE head SET checkpoint = 'x' || checkpoint")
    result = warrant.run("usage", "--all-tenants", "--format=csv", expect=1)
    assert "default is left out" in result.err
    assert [(row["tenant"], row["decisions"]) for row in rows(result.out)] == [("other", "1")]


@pytest.mark.sqlite_files
@pytest.mark.parametrize("line", ["usage --all-tenants --format csv", "tenant list"])
def test_the_wrong_state_gives_no_empty_bill(blank, line):
    assert "there is no state" in blank.run(*line.split(), expect=1).err
    blank.apply()
    for file in blank.state.glob("default.db*"):
        file.unlink()
    assert "no ledger" in blank.run(*line.split(), expect=1).err
    (blank.state / "uses-postgresql").touch()
    result = blank.run(*line.split(), expect=1)
    assert "WARRANT_DATABASE" in result.err and result.out == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--month 2040-13", "YYYY-MM"),
        ("--month 2040-1", "YYYY-MM"),
        ("--all-tenants --month 2040-01-01", "YYYY-MM"),
        ("--format csv --json", "not both"),
        ("--format xlsx", "table or csv"),
        ("--all-tenants --tenant default", "not both"),
    ],
)
def test_bad_usage_prints_no_figures(warrant, line, cause):
    result = warrant.run("usage", *shlex.split(line), expect=2)
    assert cause in result.err and result.out == ""
