"""Places to restore a backup into."""

import shutil

from support.product import Warrant


def beside(warrant, store=None):
    """Another machine, which has only the secret."""
    other = Warrant(warrant.folder / "other", warrant.binary, store=store or warrant.store)
    other.state.mkdir(mode=0o700)
    shutil.copy2(warrant.state / "secret", other.state)
    return other


def restore(warrant, *arguments):
    return warrant.run("restore", "--json", *arguments).json


def resume(warrant, *arguments):
    """Restores, and lifts the hold."""
    report = restore(warrant, *arguments)
    warrant.run("hold", "lift", report["hold"])
    return report


def audit(warrant):
    warrant.run("verify")
    warrant.run("replay")
