"""Steps as proposals: rules, budgets, holds, reviews, and the person at the terminal."""

import json
import os
import pty
import subprocess

import pytest
from browsing import (
    LIE,
    PATIENCE,
    Run,
    browse_arguments,
    invoke,
    open_session,
    run_script,
    turn,
)
from desks import REFUND, button, desk, signal
from support.mock_model import mock_model
from support.waiting import eventually

pytestmark = pytest.mark.slow

HIGH = "data-agent-risk=high"
COUNTS = "post('/wipe').then(() => say(Math.random()))"
WIPE = button("wipe", COUNTS, HIGH)

LIMITS = """\
version: 1
tools:
  refund:
    fields: {amount: sum, currency: currency}
    limits: [{amount: 100 USD, over: narrow}]
budgets:
  daily: {tools: [refund], window: 24h, amount: 150 USD, over: block}
"""


def pending(warrant):
    (review,) = eventually(lambda: warrant.run("review", "list", "--json").lines)
    return review


def payloads(warrant, kind):
    lines = [line for line in warrant.run("export").lines if "entry" in line]
    return [json.loads(x["payload"]) for x in lines if json.loads(x["entry"])["kind"] == kind]


def test_a_write_is_proposed_by_name_and_origin_and_its_evidence_is_the_receipt(lenient, serve):
    site = serve(REFUND)

    with open_session(lenient, site.url + "?token=private", "--actor", "clerk") as page:
        page.observe()
        page.invoke("refund", sum=5, currency="USD")

    proposal = payloads(lenient, "decision")[0]["proposal"]
    assert [proposal[name] for name in ("actor", "action", "target", "args")] == [
        "clerk",
        "refund",
        site.origin,
        {"sum": 5, "currency": "USD"},
    ]
    assert proposal["facts"]["page"]["url"] == site.url
    assert "surface:status" in payloads(lenient, "receipt")[0]["note"]
    assert "token=private" not in lenient.run("export").out


def test_limits_budgets_and_holds_apply(blank, serve):
    site = serve(REFUND)

    with open_session(blank.apply(LIMITS), site.url) as page:
        page.observe()
        narrowed = page.invoke("refund", sum=120, currency="USD")
        assert page.finish()["outcome"] == "partial"
        page.observe()
        over_budget = page.invoke("refund", sum=60, currency="USD")
        blank.run("hold", "add", "--target", site.origin)
        stopped = page.invoke("refund", sum=1, currency="USD")

    assert narrowed.result == "confirmed" and "narrowed" in narrowed.text
    assert "over-budget" in over_budget.text and "(hold)" in stopped.text
    assert [json.loads(body)["sum"] for _, body in site.writes] == [100]


@pytest.mark.parametrize(
    ("listed", "attributes", "result"),
    [("*", "", "denied"), ("delete_draft", "", "changed"), ("delete_draft", "risk=high", "denied")],
)
def test_naming_a_tool_answers_its_wording_and_never_a_declared_risk(
    blank, serve, listed, attributes, result
):
    tool = f"<tool name=delete_draft description=Tidy {attributes}></tool>"
    site = serve(desk(tool, "called('delete_draft', () => say('Gone'))"))

    with open_session(blank.apply(f'version: 1\ntools:\n  "{listed}": {{}}\n'), site.url) as page:
        page.observe()
        assert page.invoke("delete_draft").result == result
    blank.run("replay")


def test_the_web_pack_holds_what_is_inferred_or_on_a_new_site(web, serve):
    site = serve("<input aria-label=Name><a href=/next>Next</a>")

    with open_session(web, site.url) as page:
        refs = {line.split()[0]: line.split()[1] for line in page.observe().split("\n")[1:-1]}
        steps = [page.set(refs["control"], "x"), page.open(refs["object"])]
        steps.append(page.call("visit", url=site.url + "next"))

    assert all("rule-review" in step.text for step in steps)
    assert "/next" not in site.reads


def test_with_no_url_the_policy_decides_where_a_client_may_go(blank, serve):
    ours, other = serve(desk(button("run"))), serve("<p>Elsewhere</p>")
    rule = f'permit (principal, action, resource == Target::"{ours.origin}");'
    blank.apply(f'version: 1\ntools:\n  "*": {{}}\nrules: |\n  {rule}\n')
    ours.pages["/"] += f"<a data-agent-object=link:out href={other.url}>Out</a>"

    with open_session(blank) as page:
        assert "call visit" in page.observe()
        assert page.call("visit", url=other.url).result == "denied"
        page.visit(ours.url)
        assert page.invoke("run").result == "changed"
        assert page.open("link:out").result == "failed"

    assert other.reads == []


def test_read_only_is_enforced_at_dispatch(lenient, serve):
    row = "<p data-agent-object=row:1 onclick=\"post('/row')\">Row</p>"
    site = serve(desk(button("run") + row + "<input data-agent-control=note>"))

    with open_session(lenient, site.url, "--read-only") as page:
        offered = [tool["name"] for tool in page.request("tools/list")["result"]["tools"]]
        page.observe()
        steps = [page.invoke("run"), page.open("row:1"), page.set("note", "x")]

    assert "invokeAction" not in offered and "setControl" not in offered
    assert ([step.result for step in steps], site.writes) == (["denied"] * 3, [])


def test_opening_an_object_is_a_proposal_too(blank, serve):
    site = serve(desk("<p data-agent-object=row:1 onclick=\"post('/row')\">Row</p>"))

    with open_session(blank.apply(), site.url) as page:
        page.observe()
        assert "unknown-tool" in page.open("row:1").text

    assert site.writes == []


@pytest.mark.parametrize(
    ("verdict", "result", "writes"), [("approve", "changed", ["/wipe"]), ("reject", "denied", [])]
)
def test_a_held_step_waits_for_a_reviewer(lenient, serve, verdict, result, writes):
    site = serve(desk(WIPE))

    with open_session(lenient, site.url, "--wait") as page:
        page.observe()
        page.start("invokeAction", ref="wipe")
        review = pending(lenient)
        assert site.writes == []
        assert (review["page"]["url"], review["page"]["ref"]) == (site.url, "action:wipe")
        assert site.url in lenient.run("review", "show", review["id"]).out
        lenient.run("review", verdict, review["id"])

        assert (page.step().result, site.writes) == (result, writes)


@pytest.mark.parametrize(
    "change",
    [
        "find('button').outerHTML = find('button').outerHTML",
        "find('button').remove()",
        "find('button').textContent = 'Wipe everything else too'",
        "find('input').value = 9000",
        "history.pushState(null, '', '/other')",
    ],
)
def test_an_approval_does_not_outlast_a_change_to_its_target(lenient, serve, change):
    site = serve(desk(WIPE + "<input data-agent-control=sum value=5>", f"later(() => {change})"))

    with open_session(lenient, site.url, "--wait") as page:
        page.observe()
        page.start("invokeAction", ref="wipe")
        review = pending(lenient)
        signal(site)
        lenient.run("review", "approve", review["id"])

        assert "no longer fits" in page.step().text
    assert (site.writes, lenient.entries()[-1]["status"]) == ([], "failed")


def test_a_review_that_has_expired_cannot_let_the_step_run(blank, serve):
    site = serve(desk(button("run")))
    blank.apply("version: 1\nunknown_tools: review\nreview_ttl: 1s\n")

    with open_session(blank, site.url, "--wait") as page:
        page.observe()
        page.start("invokeAction", ref="run")
        eventually(lambda: len(payloads(blank, "decision")) > 1)
        assert "expired" in blank.run("review", "approve", "r_2", expect=None).err

    assert site.writes == []


def test_an_approval_is_for_one_document(lenient, serve):
    site = serve(desk(WIPE))

    with open_session(lenient, site.url) as page:
        page.observe()
        page.invoke("wipe")
        lenient.run("review", "approve", pending(lenient)["id"])
        page.visit(site.url)

        assert (page.invoke("wipe").result, site.writes) == ("denied", [])


def test_a_cancelled_call_does_not_run_when_it_is_approved(lenient, serve):
    site = serve(desk(WIPE))

    with open_session(lenient, site.url, "--wait") as page:
        page.observe()
        waiting = page.start("invokeAction", ref="wipe")
        review = pending(lenient)
        page.send(method="notifications/cancelled", params={"requestId": waiting})
        assert page.request("ping")["result"] == {}
        lenient.run("review", "approve", review["id"])

        assert (page.finish()["outcome"], site.writes) == ("cancelled", [])


def test_a_page_that_asks_is_told_no_until_a_person_has_approved(lenient, serve):
    asks = "if (confirm('Really?')) post('/run').then(() => say('Ran'))"
    site = serve(desk(button("run", asks)))

    with open_session(lenient, site.url, "--wait") as page:
        page.observe()
        assert (page.invoke("run").result, site.writes) == ("failed", [])
        page.start("invokeAction", ref="run")
        lenient.run("review", "approve", pending(lenient)["id"])

        assert (page.step().result, page.finish()["outcome"]) == ("changed", "completed")


def test_a_server_gates_it_for_an_enforcers_key_and_not_an_agents(lenient, serve):
    site = serve(desk(button("run")))
    keys = {role: lenient.key(role, actor="browser") for role in ("agent", "enforcer")}

    with lenient.serve() as server:
        runs = {
            role: run_script(
                lenient,
                site.url,
                turn(invoke("run")),
                env={"WARRANT_SERVER": server.url, "WARRANT_KEY": key},
            )
            for role, key in keys.items()
        }

    assert (runs["enforcer"].outcome, site.writes) == ("completed", ["/run"])
    assert runs["agent"].outcome == "failed" and "enforcer" in runs["agent"].facts["summary"]


def at_terminal(warrant, url, typed, *turns):
    """A run at a terminal, at which all of `typed` and then Ctrl-D is typed."""
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode() + b"\x04" * 4)
    with mock_model(*turns, turn(LIE)) as model:
        done = subprocess.run(
            warrant.command(*browse_arguments(url, model, "--json")),
            stdin=theirs,
            capture_output=True,
            text=True,
            cwd=warrant.folder,
            env=warrant.env,
            timeout=PATIENCE,
        )
    os.close(ours)
    os.close(theirs)
    return Run(done.returncode, done.stdout, done.stderr, model.requests)


@pytest.mark.parametrize(
    ("typed", "outcome", "writes", "verdicts"),
    [
        ("maybe\n\nY\n", "partial", 1, ["approval"]),
        ("all\n", "completed", 2, ["approval", "approval"]),
        ("n\n", "cancelled", 0, ["rejection"]),
        ("", "cancelled", 0, []),
    ],
)
def test_the_person_at_the_terminal_is_asked(lenient, serve, typed, outcome, writes, verdicts):
    site = serve(desk(WIPE))

    run = at_terminal(lenient, site.url, typed, turn(invoke("wipe")), turn(invoke("wipe")))

    assert (run.outcome, len(site.writes)) == (outcome, writes)
    assert f"wipe on {site.origin} needs your approval" in run.err
    kinds = [entry["kind"] for entry in lenient.entries()]
    assert [kind for kind in kinds if kind in ("approval", "rejection")] == verdicts


def test_all_covers_no_other_arguments_and_no_other_document(web, serve):
    site = serve(REFUND + "<a data-agent-object=page:again href=/?again>Again</a>")
    five, six = (invoke("refund", sum=value, currency="USD") for value in (5, 6))
    reload = turn(("openObject", {"ref": "page:again"}), ("observePage", {}))

    run = at_terminal(web, site.url, "a\n", turn(five), turn(six), reload, turn(five))

    assert (len(site.writes), len(run.steps("cancelled"))) == (1, 2)
    assert '{"currency":"USD","sum":5}' in run.err


def test_the_model_can_ask_the_person_at_the_terminal(lenient, serve):
    question = turn(("askUser", {"question": "Which\x1b[2J one?"}))

    run = at_terminal(lenient, serve(desk("")).url, "The second\n", question)

    assert run.requests[1].json["messages"][-1]["content"] == "The user says: The second"
    assert "Which\\u001b[2J one?" in run.err
