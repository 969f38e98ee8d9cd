"""A ledger put back to an earlier signed state is sound in itself; a later checkpoint shows it."""

import json
from types import SimpleNamespace

import pytest
from ledger.history import copy_of, fault, restore, verified
from support.product import Warrant, refund


@pytest.fixture(scope="module")
def timelines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timelines")
    true = Warrant(folder / "true").apply()
    rolled_back = copy_of(true, folder / "rolled-back")
    forked = copy_of(true, folder / "forked")
    decision = true.decide(refund())
    note = true.run("checkpoint").out
    saved = {
        "note": note,
        "crlf": note.replace("\n", "\r\n"),
        "no-last-newline": note.rstrip("\n"),
        "json": true.run("checkpoint", "--json").out,
        "warrant": decision["warrant"] + "\n",
        "decision": json.dumps(decision),
        "proof": true.run("prove", "d_2").out,
        "proof-json": true.run("prove", "d_2", "--json").out,
    }
    true.decide(refund())
    forked.decide_all([refund()] * 3)
    for warrant in (true, rolled_back, forked):
        warrant.write("export.jsonl", warrant.run("export").out)
    return SimpleNamespace(
        true=true,
        rolled_back=rolled_back,
        forked=forked,
        saved=saved,
        decision=decision,
        key=true.pubkey(),
    )


@pytest.mark.parametrize("exported", [False, True], ids=["database", "export"])
@pytest.mark.parametrize(
    "form",
    ["note", "crlf", "no-last-newline", "json", "warrant", "decision", "proof", "proof-json"],
)
def test_a_later_checkpoint_exposes_a_rollback_and_a_fork(timelines, tmp_path, form, exported):
    saved = tmp_path / "saved"
    saved.write_bytes(timelines.saved[form].encode())
    options = ["--checkpoint", saved]
    if exported:
        options += ["--export", "export.jsonl", "--key", timelines.key]
    assert verified(timelines.true, *options)["extends"] == 3
    assert fault(timelines.rolled_back, *options)["index"] == 2
    assert "forked" in fault(timelines.forked, *options)["problem"]


def test_a_rollback_verifies_without_a_checkpoint(timelines):
    assert verified(timelines.rolled_back)["entries"] == 2


@pytest.mark.parametrize("text", ["", "\n", "hello\n", "{}", "[]"])
def test_a_file_with_no_checkpoint_in_it_never_passes(timelines, tmp_path, text):
    (tmp_path / "saved").write_text(text)
    result = timelines.true.run("verify", "--checkpoint", tmp_path / "saved", expect=None)
    assert result.status in (1, 2)
    assert "checkpoint" in result.err


def test_another_ledgers_checkpoint_fails(timelines, warrant):
    saved = warrant.write("saved", timelines.saved["note"])
    assert "saved checkpoint" in fault(warrant, "--checkpoint", saved)["problem"]


def test_a_warrant_from_a_lost_future_is_a_bad_warrant(timelines):
    for warrant in (timelines.rolled_back, timelines.forked):
        assert warrant.redeem(timelines.decision)["reasonCodes"] == ["bad-warrant"]


@pytest.mark.parametrize("regrown", [0, 1, 5], ids=["shorter", "same-size", "longer"])
def test_a_running_server_refuses_a_ledger_that_lost_its_entries(warrant, tmp_path, regrown):
    key = warrant.key("enforcer")
    backup = copy_of(warrant, tmp_path / "backup")
    if regrown:
        backup.decide_all([refund()] * regrown)
    with warrant.serve() as server:
        assert server.post("admissions", key, refund()).json["allowed"]
        restore(warrant, backup)
        for _ in range(2):
            response = server.post("admissions", key, refund())
            assert (response.status, response.json["code"]) == (503, "ledger-damaged")
    assert warrant.size() == backup.size()


@pytest.mark.sqlite_files
def test_a_running_server_refuses_a_file_that_was_replaced(warrant, tmp_path):
    key = warrant.key("enforcer")
    backup = copy_of(warrant, tmp_path / "backup")
    with warrant.serve() as server:
        assert server.post("admissions", key, refund()).json["allowed"]
        (backup.state / "default.db").replace(warrant.state / "default.db")
        assert server.post("admissions", key, refund()).status == 503
