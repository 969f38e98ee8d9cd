"""A step reaches its own element as a person's would, or reaches nothing."""

import pytest
from browsing import fill, open_object
from desks import button, desk
from page_routes import lines_of, with_routes

pytestmark = pytest.mark.slow


def test_clicks_and_typing_are_trusted_even_far_down_the_page(on):
    field = '<input data-agent-control=note value=old oninput="say(`Typed ${event.isTrusted}`)">'
    far = "<div style='height: 5000px'></div>" + button("run", "say(`Clicked ${event.isTrusted}`)")
    page = on(desk(field + far))

    assert page.set("note", "né \U0001f600 '\"").result == "confirmed"
    assert "Typed true" in page.observe()
    assert page.invoke("run").result == "changed"
    assert "Clicked true" in page.observe()


def test_each_kind_of_control_takes_a_value(on):
    page = on("""
      <textarea aria-label=Story></textarea><input type=date aria-label=Day>
      <input type=range aria-label=Level><div contenteditable aria-label=Page>Old</div>
      <input aria-label=Name value=Old><select aria-label=Plan><option>Basic<option>Plus</select>
      <label><input type=radio name=r checked>Tea</label>
      <label><input type=radio name=r>Milk</label>
      <label><input type=checkbox hidden>Styled</label>
      <div role=switch aria-checked=false onclick="this.ariaChecked = true">Dark</div>""")
    values = {"story": "Two\nlines", "day": "2026-01-31", "level": "70", "page": "New", "name": ""}
    values |= {"plan": "Plus", "milk": "true", "styled": "true", "dark": "true"}

    results = {ref: page.set(ref, value).result for ref, value in values.items()}

    assert results == dict.fromkeys(values, "confirmed")
    assert "control:tea = false — Tea" in lines_of(page.observe())
    assert page.set("day", "soon").result == "unverified"
    assert 'no option "Gold"' in page.set("plan", "Gold").text
    assert '"true" or "false"' in page.set("dark", "yes").text


COVER = "<div id=veil style='position: fixed; inset: 0' onclick=\"post('/veil')\"></div>"


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        (button("run") + COVER, 'covered by <div id="veil">'),
        (button("run", attributes="disabled"), "it is disabled"),
        (button("run", attributes="onmouseover=\"this.dataset.agentAction = 'wipe'\""), "become"),
        (button("run", attributes='onmouseover="this.outerHTML = this.outerHTML"'), "gone"),
        ("<a data-agent-action=run href=mailto:a@example.com>Write</a>", "other than a web page"),
    ],
    ids=["covered", "disabled", "renamed", "replaced", "mail"],
)
def test_an_element_that_cannot_be_clicked_as_itself_is_refused(on, html, problem):
    page = on(desk(html))

    step = page.invoke("run")

    assert (step.result, page.site.writes) == ("error", []) and problem in step.text


def test_a_click_does_not_finish_on_what_slides_under_it(on):
    slides = "onmousedown=\"find('#veil').hidden = false\""
    page = on(desk(button("run", attributes=slides) + COVER.replace("id=", "hidden id=")))

    assert (page.invoke("run").result, page.site.writes) == ("unverified", [])


def test_opening_an_object_does_not_press_the_button_in_its_middle(on):
    row = "<div data-agent-object=row:1 style='text-align: center' onclick=\"say('Opened')\">"
    page = on(desk(row + button("wipe") + "</div>"))

    assert (page.open("row:1").result, page.site.writes) == ("changed", [])


WIPES = "data-agent-action=wipe onclick=\"post('/wipe')\""


@pytest.mark.parametrize(
    ("html", "step"),
    [
        (f"<button {WIPES}>Wipe <b data-agent-object=row:1>Row</b></button>", open_object("row:1")),
        (f"<button {WIPES} data-agent-object=row:1>Wipe</button>", open_object("row:1")),
        (f"<p {WIPES}><input type=checkbox data-agent-control=all>Wipe</p>", fill("all", True)),
    ],
    ids=["object inside", "same element", "checkbox inside"],
)
def test_opening_or_ticking_does_not_press_an_action_around_it(on, html, step):
    page = on(desk(html))
    tool, arguments = step

    refused = page.call(tool, **arguments)

    assert (refused.result, page.site.writes) == ("error", []) and '"wipe"' in refused.text


def test_what_lies_in_an_ordinary_button_is_used_only_if_it_takes_its_own_click(on):
    own = "event.stopPropagation(); out.append('.')"
    page = on(
        f"""<p id=out></p>
        <div role=button aria-label=Buy onclick="fetch('/buy', {{method: 'POST'}})">
          <ul><li>Pro plan</li></ul>
          <button onclick="{own}">Like</button> <a href=#terms onclick="{own}">Terms</a>
          <input type=checkbox aria-label=Yearly onclick="{own}">
        </div>"""
    )

    steps = [
        page.open("item:pro-plan"),
        page.invoke("like"),
        page.set("yearly", True),
        page.open("link:terms"),
    ]

    assert [step.result for step in steps] == ["error", "changed", "confirmed", "changed"]
    assert page.site.writes == []


def test_dialogs_never_block_and_are_not_agreed_to(on):
    asks = button("ask", "if (confirm('Really?')) post('/ask')")
    names = button("name", "if (prompt('Name?') !== null) post('/name')")
    page = on(desk(asks + names + button("tell", "alert('Hello'); say('Told')"), "alert('Hi')"))

    for ref, words, result in [
        ("ask", "Really?", "failed"),
        ("name", "Name?", "failed"),
        ("tell", "Hello", "changed"),
    ]:
        step = page.invoke(ref)
        assert step.result == result and words in step.text
    assert page.site.writes == []


def test_a_form_is_followed_to_its_answer(on):
    form = "<form method=post action=/{0}><input name=a value=1><button>{0}</button></form>"
    for name, result in [("join", "changed"), ("fail", "failed")]:
        page = on(form.format(name))

        assert (page.invoke(name).result, page.site.writes) == (result, [(f"/{name}", "a=1")])


def test_a_link_to_a_new_tab_is_followed_in_this_one(on):
    page = on({"/": "<a href=/next target=_blank>Next</a>", "/next": "<p>Arrived</p>"})

    assert page.open("link:next").evidence[0] == "url: / → /next"
    assert "Arrived" in page.observe() and page.site.reads.count("/next") == 1


WAYS_OUT = {
    "script": "location = AWAY",
    "redirect": "location = '/redirect?' + AWAY",
    "form": "find('form').action = AWAY; find('form').submit()",
    "window": "window.open(AWAY)",
    "blank window": "window.open().location = AWAY",
    "frame": "frames[0].location = AWAY",
    "refresh": "document.head.innerHTML += `<meta http-equiv=refresh content='0; url=${AWAY}'>`",
    "blob": "location = URL.createObjectURL(new Blob(['Out']))",
    "download": "location = '/download'",
}


@pytest.mark.parametrize("does", WAYS_OUT.values(), ids=WAYS_OUT)
def test_no_way_out_of_the_allowed_origins_sends_anything(on, serve, does):
    other = serve("<p>Elsewhere</p>")
    away = f"const AWAY = 'http://localhost:{other.server_port}/'"
    html = "<form method=post></form><iframe src=/inner></iframe>" + button("run", does)
    page = with_routes(on, {"/": desk(html, away), "/inner": "Inner"})

    assert page.invoke("run").result == "failed"
    assert f"url {page.site.url}\n" in page.observe()
    assert (other.reads, other.writes) == ([], [])
