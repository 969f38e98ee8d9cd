"""A ledger moves whole, and at no moment can two copies of it be written."""

import pytest
from ledger.history import SIZE, execute, verified, write_short_history
from postgres.relay import COMMIT_ANSWER, COMMIT_REQUEST
from support.postgres import shared
from support.product import REFUNDS, Warrant, refund

BUDGET = REFUNDS + (
    "budgets:\n"
    "  daily: {tools: [issue_refund], per: actor, window: 24h, amount: 200 USD, over: block}\n"
)


@pytest.fixture
def warrant(tmp_path):
    return Warrant(tmp_path, store="sqlite")


def use(warrant, store):
    warrant.env["WARRANT_DATABASE"] = "" if store == "sqlite" else store


def move(warrant, store, *options):
    moved = warrant.run("migrate", "--json", "--to", store, *options).lines
    use(warrant, store)
    return moved


def refusal(warrant, store):
    result = warrant.run(
        "decide", warrant.write("p.json", refund()), env={"WARRANT_DATABASE": store}, expect=1
    )
    assert result.out == ""
    return result.err


def test_a_stale_url_does_not_tie_the_folder_to_the_database_again(warrant, url):
    warrant.apply()
    move(warrant, url)
    move(warrant, "sqlite")
    refusal(warrant, url)
    warrant.run("tenant", "create", "acme")


def test_a_ledger_keeps_its_root_and_every_byte_there_and_back(warrant, url):
    write_short_history(warrant)
    export, checkpoint = warrant.run("export").out, warrant.run("checkpoint").out
    for store in (url, shared().url_for(warrant.folder / "another"), "sqlite", url):
        (moved,) = move(warrant, store)
        assert (moved["entries"], moved["root"]) == (SIZE, checkpoint.split("\n")[2])
        assert warrant.run("export").out == export
        verified(warrant)
    warrant.run("replay")


def test_budgets_warrants_and_erasures_follow_it_both_ways(warrant, url):
    spent, unspent = warrant.apply(BUDGET).decide_all([refund(recipient="private-1"), refund()])
    assert warrant.redeem(spent)["redeemed"]
    move(warrant, url)
    assert warrant.redeem(spent)["reasonCodes"] == ["already-redeemed"]
    assert warrant.redeem(unspent)["redeemed"]
    assert warrant.decide(refund(40))["allowed"]
    warrant.run("erase", spent["id"])
    move(warrant, "sqlite")
    assert warrant.redeem(unspent)["reasonCodes"] == ["already-redeemed"]
    assert warrant.decide(refund(1))["decision"] == "block"
    assert b"private-1" not in warrant.stored_bytes()
    verified(warrant)


def test_the_old_copy_is_retired_even_under_a_running_server(warrant, url):
    key = warrant.apply().key("enforcer")
    for old, new in (("", url), (url, "sqlite")):
        with warrant.serve() as server:
            assert server.post("admissions", key, refund()).json["allowed"]
            move(warrant, new)
            assert server.post("admissions", key, refund()).status == 503
            assert server.get("/readyz").status == 503
        assert "has moved to" in refusal(warrant, old)
        source = {"WARRANT_DATABASE": old}
        warrant.run("policy", "apply", "policy.yaml", env=source, expect=1)
        elsewhere = shared().url_for(warrant.folder / "elsewhere")
        assert "already" in warrant.run("migrate", "--to", elsewhere, env=source, expect=1).err
    assert verified(warrant)["entries"] == 5


def test_all_moves_every_tenant_and_the_folder_is_usable_again_after_the_return(warrant, url):
    warrant.apply().run("--tenant", "acme", "policy", "apply", "policy.yaml")
    for store in (url, "sqlite"):
        assert [moved["tenant"] for moved in move(warrant, store, "--all-tenants")] == [
            "acme",
            "default",
        ]
        assert warrant.decide(refund(), "--tenant", "acme")["allowed"]
    warrant.run("--tenant", "later", "policy", "apply", "policy.yaml")


@pytest.mark.parametrize("cut", [COMMIT_ANSWER, COMMIT_REQUEST], ids=["answer", "request"])
def test_an_interrupted_move_leaves_one_copy_at_most_and_finishes_when_run_again(
    warrant, relay, cut
):
    warrant.apply().run("--tenant", "other", "policy", "apply", "policy.yaml")
    warrant.run("--tenant", "other", "migrate", "--to", relay.url)  # makes the tables
    relay.cut_at(cut)
    failure = warrant.run("migrate", "--to", relay.url, expect=1).err
    assert "again" in failure and "idempotency" not in failure
    assert "is moving to" in refusal(warrant, "")
    elsewhere = shared().url_for(warrant.folder / "elsewhere")
    assert "interrupted" in warrant.run("migrate", "--to", elsewhere, expect=1).err
    if cut == COMMIT_ANSWER:
        assert warrant.decide(refund(), "--database", relay.url)["allowed"]

    move(warrant, relay.url)
    assert verified(warrant)["entries"] == 2 + (cut == COMMIT_ANSWER)
    assert "has moved to" in refusal(warrant, "")


def test_a_damaged_ledger_stays_where_it_is(warrant, url):
    warrant.apply().decide_all([refund(), refund()])
    execute(warrant, "UPDATE entries SET payload = '{}' WHERE id = 2")
    assert "does not verify" in warrant.run("migrate", "--to", url, expect=1).err
    assert "no ledger" in refusal(warrant, url)
    assert warrant.decide(refund())["allowed"]


def test_a_database_with_another_secret_or_another_ledger_is_refused(warrant, first):
    assert "not the secret" in warrant.apply().run("migrate", "--to", first.url, expect=1).err
    assert warrant.decide(refund())["allowed"]

    same = first.url + "&application_name=same"
    assert "has a ledger for this tenant" in first.run("migrate", "--to", same, expect=1).err
    assert first.decide(refund())["allowed"]


def test_a_revived_copy_starts_under_a_hold_and_revives_no_warrant(warrant, url):
    decision = warrant.apply().decide(refund())
    assert "not been migrated" in warrant.run("migrate", "--revive", expect=1).err
    move(warrant, url)
    assert warrant.redeem(decision)["redeemed"]
    use(warrant, "sqlite")
    hold = warrant.run("migrate", "--revive", "--json").json["hold"]
    assert warrant.decide(refund())["reasonCodes"] == ["hold"]
    warrant.run("hold", "lift", hold)
    assert warrant.redeem(decision)["reasonCodes"] == ["void"]
    verified(warrant)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --to"),
        (["--to", "sqlite"], "in use"),
        (["--to", "postgres"], "postgresql://USER"),
        (["--to", "x", "--all-tenants", "--tenant", "a"], "not both"),
        (["--revive", "--all-tenants"], "one tenant"),
    ],
)
def test_bad_usage_says_what_to_give(warrant, options, message):
    assert message in warrant.apply().run("migrate", *options, expect=2).err
