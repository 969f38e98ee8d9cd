"""Spellings that help no longer shows still do what they did."""

import pytest
from support.product import REFUNDS


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        ("serve", "--timeout", "--request-timeout"),
        ("foundry probe", "--timeout", "--request-timeout"),
        ("reconcile", "--advice-timeout", "--model-timeout"),
        ("tenant quota", "--monthly", "--quota"),
    ],
)
def test_an_old_name_is_the_new_option(blank, command, old, new):
    page = blank.run(*command.split(), "--help").out
    assert new in page and old not in page
    assert f"{new} takes" in blank.run(*command.split(), old, "bad", expect=2).err


def test_a_quota_is_set_under_either_name(warrant):
    for option, quota in [("--monthly", 5), ("--quota", 7)]:
        warrant.run("tenant", "quota", "default", option, quota)
        assert warrant.run("tenant", "list", "--json").json["quota"] == quota


@pytest.mark.parametrize("options", [["--actors", "a, b-*"], ["--actor", "a", "--actor", "b-*"]])
def test_a_rollout_takes_its_actors_repeated_or_with_commas(warrant, options):
    candidate = warrant.write("candidate.yaml", REFUNDS.replace("250", "200"))
    digest = warrant.run("rollout", "start", candidate, "--json").json["digest"]
    step = warrant.run("rollout", "advance", "--digest", digest, *options, "--json").json
    assert (step["stage"], step["actors"]) == ("actors", ["a", "b-*"])


def test_a_packet_takes_its_ids_apart_or_with_commas(warrant):
    warrant.decide_all([{"actor": "a", "action": "unlisted"}] * 3)
    for name, ids in [("apart", ["d_2", "d_4"]), ("commas", ["d_2,d_4"])]:
        summary = warrant.run("packet", "--out", name, *ids, "--json").json["summary"]
        assert summary["kinds"]["decision"] == 2


def test_signers_are_repeated_or_come_with_commas(warrant):
    keys = [warrant.pubkey(), warrant.run("pubkey", "--next").out.strip()]
    for options in [["--require", ",".join(keys)], ["--require", keys[0], "--require", keys[1]]]:
        answer = warrant.run("policy", "signers", *options, "--json").json
        assert sorted(answer["signers"]) == sorted(keys)
        warrant.run("policy", "signers", "--lift")


def test_span_days_is_the_one_day_rule_turned_off(blank):
    def answer(folder, *options):
        blank.run("reconcile", "generate", "--out", folder, "--payouts", 20, "--days", 9, *options)
        return (blank.folder / folder / "truth.csv").read_text()

    assert answer("old", "--span-days") == answer("new", "--one-day-per-payout", "no")
    assert answer("usual") == answer("yes", "--one-day-per-payout", "yes")
    assert answer("again") != answer("spanned", "--span-days")
