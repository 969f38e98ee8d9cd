"""Priors and recipes, from one run to the next."""

import json
import stat

import pytest
from agent_runs import notes, opening, program, results
from browsing import LIE, OBSERVE, invoke, open_object, run_script, turn
from desks import button, desk

pytestmark = pytest.mark.slow

HEADING = "What steps did before on this page"
BATCHING = "several calls in one reply"
COUNTS = "<p data-agent-surface=left>0</p><p data-agent-surface=right>0</p>"


def counter(side, expects=True, name="add"):
    """It counts on one side, and also changes the status, which it does not promise."""
    count = f"say(++find('[data-agent-surface={side}]').textContent + ' {side}')"
    return button(name, count, f"data-agent-expect='surface:{side} changes'" if expects else "")


def memory_file(warrant):
    (path,) = warrant.state.glob("browse-*.json")
    return path


def table(warrant, name):
    rows = json.loads(memory_file(warrant).read_text())[name]
    return {key.split("|>")[1]: row for key, row in rows.items()}


def shown(request):
    return opening(request).partition(HEADING)[2]


def test_only_what_a_postcondition_confirmed_becomes_a_prior(lenient, serve):
    broken = button(
        "broken", "say('Saved'); post('/fail')", "data-agent-expect='surface:status changes'"
    )
    site = serve(desk(COUNTS + counter("left") + counter("right", False, "bare") + broken))

    first = run_script(lenient, site.url, turn(invoke("add"), invoke("bare"), invoke("broken")))
    second = run_script(lenient, site.url + "?another=query")

    assert [step["result"] for step in first.steps("action")] == ["confirmed", "changed", "failed"]
    assert len(first.steps("action")[0]["evidence"]) == 2
    assert HEADING not in first.requests[0].text and BATCHING not in first.requests[0].text
    prior = {"details": ["surface surface:left changed"], "misses": 0}
    assert table(lenient, "entries") == {"action:add": prior}
    assert 'action:add → ["surface surface:left changed"]\n</page-data>' in shown(
        second.requests[0]
    )
    assert BATCHING in shown(second.requests[0])
    assert stat.S_IMODE(memory_file(lenient).stat().st_mode) == 0o600


def test_a_prior_is_doubted_then_replaced_and_at_last_dropped(lenient, serve):
    site = serve(desk(COUNTS + counter("left")))

    def run_on(markup, times=1):
        site.pages["/"] = desk(COUNTS + markup)
        return run_script(lenient, site.url, *[turn(invoke("add"))] * times)

    def prior():
        row = table(lenient, "entries")["action:add"]
        return row["details"][0].split()[1], row["misses"]

    run_on(counter("left"))
    assert (run_on(counter("right")).steps("drift"), prior()) == ([], ("surface:left", 1))

    doubted = shown(run_on(counter("left")).requests[0])
    assert "did otherwise last time" in doubted and BATCHING not in doubted
    assert prior() == ("surface:left", 0)

    assert "replaced" in notes(run_on(counter("right"), times=2), "drift")[0]
    assert prior() == ("surface:right", 0)

    assert "dropped" in notes(run_on(counter("left", expects=False), times=2), "drift")[0]
    assert table(lenient, "entries") == {}


def test_an_action_that_twice_did_nothing_is_warned_of_until_it_works(lenient, serve):
    site = serve(desk(button("add", "void 0")))
    run_script(lenient, site.url, turn(invoke("add")))

    once = run_script(lenient, site.url, turn(invoke("add")))
    site.pages["/"] = desk(button("add"))
    twice = run_script(lenient, site.url, turn(invoke("add")))

    assert shown(once.requests[0]) == ""
    assert "action:add → no effect" in shown(twice.requests[0])
    assert BATCHING not in shown(twice.requests[0])
    assert table(lenient, "noEffect") == {}


def test_eight_priors_are_shown_on_reaching_their_page_and_not_again(lenient, serve):
    names = [f"add{i}" for i in range(9)]
    site = serve(
        {
            "/": "<a data-agent-object=page:next href=/next>Next</a>",
            "/next": desk(COUNTS + "".join(counter("left", name=name) for name in names)),
        }
    )
    run_script(lenient, site.url + "next", turn(*map(invoke, names)))

    run = run_script(lenient, site.url, turn(open_object("page:next")), turn(OBSERVE))

    assert shown(run.requests[0]) == ""
    assert results(run.requests[1])[0].partition(HEADING)[2].count(" → ") == 8
    assert run.requests[2].text.count(HEADING) == 1


def test_runs_that_overlap_keep_each_others_priors_and_no_memory_keeps_out(lenient, serve):
    site = serve(desk(COUNTS + counter("left", name="a") + counter("right", name="b")))

    def meanwhile(_):
        run_script(lenient, site.url, turn(invoke("b")))
        return turn(LIE)

    run_script(lenient, site.url, turn(invoke("a")), meanwhile)
    kept = memory_file(lenient).read_bytes()
    without = run_script(lenient, site.url, turn(invoke("b")), options=["--no-memory"])

    assert list(table(lenient, "entries")) == ["action:b", "action:a"]
    assert (shown(without.requests[0]), memory_file(lenient).read_bytes()) == ("", kept)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"version": 2, "entries": {"k', "memory.json"),
        ('{"version": 3}', "a newer version of warrant wrote it"),
        ('{"version": 2, "entries": {"k": {"details": [1], "misses": 0}}}', "malformed row"),
    ],
    ids=["cut-off", "newer", "bad-row"],
)
def test_a_damaged_memory_is_named_and_left_alone_and_the_run_goes_on(
    lenient, serve, content, words
):
    options = ["--memory", lenient.write("memory.json", content)]
    site = serve(desk(COUNTS + counter("left")))

    run = run_script(lenient, site.url, turn(invoke("add")), options=options)

    (note,) = notes(run, "plan")
    assert "mended or removed: memory.json" in note and words in note
    assert (run.outcome, (lenient.folder / "memory.json").read_text()) == ("completed", content)


def test_a_memory_that_cannot_be_written_is_named_and_does_not_change_the_outcome(lenient, serve):
    site = serve(desk(COUNTS + counter("left")))

    run = run_script(lenient, site.url, turn(invoke("add")), options=["--memory", "absent/m.json"])

    assert run.outcome == "completed"
    assert "was not kept: absent/m.json: No such file" in notes(run, "plan")[0]


def run_program(warrant, site, goal, *body):
    return run_script(warrant, site.url, program(*body), options=["--program"], goal=goal)


def test_the_newest_three_completed_programs_are_shown_once_each(lenient, serve):
    site = serve(desk("".join(map(button, "abcd")) + button("idle", "void 0")))

    for name in ["a", "b", "c", "b", "d", "idle"]:
        run_program(lenient, site, f"Do {name}", {"op": "invoke", "action": name})
    run = run_script(lenient, site.url, options=["--program"])

    lines = opening(run.requests[0]).partition("Programs that completed")[2].splitlines()
    recipes = [json.loads(line) for line in lines if line.startswith("{")]
    assert [recipe["goal"] for recipe in recipes] == ["Do d", "Do b", "Do c"]
    assert recipes[0]["program"] == {"body": [{"op": "invoke", "action": "d"}]}
    assert len(table(lenient, "recipes")) == 3


def test_a_program_that_may_hold_a_password_is_not_kept(lenient, serve):
    site = serve(
        desk("<input data-agent-control=user><input data-agent-control=pin type=password>")
    )

    def put(control, value):
        return {"op": "setControl", "on": {"control": control}, "value": value}

    unreached = {"op": "if", "cond": {"surface": "status", "contains": "Locked"}}
    runs = [
        run_program(lenient, site, "Name", put("user", "sam")),
        run_program(lenient, site, "Enter 8812", put("pin", "8812")),
        run_program(
            lenient, site, "Maybe", put("user", "x"), {**unreached, "then": [put("pin", 8812)]}
        ),
        run_program(lenient, site, "The password is 8812", put("user", "y")),
    ]

    assert [run.outcome for run in runs] == ["completed"] * 4
    assert [recipe["goal"] for recipe in table(lenient, "recipes").values()] == ["Name"]
