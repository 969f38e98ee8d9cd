"""Each check of local state passes when all is well, and trips when its fault is there."""

import tempfile

import pytest
from doctor.findings import Findings, later
from ledger.history import connect, execute, rows
from support.product import REFUNDS, Warrant, refund
from support.signing import rotate

SOUND = {"folder", "secret", "disk", "store", "triggers", "ownership", "head", "clock", "policy"}
SOUND |= {"mode", "policy-file", "holds", "reviews", "receipts", "keys", "signing-key"}


@pytest.mark.sqlite_files
def test_a_sound_ledger_passes_and_is_left_alone(warrant):
    rotate(warrant)
    before = rows(warrant)
    assert Findings(warrant, "--policy", "policy.yaml", "--space", "1").having("ok") >= SOUND
    assert "0 failures" in warrant.run("doctor", "--space", "1").out
    assert rows(warrant) == before


def test_no_state(blank):
    Findings(blank).says("folder", "fail", "warrant init")
    assert not blank.state.exists()


@pytest.mark.sqlite_files
def test_no_ledger(warrant):
    Findings(warrant, "--tenant", "other").says("ledger", "fail", "other")
    for file in warrant.state.glob("default.db*"):
        file.unlink()
    Findings(warrant).says("ledger", "fail", "warrant init")
    (warrant.state / "uses-postgresql").touch()
    Findings(warrant).says("ledger", "fail", "WARRANT_DATABASE")


@pytest.mark.parametrize(("mode", "status"), [(0o750, "warn"), (0o770, "fail"), (0o703, "fail")])
def test_an_open_folder(warrant, mode, status):
    warrant.state.chmod(mode)
    Findings(warrant).says("folder", status, "chmod 700")


def test_an_open_garbled_or_missing_secret(warrant):
    secret = warrant.state / "secret"
    secret.chmod(0o644)
    Findings(warrant).says("secret", "fail", "chmod")
    secret.chmod(0o600)
    secret.write_text("hello\n")
    Findings(warrant).says("secret", "fail", "copy")
    secret.unlink()
    Findings(warrant).says("secret", "fail", "missing")


def test_another_secret(warrant):
    (warrant.state / "secret").write_text("ab" * 32 + "\n")
    Findings(warrant).says("ownership", "fail", "secret")


@pytest.mark.sqlite_files
def test_little_space(warrant):
    free = int(Findings(warrant).of("disk")["detail"].split()[0])
    Findings(warrant, "--space", free * 3).says("disk", "warn")
    Findings(warrant, "--space", free * 30).says("disk", "fail", "Make room")
    assert "--space" in warrant.run("doctor", "--space", "1G", expect=2).err


@pytest.mark.sqlite_files
def test_state_that_a_restart_loses():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        Findings(Warrant(folder).apply()).says("file-system", "warn", "tmpfs")


@pytest.mark.sqlite_files
def test_another_format(warrant):
    with connect(warrant) as database:
        database.execute("PRAGMA user_version = 99")
    Findings(warrant).says("store", "fail", "99")


@pytest.mark.sqlite_files
def test_a_dropped_trigger(warrant):
    with connect(warrant) as database:
        database.execute("DROP TRIGGER entries_are_not_deleted")
    Findings(warrant).says("triggers", "fail", "entries_are_not_deleted")


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE head SET checkpoint = replace(checkpoint, char(10) || '2', char(10) || '1')",
        "UPDATE entries SET entry = entry || ' ' WHERE id = 1",
    ],
)
def test_a_damaged_head(warrant, statement):
    execute(warrant, statement)
    Findings(warrant).says("head", "fail", "warrant verify")


@pytest.mark.sqlite_files
def test_one_bad_tenant_hides_no_other(warrant):
    warrant.run("policy", "apply", "policy.yaml", "--tenant", "second")
    (warrant.state / "default.db").write_text("not a database " * 1000)
    findings = Findings(warrant).all
    assert {each.get("tenant") for each in findings if each["status"] == "fail"} == {"default"}
    assert {"id": "head", "tenant": "second", "status": "ok"} in [
        {name: each.get(name) for name in ("id", "tenant", "status")} for each in findings
    ]


@pytest.mark.parametrize(("seconds", "status"), [(45, "warn"), (3600, "fail")])
def test_a_clock_behind_the_ledger(release, seconds, status):
    Findings(release, env=later(seconds=-seconds)).says("clock", status, "NTP")


def test_no_policy(warrant, tmp_path):
    fresh = Warrant(tmp_path / "fresh")
    fresh.run("policy", "signers", "--require", warrant.pubkey())
    Findings(fresh).says("policy", "fail", "policy apply")


@pytest.mark.parametrize(
    ("addition", "words"), [("mode: observe\n", "observe"), ("  trial: {mode: warn}\n", "trial")]
)
def test_a_shadow_mode(blank, addition, words):
    Findings(blank.apply(REFUNDS + addition)).says("mode", "warn", words)


@pytest.mark.parametrize(
    ("text", "words"), [(REFUNDS + "  other: {}\n", "policy apply"), ("tols: {}\n", "yaml:1")]
)
def test_a_policy_file_that_is_not_in_force(warrant, text, words):
    warrant.write("warrant.yaml", text)
    Findings(warrant).says("policy-file", "warn", words)


def test_a_hold(warrant):
    hold = warrant.run("hold", "add", "--json").json["id"]
    Findings(warrant).says("holds", "warn", hold)


def test_a_review_that_waits(release):
    release.decide(refund(2400))
    Findings(release).says("reviews", "ok")
    Findings(release, env=later(minutes=90)).says("reviews", "warn", "review list")


def test_a_redemption_with_no_receipt(release):
    reported, silent = release.decide_all([refund()] * 2)
    release.redeem(silent)
    release.redeem(reported)
    release.run("receipt", reported["id"], "--status", "succeeded")
    Findings(release).says("receipts", "ok")
    words = f"1 of the last 2 redemptions over an hour old, such as {silent['id']}"
    Findings(release, env=later(minutes=90)).says("receipts", "warn", words)


def test_a_tenant_that_can_decide_nothing(warrant):
    warrant.run("tenant", "quota", "default", "--monthly", "1")
    Findings(warrant).says("tenant", "ok")
    warrant.decide(refund())
    Findings(warrant).says("tenant", "warn", "quota")
    warrant.run("tenant", "suspend", "default")
    Findings(warrant).says("tenant", "warn", "resume")


def test_an_admin_key_that_never_expires(warrant):
    warrant.key("agent")
    warrant.key("admin", "gone")
    warrant.run("key", "revoke", "gone")
    warrant.key("admin", "root")
    Findings(warrant).says("keys", "warn", "root")


def test_a_key_that_is_about_to_expire(warrant):
    for name, life in [("root", "90d"), ("brief", "3d")]:
        warrant.run("key", "create", "--role", "admin", "--name", name, "--expires", life)
    Findings(warrant).says("keys", "warn", '"brief" expires')


def test_a_key_that_has_expired_until_the_advice_is_followed(warrant):
    warrant.run("key", "create", "--role", "agent", "--name", "gone", "--expires", "1ms")
    findings = Findings(warrant)
    findings.says("keys", "warn", '"gone" expired')
    advised = findings.of("keys")["advice"].split("`")[1]
    warrant.run(*advised.replace("NAME", "gone").split()[1:])
    Findings(warrant).says("keys", "ok")


def test_an_overlap_that_is_about_to_end(warrant):
    ends = rotate(warrant, "--overlap", "3d")["overlapEnds"]
    Findings(warrant).says("signing-key", "warn", ends[:19] + "Z")


def test_no_browser(warrant):
    Findings(warrant, env={"PATH": str(warrant.folder)}).says("browser", "warn", "Chromium")
    (warrant.folder / warrant.write("chromium", "#!/bin/sh\n")).chmod(0o755)
    Findings(warrant, env={"PATH": str(warrant.folder)}).says("browser", "ok")
    Findings(warrant, env={"WARRANT_CHROMIUM": "./gone"}).says("browser", "warn", "gone")
