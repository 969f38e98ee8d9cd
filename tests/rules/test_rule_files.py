import pytest
from rules.ruled import PERMIT, forbid, pay, policy

MAIN = "version: 1\ntools: {pay: {}}\nrule_files: [rules/a.cedar, rules/b.cedar]\n"
LARGE = """\
// Large payments.

@id("large")
forbid (principal, action, resource)
when { context.args.total > 100 }; // the end
forbid (principal, action, resource) when { false };
"""


@pytest.fixture
def filed(blank):
    (blank.folder / "conf" / "rules").mkdir(parents=True)
    blank.write("conf/warrant.yaml", MAIN)
    blank.write("conf/rules/a.cedar", PERMIT)
    blank.write("conf/rules/b.cedar", LARGE)
    return blank


def apply(warrant, *options, **more):
    return warrant.run("policy", "apply", "--json", "conf/warrant.yaml", *options, **more)


def explain(warrant, proposal):
    return warrant.run("explain", "--json", warrant.decide(proposal)["id"]).json


def test_rule_files_live_in_the_ledger(filed):
    apply(filed)
    filed.write("conf/rules/b.cedar", "")
    (filed.folder / "conf/rules/a.cedar").unlink()

    assert filed.decide(pay(args={"total": 101}))["reasonCodes"] == ["rule-forbids"]
    assert filed.run("policy", "show", "--file", "rules/b.cedar").out == LARGE
    filed.run("replay")


def test_one_rule_file_is_shown_as_json(filed):
    apply(filed)
    whole = filed.run("policy", "show", "--json").json

    shown = filed.run("policy", "show", "--json", "--file", "rules/b.cedar").json
    assert shown == whole | {"file": "rules/b.cedar", "text": LARGE}

    absent = filed.run("policy", "show", "--json", "--file", "rules/c.cedar", expect=2)
    assert 'no rule file "rules/c.cedar"' in absent.err


def test_the_digest_covers_rule_files(filed):
    before = apply(filed).json["digest"]
    assert apply(filed).json["digest"] == before
    filed.write("conf/rules/b.cedar", "")
    assert apply(filed).json["digest"] != before


def test_replay_uses_the_rules_of_the_time(filed):
    apply(filed)
    filed.decide(pay(args={"total": 101}))
    filed.write("conf/rules/b.cedar", "")
    apply(filed)
    assert filed.decide(pay(args={"total": 101}))["decision"] == "admit"
    filed.run("replay")


def test_a_server_gets_the_files_and_reads_none_of_its_own(filed):
    key = filed.apply().key("admin")
    with filed.serve() as server:
        sent = {"text": MAIN.replace("rules/", "conf/rules/")}
        assert server.post("policy", key, sent).status == 400
        apply(filed, "--server", server.url, env={"WARRANT_KEY": key})
        assert server.get("policy", key).json["files"]["rules/b.cedar"] == LARGE


def test_a_missing_file_names_the_line_that_lists_it(filed):
    (filed.folder / "conf/rules/b.cedar").unlink()
    message = apply(filed, expect=2).err
    assert "conf/warrant.yaml:3: " in message and "b.cedar" in message


def test_a_fault_names_the_file_line_and_column(filed):
    filed.write("conf/rules/b.cedar", LARGE.replace("args", "agrs"))
    assert "rules/b.cedar:5:16: " in apply(filed, expect=2).err


@pytest.mark.parametrize("text", [LARGE, "\ufeff" + LARGE.replace("\n", "\r\n")])
def test_explain_quotes_the_forbid_with_its_file_and_line(filed, text):
    filed.write("conf/rules/b.cedar", text)
    apply(filed)
    (finding,) = explain(filed, pay(args={"total": 101}))["findings"]

    assert (finding["rule"], finding["file"], finding["line"]) == ("large", "rules/b.cedar", 3)
    assert finding["source"] == "\n".join(LARGE.splitlines()[2:5])
    assert "rules/b.cedar:3: rule large" in filed.run("explain", "d_2").out


def test_explain_names_the_permit_of_an_admitted_action(blank):
    blank.apply(policy(forbid("false")))
    permit = explain(blank, pay())["permit"]
    assert (permit["rule"], permit["file"], permit["line"]) == ("#1", "policy.yaml", 6)
    assert "policy.yaml:6: rule #1" in blank.run("explain", "d_2").out


def test_explain_says_why_a_rule_errored(blank):
    blank.apply(policy(forbid("context.args.total > 100")))
    (finding,) = explain(blank, pay())["findings"]
    assert (finding["code"], finding["line"]) == ("rule-error", 7)
    assert "total" in finding["detail"]
