"""--program: one program for the whole task, whose names resolve as it runs."""

import pytest
from agent_runs import notes, offered, program, results
from browsing import invoke, run_script, turn
from desks import REFUND, board, button, desk, rows

pytestmark = pytest.mark.slow


def run_program(warrant, site, *turns):
    return run_script(warrant, site.url, *turns, options=["--program"])


def do(action, **members):
    return {"op": "invoke", "action": action, **members}


def each(kind, *body, **query):
    return {"op": "forEach", "query": {"type": kind, **query}, "as": "t", "do": list(body)}


def when(surface, text, then, otherwise=()):
    condition = {"surface": surface, "contains": text}
    return {"op": "if", "cond": condition, "then": list(then), "else": list(otherwise)}


OPEN = {"op": "open", "on": "$t"}


def test_a_condition_matches_whole_words_and_then_only_finish_is_left(lenient, serve):
    site = serve(board({"1": "unpaid", "2": "paid", "3": "unpaid"}, button("chase")))
    body = each("ticket", OPEN, when("detail", "paid", [do("resolve")]))

    run = run_program(lenient, site, program(body), program(do("chase")), turn(invoke("chase")))

    assert (site.writes, run.facts["confirmed"]) == (["/resolve/2"], 1)
    assert [offered(request) for request in run.requests[:2]] == [
        ["runProgram", "finish"],
        ["finish"],
    ]
    assert "1 write confirmed" in results(run.requests[1])[0]
    assert all("only finish is left" in results(request)[0] for request in run.requests[2:])
    assert run.outcome == "partial"


def test_every_kind_of_step_runs(lenient, serve):
    site = serve(REFUND + "<input data-agent-control=memo>" + button("never"))
    steps = [
        {"op": "setControl", "on": {"control": "memo"}, "value": 7},
        when("status", "Busy", [do("never")], [do("refund", args={"sum": 5, "currency": "EUR"})]),
        {"op": "read", "surface": "status"},
        {"op": "observe"},
        {"op": "finish"},
        do("never"),
    ]

    run = run_program(lenient, site, program(*steps))

    assert (run.outcome, site.writes) == ("completed", [("/refund", '{"currency":"EUR","sum":5}')])
    assert "control:memo = 7" in results(run.requests[1])[0]
    assert "surface:status\n</page-data>\n<page-data>\nRefunded 5" in results(run.requests[1])[0]


def test_a_loop_follows_its_objects_as_the_list_shifts(lenient, serve):
    site = serve(rows("old-a", "new-b", "old-c", "bold-d", "old-e"))

    run = run_program(
        lenient, site, program(each("mail", do("archive", **{"in": "$t"}), labelContains="old"))
    )

    assert run.outcome == "completed"
    assert site.writes == ["/archive/old-a", "/archive/old-c", "/archive/old-e"]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (do("archive"), '"archive" is ambiguous: 2 actions'),
        ({"op": "open", "on": {"type": "mail"}}, '"mail" is ambiguous: 2 objects'),
        (when("absent", "x", [], [do("last")]), 'no surface on the page fits "absent"'),
        (do("idle"), "unverified"),
    ],
    ids=["actions", "objects", "no-surface", "unverified"],
)
def test_a_name_that_does_not_fit_one_part_or_an_unverified_step_stops_it(
    lenient, serve, step, words
):
    site = serve(rows("a", "b") + button("first") + button("idle", "void 0") + button("last"))

    run = run_program(lenient, site, program(do("first"), step, do("last")))

    assert (run.outcome, site.writes) == ("failed", ["/first"])
    assert words in results(run.requests[1])[0]
    assert "the program stopped early" in run.facts["summary"]


def test_a_denied_action_and_a_missed_prediction_do_not_stop_it(lenient, serve):
    site = serve(
        desk(button("wipe", attributes="data-agent-risk=high") + button("a") + button("b"))
    )

    run = run_program(lenient, site, program(do("wipe"), do("a", predict=["url:"]), do("b")))

    assert (run.outcome, site.writes, len(run.steps("mispredict"))) == ("partial", ["/a", "/b"], 1)


def test_a_denied_open_skips_what_counted_on_it(blank, serve):
    blank.apply(
        'version: 1\ntools:\n  "*": {}\nrules: |\n  permit (principal, action, resource);\n'
        '  @id("two") forbid (principal, action, resource)\n'
        '  when { context.facts.page.ref == "object:ticket:2" };\n'
    )
    site = serve(board({"1": "open", "2": "open", "3": "open"}))

    run = run_program(blank, site, program(each("ticket", OPEN, do("resolve"))))

    assert (run.outcome, site.writes) == ("partial", ["/resolve/1", "/resolve/3"])


def nested(depth):
    return do("a") if depth == 0 else when("status", "Ready", [nested(depth - 1)])


MALFORMED = [
    ({"op": "click"}, 'program.body[1]: "op" must be'),
    ("invoke a", '"op" must be'),
    ({"op": "invoke"}, '"action"'),
    (do("a", arg={}), '"arg"'),
    (do("a", predict=[1]), "list of texts"),
    (each("row", {"op": "open", "on": "$u"}), "program.body[1].do[0]"),
    ({"op": "open", "on": "x" + "é" * 90}, "is not $"),
    ({"op": "setControl", "on": {"control": "c"}, "value": None}, '"value"'),
    (nested(9), "nested 8 deep"),
    (each("row", *[do("a")] * 200), "200 steps"),
]


def test_no_step_of_a_malformed_program_runs_and_it_can_be_mended(lenient, serve):
    site = serve(desk(button("a") + button("b")))
    turns = [program(do("a"), step) for step, _ in MALFORMED]

    run = run_program(lenient, site, *turns, program(do("b")))

    for request, (_, words) in zip(run.requests[1:], MALFORMED, strict=False):
        assert words in results(request)[0]
    assert (run.outcome, site.writes) == ("completed", ["/b"])


def test_a_program_that_is_never_mended_is_a_failure(lenient, serve):
    run = run_program(lenient, serve(desk("")), turn(("runProgram", '{"program": {"bo')))

    assert run.outcome == "failed" and "no well-formed program" in run.facts["summary"]
    assert "did not run" in notes(run, "plan")[0]


def test_loops_may_run_200_steps(lenient, serve):
    site = serve(desk("".join(f"<p data-agent-object=row:{i}>Row</p>" for i in range(15))))

    run = run_program(lenient, site, program(each("row", each("row", when("status", "x", [])))))

    assert run.outcome == "failed" and "200 steps" in run.facts["summary"]
