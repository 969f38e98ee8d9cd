"""Passwords stay out of what is kept, and hiding one hides nothing else from the policy."""

import re

import pytest
from browsing import open_session
from desks import button, desk
from support.waiting import eventually

FIELD = "<input type=password data-agent-control=key>"
LOGIN = """<tool name=login description=Login
  schema='{"type": "object", "properties": {"password": {}, "note": {}}}'></tool>"""
SENDS = "called('login', (args) => post('/login', args).then(() => say('In')))"


def kept(page):
    return page.trace.read_text() + page.warrant.run("export").out


@pytest.mark.parametrize(
    ("password", "sent"),
    [(80417263, "80417263"), (["x80417263"], '["x80417263"]'), ({"a": 80417263}, '{"a":80417263}')],
)
def test_a_password_argument_of_any_type_is_hidden(on, password, sent):
    page = on(desk(LOGIN, SENDS))

    assert page.invoke("login", password=password).result == "changed"

    assert page.site.writes == [("/login", f'{{"password":{sent}}}')]
    assert "80417263" not in kept(page)


@pytest.mark.parametrize("password", ["p@ss~ 4471 ü*", "4471" + "z" * 150], ids=["encoded", "cut"])
def test_a_password_that_a_form_puts_in_the_url_is_hidden(on, password):
    form = "<form action=/in><input type=password name=k aria-label=Key><button>Go</button></form>"
    page = on({"/": form, "/in": "<h1>Welcome</h1><a href=/>Out</a>"})

    page.set("key", password)
    said = [page.invoke("go").text, page.observe()]
    assert page.finish()["outcome"] == "completed"
    said += [page.observe(), page.open("link:out").text]

    for text in [*said, kept(page)]:
        assert "+4471" not in text and "4471z" not in text


def test_a_password_in_the_url_that_was_typed_is_hidden(lenient, serve):
    site = serve(desk(button("run")))
    url = site.url.replace("//", "//ann:hush-hush@")

    with open_session(lenient, url) as page:
        page.warrant = lenient
        said = page.observe() + page.call("visit", url=url.replace("hush-hush", "mum-mum")).text

    assert "action:run" in said and not re.search("hush|mum-", said + kept(page))


def test_a_password_that_is_sent_as_something_else_is_held_and_hidden(on):
    page = on(desk(FIELD + "<input data-agent-control=note>"))
    page.set("key", "open-sesame")

    assert page.set("note", "It is open-sesame").result == "denied"

    assert "sesame" not in kept(page)


def test_a_password_cannot_blot_out_the_marks(on):
    page = on(desk(FIELD))
    page.set("key", "page-data")

    text = page.observe()

    assert text.startswith("<page-data>\n") and text.endswith("</page-data>")


GUARDED = """version: 1
tools:
  "*": {}
rules: |
  @id("unless-barred")
  permit (principal, action, resource);
  @id("barred")
  forbid (principal, action, resource)
  when { context.facts has page && context.facts.page has label &&
         context.facts.page.label like "*wipe*" };
"""


def test_a_word_that_is_passed_off_as_a_password_does_not_get_past_a_rule(blank, serve):
    site = serve(desk(button("wipe")))

    with open_session(blank.apply(GUARDED), site.url) as page:
        page.observe()
        page.invoke("nothing", password="wipe")
        assert page.invoke("wipe").result == "denied"

    assert site.writes == []


def test_a_step_is_held_if_a_password_field_hides_part_of_its_label(on):
    page = on(desk("<input type=password value=purge>" + button("purge")))

    assert (page.invoke("purge").result, page.site.writes) == ("denied", [])


def test_what_was_struck_from_an_approved_step_reaches_the_page(lenient, serve):
    site = serve(desk(LOGIN, SENDS))

    with open_session(lenient, site.url, "--wait") as page:
        page.observe()
        page.start("invokeAction", ref="login", args={"password": "sesame", "note": "Not sesame"})
        held = eventually(lambda: re.search('"reviewId":"(r_[0-9]+)"', page.trace.read_text()))
        lenient.run("review", "approve", held[1])
        assert page.step().result == "changed"

    assert site.writes == [("/login", '{"note":"Not sesame","password":"sesame"}')]
