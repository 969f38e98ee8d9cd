/** What the verifier key alone can say about a warrant. */
import { type AnyAction, PROPOSAL, type Proposal, actionOf, presentMembers } from "./action.js";
import type { Mode } from "./answers.js";
import { canonicalJson } from "./canonical.js";
import { InvalidInput, Refused } from "./errors.js";
import { parseVerifiers } from "./note.js";
import { type Warrant, openWarrant } from "./proof.js";
import { plain } from "./values.js";

export interface CheckOptions {
  now?: Date;
  /** Accept a warrant from `observe` or `warn` mode, where everything gets one. */
  acceptShadow?: boolean;
}

export interface Grant {
  id: string;
  mode: Mode;
  expiresAt: Date;
}

/** A proposal sends one as text. Here it would pass for text that it is not. */
function refuseWideIntegers(value: unknown): void {
  if (typeof value === "bigint") canonicalJson(value);
  if (typeof value === "object" && value !== null) Object.values(value).forEach(refuseWideIntegers);
}

/**
 * Returns only if the warrant is signed under the key, grants this action and is in date.
 * Otherwise throws Refused, with `bad-warrant`, `action-mismatch`, `expired` or `shadow`.
 * `verifierKey` may list several keys, as `warrant pubkey --all` prints them.
 * It cannot see that a warrant was spent or cancelled: for single use, redeem it.
 */
export function checkWarrant(
  verifierKey: string,
  warrant: string,
  action: Proposal | AnyAction,
  { now = new Date(), acceptShadow = false }: CheckOptions = {},
): Grant {
  const verifier = parseVerifiers(verifierKey);
  const asked = actionOf(presentMembers(plain(action), PROPOSAL));
  refuseWideIntegers(action);
  if (Number.isNaN(now.getTime())) throw new InvalidInput("`now` is not a valid date");

  let opened: Warrant;
  try {
    opened = openWarrant(warrant, verifier);
  } catch (error) {
    throw new Refused(`bad warrant: ${(error as Error).message}`, ["bad-warrant"]);
  }
  if (!opened.binds(asked)) {
    throw new Refused("the warrant is for a different action", ["action-mismatch"]);
  }
  if (now >= opened.expires) throw new Refused("the warrant has expired", ["expired"]);
  if ((opened.mode === "observe" || opened.mode === "warn") && !acceptShadow) {
    throw new Refused("the warrant was issued in a mode that allows everything", ["shadow"]);
  }
  return { id: opened.id, mode: opened.mode, expiresAt: opened.expires };
}
