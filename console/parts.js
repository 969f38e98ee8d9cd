// The pieces that pages and reports are made of.
import { el, lines, svg } from "./dom.js";
import { moment, words } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {"good" | "info" | "warn" | "bad" | "plain"} Tone */

/** @type {Record<string, Tone>} */
const TONES = {
  admit: "good",
  narrow: "info",
  review: "warn",
  block: "bad",
  auto: "good",
  suggest: "warn",
  succeeded: "good",
  approved: "good",
  pending: "warn",
  unknown: "warn",
  failed: "bad",
  rejected: "bad",
  reversed: "bad",
};

/** @param {string} word @param {Tone} [tone] By default, the one that goes with the word. */
export function badge(word, tone = Object.hasOwn(TONES, word) ? TONES[word] : "plain") {
  return el("span", { class: `badge ${tone}` }, words(word));
}

/** A name that a user chose, set apart from the console's own words. @param {Child} text */
export function name(text) {
  return el("code", {}, text);
}

/** @param {string} time @param {(time: string) => string} [format] */
export function time(time, format = moment) {
  return el("time", { datetime: time, title: time }, format(time));
}

export function brand() {
  return el("div", { class: "brand" }, el("img", { src: "icon.svg", alt: "" }), "warrant");
}

/** A page's title, a line under it, and its controls. @param {Child} title @param {Child} about @param {Child[]} controls */
export function heading(title, about, ...controls) {
  return el(
    "header",
    { class: "heading" },
    el("div", {}, el("h1", { tabindex: -1 }, title), el("p", { class: "muted" }, about)),
    controls.length > 0 && el("div", { class: "controls" }, controls),
  );
}

/** @param {Child} title @param {Child[]} content */
export function card(title, ...content) {
  return el("section", { class: "card" }, el("h2", {}, title), content);
}

/** A titled part of a card. @param {Child} title @param {Child[]} content */
export function part(title, ...content) {
  return el("div", { class: "part" }, el("h3", {}, title), content);
}

/** Cards side by side, where there is room. @param {Child[]} cards */
export function columns(...cards) {
  return el("div", { class: "columns" }, cards);
}

/** @param {{ label: string, value: Child, note?: Child }[]} items */
export function figures(items) {
  const figure = (/** @type {(typeof items)[0]} */ { label, value, note }) =>
    el(
      "div",
      {},
      el("dt", {}, label),
      el("dd", { class: "value" }, value),
      note && el("dd", { class: "muted" }, note),
    );
  return el("dl", { class: "figures" }, items.map(figure));
}

/** Labels and values. A pair with no value is left out. @param {[Child, Child][]} pairs */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  const row = (/** @type {[Child, Child]} */ [label, value]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value));
  return el("dl", { class: "facts" }, known.map(row));
}

/**
 * On a phone each row becomes a block, with each cell after its column's title.
 * @template Row
 * @param {Row[]} rows
 * @param {{ title: string, cell: (row: Row) => Child, numeric?: boolean }[]} columns
 * @param {Child} [whenEmpty]
 */
export function table(rows, columns, whenEmpty = "None.") {
  if (rows.length === 0) return empty(whenEmpty);

  const head = columns.map(({ title, numeric }) =>
    el("th", { scope: "col", class: numeric && "numeric" }, title),
  );
  const cells = (/** @type {Row} */ row) =>
    columns.map(({ title, cell, numeric }) =>
      el("td", { class: numeric && "numeric", "data-title": title }, el("div", {}, cell(row))),
    );
  const body = rows.map((row) => el("tr", {}, cells(row)));
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
}

/** @param {Child[]} content */
export function empty(...content) {
  return el("p", { class: "empty" }, content);
}

/** @param {Tone} tone @param {Child[]} content */
export function notice(tone, ...content) {
  return el("div", { class: `notice ${tone}` }, content);
}

/** @param {string} text */
export function block(text) {
  return el("pre", {}, lines(text));
}

/** @param {Child} summary @param {Child[]} content */
export function folded(summary, ...content) {
  return el("details", {}, el("summary", {}, summary), content);
}

/** @param {Child} label @param {(event: Event) => unknown} onclick @param {"primary" | "danger"} [kind] */
export function button(label, onclick, kind) {
  return el("button", { type: "button", class: kind, onclick }, label);
}

/** @param {Child} label @param {Child} control @param {Child} [hint] */
export function field(label, control, hint) {
  return el(
    "label",
    { class: "field" },
    el("span", {}, label),
    control,
    hint && el("small", {}, hint),
  );
}

/** A bar that is `share` full, from 0 to 1. @param {number} share @param {string} label @param {Tone} [tone] */
export function meter(share, label, tone = "info") {
  const width = `${100 * Math.min(1, Math.max(0, share || 0))}%`;
  return svg(
    "svg",
    { class: "meter", role: "img", "aria-label": label },
    svg("rect", { class: "track", width: "100%", height: "100%" }),
    svg("rect", { class: `fill ${tone}`, width, height: "100%" }),
  );
}

/** @param {Child[]} items @param {Child} [between] */
export function joined(items, between = ", ") {
  return items.flatMap((item, place) => (place === 0 ? [item] : [between, item]));
}

/** Links of which one is current. @param {string} label @param {{ title: string, href: string, current: boolean }[]} links */
export function tabs(label, links) {
  const link = (/** @type {(typeof links)[0]} */ { title, href, current }) =>
    el("a", { href, "aria-current": current && "true" }, title);
  return el("nav", { class: "tabs", "aria-label": label }, links.map(link));
}

/** Steps in order, of which one is reached. @param {string} label @param {Record<string, string>} titles @param {string} reached */
export function rungs(label, titles, reached) {
  const steps = Object.entries(titles).map(([step, title]) =>
    el("li", { "aria-current": step === reached && "step" }, title),
  );
  return el("ol", { class: "rungs", "aria-label": label }, steps);
}

/** The field that says why, in a dialog. @param {boolean} [autofocus] */
export function noteField(autofocus) {
  return field("Note (optional)", el("input", { name: "note", autocomplete: "off", autofocus }));
}

/** @param {import("./types.js").Identity} identity */
export function generatedNotice({ generated }) {
  const text = "This traffic is generated. No real agent, customer or money is in it.";
  return generated && notice("info", text);
}
