// Searching the ledger. The filters are in the address, so a search can be shared.
import { get, withQuery } from "../api.js";
import { form } from "../dialog.js";
import { el } from "../dom.js";
import { words } from "../format.js";
import { card, field, heading, time } from "../parts.js";
import { entryTable, storyLink } from "./entries.js";
import { story } from "./story.js";

/** @typedef {import("../types.js").Page} Page */

const KINDS = [
  ...["decision", "approval", "rejection", "sample", "redemption", "refusal", "cancellation"],
  ...["receipt", "hold", "release", "promotion", "demotion", "override", "policy", "candidate"],
  ...["rollout", "shadow", "suggestion", "signers", "pin", "drift", "posting", "reconciliation"],
  ...["key", "reissue", "expiry", "revocation", "tenancy", "erasure"],
  ...["retention", "restoration", "rotation"],
];
const DECISIONS = ["admit", "narrow", "review", "block"];

/** @param {Page} page */
function filters({ query, reload }) {
  /** @type {(label: string, name: string, more?: import("../dom.js").Attributes) => HTMLElement} */
  const input = (label, name, more) => {
    const control = el("input", { name, autocomplete: "off", autocapitalize: "off", ...more });
    control.value = query[name] ?? "";
    return field(label, control);
  };
  /** @type {(label: string, name: string, choices: string[]) => HTMLElement} */
  const select = (label, name, choices) => {
    const options = choices.map((value) =>
      el("option", { value, selected: value === query[name] }, words(value)),
    );
    return field(label, el("select", { name }, el("option", { value: "" }, "any"), options));
  };
  /** @param {Record<string, string>} values */
  async function search(values) {
    const trimmed = Object.entries(values).map(([name, text]) => [name, text.trim()]);
    const address = withQuery("#/ledger", Object.fromEntries(trimmed));

    if (address === location.hash) await reload();
    else location.hash = address;
  }
  const fields = el(
    "div",
    { class: "filters" },
    input("Search", "q", {
      type: "search",
      placeholder: "An id, actor, tool, target, recipient or reason",
    }),
    select("Kind", "kind", KINDS),
    select("Decision", "decision", DECISIONS),
    input("Actor", "actor"),
    input("Tool", "tool"),
    input("From (UTC)", "since", { type: "date" }),
    input("To (UTC)", "until", { type: "date" }),
  );
  const clear = Object.keys(query).length > 0 && el("a", { href: "#/ledger" }, "Clear");

  return el(
    "div",
    { class: "card", role: "search" },
    form(search, fields, [el("button", { class: "primary" }, "Search"), clear]),
  );
}

/** @param {Page} page */
export async function ledger(page) {
  if (page.id) return story(page.id);

  /** @type {import("../types.js").Found} */
  const { entries, next, searchedBackTo } = await get("search", page.query);
  const older = next !== undefined && [
    el("a", { href: withQuery("#/ledger", { ...page.query, from: next }) }, "Older entries"),
    searchedBackTo && el("small", {}, "Searched back to ", time(searchedBackTo)),
  ];
  const none = next === undefined ? "No entry matches." : "No match so far.";

  return [
    heading(
      "Ledger",
      "Every decision and change, newest first. Open an entry for its story and proof.",
    ),
    filters(page),
    card(
      "Entries",
      entryTable(entries, storyLink, none),
      older && el("div", { class: "controls" }, older),
    ),
  ];
}
