"""Reviewing in Chromium."""

import concurrent.futures

import pytest
from playwright.sync_api import expect
from support.browser import PHONE, check_page, confirm, sign_in, tab
from support.product import REFUNDS, refund

pytestmark = pytest.mark.slow

WIRES = """\
  wire: {risk: high, approvals: 2, fields: {amount: cents, currency: USD, unit: minor}}
"""


def status(warrant, review):
    return warrant.run("review", "show", review, "--json", expect=None).json["status"]


def test_a_waiting_agent_goes_on_when_a_reviewer_approves(warrant, server, page):
    agent = warrant.key("agent", "support-1")
    sign_in(page, server, warrant.key("reviewer", "reviewer-1"))
    expect(page.get_by_text("Nothing waits.")).to_be_visible()

    def act():
        held = server.post("admissions", agent, refund(2400)).json
        assert server.get(f"reviews/{held['reviewId']}?wait=100", agent).json["status"] != "pending"
        return server.post("admissions", agent, refund(2400)).json

    with concurrent.futures.ThreadPoolExecutor() as pool:
        acting = pool.submit(act)
        page.get_by_role("button", name="wants to run issue_refund for 2,400 USD").click()
        review = page.get_by_role("article")
        expect(review).to_contain_text("- {amount: 1000 USD, over: review}")
        expect(review).to_contain_text("It is narrowed to 250 USD")
        assert not acting.done()
        review.get_by_role("button", name="Approve", exact=True).click()
        confirm(page, "Approve", note="Checked the order")
        assert acting.result()["granted"]["amount"]["value"] == "250"

    expect(page.get_by_text("Nothing waits.")).to_be_visible()
    (approval,) = [entry for entry in warrant.entries() if entry["kind"] == "approval"]
    assert approval["by"] == "reviewer-1"
    assert "Checked the order" in warrant.run("explain", approval["id"]).out


def test_the_keyboard_alone_moves_rejects_and_approves_less(warrant, console):
    small, large, middle = (warrant.decide(refund(n))["reviewId"] for n in (1100, 3300, 2200))
    page = console("inbox")
    expect(page.locator(".headline strong")).to_have_text(["3,300 USD", "2,200 USD", "1,100 USD"])

    page.keyboard.press("j")
    page.keyboard.press("r")
    page.keyboard.type("a jar")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("article")).to_have_count(2)
    page.keyboard.press("a")
    page.keyboard.press("Tab")
    page.keyboard.type("120.50\n")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("article")).to_have_count(1)
    page.keyboard.press("a")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    statuses = [status(warrant, review) for review in (large, middle, small)]
    assert statuses == ["pending", "rejected", "approved"]
    assert warrant.decide(refund(1100))["granted"]["amount"]["value"] == "120.5"


def test_a_riskier_arrival_does_not_take_the_open_review_s_place(warrant, console):
    seen = warrant.decide(refund(1100))["reviewId"]
    page = console("inbox")
    unseen = warrant.decide(refund(4900))["reviewId"]
    expect(page.get_by_role("article")).to_have_count(2)
    page.keyboard.press("a")
    confirm(page, "Approve")
    assert (status(warrant, seen), status(warrant, unseen)) == ("approved", "pending")


def test_no_other_review_opens_when_someone_else_settles_the_open_one(warrant, console):
    first, _ = (warrant.decide(refund(n))["reviewId"] for n in (4900, 1100))
    page = console("inbox")
    warrant.run("review", "reject", first)
    expect(page.get_by_role("article")).to_have_count(1)
    page.keyboard.press("a")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_refused_verdict_says_why_and_keeps_the_note(warrant, console):
    warrant.decide(refund(1100))
    page = console("inbox")
    page.keyboard.press("a")
    page.get_by_label("Note").fill("Long thought")
    page.get_by_label("smaller amount").fill("1200")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("cannot raise the amount above 1100")
    expect(page.get_by_label("Note")).to_have_value("Long thought")
    check_page(page)


def test_on_a_phone_a_first_approval_leaves_the_review_for_a_second(warrant, server, browser):
    warrant.apply(REFUNDS + WIRES)
    wire = {"actor": "a", "action": "wire", "args": {"cents": 123450, "account": 2**63 - 1}}
    held = warrant.decide(wire)["reviewId"]
    with tab(browser, server.url, **PHONE) as page:
        sign_in(page, server, warrant.key("reviewer", "reviewer-1"))
        expect(page.locator(".headline")).to_contain_text("for 1,234.50 USD")
        expect(page.get_by_role("article")).to_contain_text("9223372036854775807")
        page.get_by_role("button", name="Approve", exact=True).tap()
        confirm(page, "Approve")
        expect(page.get_by_text("It needs 1 more approval")).to_be_visible()
        expect(page.get_by_role("article")).to_contain_text("reviewer-1")
    assert status(warrant, held) == "pending"


def test_the_inbox_says_when_it_is_stale_and_when_its_key_is_revoked(warrant, server, page):
    sign_in(page, server, warrant.key("reviewer"))
    page.route("**/api/v1/inbox*", lambda route: route.abort())
    expect(page.get_by_text("may be out of date")).to_be_visible()
    page.unroute_all()
    expect(page.get_by_text("may be out of date")).to_have_count(0)
    warrant.run("key", "revoke", "reviewer")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
