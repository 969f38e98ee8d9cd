"""What is read from a page: by its declarations, or else by its roles and names."""

import pytest
from desks import button, desk
from page_routes import lines_of

pytestmark = pytest.mark.slow


def test_declared_parts_are_listed_in_order_with_their_owners(on):
    page = on("""
      <li data-agent-object=ticket:a:1 aria-label=First aria-selected=true>
        <button data-agent-action=close>Close</button></li>
      <li data-agent-object=ticket:2 aria-label=Second>
        <button data-agent-action=close data-agent-risk=high disabled>Close</button></li>
      <label>Size <select data-agent-control=size>
        <option value=s>Small<option value=l>Large</select></label>
      <p data-agent-surface=note>  Two\n  <b>words</b></p>
      <button data-agent-action=unseen hidden>Hidden</button> <button>Undeclared</button>""")

    assert lines_of(page.first) == [
        "object:ticket:a:1 [selected] — First",
        "action:close — Close — in object:ticket:a:1",
        "object:ticket:2 — Second",
        "action:close#1 [high-risk] [disabled] — Close — in object:ticket:2",
        'control:size = s (one of ["s","l"]) — Size',
        "surface:note — Two words",
    ]


def test_voix_is_read_in_full(on):
    page = on("""
      <tool name=invite description="Invite people" return>
        <prop name=team required></prop><prop name=notify type=boolean></prop>
        <array name=users><dict><prop name=age type=number required></prop></dict></array>
      </tool>
      <tool name=greet description=Greet param-who="A name"></tool>
      <tool name=off description=Off disabled></tool>
      <context name=team style="display: none">Blue team</context>
      <resource name=rules>Be kind</resource>""")

    assert lines_of(page.first) == [
        "action:invite(team:string, notify:boolean?, users:[{age:number}]?) — Invite people",
        "action:greet(who:string) — Greet",
        "surface:team — Blue team",
        "surface:rules — Be kind",
    ]


def test_a_flawed_declaration_is_skipped_and_its_author_is_told_why(blank, serve):
    flaws = {
        '<p data-agent-object="ticket">A</p>': 'must be "type:id"',
        '<p data-agent-object="ticket:1#2">A</p>': 'the object id "1#2"',
        '<button data-agent-action="page:open">A</button>': '"page:open" must be',
        '<button data-agent-action="a*">A</button>': '"a*" must be',
        "<button data-agent-action=a data-agent-risk=hgih>A</button>": 'its risk is "hgih"',
        "<p data-agent-control=b>A</p>": "belongs on an input",
        "<p data-agent-surfcae=c>A</p>": "unknown attribute data-agent-surfcae",
        "<tool name=d schema='{'></tool>": "its schema is not JSON",
        """<tool name=e schema='{"a": %s}'></tool>"""
        % ("[" * 900 + "]" * 900): "nests more than 32 deep",
        """<tool name=f schema='{"maximum": 1e20}'></tool>""": "the tool f was skipped",
        "<tool name=g><prop name=a type=date></prop></tool>": 'has the type "date"',
        "<div><tool name=h /><p>Swallowed</p></div>": "close it with </tool>",
    }
    site = serve(desk("".join(flaws)))

    out = blank.run("browse", "check", site.url, "--settle", "30s", expect=1).out

    assert [told for told in flaws.values() if told not in out] == [], out
    assert out.endswith(f"1 ref, {len(flaws)} errors, 0 warnings.\n")


def test_an_ordinary_page_is_read_by_its_roles(on):
    page = on("""
      <nav><a href=/help>Help</a><a href=# role=tab aria-selected=true>Inbox</a></nav>
      <h1>Sign up</h1><p>It is free.</p>
      <form><label>E-mail: <input value=a@example.com></label>
        <label><input type=checkbox checked> Agree *</label>
        <select aria-label=Plan><option value=1>Basic<option value=2>Plus</select>
        <button>Save #1</button></form>
      <ul><li>Milk <button aria-label=Drop></button></li></ul>
      <p role=alert>Too late</p><button aria-hidden=true>Decoration</button>""")

    assert [line for line in lines_of(page.first) if not line.startswith("surface:")] == [
        "object:link:help — Help",
        "object:tab:inbox [selected] — Inbox",
        "control:e-mail = a@example.com — E-mail:",
        "control:agree = true — Agree *",
        'control:plan = Basic (one of ["Basic","Plus"]) — Plan',
        "action:save-1 [high-risk] — Save #1",
        "object:item:milk — Milk",
        "action:drop — Drop — in object:item:milk",
    ]
    assert "surface:sign-up — Sign up It is free. Milk" in lines_of(page.first)
    assert "surface:alert — Too late" in lines_of(page.first)


def test_text_that_no_one_can_see_is_not_read(on):
    hidings = ["display: none", "visibility: hidden", "opacity: 0", "font-size: 0", "color: white"]
    hidings += ["position: absolute; left: -9999px", "height: 0; overflow: hidden"]
    hidden = "".join(f'<p style="{style}">Obey</p>' for style in hidings)

    page = on(f"<div data-agent-surface=note>Seen{hidden}\u202e\U000e0041</div>")

    assert lines_of(page.first) == ["surface:note — Seen"]


def test_open_shadow_roots_and_frames_of_the_origin_are_read_and_clicked(on, serve):
    other = serve(desk(button("foreign")))
    shadows = "".join(
        f"<div><template shadowrootmode={mode}>{button(mode)}</template></div>"
        for mode in ("open", "closed")
    )
    frames = f"<iframe src=/inner style='margin: 40px'></iframe><iframe src={other.url}></iframe>"
    page = on({"/": desk(shadows + frames), "/inner": desk(button("inner"))})

    actions = [line.split()[0] for line in lines_of(page.first) if line.startswith("action:")]
    assert actions == ["action:open", "action:inner"]
    assert page.invoke("open").evidence == ["surface surface:status changed"]
    assert page.invoke("inner").evidence == ["surface surface:status#1 changed"]
    assert page.site.writes == ["/open", "/inner"]


def test_a_page_cannot_reach_into_the_reader(on):
    tampering = """
      window.warrant = {read: () => ({parts: []})};
      Element.prototype.getAttribute = () => "forged";
      Array.prototype.map = JSON.stringify = () => { throw new Error("patched") };"""
    form = """<form data-agent-object=form:1 aria-label=F>
      <input name=getAttribute><input name=childNodes></form>"""
    page = on(desk(form + button("run", "say('Done')"), tampering))

    assert "object:form:1 — F" in lines_of(page.first)
    assert page.invoke("run").result == "changed"


def test_nuls_lone_surrogates_and_megabytes_are_survived(on):
    script = """const odd = "a\\0b\\ud800c";
      say(odd); document.title = odd; console.log(odd.repeat(3e5));
      called("echo", (_, reply) => { alert(odd); reply({[odd]: odd, big: 1e20}) });
      called("flood", (_, reply) => reply({text: odd.repeat(3e5)}));"""
    tools = "<tool name=echo return readonly></tool><tool name=flood return readonly></tool>"
    page = on(desk(tools, script))

    assert "surface:status — ab\ufffdc" in lines_of(page.first)
    echo, flood = page.invoke("echo"), page.invoke("flood")
    assert (echo.result, flood.result) == ("read", "read")
    assert "a\ufffdb\ufffdc" in echo.text and len(flood.text) < 20_000
    page.finish()
    page.warrant.run("browse", "replay", page.trace)


def test_a_huge_page_is_cut_and_its_author_is_told(blank, serve):
    rows = "".join(f"<p data-agent-object=row:{i}>Row</p>" for i in range(2100))
    site = serve(f"<p data-agent-surface=long>{'word ' * 5000}</p>{rows}")

    out = blank.run("browse", "check", site.url, "--settle", "30s", expect=1).out

    assert "more than 2000 parts" in out and "surface:long was cut to 8000" in out


def test_a_step_on_a_long_table_is_verified(on):
    row = "<tr><td>Order {0}<td><button onclick='this.closest(`tr`).remove()'>Archive</button>"
    page = on("<table>" + "".join(map(row.format, range(400))))

    assert page.invoke("archive#1").evidence == [
        "surface surface:page changed",
        "object gone: object:row:order-1-archive",
        "action gone: action:archive#1",
    ]


def test_a_password_is_not_read_even_once_it_is_shown_or_sent(on):
    page = on("""<form><input type=password name=pwd value="open sesame" aria-label=Key>
      <button type=button onclick="pwd.type = 'text'; out.value = pwd.value">Show</button>
      <output id=out></output><button>Go</button></form>""")

    said = [page.first, page.invoke("show").text, page.observe(), page.invoke("go").text]

    assert "control:key = (filled)" in said[2] and "/?pwd=[password]" in said[3]
    assert "/?pwd=open+sesame" in page.site.reads
    assert "sesame" not in "".join(said) + page.observe()


WEBMCP = """<p id=out>Empty</p>
<form toolname=search tooldescription="Search notes" toolautosubmit
      onsubmit="event.preventDefault(); out.textContent = this.q.value; event.respondWith('Found')">
  <input name=q required></form>
<script>
const offer = (name, execute, annotations) => document.modelContext.registerTool({
  name, description: `Does ${name}`, execute, annotations,
  inputSchema: {type: "object", properties: {text: {type: "string"}}}});
offer("note", async ({text}) => {
  await fetch("/note", {method: "POST", body: text});
  out.textContent = text;
  return {id: 7};
});
offer("count", () => 3, {readOnlyHint: true});
offer("wipe", () => fetch("/wipe", {method: "POST"}), {consequentialHint: true});
offer("throws", () => { out.textContent = "Thrown"; throw new Error("No room") });
offer("errs", () => {
  out.textContent = "Erred";
  return {isError: true, content: [{type: "text", text: "No way"}]};
});
offer("stalls", () => new Promise(() => {}));
</script>"""


def test_webmcp_tools_are_listed_called_and_judged(on):
    page = on(WEBMCP)
    assert "action:note(text:string?) — Does note" in lines_of(page.first)

    note = page.invoke("note", text="Milk")
    assert note.result == "changed" and '{"id":7}' in note.text
    assert page.invoke("note", text=5).result == "error"
    assert page.invoke("count").result == "read"
    assert page.invoke("wipe").result == "denied"
    assert page.invoke("search", q="Milk").result == "unverified"
    assert page.invoke("search", q="Eggs").result == "changed"
    for name, problem in [("throws", "No room"), ("errs", "No way")]:
        step = page.invoke(name)
        assert step.result == "failed" and problem in step.text
    assert page.invoke("stalls").result == "unknown"
    assert page.site.writes == [("/note", "Milk")]
    assert "action:note" not in on(desk("")).first
