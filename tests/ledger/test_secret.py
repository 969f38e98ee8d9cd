"""The secret and the verifier key: only the right ones work, and only the owner reads them."""

import pytest
from ledger.history import fault, write_export
from support.product import REFUNDS, refund


def test_an_export_fails_under_another_ledgers_key(original, warrant):
    name = write_export(warrant, original.export)
    assert "not signed" in fault(warrant, "--export", name, "--key", warrant.pubkey())["problem"]


def test_a_malformed_verifier_key_is_bad_usage(original, blank):
    name = write_export(blank, original.export)
    result = blank.run("verify", "--export", name, "--key", original.key[:-4], expect=2)
    assert "not a verifier key" in result.err


def test_another_secret_neither_verifies_nor_decides(full):
    (full.state / "secret").write_text("ab" * 32 + "\n")
    if full.url:  # a database knows its secret's fingerprint, and does not open
        assert "not the secret" in full.run("verify", expect=1).err
    else:
        fault(full)
    result = full.run("decide", full.write("p.json", refund()), expect=1)
    assert result.out == ""
    assert "secret" in result.err


def test_a_lost_secret_is_not_replaced(warrant):
    (warrant.state / "secret").unlink()
    result = warrant.run("policy", "apply", warrant.write("p.yaml", REFUNDS), expect=1)
    assert "restore it" in result.err
    assert not (warrant.state / "secret").exists()


@pytest.mark.parametrize("mode", [0o640, 0o604, 0o620, 0o602], ids=oct)
def test_a_secret_that_others_can_reach_is_refused(full, mode):
    (full.state / "secret").chmod(mode)
    assert "chmod 600" in full.run("decide", full.write("p.json", refund()), expect=1).err


def test_the_secret_is_private_and_in_no_other_file(warrant):
    secret = warrant.state / "secret"
    text = secret.read_text().strip()
    assert (secret.stat().st_mode & 0o777, warrant.state.stat().st_mode & 0o777) == (0o600, 0o700)
    secret.unlink()
    assert text.encode() not in warrant.stored_bytes()
    assert bytes.fromhex(text) not in warrant.stored_bytes()


@pytest.mark.sqlite_files
def test_the_ledger_is_private_in_a_folder_that_others_can_enter(blank):
    blank.state.mkdir(mode=0o755)
    blank.run("policy", "apply", blank.write("p.yaml", REFUNDS), umask=0o022)
    with blank.serve(umask=0o022):
        modes = {path.name: path.stat().st_mode & 0o077 for path in blank.state.glob("default*")}
    assert "default.db-wal" in modes
    assert not any(modes.values()), modes
