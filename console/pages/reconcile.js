// The reconciliations that have been published, the latest unless the address names one.
import { get } from "../api.js";
import { el } from "../dom.js";
import { moment } from "../format.js";
import { block, card, empty, field, heading, name, time } from "../parts.js";
import { author } from "./entries.js";
import { period, reconciliation } from "./reconcile_view.js";

/** @typedef {{ id: string, time: string }} Run */

const TITLE = "Payouts";
const COMMAND = "warrant reconcile --orders orders.csv --settlements settlements.csv --publish";

function nothingYet() {
  return [
    heading(TITLE, "Which orders each payout holds, and what was posted."),
    card(
      "No run has been published",
      el(
        "p",
        {},
        "A run appears here when it has ",
        name("--publish"),
        " or ",
        name("--post"),
        ".",
      ),
      block(COMMAND),
    ),
  ];
}

/** @param {Run[]} runs @param {Run} current */
function chooser(runs, current) {
  const listed = runs.some((run) => run.id === current.id) ? runs : [...runs, current];
  const option = (/** @type {Run} */ run) =>
    el("option", { value: run.id, selected: run.id === current.id }, moment(run.time));
  const select = el("select", {}, listed.map(option));

  select.addEventListener("change", () => (location.hash = `#/reconcile/${select.value}`));
  return field("Run", select);
}

/** @param {import("../types.js").Page} page */
export async function reconcile(page) {
  /** @type {{ reconciliations: Run[] }} */
  const { reconciliations: runs } = await get("reconciliations");
  if (runs.length === 0 && page.id === "") return nothingYet();

  /** @type {Run & { by?: string, report?: import("./reconcile_types.js").Report }} */
  const run = await get(`reconciliations/${encodeURIComponent(page.id || runs[0].id)}`);
  const about = [
    run.report && `${period(run.report)}. `,
    ["As ", author(run), " found them on ", time(run.time), " (", name(run.id), ")."],
  ];

  return [
    heading(TITLE, about, chooser(runs, run)),
    run.report ? reconciliation(run.report) : card("Erased", empty("This report was erased.")),
  ];
}
