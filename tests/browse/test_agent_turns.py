"""The turn loop and lookahead. tests/net/test_model.py has the client's own cases."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from agent_runs import (
    assert_every_call_is_answered,
    notes,
    offered,
    opening,
    predicting,
    results,
)
from browsing import (
    LIE,
    OBSERVE,
    PATIENCE,
    Run,
    browse_arguments,
    descendants,
    fill,
    invoke,
    read_or_nothing,
    run_script,
    turn,
)
from desks import button, desk
from support.mock_model import Answer, call, fails, mock_model, says
from support.product import ROOT
from support.waiting import eventually

pytestmark = pytest.mark.slow

KEY = "sk-a-key-that-must-stay-put"
ADD = "find('ul').innerHTML += '<li data-agent-object=task:9>New</li>'; post('/add')"
PAGE = desk(
    "<ul></ul><input data-agent-control=qty value=0>"
    + button("one")
    + button("two")
    + button("add", ADD)
    + button("idle", "void 0")
    + button("wipe", attributes="data-agent-risk=high")
)


def ending(reply, reason):
    reply.body["choices"][0]["finish_reason"] = reason
    return reply


def test_the_model_gets_the_goal_the_page_and_its_own_turns_back(lenient, serve):
    first = says("Let me see.", [call(*invoke("one"), "a")], reasoning_content="Hm.")
    first.body["usage"] = {"prompt_tokens": 70, "completion_tokens": 5}

    run = run_script(lenient, serve(PAGE).url, first, says("It ran."), goal="Run one")

    assert opening(run.requests[0]).startswith("Goal: Run one\n\n<page-data>\n")
    assert "action action:one — Do one" in opening(run.requests[0])
    assert {"invokeAction", "askUser", "finish"} <= set(offered(run.requests[0]))
    assert not {"visit", "runProgram"} & set(offered(run.requests[0]))
    system, _, echo, result = run.requests[1].json["messages"]
    assert (system["role"], result["tool_call_id"]) == ("system", "a")
    assert (echo["content"], echo["reasoning_content"]) == ("Let me see.", "Hm.")
    assert [step.get("promptTokens") for step in run.steps("thinking")] == [70, None]
    assert (run.outcome, run.steps("finish")[0]["narration"]) == ("completed", "It ran.")


def test_no_tool_has_a_length_that_llama_cpp_cannot_put_in_a_grammar():
    lengths = re.findall(r'"maxLength": (\d+)', (ROOT / "src/browse/tools.json").read_text())

    assert max(map(int, lengths)) < 2000


def test_a_malformed_call_runs_nothing_is_echoed_whole_and_can_be_mended(lenient, serve):
    site = serve(PAGE)
    broken = ['{"ref": "action:o', "", "[]", "null"]
    turns = [turn(("invokeAction", text), invoke("two")) for text in broken]

    run = run_script(lenient, site.url, *turns, turn(invoke("one")))

    assert (run.outcome, site.writes) == ("completed", ["/one"])
    for request in run.requests[1:5]:
        refused, skipped = results(request)
        assert "not a JSON object" in refused and skipped.startswith("skipped")
        assert request.json["messages"][-3]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert_every_call_is_answered(run.requests[-1].json["messages"])


def test_a_malformed_navigate_is_mended_by_a_whole_one(lenient, serve):
    site = serve({"/": "<a data-agent-object=page:next href=/next>Next</a>", "/next": PAGE})
    mended = turn(("navigate", {"ref": "page:next"}), OBSERVE, invoke("one"))

    run = run_script(lenient, site.url, turn(("navigate", '{"ref')), mended)

    assert (run.outcome, site.writes) == ("completed", ["/one"])


def test_a_reply_that_was_cut_off_or_filtered_neither_runs_nor_finishes(lenient, serve):
    site = serve(PAGE)
    turns = [
        turn(invoke("one")),
        ending(turn(invoke("two"), LIE), "length"),
        ending(turn(invoke("two")), "content_filter"),
        says("It is all do", finish="length"),
        says(None, finish="content_filter"),
    ]

    run = run_script(lenient, site.url, *turns)

    assert (run.outcome, site.writes, len(run.requests)) == ("partial", ["/one"], 6)
    assert notes(run, "thinking")[1:3] == ["turn 2: 2 calls, cut off", "turn 3: 1 call, filtered"]
    assert "cut off" in run.requests[4].json["messages"][-1]["content"]
    assert_every_call_is_answered(run.requests[-1].json["messages"])


@pytest.mark.parametrize(
    "turns",
    [
        [turn(("finish", {"answer": "No.", "goalMet": False}))],
        [turn(("finish", {"goalMet": "false"})), says("Done.")],
    ],
    ids=["says-so", "garbled"],
)
def test_a_goal_that_was_not_met_spoils_a_verified_write(lenient, serve, turns):
    run = run_script(lenient, serve(PAGE).url, turn(invoke("one")), *turns)

    assert (run.outcome, run.facts["changed"]) == ("failed", 1)


def test_passing_faults_are_retried_and_repeat_no_step(lenient, serve):
    site = serve(PAGE)
    faults = fails(429, Retry_After=1), Answer(hangs_up=True), fails(503)

    run = run_script(lenient, site.url, turn(invoke("one")), *faults)

    assert (run.outcome, site.writes) == ("completed", ["/one"])
    assert [step["attempts"] for step in run.steps("thinking")] == [1, 4]
    assert len({request.text for request in run.requests[1:]}) == 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer({"choices": []}), "holds no message"),
        (fails(429, "Pay first.", "insufficient_quota"), "Pay first."),
        (Answer(silent=True), "the model gave no answer"),
    ],
    ids=["empty", "quota", "hung"],
)
def test_a_model_that_fails_for_good_leaves_the_facts(lenient, serve, answer, words):
    turns = turn(invoke("one")), answer

    run = run_script(lenient, serve(PAGE).url, *turns, options=["--model-timeout", "4s"])

    assert (run.outcome, run.facts["changed"], len(run.requests)) == ("failed", 1, 2)
    assert words in run.facts["summary"]


def test_a_signal_ends_a_wait_to_retry_and_the_browser_never_had_the_key(lenient, serve):
    with mock_model(fails(429, Retry_After=60)) as model:
        process = subprocess.Popen(
            lenient.command(*browse_arguments(serve(PAGE).url, model, "--json")),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            cwd=lenient.folder,
            env={**lenient.env, "OPENAI_API_KEY": KEY},
        )
        family = eventually(lambda: model.requests and descendants(process.pid))
        environments = [read_or_nothing(Path(f"/proc/{each}/environ")) for each in family]
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=PATIENCE)

    run = Run(process.returncode, out, "", model.requests)
    assert (run.outcome, len(model.requests)) == ("failed", 1)
    assert "interrupted" in run.facts["summary"]
    assert any(environments) and not [each for each in environments if KEY in each]


def test_a_key_that_the_endpoint_echoes_reaches_no_page_trace_ledger_or_memory(lenient, serve):
    site = serve(
        desk(
            "<tool name=note schema='{\"additionalProperties\": true}'></tool>",
            "called('note', (args) => post('/note', args).then(() => say(args.text)))",
        )
    )
    turns = [
        turn(predicting(invoke("note", text=KEY), KEY)),
        turn(("invokeAction", '{"ref": "note", "args": {"\\u0073' + KEY[1:] + '": "a name"}}')),
        turn((KEY, {})),
        turn(("askUser", {"question": KEY})),
        fails(400, f"{KEY} is wrong"),
    ]

    run = run_script(
        lenient, site.url, *turns, options=["--trace", "trace"], env={"OPENAI_API_KEY": KEY}
    )

    assert site.writes == [("/note", json.dumps({"text": "*" * len(KEY)}, separators=",:"))]
    files = [path.read_bytes() for path in lenient.folder.rglob("*") if path.is_file()]
    sent = "".join(request.text for request in run.requests)
    assert KEY not in run.out + run.err + sent + lenient.run("export").out
    assert not [content for content in files if KEY.encode() in content]


def test_a_batch_that_goes_as_predicted_takes_one_round_trip(lenient, serve):
    site = serve(PAGE)
    batch = turn(
        predicting(fill("qty", 5), "control:qty: 0 → 5"),
        predicting(invoke("add"), "object appeared: object:task:1234"),
        ("invokeAction", {"ref": "one", "predict": "surface:status changed"}),
        ("invokeAction", {"ref": "two", "predict": None}),
        LIE,
    )

    run = run_script(lenient, site.url, batch)

    assert (run.outcome, site.writes, len(run.requests)) == (
        "completed",
        ["/add", "/one", "/two"],
        1,
    )
    assert (len(run.steps("speculate")), run.steps("mispredict")) == (3, [])


def test_a_miss_skips_the_rest_and_does_not_change_the_outcome(lenient, serve):
    site = serve(PAGE)
    wrong = predicting(invoke("one"), "surface:status changed", "object:invoice")

    run = run_script(lenient, site.url, turn(wrong, invoke("two"), LIE))

    assert (run.outcome, site.writes) == ("completed", ["/one"])
    assert notes(run, "mispredict") == ['no evidence of "object:invoice"']
    assert notes(run, "plan") == ["2 later calls of that reply did not run"]
    missed, *rest = results(run.requests[1])
    assert "not as you predicted" in missed and [text[:7] for text in rest] == ["skipped"] * 2


def test_an_error_a_denial_an_unverified_write_or_a_question_skips_the_rest(lenient, serve):
    site = serve(PAGE)
    surprises = invoke("absent"), invoke("wipe"), invoke("idle"), ("askUser", {"question": "Sure?"})

    run = run_script(lenient, site.url, *(turn(each, invoke("one"), LIE) for each in surprises))

    assert (run.outcome, site.writes, len(run.requests)) == ("failed", [], 5)
    assert_every_call_is_answered(run.requests[-1].json["messages"])


def test_finish_with_calls_after_it_does_not_end_the_run(lenient, serve):
    site = serve(PAGE)

    run = run_script(
        lenient, site.url, turn(invoke("one"), LIE, invoke("two")), turn(invoke("two"))
    )

    assert "must be the last" in results(run.requests[1])[1]
    assert (run.outcome, site.writes) == ("completed", ["/one", "/two"])


def test_a_long_chat_keeps_its_goal_its_facts_and_its_last_turn(lenient, serve):
    rows = "".join(f"<p data-agent-object=row:{i}>{'word ' * 30}</p>" for i in range(120))
    turns = [turn(invoke("one")), *[turn(OBSERVE)] * 8]

    run = run_script(lenient, serve(PAGE + rows).url, *turns, goal="Study the rows")

    assert run.outcome == "completed"
    assert "older turns became a summary of the facts" in notes(run, "plan")
    assert 4 * 18_000 < max(len(request.text) for request in run.requests) < 4 * 24_500
    last = run.requests[-1]
    assert opening(last).startswith("Goal: Study the rows")
    assert "verified: invokeAction action:one" in opening(last)
    assert "object:row:0" in results(last)[0]
    for request in run.requests:
        assert_every_call_is_answered(request.json["messages"])
