/** Verifier keys and signed notes (c2sp.org/signed-note). */
import { type KeyObject, createHash, createPublicKey, verify } from "node:crypto";

import { InvalidInput } from "./errors.js";

const ED25519 = 1;
const MOST_SIGNATURES = 100;
const MOST_KEYS = 1000;
const KEY = /^([^+\s]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})(?:@(0|[1-9][0-9]{0,18}))?$/;

export interface Verifier {
  name: string;
  id: Buffer;
  key: KeyObject;
  /** Of the largest tree that it may sign, if it is retired. */
  lastSize: bigint | undefined;
}

export function sha256(...parts: (Uint8Array | string)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
}

/** Accepts only the one spelling that each value has. */
export function decodeBase64(text: string, alphabet: "base64" | "base64url" = "base64"): Buffer {
  const data = Buffer.from(text, alphabet);
  if (data.toString(alphabet) !== text) throw new Error("not canonical base64");
  return data;
}

function parseVerifier(text: string): Verifier {
  const [, name, stated, encoded = "", retired] = KEY.exec(text) ?? [];
  const key = decodeBase64(encoded);
  const id = sha256(`${name ?? ""}\n`, key).subarray(0, 4);
  const lastSize = retired === undefined ? undefined : BigInt(retired);
  const fits = (lastSize ?? 0n) < 2n ** 63n;
  if (!fits || name === undefined || key[0] !== ED25519 || id.toString("hex") !== stated) {
    throw new InvalidInput("not a verifier key; `warrant pubkey` prints one");
  }
  const jwk = { kty: "OKP", crv: "Ed25519", x: key.subarray(1).toString("base64url") };
  return { name, id, key: createPublicKey({ format: "jwk", key: jwk }), lastSize };
}

/** Keys between white space or commas, as `warrant pubkey --all` prints them. */
export function parseVerifiers(text: string): Verifier[] {
  const words = text.match(/[^\s,]+/g) ?? [""];
  if (words.length > MOST_KEYS) {
    throw new InvalidInput(`there are more than ${String(MOST_KEYS)} verifier keys`);
  }
  return words.map(parseVerifier);
}

/** Throws unless one of the keys signed it, and was not retired before its tree. */
export function verifyCheckpoint(note: string, size: bigint, verifiers: Verifier[]): void {
  const retired = verifiers.filter(({ lastSize }) => lastSize !== undefined && size > lastSize);
  let fault = new Error("not signed by this ledger's key");
  for (const verifier of verifiers) {
    try {
      verifyNote(note, verifier);
    } catch (error) {
      fault = error as Error;
      continue;
    }
    if (!retired.some(({ name, key }) => name === verifier.name && key.equals(verifier.key))) {
      return;
    }
    fault = new Error("signed by a key that was retired earlier");
  }
  throw fault;
}

/** Throws unless the note has exactly one signature by this key, and it is good. */
function verifyNote(note: string, verifier: Verifier): void {
  const divider = note.lastIndexOf("\n\n");
  const text = note.slice(0, divider + 1);
  const lines = note.slice(divider + 2).split("\n");
  const hasControl = /[^\n -\uffff]/.test(note);
  if (divider < 0 || lines.pop() !== "" || lines.length > MOST_SIGNATURES || hasControl) {
    throw new Error("not a signed note");
  }

  const [signature, ...others] = lines.flatMap((line) => {
    const [, name, encoded = ""] = /^\u2014 ([^ +]+) (.+)$/.exec(line) ?? [];
    const bytes = decodeBase64(encoded);
    if (bytes.length <= 4) throw new Error("not a signed note");
    const isOurs = name === verifier.name && verifier.id.equals(bytes.subarray(0, 4));
    return isOurs ? [bytes.subarray(4)] : [];
  });
  if (signature === undefined || others.length > 0 || !text.startsWith(`${verifier.name}\n`)) {
    throw new Error("not signed by this ledger's key");
  }
  if (!verify(null, Buffer.from(text), verifier.key, signature)) {
    throw new Error("its signature is wrong");
  }
}
