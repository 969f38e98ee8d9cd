/** What can go wrong. After a WarrantError, nothing may run. */
import { type Decision, explain } from "./answers.js";

export class WarrantError extends Error {
  /** Set if a write failed. Send it again to get a lost answer. */
  idempotencyKey?: string | undefined;

  constructor(
    message: string,
    readonly reasonCodes: readonly string[] = [],
    options?: { cause: unknown },
  ) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** The request cannot be read, or holds a value that JSON cannot carry exactly. */
export class InvalidInput extends WarrantError {}
/** The request is past a limit on size. */
export class TooLarge extends InvalidInput {}
/** The key is missing, unknown, revoked or expired. */
export class Unauthenticated extends WarrantError {}
/** The key's role or actor pattern does not allow this. */
export class Forbidden extends WarrantError {}
/** The operator has suspended the tenant. */
export class Suspended extends Forbidden {}
/** The request was not carried out. It may be after `retryAfter` seconds. */
export class TooManyRequests extends WarrantError {
  retryAfter?: number | undefined;
}
/** The key is over its rate. */
export class RateLimited extends TooManyRequests {}
/** The tenant has had this month's decisions. */
export class OverQuota extends TooManyRequests {}
/** There is no such decision or review. */
export class NotFound extends WarrantError {}
/** The ledger or an offline check turned down a sound request; see `reasonCodes`. */
export class Refused extends WarrantError {}
/** The idempotency key was used for another request. */
export class IdempotencyConflict extends WarrantError {}
/** No usable answer came. A write may still have been recorded. */
export class Unavailable extends WarrantError {}
/** An answer came, but it does not fit the request. */
export class BadAnswer extends Unavailable {}

/** The decision granted nothing, so nothing ran. A model may be shown the message. */
export class Denied extends WarrantError {
  constructor(readonly decision: Decision) {
    super(explain(decision), decision.reasonCodes);
  }
}

/** The action waits for a person. Call again, unchanged, once it is approved. */
export class Held extends Denied {}

/** Thrown by a gated function that certainly had no effect. Its receipt is `failed`. */
export class NoEffect extends Error {
  override name = "NoEffect";
}
