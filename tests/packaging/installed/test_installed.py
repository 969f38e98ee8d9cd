"""warrant as a user gets it: built from a git URL, then installed by make and from the .deb.

The last commit is cloned and built once. Nothing is installed outside temporary folders.
"""

import contextlib
import os
import re
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from support.product import ROOT, Warrant, refund

# The make that runs these tests must not steer the one that they run.
ENV = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}


def run(*command, cwd=None, **env):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env={**ENV, **env}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout + done.stderr


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source") / "warrant"
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), folder)
    run("make", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def deb(checkout):
    run("make", "deb", cwd=checkout)
    (package,) = checkout.glob("build/deb/*.deb")
    return package


def dpkg(root, *arguments):
    """Runs dpkg, and so the package's scripts, on `root` in place of /."""
    as_root = [] if os.geteuid() == 0 else ["fakeroot"]
    places = [f"--root={root}", f"--log={root}/log", "--force-script-chrootless"]
    run(*as_root, "dpkg", *places, *arguments, PATH=ENV["PATH"] + ":/usr/sbin:/sbin")


def install_deb(root, deb):
    """`root` gets this machine's list of packages, so dpkg checks the dependencies."""
    for folder in "etc", "var/lib/dpkg":
        (root / folder).mkdir(parents=True)
    shutil.copy("/var/lib/dpkg/status", root / "var/lib/dpkg")
    dpkg(root, "--install", deb)


@pytest.fixture(scope="module", params=["make install", "deb"])
def prefix(request, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    if request.param == "deb":
        install_deb(folder, request.getfixturevalue("deb"))
        return folder / "usr"
    run("make", "install", f"PREFIX={folder}/my tools", cwd=checkout)
    return folder / "my tools"


def library_folder(prefix):
    """lib, or in the package its folder for this architecture."""
    (library,) = prefix.glob("lib/**/libwarrant.so.0")
    return library.parent


@contextlib.contextmanager
def out_of_reach(checkout):
    moved = checkout.rename(checkout.with_name("moved"))
    try:
        yield
    finally:
        moved.rename(checkout)


def test_the_demos_run_with_the_checkout_gone(prefix, checkout, tmp_path):
    warrant = Warrant(tmp_path, prefix / "bin/warrant")
    with out_of_reach(checkout):
        assert "already-redeemed" in warrant.run("demo").out
        warrant.run("reconcile", "demo")
        warrant.run("init", "--pack", "money-movement")
        with warrant.serve() as server:
            assert "<title>" in server.get("/console/").text


def test_a_c_program_links_by_pkg_config(prefix, checkout, tmp_path):
    warrant = Warrant(tmp_path, prefix / "bin/warrant").apply()
    shutil.copy(checkout / "examples/refund.c", tmp_path)
    lib = library_folder(prefix)
    found = {"PKG_CONFIG_PATH": str(lib / "pkgconfig")}
    with out_of_reach(checkout):
        flags = run("pkg-config", "--cflags", "--libs", "warrant", "jansson", **found)
        run("cc", "refund.c", "-o", "refund", *shlex.split(flags), cwd=tmp_path)
        said = run("./refund", ".warrant", 380, cwd=tmp_path, LD_LIBRARY_PATH=str(lib))

    assert said == "refunded 250 USD\n"
    assert [entry["kind"] for entry in warrant.entries()][-2:] == ["redemption", "receipt"]
    assert "[libwarrant.so.0]" in run("readelf", "--dynamic", tmp_path / "refund")
    version = run("pkg-config", "--modversion", "warrant", **found)
    assert warrant.run("--version").out == f"warrant {version}"


def test_the_library_exports_the_header_s_functions_and_nothing_else(prefix):
    header = (prefix / "include/warrant.h").read_text()
    declared = re.findall(r"^[a-z][^(\n]*\b(wr_\w+)\(", header, re.MULTILINE)
    symbols = run("nm", "--dynamic", "--defined-only", library_folder(prefix) / "libwarrant.so.0")
    exported = re.findall(r"^\w+ [^A] (\w+)", symbols, re.MULTILINE)
    assert "wr_call" in declared
    assert sorted(exported) == sorted(declared), "sdk/library.map lists the exports"


def test_man_and_each_shell_have_their_files(prefix):
    manual = {"MANPATH": str(prefix / "share/man")}
    assert "warrant policy apply" in run("man", "warrant-policy-apply", **manual)
    for shell, pattern in [
        ("bash", "bash-completion/completions/warrant"),
        ("fish", "fish/vendor_completions.d/warrant.fish"),
        ("zsh", "zsh/*/_warrant"),
    ]:
        (script,) = (prefix / "share").glob(pattern)
        assert script.read_text() == run(prefix / "bin/warrant", "completion", shell)


def test_systemd_accepts_the_unit_and_its_command_serves(checkout, tmp_path):
    prefix = tmp_path / "my tools"
    run("make", "install", f"PREFIX={prefix}", cwd=checkout)
    unit = prefix / "lib/systemd/system/warrant.service"
    said = run("systemd-analyze", "verify", unit, MANPATH=str(prefix / "share/man"))
    assert "warrant" not in said  # a setting that it ignores is only a warning

    (line,) = re.findall(r"^ExecStart=(.*) \$WARRANT_OPTIONS$", unit.read_text(), re.MULTILINE)
    program, command, *options = shlex.split(line.replace("/var/lib/warrant", ".warrant"))
    warrant = Warrant(tmp_path / "service", Path(program)).apply()
    key = warrant.key("enforcer")
    assert command == "serve"
    with warrant.serve(*options) as server:
        assert server.post("admissions", key, refund()).json["allowed"]


def test_destdir_stages_and_uninstall_removes_only_what_was_installed(checkout, tmp_path):
    places = [f"DESTDIR={tmp_path}/a stage", "PREFIX=/opt/warrant"]
    prefix = tmp_path / "a stage/opt/warrant"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin/neighbour").touch()
    run("make", "install", *places, cwd=checkout)
    assert {"bin/warrant", "lib/libwarrant.so", "share/doc/warrant/README.md"} < files(prefix)
    unit = (prefix / "lib/systemd/system/warrant.service").read_text()
    assert 'ExecStart="/opt/warrant/bin/warrant" serve' in unit

    for _ in "first", "again":
        run("make", "uninstall", *places, cwd=checkout)
        assert files(tmp_path) == {"a stage/opt/warrant/bin/neighbour"}
        assert not (prefix / "share/doc/warrant").exists()


def test_lintian_has_no_error_or_warning(deb):
    run("lintian", "--fail-on", "error,warning", deb)


def test_the_deb_prepares_the_service_and_never_loses_its_state(deb, tmp_path):
    install_deb(tmp_path, deb)
    state, settings = tmp_path / "var/lib/warrant", tmp_path / "etc/default/warrant"
    assert re.search(r"^warrant:", (tmp_path / "etc/passwd").read_text(), re.MULTILINE)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (state, settings)] == [0o700, 0o600]
    assert (tmp_path / "lib/systemd/system/warrant.service").exists()
    assert list(tmp_path.glob("etc/systemd/system/*.wants/*")) == []

    (state / "secret").write_text("mine")
    settings.write_text("mine")
    dpkg(tmp_path, "--install", deb)
    dpkg(tmp_path, "--purge", "warrant")
    assert not (tmp_path / "usr/bin/warrant").exists()
    assert (state / "secret").read_text() == settings.read_text() == "mine"
