"""Records and choices that later runs use."""

import subprocess

import pytest
from reconcile.shop import file_options, proved, reconcile, rows
from support.payouts import by_payout

# Two equal orders on one day, so either could be in either payout.
TWINS = {
    "orders": """\
order_id,captured_on,gross_paise,method
twin_1,2026-05-04,50000,upi
twin_2,2026-05-04,50000,upi
small,2026-05-04,12345,upi
large,2026-05-04,291733,upi
later,2026-05-20,62345,upi
early,2026-04-20,62345,upi
""",
    "settlements": """\
settlement_id,settled_on,net_paise
setl_1,2026-05-06,62345
setl_2,2026-05-06,341733
setl_3,2026-04-22,62345
""",
}
ALONE = {"setl_3": ["early"]}
SETTLED = {"setl_1": ["small", "twin_1"], "setl_2": ["large", "twin_2"], **ALONE}
RECORD = "--order twin_1 --settlement setl_1"


def resolve(warrant, line, *more, expect=0):
    options = file_options(warrant, **TWINS)
    return warrant.run("reconcile", "resolve", *options, *line.split(), *more, expect=expect)


def test_the_record_that_a_run_asks_for_settles_the_payout_and_unlocks_another(blank):
    before = by_payout(reconcile(blank, **TWINS))["setl_1"]
    assert (before["verdict"], before["orders"]) == ("AMBIGUOUS", [])
    assert (before["disputed"], before["undisputed"]) == (["twin_1", "twin_2"], ["small"])
    assert before["fetch"]["order"] in before["disputed"]

    answer = resolve(blank, RECORD, "--json").json
    assert [each["id"] for each in answer["unlocked"]] == ["setl_1", "setl_2"]
    after = reconcile(blank, **TWINS)
    assert proved(after) == SETTLED
    assert "1 resolution is in use" in after.err


def test_a_choice_is_labelled_in_every_proof_that_rests_on_it(blank):
    said = resolve(blank, f"{RECORD} --order small --choice").out
    assert "Now proved: setl_2 holds large, twin_2." in said
    after = by_payout(reconcile(blank, **TWINS))
    assert after["setl_1"]["proof"]["rule"] == "choice"
    assert "choice" in after["setl_2"]["proof"]["assumes"]


def test_a_resolution_can_be_repeated_and_undone(blank):
    resolve(blank, RECORD)
    assert resolve(blank, RECORD, "--json").json["added"] == 0
    refused = resolve(blank, "--order twin_1 --settlement setl_2", expect=1)
    assert "already belongs to setl_1" in refused.err
    assert "proof of setl_2 no longer stands" in resolve(blank, "--undo --settlement setl_1").out
    assert proved(reconcile(blank, **TWINS)) == ALONE


def test_a_record_may_overturn_a_proof_and_says_so(blank):
    answer = resolve(blank, "--order early --unpaid --json").json
    assert answer["withdrawn"] == [{"id": "setl_3", "orders": ["early"]}]
    assert proved(reconcile(blank, **TWINS)) == {}


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("--order nobody --settlement setl_1", 2, 'no order "nobody"'),
        ("--order small --settlement setl_9", 2, 'no settlement "setl_9"'),
        ("--order small", 2, "--settlement ID or else --unpaid"),
        ("--undo", 2, "--undo needs"),
        ("--undo --order small", 1, "no such resolution"),
        ("--order later --settlement setl_1", 1, "captured on 2026-05-20, after setl_1 was paid"),
        (f"{RECORD} --choice", 1, "come to 500.00 INR, and setl_1 is 623.45 INR"),
        ("--order early --settlement setl_1 --choice", 1, "against the proof of setl_3"),
    ],
)
def test_what_the_books_contradict_is_refused_and_not_kept(blank, line, status, cause):
    assert cause in resolve(blank, line, expect=status).err
    assert not (blank.folder / "resolutions.csv").exists()


def test_a_resolution_is_not_applied_to_an_order_that_has_changed(blank):
    resolve(blank, RECORD)
    result = reconcile(blank, **{**TWINS, "orders": TWINS["orders"].replace("50000", "50001")})
    assert "resolutions.csv:2: not used, since the amount of twin_1 has changed" in result.err


def test_unpaid_lapses_when_a_later_payout_could_hold_the_order(blank):
    resolve(blank, "--order later --unpaid")
    longer = {**TWINS, "settlements": TWINS["settlements"] + "setl_4,2026-05-22,62345\n"}
    result = reconcile(blank, **longer)
    assert "not used, since setl_4 came later and may hold later" in result.err
    assert proved(result)["setl_4"] == ["later"]

    blank.run("reconcile", "resolve", *file_options(blank, **longer), "--order=later", "--unpaid")
    assert [row["as_of"] for row in rows(blank.folder / "resolutions.csv")] == ["2026-05-22"]
    too_late = {**longer, "settlements": longer["settlements"] + "setl_5,2026-06-22,1\n"}
    assert "setl_4" not in proved(reconcile(blank, **too_late))


@pytest.mark.parametrize(
    ("file", "name", "warning"),
    [
        ("orders", "twin_1", "not used, since twin_1 is not among the orders"),
        ("settlements", "setl_1", "twin_1 is set aside, since setl_1 is not among the settlements"),
    ],
)
def test_a_resolution_of_a_renamed_record_is_pointed_out(blank, file, name, warning):
    resolve(blank, RECORD)
    assert warning in reconcile(blank, **{**TWINS, file: TWINS[file].replace(name, "new")}).err


def test_a_named_file_must_exist_to_be_used_and_keeps_a_note_as_text(blank):
    assert "kept.csv" in reconcile(blank, "--resolutions", "kept.csv", expect=2, **TWINS).err
    resolve(blank, RECORD, "--resolutions", "kept.csv", "--note", '=SUM(1,"2")')
    resolve(blank, "--order later --unpaid --resolutions kept.csv")
    assert rows(blank.folder / "kept.csv")[0]["note"] == '\'=SUM(1,"2")'
    assert proved(reconcile(blank, "--resolutions", "kept.csv", **TWINS)) == SETTLED
    assert proved(reconcile(blank, **TWINS)) == ALONE


def test_resolutions_made_at_once_are_all_kept(blank):
    orders = ["twin_1", "twin_2", "small", "large", "later", "early"]
    command = blank.command("reconcile", "resolve", "--unpaid", *file_options(blank, **TWINS))
    running = [
        subprocess.Popen([*command, "--order", order], cwd=blank.folder, env=blank.env)
        for order in orders
    ]
    assert [process.wait() for process in running] == [0] * len(orders)
    assert {row["order_id"] for row in rows(blank.folder / "resolutions.csv")} == set(orders)
