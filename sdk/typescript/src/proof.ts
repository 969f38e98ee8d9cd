/** Opens a warrant: a proof (c2sp.org/tlog-proof) that a granting entry is in a ledger. */
import { actionOf } from "./action.js";
import type { Mode } from "./answers.js";
import { type JsonObject, canonicalJson, isObject } from "./canonical.js";
import { type Verifier, decodeBase64, sha256, verifyCheckpoint } from "./note.js";
import { decodeText, parseJson } from "./parse.js";

export const MODES: readonly unknown[] = ["observe", "warn", "review", "enforce"];

const LONGEST = 256 * 1024;
const SALT_SIZE = 16;
const COUNT = "0|[1-9][0-9]{0,18}";
const HASH = "[A-Za-z0-9+/]{43}=";
const PROOF = new RegExp(
  `^c2sp\\.org/tlog-proof@v1\nextra (?<extra>[^\n]+)\nindex (?<index>${COUNT})\n` +
    `(?<path>(?:${HASH}\n){0,64})\n` +
    `(?<note>warrant/[^\n]*\n(?<size>${COUNT})\n(?<root>${HASH})\n.*)$`,
  "s",
);
type Proof = Record<"extra" | "index" | "path" | "note" | "size" | "root", string>;

export interface Warrant {
  id: string;
  mode: Mode;
  expires: Date;
  entry: JsonObject;
  binds: (action: unknown) => boolean;
}

/** RFC 9162, section 2.1.3.2. */
function isIncluded(entry: Buffer, proof: Proof): boolean {
  let node = sha256("\0", entry);
  let [index, last] = [BigInt(proof.index), BigInt(proof.size) - 1n];
  if (index > last) return false;
  for (const line of proof.path.split("\n").slice(0, -1)) {
    if (last === 0n) return false;
    while (index === last && index % 2n === 0n) [index, last] = [index / 2n, last / 2n];
    const sibling = decodeBase64(line);
    node = index % 2n === 1n ? sha256("\x01", sibling, node) : sha256("\x01", node, sibling);
    [index, last] = [index / 2n, last / 2n];
  }
  return last === 0n && node.equals(decodeBase64(proof.root));
}

/** Throws if it is not sound. With no verifier, the signature goes unchecked. */
export function openWarrant(token: unknown, verifier: Verifier[] | undefined): Warrant {
  if (typeof token !== "string" || token.length > LONGEST) throw new Error("this is not a warrant");
  const proof = PROOF.exec(decodeText(decodeBase64(token, "base64url")))?.groups as
    | Proof
    | undefined;
  if (proof === undefined) throw new Error("this is not a warrant");
  if (verifier !== undefined) verifyCheckpoint(proof.note, BigInt(proof.size), verifier);

  const extra = decodeBase64(proof.extra);
  const [salt, text] = [extra.subarray(0, SALT_SIZE), extra.subarray(SALT_SIZE)];
  if (!isIncluded(text, proof)) throw new Error("its entry is not in the signed ledger");

  const entry = parseJson(decodeText(text));
  if (
    !isObject(entry) ||
    canonicalJson(entry.index) !== proof.index ||
    entry.kind !== "decision" ||
    (entry.effect !== "admit" && entry.effect !== "narrow") ||
    !MODES.includes(entry.mode) ||
    typeof entry.grant !== "string" ||
    typeof entry.expires !== "string" ||
    Number.isNaN(Date.parse(entry.expires))
  ) {
    throw new Error("its entry grants nothing");
  }
  return {
    id: `d_${proof.index}`,
    mode: entry.mode as Mode,
    expires: new Date(entry.expires),
    entry,
    binds: (action) =>
      sha256(salt, canonicalJson(actionOf(action))).toString("hex") === entry.grant,
  };
}
