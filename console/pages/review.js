// One held action in full, and the dialogs that approve and reject it.
import { post } from "../api.js";
import { ask, toast } from "../dialog.js";
import { el } from "../dom.js";
import { count, counted, money, relative, words } from "../format.js";
import { facts, field, name, noteField, notice, part, time } from "../parts.js";
import { details, findingList, measured, names, sentence, value } from "./action.js";
import { outcome } from "./entries.js";

/** @typedef {import("../dom.js").Child} Child */
/** @typedef {import("../types.js").Review} Review */
/** @typedef {import("../types.js").Prospect} Prospect */

/** @param {Review} review */
export function headline(review) {
  const { actor, tool, action = { actor, action: tool } } = review;
  return sentence(measured(action, review), review.afterTheFact ? "was allowed" : "wants to run");
}

/** @param {Review} review */
function exactAction(review) {
  const { action, evidenceRefs, page, redacted, summary } = review;

  if (action === undefined) return "Its payload was erased.";
  return details(measured(action, review), [
    ["On the page", page !== undefined && value(page)],
    ["Evidence", names(evidenceRefs)],
    ["Redacted", names(redacted)],
    ["The agent says", summary && el("q", {}, summary)],
  ]);
}

/** The arguments that narrowing rewrites. @param {Review} review @param {Prospect} prospect */
function changedArguments({ action }, { action: narrowed }) {
  /** @param {unknown} item */
  const text = (item) =>
    JSON.stringify(item, (_, inner) => (typeof inner === "bigint" ? `${inner}` : inner));
  const changed = Object.entries(narrowed?.args ?? {}).filter(
    ([key, item]) => text(item) !== text(action?.args?.[key]),
  );
  return changed.length > 0 && value(Object.fromEntries(changed));
}

/** @param {Review} review @param {Prospect} prospect @returns {Child} */
function prospectText(review, prospect) {
  const reasons = prospect.reasonCodes.map(words).join(", ");
  const amount = prospect.amount && el("strong", {}, money(prospect.amount, review.currency));

  if (prospect.effect === "block") return `It is still blocked: ${reasons}.`;
  if (prospect.effect === "review") return `It is held again: ${reasons}.`;
  if (prospect.action === undefined) return "It runs as proposed.";
  return ["It is narrowed", amount && [" to ", amount], ".", changedArguments(review, prospect)];
}

/** @param {Review} review */
function narrowing(review) {
  if (review.narrowing === undefined) return false;

  const { ifApproved, withoutReview: less } = review.narrowing;
  const smaller = less && [
    less.amount ? el("strong", {}, money(less.amount, review.currency)) : "A smaller action",
    " would pass.",
    changedArguments(review, less),
  ];
  return part(
    "What narrowing would change",
    facts([
      ["If you approve", prospectText(review, ifApproved)],
      ["Without a review", smaller ?? "Nothing smaller would pass."],
    ]),
  );
}

/** @param {Review} review */
function actorHistory({ history }) {
  if (history === undefined) return false;

  const { byDecision, approved, rejected, reversed } = history;
  const proposals = Object.values(byDecision).reduce((sum, number) => sum + number);
  const recent = history.recent.map((entry) =>
    el(
      "li",
      {},
      el(
        "span",
        {},
        outcome(entry),
        " ",
        name(entry.tool),
        " ",
        entry.amount && money(entry.amount, entry.currency),
      ),
      el("small", {}, time(entry.time, relative)),
    ),
  );
  return part(
    "This actor's history",
    facts([
      ["First seen", time(history.firstSeen, relative)],
      ["Proposals", `${count(proposals)}, of which ${count(byDecision.block)} blocked`],
      [
        "By people",
        `${count(approved)} approved, ${count(rejected)} rejected, ${count(reversed)} reversed`,
      ],
    ]),
    el("ul", { class: "recent" }, recent),
  );
}

/** @param {Review} review */
function whyHeld(review) {
  const { approvalsNeeded = 1, approvedAmount, currency } = review;

  return part(
    review.afterTheFact ? "Why it is here" : "Why it was held",
    review.afterTheFact ? review.urgencyReason : findingList(review.findings ?? []),
    facts([
      ["Needs", approvalsNeeded > 1 && counted(approvalsNeeded, "approval")],
      ["Reviewers", names(review.reviewers)],
      ["Approved by", names(review.approvedBy)],
      ["Approved for", approvedAmount && money(approvedAmount, currency)],
      ["Expires", time(review.expiresAt, relative)],
    ]),
  );
}

/** @param {Review} review */
export function reviewDetails(review) {
  return el(
    "div",
    { class: "columns" },
    el("div", { class: "parts" }, part("The exact action", exactAction(review)), narrowing(review)),
    el("div", { class: "parts" }, whyHeld(review), actorHistory(review)),
  );
}

/** @param {Review} review */
export function approve(review) {
  const canLower = review.amount !== undefined && !review.afterTheFact;
  const amount = el("input", { name: "amount", inputmode: "decimal", autocomplete: "off" });

  return ask({
    title: `Approve ${review.id}?`,
    verb: "Approve",
    content: [
      el("p", {}, headline(review)),
      noteField(true),
      canLower && field(`A smaller amount in ${review.currency} (optional)`, amount),
    ],
    async act({ note, amount }) {
      const input = { note: note || undefined, amount: amount?.trim() || undefined };
      const verdict = await post(`reviews/${review.id}/approve`, input);
      const lowered = verdict.amount ? ` for ${money(verdict.amount, review.currency)}` : "";
      const left =
        verdict.approvalsLeft && `It needs ${counted(verdict.approvalsLeft, "more approval")}.`;
      toast([`Approved ${review.id}${lowered}. `, left]);
    },
  });
}

/** @param {Review} review */
export function reject(review) {
  const effect = review.afterTheFact
    ? "The action was already allowed. Rejecting it counts against its category's trust."
    : "The action is blocked until this review would have expired.";

  return ask({
    title: `Reject ${review.id}?`,
    verb: "Reject",
    danger: true,
    content: [el("p", {}, headline(review)), notice("plain", effect), noteField(true)],
    async act({ note }) {
      await post(`reviews/${review.id}/reject`, { note: note || undefined });
      toast(`Rejected ${review.id}.`);
    },
  });
}
