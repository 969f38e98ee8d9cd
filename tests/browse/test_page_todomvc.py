"""Pages that others wrote: builds of TodoMVC, from the npm package of that name."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler

import pytest
from browsing import ANYTHING, WebServer, open_session
from page_routes import lines_of
from support.product import ROOT, Warrant
from support.waiting import eventually

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "build/node/tests/browse/node_modules/todomvc/examples"
ENTER = "submit-what-needs-to-be-done"


@pytest.fixture(scope="module")
def examples():
    assert EXAMPLES.is_dir(), "run scripts/install-node tests/browse"
    handler = functools.partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with WebServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    policy = f"{ANYTHING}  {ENTER}: {{}}\n"
    with open_session(Warrant(tmp_path_factory.mktemp("todo")).apply(policy)) as session:
        yield session


def ref_of(page, start, end=""):
    lines = lines_of(page.observe())
    found = [line for line in lines if line.startswith(start) and line.endswith(end)]
    assert len(found) == 1, lines
    return found[0].split()[0]


def items(page):
    return [line.split()[0] for line in lines_of(page.observe()) if line.startswith("object:item:")]


@pytest.mark.parametrize("build", ["vanillajs", "react", "backbone", "angularjs", "vue"])
def test_todos_are_added_ticked_and_filtered(page, examples, build):
    page.finish()
    page.visit(f"{examples}/{build}/")
    eventually(lambda: "control:what-needs" in page.observe())  # some compile themselves first
    field = ref_of(page, "control:what-needs")

    for todo in ("Buy milk", "Walk dog"):
        assert page.set(field, todo).result == "confirmed"
        step = page.invoke(ENTER)
        assert step.result == "changed", step.text
    assert items(page) == ["object:item:buy-milk", "object:item:walk-dog"]

    assert page.set(ref_of(page, "control:", "in object:item:buy-milk"), True).result == "confirmed"
    assert page.open(ref_of(page, "object:link:active")).result == "changed"
    assert items(page) == ["object:item:walk-dog"]
    assert page.finish()["outcome"] == "completed"

    page.observe()
    assert page.invoke(ENTER).result == "unverified"  # the field is empty, so nothing is added
