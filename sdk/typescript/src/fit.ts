/** Reads an answer, and throws unless it fits the request. */
import type { Decision, Recorded, Review, ReviewPage } from "./answers.js";
import { type Json, type JsonObject, canonicalJson, isObject } from "./canonical.js";
import * as errors from "./errors.js";
import { narrow } from "./narrowing.js";
import type { Verifier } from "./note.js";
import { MODES, type Warrant, openWarrant } from "./proof.js";

const VERDICTS: readonly unknown[] = ["admit", "narrow", "review", "block"];
const STATUSES: readonly unknown[] = ["pending", "approved", "rejected", "expired", "used"];
const ERRORS = new Map<string, typeof errors.WarrantError>([
  ["invalid-input", errors.InvalidInput],
  ["too-large", errors.TooLarge],
  ["unauthenticated", errors.Unauthenticated],
  ["forbidden", errors.Forbidden],
  ["not-found", errors.NotFound],
  ["refused", errors.Refused],
  ["idempotency-conflict", errors.IdempotencyConflict],
  ["tenant-suspended", errors.Suspended],
  ["rate-limited", errors.RateLimited],
  ["over-quota", errors.OverQuota],
]);

export function need(condition: boolean, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export function object(value: Json | undefined, name: string): JsonObject {
  need(isObject(value), `${name} is not an object`);
  return value;
}

function text(answer: JsonObject, name: string): string {
  const value = answer[name];
  need(typeof value === "string", `"${name}" is not text`);
  return value;
}

function texts(value: Json | undefined): string[] {
  need(Array.isArray(value) && value.every((item) => typeof item === "string"), "a list is amiss");
  return value;
}

function open(token: unknown, answer: JsonObject, verifier?: Verifier[]): Warrant {
  const warrant = openWarrant(token, verifier);
  need(warrant.id === answer.id, "the warrant belongs to another decision");
  need(warrant.mode === answer.mode, "its mode is not its warrant's");
  return warrant;
}

function checkGrant(answer: JsonObject, proposal: JsonObject, verifier?: Verifier[]): void {
  const { entry, expires, binds } = open(answer.warrant, answer, verifier);
  const changes = answer.effect === "narrow" ? object(entry.narrowed, "the narrowing") : {};
  need(
    answer.decision === entry.decision && answer.effect === entry.effect,
    "its verdict is not its warrant's",
  );
  need(answer.expiresAt === entry.expires, "its expiry is not its warrant's");
  need(binds(answer.granted), "the warrant is not for the granted action");
  need(
    canonicalJson(answer.granted) === canonicalJson(narrow(proposal, changes)),
    "the granted action is not the proposed one",
  );
  need(verifier === undefined || new Date() < expires, "the warrant has expired");
}

function checkWording(answer: JsonObject): void {
  const feedback = object(answer.feedback, "the feedback");
  need(feedback.safeForModel === true, "its feedback is not marked safe");
  need(typeof object(answer.retry, "retry").retryAllowed === "boolean", "retry is amiss");
  text(answer, "id");
  text(answer, "reason");
  text(feedback, "safeInstruction");
  texts(answer.reasonCodes);
  texts(feedback.missingFields);
  texts(feedback.invalidFields ?? []);
  texts(feedback.requiredEvidenceKinds ?? []);
}

export function decision(
  answer: JsonObject,
  proposal: JsonObject,
  redeem: boolean,
  verifier?: Verifier[],
): Decision {
  const { effect } = answer;
  const grants = effect === "admit" || effect === "narrow";
  checkWording(answer);
  need(VERDICTS.includes(effect) && VERDICTS.includes(answer.decision), "its verdict is unknown");
  need(MODES.includes(answer.mode), "its mode is unknown");
  need(answer.allowed === (effect === "admit"), '"allowed" contradicts "effect"');
  need((answer.redeemed ?? false) === (grants && redeem), '"redeemed" is not as asked');
  if (effect === "review") text(answer, "reviewId");
  else need(!("reviewId" in answer), '"reviewId" contradicts "effect"');

  if (grants) {
    checkGrant(answer, proposal, verifier);
  } else {
    need(answer.decision !== "admit", '"decision" contradicts "effect"');
    need(!("granted" in answer || "warrant" in answer), "a refusal holds a grant");
  }
  return answer as unknown as Decision;
}

/** An entry also goes by its bare index, and a review by its decision's id. */
function checkSubject(answer: JsonObject, asked: string): void {
  need(text(answer, "id").split("_").pop() === asked.split("_").pop(), `it is not about ${asked}`);
}

export function recorded(answer: JsonObject, asked: string, name: string, value: Json): Recorded {
  checkSubject(answer, asked);
  text(answer, "entry");
  need(answer[name] === value, `"${name}" is not as asked`);
  return answer as unknown as Recorded;
}

export function redemption(
  answer: JsonObject,
  request: JsonObject,
  verifier?: Verifier[],
): Recorded {
  const warrant = open(request.warrant, answer, verifier);
  need(warrant.binds(request.action), "the warrant is not for this action");
  return recorded(answer, warrant.id, "redeemed", true);
}

export function review(answer: JsonObject, asked: string, statuses = STATUSES): Review {
  checkSubject(answer, asked);
  need(statuses.includes(answer.status), "its status is not a possible one");
  return answer as Review;
}

export function verdict(answer: JsonObject, asked: string, statuses: string[]): Review {
  text(answer, "entry");
  return review(answer, asked, statuses);
}

export function reviewPage(answer: JsonObject): ReviewPage {
  need(Array.isArray(answer.reviews), '"reviews" is not a list');
  const items = answer.reviews.map((item) => object(item, "a review"));
  const reviews = items.map((item) => review(item, text(item, "id")));
  return "next" in answer ? { reviews, next: text(answer, "next") } : { reviews };
}

export function problem(answer: JsonObject): errors.WarrantError {
  need(answer.allowed === false, "it is neither an answer nor a problem");
  const kind = ERRORS.get(text(answer, "code")) ?? errors.Unavailable;
  const error = new kind(text(answer, "detail"), texts(answer.reasonCodes));
  if (error instanceof errors.TooManyRequests && typeof answer.retryAfter === "number") {
    error.retryAfter = answer.retryAfter;
  }
  return error;
}
