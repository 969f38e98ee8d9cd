const find = (id) => document.getElementById(id);
const rows = new Map();
let current;

function say(text) {
  find("status").textContent = text;
}

function addRow(ticket) {
  const row = find("row").content.firstElementChild.cloneNode(true);
  row.dataset.agentObject = `ticket:${ticket.id}`;
  row.querySelector("b").textContent = ticket.id;
  row.querySelector(".subject").textContent = ticket.title;
  row.addEventListener("click", () => {
    current = ticket;
    say(`Showing ticket ${ticket.id}`);
    draw();
  });
  rows.set(ticket, row);
  find("tickets").append(row);
}

function draw() {
  for (const [ticket, row] of rows) {
    const badge = row.querySelector(".badge");
    badge.textContent = ticket.state;
    badge.className = `badge ${ticket.state}`;
    row.setAttribute("aria-current", ticket === current);
  }
  find("title").textContent = current?.title ?? "No ticket is open";
  find("report").textContent = current?.report ?? "Choose one from the list.";
  find("state").textContent = current?.state ?? "none";
  find("assignee").textContent = current?.assignee ?? "none";
  const notes = current?.notes.length ? current.notes : ["none"];
  find("notes").replaceChildren(
    ...notes.map((note) => Object.assign(document.createElement("li"), { textContent: note })),
  );
}

// The board's deliberate fault: it never looks at the server's answer.
async function save(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  await fetch(`api/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  say("Saved");
}

async function change(members) {
  const ticket = current;
  if (ticket === undefined) return say("Could not save: open a ticket first");
  await save(`tickets/${ticket.id}`, members);
  Object.assign(ticket, members);
  draw();
}

find("resolve").addEventListener("click", () => change({ state: "resolved" }));

find("add-note").addEventListener("click", async () => {
  const note = find("note").value.trim();
  if (note === "") return say("Could not save: write a note first");
  await change({ notes: [...(current?.notes ?? []), note] });
  find("note").value = "";
});

find("assign").addEventListener("call", async ({ target, detail }) => {
  const answer = current ? { ticket: current.id } : { error: "Open a ticket first" };
  await change({ assignee: detail.team });
  target.dispatchEvent(new CustomEvent("return", { detail: answer }));
});

find("clear").addEventListener("click", async () => {
  await save("clear");
  rows.clear();
  find("tickets").replaceChildren();
  current = undefined;
  draw();
});

const { tickets } = await (await fetch("api/tickets")).json();
tickets.forEach(addRow);
say(`${tickets.length} tickets`);
draw();
