/** The client. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import type { AnyAction, Proposal } from "./action.js";
import type { Decision, ReceiptStatus, Recorded, Review, ReviewPage } from "./answers.js";
import { type JsonObject, canonicalJson } from "./canonical.js";
import { BadAnswer, InvalidInput, Unavailable, WarrantError } from "./errors.js";
import * as fit from "./fit.js";
import { type Verifier, parseVerifiers } from "./note.js";
import { decodeText, parseJson } from "./parse.js";
import { Remote, type Reply, type Request } from "./remote.js";
import { plain } from "./values.js";

const LOOK_MS = 1000; // each wait is short, so that an abort is soon noticed

export interface ClientOptions {
  /** By default WARRANT_SERVER. */
  url?: string;
  /** By default WARRANT_KEY. */
  key?: string;
  timeoutMs?: number;
  /** How often a request is sent before it fails as Unavailable. */
  attempts?: number;
  /** If given, a grant must also be signed under this key and in date. */
  verifierKey?: string;
}

export interface WriteOptions {
  /** Pass one only to ask again for an answer that was lost, and act on that answer once. */
  idempotencyKey?: string | undefined;
}

export interface WaitOptions {
  /** How long to wait for a person. By default, not at all. */
  waitMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

type Read<T> = (answer: JsonObject) => T;

function readReply<T>(reply: Reply, read: Read<T>, mayBeReplay: boolean): T {
  let problem: WarrantError;
  try {
    const answer = fit.object(parseJson(decodeText(reply.bytes)), "it");
    fit.need(mayBeReplay || !("replayed" in answer), "it repeats an earlier answer");
    if (reply.ok) return read(answer);
    problem = fit.problem(answer);
  } catch (error) {
    throw new BadAnswer(`the answer does not fit the request: ${(error as Error).message}`);
  }
  throw problem;
}

function reviewRoute(id: string): string {
  // A URL would read "." and ".." as steps along its path, however they were escaped.
  if (!/^\w+$/.test(id)) throw new InvalidInput("a review's id looks like r_7");
  return `reviews/${id}`;
}

/** Each write gets its own idempotency key, and is sent up to `attempts` times under it. */
export class Client {
  readonly #remote: Remote;
  readonly #attempts: number;
  readonly #verifier: Verifier[] | undefined;

  constructor({
    url = process.env.WARRANT_SERVER ?? "",
    key = process.env.WARRANT_KEY ?? "",
    timeoutMs = 30_000,
    attempts = 3,
    verifierKey,
  }: ClientOptions = {}) {
    this.#remote = new Remote(url, key, timeoutMs);
    this.#attempts = attempts;
    this.#verifier = verifierKey === undefined ? undefined : parseVerifiers(verifierKey);
  }

  async #call<T>(request: Request, read: Read<T>, isRepeat = false): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return readReply(await this.#remote.send(request), read, isRepeat || attempt > 1);
      } catch (error) {
        if (error instanceof WarrantError) error.idempotencyKey = request.write?.idempotencyKey;
        const isLost = error instanceof Unavailable && !(error instanceof BadAnswer);
        if (!(isLost && attempt < this.#attempts)) throw error;
      }
      await sleep(Math.min(50 * 2 ** attempt, 2000));
    }
  }

  async #write<T>(route: string, body: object, given: string | undefined, read: Read<T>) {
    if (given !== undefined && !/^[!-~]([ -~]{0,253}[!-~])?$/.test(given)) {
      throw new InvalidInput("an idempotency key is 1 to 255 printable ASCII characters");
    }
    const write = { body: canonicalJson(plain(body)), idempotencyKey: given ?? randomUUID() };
    return this.#call({ route, write }, read, given !== undefined);
  }

  /** A block is an answer too. `redeem` spends any warrant in the same commit. */
  async decide(
    proposal: Proposal,
    { redeem = false, idempotencyKey }: WriteOptions & { redeem?: boolean | undefined } = {},
  ): Promise<Decision> {
    const request = plain(proposal);
    const route = redeem ? "admissions?redeem=true" : "admissions";
    return this.#write(route, request, idempotencyKey, (answer) =>
      fit.decision(answer, request, redeem, this.#verifier),
    );
  }

  /** Spends a warrant for `action`, which should be the decision's `granted`. */
  async redeem(warrant: string, action: AnyAction, options: WriteOptions = {}): Promise<Recorded> {
    const request = plain({ warrant, action });
    return this.#write("redemptions", request, options.idempotencyKey, (answer) =>
      fit.redemption(answer, request, this.#verifier),
    );
  }

  /** Voids a decision's unspent warrant. */
  async cancel(id: string, options: WriteOptions = {}): Promise<Recorded> {
    return this.#write("cancellations", { id }, options.idempotencyKey, (answer) =>
      fit.recorded(answer, id, "cancelled", true),
    );
  }

  /** Records what became of a decision's action. */
  async receipt(
    id: string,
    status: ReceiptStatus,
    { action, note, idempotencyKey }: WriteOptions & { action?: AnyAction; note?: string } = {},
  ): Promise<Recorded> {
    return this.#write("receipts", { id, status, action, note }, idempotencyKey, (answer) =>
      fit.recorded(answer, id, "status", status),
    );
  }

  /** A page of pending reviews. While it has a `next`, pass that as `after`. */
  async reviews({ after, limit }: { after?: string; limit?: number } = {}): Promise<ReviewPage> {
    const query = new URLSearchParams();
    if (after !== undefined) query.set("after", after);
    if (limit !== undefined) query.set("limit", String(limit));
    return this.#call({ route: `reviews?${query.toString()}` }, fit.reviewPage);
  }

  /** Resolves when the review is no longer pending, or after about `waitMs`. */
  async review(id: string, { waitMs = 0, signal }: WaitOptions = {}): Promise<Review> {
    const deadline = performance.now() + waitMs;
    for (;;) {
      signal?.throwIfAborted();
      const started = performance.now();
      const look = started < deadline ? LOOK_MS : 0;
      const request = { route: `${reviewRoute(id)}?wait=${String(look / 1000)}`, waitMs: look };
      const review = await this.#call(request, (answer) => fit.review(answer, id));
      if (review.status !== "pending" || !(performance.now() < deadline)) return review;

      // A busy server answers without waiting.
      await sleep(Math.max(0, Math.min(started + look, deadline) - performance.now()));
    }
  }

  /** Approves a review, or a smaller `amount`. It stays pending if it needs more people. */
  async approve(
    id: string,
    options: WriteOptions & { note?: string; amount?: string | number | bigint } = {},
  ): Promise<Review> {
    const { note, amount, idempotencyKey } = options;
    return this.#write(`${reviewRoute(id)}/approve`, { note, amount }, idempotencyKey, (answer) =>
      fit.verdict(answer, id, ["approved", "pending"]),
    );
  }

  async reject(id: string, options: WriteOptions & { note?: string } = {}): Promise<Review> {
    const { note, idempotencyKey } = options;
    return this.#write(`${reviewRoute(id)}/reject`, { note }, idempotencyKey, (answer) =>
      fit.verdict(answer, id, ["rejected"]),
    );
  }
}
