"""Several state folders that share one secret and one database."""

import shutil

from support.product import CHECKED, Warrant


def on_database(folder, url, binary=CHECKED):
    return Warrant(folder, binary, {"WARRANT_DATABASE": url}, store="sqlite")


def another_node(first, name, url=None):
    """Has nothing of the first but a copy of its secret."""
    node = on_database(first.folder / name, url or first.url, first.binary)
    node.state.mkdir(mode=0o700)
    shutil.copy(first.state / "secret", node.state)
    return node
