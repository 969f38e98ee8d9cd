// Entries in words, and a table of them.
import { el } from "../dom.js";
import { counted, money, words } from "../format.js";
import { badge, joined, name, table, time } from "../parts.js";

/** @typedef {import("../dom.js").Child} Child */
/** @typedef {import("../types.js").Entry} Entry */
/** @typedef {import("../types.js").Row} Row */

/** @param {string} id */
export function storyLink(id) {
  return el("a", { href: `#/ledger/${encodeURIComponent(id)}` }, id);
}

/** @param {{ by?: string }} made */
export function author({ by }) {
  return by === undefined ? "the operator" : name(by);
}

/** "issue_refund by support-1". @param {{ tool?: string, actor?: string }} action */
export function toolAndActor({ tool, actor }) {
  return [name(tool), actor && [" by ", name(actor)]];
}

/** What a hold stops. @param {string | undefined} actor @param {string | undefined} tool @param {string | undefined} target */
export function holdScope(actor, tool, target) {
  const named = Object.entries({ actor, tool, target }).filter(([, pattern]) => pattern !== "*");
  if (named.length === 0) return "everything";
  return joined(named.map(([what, pattern]) => [what, " ", name(pattern)]));
}

/** The effect, and in a shadow mode what enforcing would have done. @param {Pick<Entry, "effect" | "decision">} entry */
export function outcome({ effect = "block", decision = effect }) {
  const isShadow = effect === "admit" && decision !== "admit";
  return [badge(effect), isShadow && el("small", {}, ` would ${decision}`)];
}

/** @param {Entry} entry @param {Child} subject @returns {Child} */
function deed(entry, subject) {
  const ladder = () => [name(entry.category), entry.actor && [" for ", name(entry.actor)]];
  const move = () => [" from ", words(entry.from ?? ""), " to ", words(entry.to ?? "")];
  const amount = entry.amount && ` for ${money(entry.amount)}`;
  const more = entry.approvals && `; needs ${counted(entry.approvals, "more approval")}`;

  switch (entry.kind) {
    case "ledger":
      return "Started the ledger";
    case "policy":
      return ["Applied policy ", name(entry.digest?.slice(0, 12))];
    case "key":
      return [`Made the ${entry.keyRole} key `, name(entry.name)];
    case "reissue":
      return ["Rotated the key ", name(entry.name)];
    case "expiry":
      return ["Refused an expired secret of the key ", name(entry.name)];
    case "tenancy":
      return [
        entry.suspended ? "The tenant is suspended" : "The tenant is active",
        entry.cap === "none" ? "" : `, with a ${entry.cap} monthly quota of ${entry.quota ?? 0}`,
      ];
    case "revocation":
      return ["Revoked the key ", name(entry.name)];
    case "redemption":
      return ["Redeemed ", subject];
    case "refusal":
      return ["Refused to redeem ", subject];
    case "cancellation":
      return ["Cancelled ", subject];
    case "receipt":
      return ["Reported on ", subject];
    case "erasure":
      return ["Erased the payload of ", subject];
    case "retention":
      return ["Erased old payloads"];
    case "restoration":
      return ["Restored from a backup, which voids earlier warrants and approvals"];
    case "approval":
      return ["Approved ", subject, amount, more || ""];
    case "rejection":
      return ["Rejected ", subject];
    case "sample":
      return ["Picked ", subject, " for a later check"];
    case "hold":
      return ["Stopped ", holdScope(entry.actors, entry.tools, entry.targets)];
    case "release":
      return ["Lifted ", subject];
    case "promotion":
    case "demotion":
    case "override":
      return ["Moved ", ladder(), move()];
    case "pin":
      return ["Pinned the definition of ", name(entry.tool)];
    case "drift":
      return ["Found a changed definition of ", name(entry.tool)];
    case "suggestion":
      return [entry.dismissed ? "Dismissed " : "Accepted ", name(entry.name)];
    case "candidate":
      return ["Started a rollout of ", name(entry.digest?.slice(0, 12))];
    case "rollout":
      return ["Took the rollout to the stage ", name(entry.stage)];
    case "shadow":
      return ["Compared ", subject, ` under the other policy: ${entry.comparison}`];
    case "signers":
      return "Set whose signature a policy needs";
    case "rotation":
      return "Replaced the signing key";
    case "posting":
      return ["Posted the payout of ", subject];
    case "reconciliation":
      return "Published a reconciliation";
    default:
      return entry.tool ? toolAndActor(entry) : subject;
  }
}

/** @param {Row} row @returns {Child} */
export function describe({ entry, about, note }) {
  const subject = about?.tool ? toolAndActor(about) : about?.id;
  const reasons = entry.reasons?.map(words).join(", ");
  const isDecision = entry.kind === "decision";
  const asides = [
    reasons,
    !isDecision && entry.by && ["key ", name(entry.by)],
    note && el("q", {}, note),
  ];

  return [
    el("div", {}, isDecision ? toolAndActor(entry) : deed(entry, subject)),
    el("small", {}, joined(asides.filter(Boolean), " · ")),
  ];
}

/** @param {Entry} entry */
export function kindOf(entry) {
  return entry.kind === "decision" ? outcome(entry) : badge(entry.status ?? entry.kind);
}

/** @param {Row} row */
function amountOf({ entry, about }) {
  const { amount, currency } = about ?? entry;
  const granted = entry.grantedAmount && el("small", {}, `granted ${money(entry.grantedAmount)}`);
  return amount && [el("div", {}, money(amount, currency)), granted];
}

/** @param {Row[]} rows @param {(id: string) => Child} showId @param {Child} whenEmpty */
export function entryTable(rows, showId, whenEmpty) {
  return table(
    rows,
    [
      { title: "Entry", cell: (row) => el("span", { class: "whole" }, showId(row.id)) },
      { title: "Time", cell: (row) => time(row.entry.time) },
      { title: "Result", cell: (row) => kindOf(row.entry) },
      { title: "What", cell: describe },
      { title: "Amount", cell: amountOf, numeric: true },
    ],
    whenEmpty,
  );
}
