"""The browser's process: what it is given, what it sends, and what it leaves."""

import contextlib
import os
import signal
import time

import pytest
from browsing import Handler, Session, descendants, is_running, open_session
from desks import button, desk
from support.waiting import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def scratch(lenient, tmp_path):
    """Its home and temporary folder, with a path too long for a socket."""
    folder = tmp_path / ("long" * 30)
    folder.mkdir()
    lenient.env |= {"TMPDIR": str(folder), "HOME": str(folder)}
    return folder


@pytest.mark.parametrize("ending", ["closed", "killed", "killed beside a frozen browser"])
def test_no_process_and_no_file_is_left(lenient, scratch, serve, ending):
    page = Session(lenient, serve(desk("")).url)
    page.observe()
    family = descendants(page.process.pid)
    assert len(family) > 2 and len(list(scratch.iterdir())) == 1

    if "frozen" in ending:
        os.kill(family[0], signal.SIGSTOP)
    if "killed" in ending:
        page.process.kill()
    page.close()

    eventually(lambda: not any(map(is_running, family)) and not list(scratch.iterdir()))


def test_a_browser_gets_no_key_and_what_it_says_on_failing_is_shown(lenient, scratch):
    given = lenient.folder / "given"
    program = lenient.folder / lenient.write("fake", f"#!/bin/sh\nenv >{given}\necho No luck >&2\n")
    program.chmod(0o700)
    keys = {"OPENAI_API_KEY": "hush", "AWS_SECRET_ACCESS_KEY": "hush", "TZ": "UTC"}

    result = lenient.run("browse", "--mcp", "--chromium", "./fake", env=keys, expect=None)

    assert result.status != 0 and "it said: No luck" in result.err
    assert "TZ=UTC" in given.read_text() and "hush" not in given.read_text()
    assert list(scratch.iterdir()) == []


class Proxy(Handler):
    def do_CONNECT(self):
        self.server.reads.append(self.path)
        self.send(403, "")


def test_the_browser_asks_for_nothing_but_the_page(lenient, serve):
    form = "<form><input name=email><input type=password></form>"
    waits = button("wait", "setTimeout(() => say(Date.now()), 1400)")
    proxy = serve({"http://shop.test/": desk(form + waits)})
    proxy.RequestHandlerClass = Proxy
    lenient.env |= {"http_proxy": proxy.origin, "https_proxy": proxy.origin}

    with open_session(lenient, "http://shop.test/") as page:
        page.observe()
        assert [page.invoke("wait").result for _ in range(4)] == ["changed"] * 4

    assert set(proxy.reads) - {"http://shop.test/favicon.ico"} == {"http://shop.test/"}
    assert proxy.writes == []


def test_with_no_origins_given_only_those_visited_are_admitted(lenient, serve):
    other = serve("<p>Elsewhere</p>")
    site = serve(f"<a href={other.url}>Away</a>")

    with open_session(lenient) as page:
        page.visit(site.url)
        assert (page.open("link:away").result, other.reads) == ("failed", [])
        page.visit(other.url)
        page.visit(site.url)
        assert page.open("link:away").result == "changed"


def test_a_longer_settle_gives_a_new_document_longer_too(lenient, serve):
    site = serve(desk("", "later(() => say('Loaded'))"))

    with open_session(lenient, "--settle", "10m") as page:
        page.start("visit", url=site.url)
        eventually(lambda: "/signal" in site.reads)
        time.sleep(3)  # longer than a document gets by default
        assert page.answers.empty()
        site.signalled.set()

        assert page.step().result == "changed" and "Loaded" in page.observe()


@contextlib.contextmanager
def impatient_session(warrant, url):
    """A short --settle also limits loading the page, which a busy machine may need again."""
    with open_session(warrant, "--settle", "3s") as page:
        eventually(lambda: page.call("visit", url=url).result == "changed")
        eventually(lambda: "\naction " in page.observe())
        yield page


def test_a_form_that_is_never_answered_is_unknown_and_the_page_stays_usable(lenient, serve):
    site = serve("<form method=post action=/hang><button>Go</button></form>")

    with impatient_session(lenient, site.url) as page:
        assert page.invoke("go").result == "unknown"
        assert "action:go" in page.observe()


def test_a_request_that_never_answers_is_unknown_and_is_not_repeated(lenient, serve):
    site = serve(desk(button("run", "say('Saved'); post('/hang')")))

    with impatient_session(lenient, site.url) as page:
        assert [page.invoke("run").result for _ in range(2)] == ["unknown", "error"]
        assert page.finish()["outcome"] == "unknown"
        eventually(lambda: site.writes)

    assert site.writes == ["/hang"]


def test_a_page_that_spins_for_ever_is_given_up(lenient, serve):
    site = serve(desk(button("run", "for (;;);")))

    with impatient_session(lenient, site.url) as page:
        assert page.invoke("run").result == "unknown"
        assert "stopped answering" in page.observe()
