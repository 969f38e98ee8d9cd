"""A change is evidence only if the step caused it, and a failure counts only if the step did."""

import pytest
from desks import button, desk
from page_routes import with_routes
from support.waiting import eventually

pytestmark = pytest.mark.slow

NEWS = "<p data-agent-surface=news>None yet</p><div></div>"
TELL = """let n = 0;
const tell = (text) => { find("[data-agent-surface=news]").textContent = text ?? `News ${n++}`; };
const repeat = async (wait) => { for (;;) { await wait(); tell() } };
const worker = (code) => new Worker(URL.createObjectURL(new Blob([code])));
"""

RESTLESS = {
    "timeouts": "(function tick() { tell(); setTimeout(tick, 130) })()",
    "frames": "(function tick() { tell(); requestAnimationFrame(tick) })()",
    "sleeps": "repeat(() => new Promise((go) => setTimeout(go, 90)))",
    "tasks": "(function tick() { tell(); scheduler.postTask(tick, {delay: 130}) })()",
    "polling": "setInterval(async () => tell(await (await fetch('/count')).text()), 130)",
    "pushes": "new EventSource('/events').onmessage = (event) => tell(event.data)",
    "worker": "worker('setInterval(() => postMessage(1), 130)').onmessage = () => tell()",
    "rows": "setInterval(() => find('div').innerHTML += `<p data-agent-object=row:${n++}>R`, 130)",
    "animations": "(function tick() { tell(); find('div').animate({}, 130).onfinish = tick })()",
    "promised animations": "repeat(() => find('div').animate({}, 130).finished)",
    "images": "repeat(() => new Promise(onerror => Object.assign(new Image(), {onerror, src: n})))",
}


@pytest.mark.parametrize("restless", RESTLESS.values(), ids=RESTLESS)
def test_a_restless_page_verifies_no_dead_button_and_hides_no_real_change(on, restless):
    buttons = button("dead", "void 0") + button("run")
    page = with_routes(on, desk(buttons + NEWS, TELL + restless))

    assert page.invoke("dead").result == "unverified"
    step = page.invoke("run")
    assert (step.result, step.evidence) == ("changed", ["surface surface:status changed"])


def test_a_clock_inside_a_surface_does_not_hide_the_rest_of_it(on):
    bar = "<p data-agent-surface=bar><b>0</b> <i>Draft</i></p>"
    buttons = button("dead", "void 0") + button("run", "find('i').textContent = 'Final'")
    page = on(desk(bar + buttons, "setInterval(() => find('b').textContent++, 50)"))

    assert [page.invoke("dead").result, page.invoke("run").result] == ["unverified", "changed"]


def test_the_answer_to_an_earlier_request_is_not_the_steps_doing(on):
    does = "post('/release'); setTimeout(() => {}, 1000)"
    page = on(desk(button("run", does), "later(() => say('Loaded'))"))

    page.start("invokeAction", ref="run")
    eventually(lambda: page.site.writes)
    page.site.signalled.set()

    assert page.step().result == "unverified"


@pytest.mark.parametrize(
    ("html", "does"),
    [
        ("", "document.body.innerHTML = document.body.innerHTML"),
        ("", "let n = 0; setInterval(() => say('Working' + '.'.repeat(n++)), 50)"),
        ("<style>button:hover + p { display: block !important }</style>", "void 0"),
        ("<style>button:focus + p { display: block !important }</style>", "void 0"),
        ("", "location.hash = ''"),
    ],
    ids=["drawn again", "endless spinner", "hover", "focus", "bare hash"],
)
def test_what_a_dead_button_stirs_up_is_no_change(on, html, does):
    tip = "<p data-agent-surface=tip style='display: none'>A tip</p>"
    page = on(desk(html + button("run", does) + tip))

    assert page.invoke("run").result == "unverified"


def test_rows_that_slide_under_the_pointer_do_not_keep_a_step_from_resting(on):
    grows = "setInterval(() => find('div').innerHTML = `<p style='height: 90vh'>${n++}`, 10)"
    fixed = button("run", "this.hidden = true", "style='position: fixed; top: 50vh'")
    page = on(desk(NEWS + fixed, TELL + grows))

    assert page.invoke("run").evidence == ["action gone: action:run"]


def test_a_popover_is_a_change_though_no_node_changes(on):
    page = on("<button popovertarget=menu>More</button><p id=menu popover><button>Copy</button>")

    assert page.invoke("more").evidence == ["action appeared: action:copy"]


def test_an_alert_that_ticks_meets_no_postcondition(on):
    ticker = "<p data-agent-surface=news role=alert></p>"
    run = button("run", "setTimeout(() => {}, 200)", "data-agent-expect='surface:news changes'")
    page = on(desk(ticker + run, TELL + "setInterval(tell, 40)"))

    assert page.invoke("run").result == "unverified"


def test_a_navigation_that_brings_no_document_comes_to_rest(on):
    page = with_routes(on, desk("<img src=/signal>" + button("run", "location = '/nothing'")))

    assert page.invoke("run").result == "unverified"


def test_a_mere_reload_is_no_change(on):
    page = with_routes(on, "")
    page.visit(page.site.origin + "/fortune")

    assert page.invoke("go").result == "unverified"


LATE_EFFECTS = {
    "request": "fetch('/count').then((answer) => answer.text()).then(say)",
    "xhr": """const x = new XMLHttpRequest(); x.onload = () => say('Done');
              x.open('GET', '/count'); x.send()""",
    "frames": "requestAnimationFrame(() => requestAnimationFrame(() => say('Done')))",
    "channel": """const c = new MessageChannel(); c.port1.onmessage = () => say('Done');
                  c.port2.postMessage(1)""",
    "task": "scheduler.postTask(() => say('Done'), {delay: 600})",
    "animation": "this.animate({opacity: 0.5}, 600).onfinish = () => say('Done')",
    "database": "indexedDB.open('notes').onsuccess = () => say('Done')",
}


@pytest.mark.parametrize("does", LATE_EFFECTS.values(), ids=LATE_EFFECTS)
@pytest.mark.parametrize("clock", ["", "setInterval(tell, 40)"], ids=["quiet", "beside a clock"])
def test_an_effect_is_followed_to_where_it_shows(on, does, clock):
    page = with_routes(on, desk(NEWS + button("run", does), TELL + clock))

    assert page.invoke("run").evidence == ["surface surface:status changed"]


def test_a_page_that_says_it_is_busy_is_awaited(on):
    does = """this.ariaBusy = true; say('Saved');
              setTimeout(() => { this.ariaBusy = null; say('Ready') }, 2500)"""
    page = on(desk(button("run", does)))

    assert page.invoke("run").result == "unverified"


FAILURES = {
    "fetch": ("fetch('/broken?token=hush')", "/broken answered 500"),
    "xhr": ("const x = new XMLHttpRequest(); x.open('POST', '/fail'); x.send()", "answered 500"),
    "beacon": ("navigator.sendBeacon('/fail')", "answered 500"),
    "debounced": ("setTimeout(() => post('/fail'), 500)", "answered 500"),
    "queued": ("queue.push(1); setTimeout(() => {}, 300)", "answered 500"),
    "worker": (
        """this.ariaBusy = true; helper.onmessage = () => this.ariaBusy = null;
           helper.postMessage(location.origin)""",
        "answered 500",
    ),
    "while a worker may reply": (
        "worker('').postMessage(1); due = performance.now() + 300",
        "answered 500",
    ),
    "rejection": ("Promise.reject(new Error('No stock'))", "the page threw Error: No stock"),
    "late exception": (
        "setTimeout(() => { throw 'No\\\\0stock\\\\ud800' }, 300)",
        "the page threw No",
    ),
    "marked field": ("find('input').ariaInvalid = true", "marked control:sum as invalid"),
    "error page": ("location = '/broken'", "/broken answered 500"),
}
HELPERS = """const queue = [];
let due = Infinity;
setInterval(() => {
  if (!queue.pop() && performance.now() < due) return;
  due = Infinity;
  post('/fail');
}, 50);
const helper = worker(`
  onmessage = ({data}) => fetch(data + '/fail', {method: 'POST'}).then(() => postMessage(1));
  fetch('${location.origin}/working')`);"""


@pytest.mark.parametrize(("does", "problem"), FAILURES.values(), ids=FAILURES)
def test_a_failure_behind_a_success_banner_is_found(on, does, problem):
    html = "<input data-agent-control=sum>" + button("run", f"say('Saved'); {does}")
    page = with_routes(on, desk(html, TELL + HELPERS))
    eventually(lambda: page.observe() and "/working" in page.site.reads)

    step = page.invoke("run")

    assert step.result == "failed" and problem in step.text and "hush" not in step.text


def test_what_fails_anyway_does_not_fail_a_step(on):
    noise = """setInterval(() => { fetch('/broken'); post('/fail'); missing() }, 60);
               setInterval(async () => {
                 await post('/asked');
                 setTimeout(() => post('/threw'));
                 throw Error('Again');
               }, 60);"""
    does = "new Image().src = '/broken'; setTimeout(() => say('Done'), 300)"
    page = with_routes(on, desk(button("run", does), noise))
    eventually(lambda: page.site.writes.count("/threw") > 12)

    assert page.invoke("run").result == "changed"


def test_a_form_that_the_browser_will_not_send_says_why(on):
    page = on("<form method=post><input name=email required><button>Join</button></form>")

    step = page.invoke("join")

    assert step.result == "failed" and 'not sent: <input name="email">' in step.text
