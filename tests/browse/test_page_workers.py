"""Writes that a service worker or a shared worker sends for the page."""

import pytest
from desks import button, desk
from page_routes import with_routes
from support.waiting import eventually

SERVICE = """
oninstall = () => skipWaiting();
onactivate = (event) => event.waitUntil(clients.claim());
const save = () => fetch('/fail', {method: 'POST'});
onmessage = (event) => save().then(() => event.source.postMessage(1));
onfetch = (event) => event.respondWith(
  event.request.url.endsWith('/queue')
    ? save().then(() => new Response('', {status: 202}))
    : fetch(event.request));
"""
SHARED = """
onconnect = ({ports: [port]}) => {
  port.onmessage = () => fetch('/fail', {method: 'POST'}).then(() => port.postMessage(1));
  port.postMessage(1);
};
"""
STARTS = """
const {serviceWorker} = navigator;
const {port} = new SharedWorker('/shared.js');
const answer = (peer) => new Promise((resolve) => peer.onmessage = resolve);
const ask = (peer, listener) => {
  document.body.ariaBusy = true;
  answer(listener).then(() => document.body.ariaBusy = null);
  peer.postMessage(1);
};
const claimed = serviceWorker.controller ??
  new Promise((resolve) => serviceWorker.oncontrollerchange = resolve);
Promise.all([answer(port), claimed]).then(() => fetch('/working'));
serviceWorker.register('/service.js');
"""
SUBMIT = "<button data-agent-action=run>Run</button>"


def with_workers(on, html):
    pages = {"/": desk(html, STARTS), "/service.js": SERVICE, "/shared.js": SHARED}
    page = with_routes(on, {**pages, "/next": "Thanks"})
    eventually(lambda: page.observe() and "/working" in page.site.reads)
    return page


@pytest.mark.parametrize(
    "does",
    ["post('/queue')", "ask(serviceWorker.controller, serviceWorker)", "ask(port, port)"],
    ids=["behind its own answer", "service worker", "shared worker"],
)
def test_a_write_that_fails_in_a_worker_fails_the_step(on, does):
    page = with_workers(on, button("run", f"say('Saved'); {does}"))

    step = page.invoke("run")

    assert step.result == "failed" and "/fail answered 500" in step.text


@pytest.mark.parametrize(
    "html",
    [
        button("run"),
        f"<form method=post action=/sent>{SUBMIT}</form>",
        f"<form method=post action=/redirect?/next>{SUBMIT}</form>",
    ],
    ids=["fetch", "form", "redirect"],
)
def test_a_write_that_a_service_worker_passes_on_succeeds(on, html):
    page = with_workers(on, html)

    assert page.invoke("run").result == "changed"


def test_a_shared_worker_that_starts_again_is_still_followed(on):
    page = with_workers(on, button("run", "say('Saved'); ask(port, port)"))

    page.visit(page.site.url + "next")
    page.visit(page.site.url)
    eventually(lambda: page.observe() and page.site.reads.count("/working") == 2)

    assert "/fail answered 500" in page.invoke("run").text
