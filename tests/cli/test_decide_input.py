"""What `decide` reads, prints and exits with."""

import json
import subprocess

import pytest
from support.product import REFUNDS, refund

THREE = [refund(80), refund(2400), refund(380)]
GOOD = json.dumps(refund())


def lines(proposals, end="\n"):
    return "".join(json.dumps(proposal) + end for proposal in proposals)


@pytest.mark.parametrize(
    ("values", "status"),
    [([80], 0), ([380], 3), ([2400], 4), ([9500], 5), ([380, 9500, 2400, 80], 5)],
)
def test_the_exit_status_is_the_highest(warrant, values, status):
    warrant.run("decide", stdin=lines(map(refund, values)), expect=status)


@pytest.mark.parametrize(("mode", "status"), [("observe", 0), ("warn", 0), ("review", 4)])
def test_the_exit_status_follows_what_the_mode_allows(blank, mode, status):
    blank.apply(f"{REFUNDS}mode: {mode}\n")
    result = blank.run("decide", stdin=lines([refund(9500)]), expect=status)
    assert result.out.startswith("d_2 block: ") and f"{mode}, so it is" in result.out


@pytest.mark.parametrize(
    "text",
    [
        lines(THREE),
        lines(THREE).rstrip(),
        "\ufeff" + lines(THREE, "\r\n\r\n"),
        json.dumps(THREE),
        json.dumps(THREE, indent="\t"),
        "".join(json.dumps(proposal, indent=2) for proposal in THREE),
    ],
    ids=["lines", "no-last-newline", "windows", "array", "indented-array", "indented-objects"],
)
def test_each_layout_gives_the_same_decisions_in_order(warrant, text):
    result = warrant.run("decide", "--json", warrant.write("in.json", text), expect=4)
    found = [(d["id"], d["decision"]) for d in result.lines]
    assert found == [("d_2", "admit"), ("d_3", "review"), ("d_4", "narrow")]


@pytest.mark.parametrize("before", [2, 300])
@pytest.mark.parametrize("bad", ['{"actor":}', GOOD[:-1], '{"actor":"a"}', "5", "# note"])
def test_a_bad_line_is_named_and_only_earlier_lines_are_decided(warrant, before, bad):
    text = f"{GOOD}\n" * before + f"\n{bad}\n{GOOD}\n"
    result = warrant.run("decide", "--json", warrant.write("in.jsonl", text), expect=2)
    assert result.err.startswith(f"warrant: in.jsonl:{before + 2}: ")
    assert len(result.lines) == warrant.size() - 2 == before


def test_a_markdown_fence_is_named(warrant):
    assert "code fence" in warrant.run("decide", stdin=f"```json\n{GOOD}\n```\n", expect=2).err


@pytest.mark.parametrize("text", ["", "\n", "[]"])
def test_no_proposal_is_not_a_yes(warrant, text):
    assert "no proposal" in warrant.run("decide", stdin=text, expect=2).err


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused(warrant, encoding):
    text = json.dumps(refund(target="caf\u00e9"), ensure_ascii=False)
    assert "UTF-8" in warrant.run("decide", stdin=text.encode(encoding), expect=2).err


def test_each_line_on_a_pipe_is_answered_before_the_next_is_sent(warrant):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = warrant.command("decide", "--json")
    with subprocess.Popen(command, cwd=warrant.folder, env=warrant.env, **pipes) as process:
        for proposal, verdict in zip(THREE, ["admit", "review", "narrow"], strict=True):
            print(json.dumps(proposal), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["decision"] == verdict
    assert process.returncode == 4


def test_a_file_sent_again_with_its_idempotency_key_is_not_decided_twice(warrant):
    first = warrant.decide_all(THREE, "--idempotency-key", "k")
    again = warrant.decide_all(THREE, "--idempotency-key", "k")
    assert [(d["id"], True) for d in first] == [(d["id"], d["replayed"]) for d in again]
    assert warrant.size() == 5


def test_redeem_spends_the_warrant_at_once(warrant):
    decision = warrant.decide(refund(), "--redeem")
    assert decision["redeemed"]
    assert warrant.redeem(decision)["reasonCodes"] == ["already-redeemed"]
