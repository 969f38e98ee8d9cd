"""Every page passes axe-core, fits its screen, and keeps users' text inert."""

import json
import signal
import subprocess
import unicodedata

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE, check_page, tab
from support.product import RELEASE, Warrant

pytestmark = pytest.mark.slow

ADDRESSES = ["inbox", "overview", "autonomy", "ledger", "ledger/e_1", "policy"]
ADDRESSES += ["policy/history", "policy/candidate", "policy/suggestions", "reconcile"]
SCREENS = {
    "desktop-light": {**DESKTOP, "color_scheme": "light"},
    "phone-dark": {**PHONE, "color_scheme": "dark"},
}

MARKUP = "</script><img src=x onerror=alert(1)><b>"
HOSTILE = f"=1+1{MARKUP}\x1b[2J\u202edsu\u200b\U000e0041\r\n{{{{data}}}}" + "W" * 120
SHOWN = f"=1+1{MARKUP}\\u001b[2J\\u202edsu\\u200b\\udb40\\udc41\\u000d\\u000a{{{{data}}}}"


def visit_all(page, url, addresses):
    for address in addresses:
        page.goto("about:blank")
        page.goto(f"{url}/console/#/{address}")
        expect(page.locator(".frame h1")).to_be_visible()
        expect(page.get_by_text("cannot be shown")).to_have_count(0)
        check_page(page)
        yield address


@pytest.mark.parametrize("screen", SCREENS)
def test_every_empty_page_is_accessible(server, browser, screen):
    with tab(browser, server.url, **SCREENS[screen]) as page:
        page.goto(server.link)
        expect(page.get_by_text("Nothing waits.")).to_be_visible()
        for _ in visit_all(page, server.url, [*ADDRESSES, "policy/e_1"]):
            expect(page.get_by_text("traffic is generated")).to_have_count(0)


@pytest.mark.parametrize("screen", SCREENS)
def test_every_page_of_the_demo_is_accessible_and_marked_as_generated(tmp_path, browser, screen):
    warrant = Warrant(tmp_path, RELEASE, {"TMPDIR": str(tmp_path)})
    command = warrant.command("demo", "--serve", "--json", "--listen", "127.0.0.1:0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=warrant.env) as demo:
        try:
            started = json.loads(demo.stdout.readline())
            with tab(browser, started["url"], **SCREENS[screen]) as page:
                page.goto(started["signIn"])
                held = page.locator(".verdicts a").inner_text()
                page.goto("about:blank")
                page.goto(f"{started['url']}/console/#/policy/history")
                first = page.locator("tbody a").last.inner_text()
                addresses = [*ADDRESSES, f"ledger/{held}", f"policy/{first}"]
                for _ in visit_all(page, started["url"], addresses):
                    expect(page.get_by_text("traffic is generated")).to_be_visible()
        finally:
            demo.send_signal(signal.SIGTERM)


def fill_with_hostile_text(warrant):
    """Returns the id of a held decision."""
    name = json.dumps(HOSTILE, ensure_ascii=True).replace("\\udb40\\udc41", "\\U000e0041")
    warrant.apply(
        f"version: 1 # {MARKUP}\u202e\n"
        f"tools:\n  '*': {{category: {name}}}\n  'seen*': {{mode: observe, risk: high}}\n"
        f"budgets:\n  {name}: {{tools: ['*'], per: actor, window: 1h, count: 50}}\n"
        f"autonomy:\n  {name}: {{start: suggest, per: actor}}\n"
    )
    proposal = dict.fromkeys(["actor", "action", "target", "recipient", "summary"], HOSTILE)
    proposal |= {"args": {HOSTILE: [HOSTILE, {"__proto__": HOSTILE}]}, "evidenceRefs": [HOSTILE]}
    warrant.decide({**proposal, "action": f"seen{HOSTILE}"})
    rejected = warrant.decide({**proposal, "target": "other"})["reviewId"]
    warrant.run("review", "reject", rejected, "--note", HOSTILE)
    warrant.run("hold", "add", "--tool", f"x{HOSTILE}", "--note", HOSTILE)
    return warrant.decide(proposal)["id"]


def check_inert(page, expected=SHOWN):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    text = page.locator("main").text_content()
    assert expected in text
    assert [c for c in text if unicodedata.category(c) in ("Cc", "Cf") and c not in "\n\t"] == []
    assert page.locator("main img, main b, main script").count() == 0


def test_hostile_text_is_inert_on_every_page(warrant, server, browser):
    held = fill_with_hostile_text(warrant)
    with tab(browser, server.url, **PHONE) as page:
        page.goto(server.link)
        expect(page.get_by_role("article")).to_contain_text("__proto__")
        addresses = ["inbox", "overview", "autonomy", "ledger", f"ledger/{held}", "policy"]
        for address in visit_all(page, server.url, addresses):
            check_inert(page, f"{MARKUP}\\u202e" if address == "policy" else SHOWN)


def test_hostile_text_is_inert_in_the_report(warrant, browser):
    fill_with_hostile_text(warrant)
    warrant.run("report", "--out", "report.html")
    report = warrant.folder / "report.html"
    assert "<img" not in report.read_text()
    with tab(browser, report.as_uri()) as page:
        page.goto(report.as_uri())
        expect(page.get_by_text("Verified.")).to_be_visible()
        check_inert(page)
        check_page(page)


def test_hostile_text_is_inert_in_the_terminal(warrant):
    held = fill_with_hostile_text(warrant)
    commands = [["review", "list"], ["hold", "list"], ["status"], ["log"], ["explain", held]]
    commands += [["foundry", "suggest"], ["foundry", "drift"], ["foundry", "questions"]]
    commands += [["policy", "backtest", warrant.write("none.yaml", "version: 1\ntools: {a: {}}")]]
    text = "".join(warrant.run(*command, expect=None).out for command in commands)
    assert "\\u202e" in text
    assert [c for c in text if unicodedata.category(c) in ("Cc", "Cf") and c not in "\n\t"] == []
