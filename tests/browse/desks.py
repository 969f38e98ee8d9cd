"""Small pages that the scenarios share. Each write is a POST, so the site knows what really ran."""

import json

from support.waiting import eventually

HELPERS = """<script>
const find = (selector) => document.querySelector(selector);
const say = (text) => { find("[data-agent-surface=status]").textContent = text; };
const post = (path, body) => fetch(path, {method: "POST", body: body && JSON.stringify(body)});
const later = (then) => fetch("/signal").then(then).then(() => fetch("/signalled"));
const called = (name, then) => addEventListener("call", (event) => {
  if (event.target.getAttribute("name") !== name) return;
  const reply = (detail) => event.target.dispatchEvent(new CustomEvent("return", {detail}));
  then(event.detail, reply);
});
</script><p data-agent-surface=status>Ready</p>
"""


def desk(html, script=""):
    return f"{HELPERS}{html}<script>{script}</script>"


def button(name, does=None, attributes=""):
    """By default it posts to /NAME and says so, whatever the answer."""
    does = does or f"post('/{name}').then(() => say('Ran {name}'))"
    return f'<button data-agent-action={name} {attributes} onclick="{does}">Do {name}</button>'


def board(tickets, extra=""):
    """Tickets by id and state. `resolve` acts on the one that is open."""
    script = """
      const tickets = TICKETS;
      let current;
      const show = () => {
        find("[data-agent-surface=detail]").textContent = `Ticket ${current}: ${tickets[current]}`;
      };
      for (const id of Object.keys(tickets)) {
        const item = document.createElement("li");
        item.dataset.agentObject = `ticket:${id}`;
        item.textContent = `Ticket ${id}`;
        item.onclick = () => { current = id; show(); };
        find("ul").append(item);
      }
      const resolve = async () => {
        await post(`/resolve/${current}`);
        tickets[current] = "resolved";
        show();
      };
    """.replace("TICKETS", json.dumps(tickets))
    expect = 'data-agent-expect="surface:detail contains resolved"'
    detail = "<ul></ul><p data-agent-surface=detail>Nothing chosen</p>"
    return desk(detail + button("resolve", "resolve()", expect) + extra, script)


def rows(*names):
    """A list in which each row's `archive` button removes the row."""
    return desk(
        "".join(
            f"<div data-agent-object=mail:{name}>{name} "
            + button("archive", f"post('/archive/{name}'); this.parentNode.remove()")
            + "</div>"
            for name in names
        )
    )


REFUND = desk(
    """<tool name=refund description="Give money back" return
             expect="surface:status = Refunded {sum}">
         <prop name=sum type=number required></prop><prop name=currency required></prop>
       </tool>""",
    """called("refund", async (args, reply) => {
         await post("/refund", args);
         say(`Refunded ${args.sum}`);
         reply({reference: "R-1"});
       });""",
)


def signal(site):
    """Runs what the page left for `later`, and waits until it has."""
    site.signalled.set()
    eventually(lambda: "/signalled" in site.reads)
