"""Joining a database, sharing it, losing it and getting it back."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from ledger.history import execute, verified
from postgres.nodes import another_node, on_database
from postgres.relay import COMMIT_ANSWER, COMMIT_REQUEST
from support.postgres import Postgres, shared
from support.product import REFUNDS, Warrant, refund

PASSWORD = "hunter2-swordfish"


def test_what_one_node_records_another_sees_at_once(first):
    key = first.key("admin")
    with first.serve() as one, another_node(first, "second").serve() as two:
        decision = one.post("admissions", key, refund()).json
        spend = {"warrant": decision["warrant"], "action": decision["granted"]}
        assert two.post("redemptions", key, spend).status == 200
        assert one.post("redemptions", key, spend).json["reasonCodes"] == ["already-redeemed"]
        first.run("hold", "add")
        assert two.post("admissions", key, refund()).json["reasonCodes"] == ["hold"]
    assert not list(first.state.glob("*.db"))


def test_new_nodes_that_start_together_make_one_ledger(tmp_path, url):
    seed = Warrant(tmp_path / "seed", store="sqlite").apply()
    nodes = [another_node(seed, f"node-{number}", url) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Warrant.apply, nodes))
    assert [entry["kind"] for entry in nodes[0].entries()].count("ledger") == 1
    verified(nodes[1])


@pytest.mark.parametrize(
    "command",
    [["serve", "--listen", "127.0.0.1:0"], ["--tenant", "new", "policy", "apply", "policy.yaml"]],
    ids=["serve", "new-tenant"],
)
def test_a_node_with_the_wrong_secret_or_none_refuses_to_start(first, command):
    node = another_node(first, "second")
    node.write("policy.yaml", REFUNDS)
    (node.state / "secret").write_text("ab" * 32 + "\n")
    assert "is not the secret of this database" in node.run(*command, expect=1).err
    (node.state / "secret").unlink()
    assert "secret is missing" in node.run(*command, expect=1).err
    assert not (node.state / "secret").exists()


def test_forgetting_the_database_starts_no_second_ledger(first):
    for command in (["log"], ["policy", "apply", "policy.yaml"]):
        result = first.run(*command, env={"WARRANT_DATABASE": ""}, expect=1)
        assert "belongs to a PostgreSQL database" in result.err
    assert not list(first.state.glob("*.db"))


def test_naming_a_database_starts_no_twin_of_a_ledger_in_sqlite(tmp_path, url):
    warrant = Warrant(tmp_path, store="sqlite").apply()
    result = warrant.run("policy", "apply", "policy.yaml", "--database", url, expect=1)
    assert "warrant migrate" in result.err
    assert warrant.decide(refund())["allowed"]


def test_tenants_share_the_tables_and_nothing_else(first):
    first.run("--tenant", "acme", "policy", "apply", "policy.yaml")
    decision = first.decide(refund(), "--tenant", "acme")
    assert first.redeem(decision)["reasonCodes"] == ["bad-warrant"]
    assert verified(first, "--tenant", "acme")["entries"] == 3
    assert "no ledger for the tenant" in first.run("--tenant", "other", "log", expect=1).err


def test_a_tenant_that_has_lost_its_head_is_not_left_out_in_silence(first):
    first.run("--tenant", "acme", "policy", "apply", "policy.yaml")
    execute(first, "DELETE FROM head")
    assert "default is left out" in first.run("usage", "--all-tenants", expect=1).err


def test_a_commit_that_the_database_refuses_gives_no_warrant(first):
    key = first.key("enforcer")
    with first.serve() as server:
        with first.without_room(server):
            refused = server.post("admissions", key, refund())
        assert refused.status == 503 and "warrant" not in refused.json
        assert server.post("admissions", key, refund()).json["id"] == "d_3"
    verified(first)


def test_a_node_answers_503_without_its_database_and_comes_back_by_itself(tmp_path):
    with Postgres() as database:
        warrant = on_database(tmp_path, database.url_for("ledger")).apply()
        key = warrant.key("enforcer")
        with warrant.serve() as server:
            for mode in ("fast", "immediate"):
                database.stop(mode)
                refused = server.post("admissions", key, refund())
                assert (refused.status, refused.json["allowed"]) == (503, False)
                assert (server.get("/readyz").status, server.get("/healthz").status) == (503, 200)
                assert "cannot be reached" in warrant.run("log", expect=1).err
                database.start()
                assert server.post("admissions", key, refund()).json["allowed"]

            # Connections that died while they were idle cost no request.
            database.stop()
            database.start()
            assert server.post("admissions", key, refund()).json["allowed"]
        assert verified(warrant)["entries"] == 6


@pytest.mark.parametrize("cut", [COMMIT_ANSWER, COMMIT_REQUEST], ids=["answer", "request"])
def test_a_lost_commit_is_settled_by_its_idempotency_key_on_any_node(first, relay, cut):
    key = first.key("enforcer")
    was_recorded = cut == COMMIT_ANSWER

    def settle(route, body):
        headers, size = {"Idempotency-Key": route}, first.size()
        relay.cut_at(cut)
        lost = behind.post(route, key, body, headers=headers)
        assert lost.status == 503 and "warrant" not in lost.json
        assert first.size() == size + was_recorded
        settled = direct.post(route, key, body, headers=headers)
        assert (settled.status, settled.json.get("replayed", False)) == (200, was_recorded)
        assert behind.post(route, key, body, headers=headers).json["replayed"]
        assert first.size() == size + 1
        return settled.json

    with first.serve() as direct, another_node(first, "second", relay.url).serve() as behind:
        decision = settle("admissions", refund())
        spend = {"warrant": decision["warrant"], "action": decision["granted"]}
        assert settle("redemptions", spend)["redeemed"]
        assert behind.post("redemptions", key, spend).status == 409
    verified(first)


def test_a_command_whose_commit_is_in_doubt_says_so(first, relay):
    command = ["decide", "--json", "--idempotency-key", "k", first.write("p.json", refund())]
    relay.cut_at(COMMIT_ANSWER)
    lost = first.run(*command, "--database", relay.url, expect=1)
    assert lost.out == "" and "may have been recorded" in lost.err
    assert first.run(*command).json["replayed"]


@pytest.mark.slow
def test_a_node_that_falls_silent_with_the_head_does_not_stop_the_others(first, relay):
    key = first.key("enforcer")
    with another_node(first, "second", relay.url).serve() as silent, ThreadPoolExecutor() as pool:
        relay.cut_at(COMMIT_REQUEST, stall=True)
        stuck = pool.submit(silent.post, "admissions", key, refund())
        assert relay.triggered.wait(120)
        assert first.decide(refund())["id"] == "d_3"
        relay.released.set()
        assert stuck.result().status == 503
        assert silent.post("admissions", key, refund()).json["id"] == "d_4"


def test_the_password_is_in_no_message_log_or_file(tmp_path):
    with Postgres() as database:
        database.require_password(PASSWORD)
        plain = database.url_for("ledger")
        warrant = on_database(tmp_path, plain.replace("warrant@", f"warrant:{PASSWORD}@"))
        key = warrant.apply().key("admin")
        assert "password" in warrant.run("log", "--database", plain, expect=1).err
        wrong = warrant.url.replace(PASSWORD, PASSWORD + "x")
        said = [warrant.run("log", "--database", wrong, expect=1)]
        said += [warrant.run("hook", "install", "claude", expect=2)]
        said += [warrant.run("migrate", "--to", "sqlite")]
        said += [warrant.run("migrate", "--to", warrant.url, env={"WARRANT_DATABASE": ""})]
        said += [warrant.run("log", env={"WARRANT_DATABASE": ""}, expect=1)]
        with warrant.serve() as server:
            database.stop()
            said += [server.post("admissions", key, refund()).text, server.get("/readyz").text]
            said += [warrant.run("log", expect=1)]
        files = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "cannot be reached" in server.log.read_text()
    assert PASSWORD not in str(said) and PASSWORD.encode() not in files


@pytest.mark.parametrize(
    "bad",
    [
        "",
        "mysql://user:{password}@{socket}/db",
        "password={password} host={socket}",
        "postgresql://user:{password}%zz@{socket}/db",
        "postgresql://user:x@{password}@{socket}/db",
        "postgresql://user:x/{password}@{socket}/db",
        "postgresql://user@{socket}/db?pasword={password}",
    ],
)
def test_a_malformed_url_is_bad_usage_and_is_not_repeated(first, bad):
    url = bad.format(password=PASSWORD, socket=shared().address)
    result = first.run("log", "--database", url, expect=2)
    assert "postgresql://USER" in result.err and PASSWORD not in result.err


def test_a_database_and_a_server_together_are_refused(first):
    result = first.run("log", "--database", first.url, "--server", "x", expect=2)
    assert "not both" in result.err


def test_a_child_of_run_does_not_get_the_url(first):
    first.apply("version: 1\nmode: observe\ntools: {}\n")
    environment = first.run("run", "--", "env").out
    assert "PATH=" in environment and "WARRANT_DATABASE" not in environment


def test_an_installed_hook_names_the_database(first):
    first.run("hook", "install", "claude")
    settings = json.loads((first.folder / ".claude" / "settings.json").read_text())
    words = shlex.split(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"])
    assert words[words.index("--database") + 1] == first.url


def test_the_demo_leaves_the_database_alone(first):
    before = first.stored_bytes()
    first.run("demo")
    assert first.stored_bytes() == before


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM warrant_entries WHERE id = 1",
        "TRUNCATE warrant_entries",
        "UPDATE warrant_entries SET entry = '{}'",
        "UPDATE warrant_entries SET entry = '{}', payload = NULL",
        "UPDATE warrant_entries SET payload = '{}'",
        "UPDATE warrant_entries SET hashes = '', payload = NULL",
        "UPDATE warrant_entries SET id = id + 9, payload = NULL",
        "UPDATE warrant_entries SET tenant = 'other', payload = NULL",
        "INSERT INTO warrant_entries VALUES ('default', 1, '', '{}', NULL) "
        "ON CONFLICT (tenant, id) DO UPDATE SET entry = '{}'",
    ],
)
def test_the_triggers_refuse_to_change_an_entry(first, statement):
    with psycopg.connect(first.url) as connection:
        with pytest.raises(psycopg.IntegrityError, match="entries cannot be"):
            connection.execute(statement)
        connection.rollback()
    verified(first)


def test_newer_tables_are_refused_by_number(first):
    with psycopg.connect(first.url) as connection:
        connection.execute("UPDATE warrant_site SET version = 2")
    assert "version 2 and this warrant reads version 1" in first.run("log", expect=1).err
