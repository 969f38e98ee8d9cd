// The answers of the API, as far as the pages read them. schemas/openapi.yaml has them in full.

/** What a page is given. */
export interface Page {
  who: Identity;
  may(operation: string): boolean;
  /** What follows the page's name in the address, or "". */
  id: string;
  query: Record<string, string>;
  /** Aborts when the page is left or drawn again. */
  signal: AbortSignal;
  every(seconds: number, task: () => Promise<unknown>): void;
  reload(): Promise<void>;
}

export interface Identity {
  tenant: string;
  role: string;
  name?: string;
  actor: string;
  operations: string[];
  generated?: boolean;
}

export type Decision = "admit" | "narrow" | "review" | "block";
export type Counts = Record<Decision, number>;

export interface Action {
  actor: string;
  action: string;
  target?: string;
  args?: Record<string, unknown>;
  amount?: { value: unknown; currency?: string };
  recipient?: string | string[];
  downstreamSystem?: string;
}

export interface Origin {
  file?: string;
  line?: number;
  rule?: string;
  source?: string;
}

export interface Finding extends Origin {
  code: string;
  decision: Decision;
  reason?: string;
  detail?: string;
  field?: string;
  evidence?: string;
  subject?: string;
  ceiling?: string;
  cleared?: boolean;
}

export interface Entry {
  id?: string;
  index: number;
  time: string;
  kind: string;
  role?: string;
  by?: string;
  name?: string;
  keyRole?: string;
  digest?: string;
  decision?: Decision;
  effect?: Decision;
  mode?: string;
  reasons?: string[];
  actor?: string;
  tool?: string;
  category?: string;
  amount?: string;
  currency?: string;
  grantedAmount?: string;
  expires?: string;
  approval?: number;
  approvals?: number;
  subject?: number;
  status?: string;
  stage?: string;
  comparison?: string;
  dismissed?: boolean;
  suspended?: boolean;
  cap?: string;
  quota?: number;
  actors?: string;
  tools?: string;
  targets?: string;
  from?: string;
  to?: string;
}

export interface Row {
  id: string;
  entry: Entry;
  note?: string;
  about?: { id: string; actor?: string; tool?: string; amount?: string; currency?: string };
}

export interface Found {
  entries: Row[];
  next?: number;
  searchedBackTo?: string;
}

export interface Step {
  id: string;
  entry: Entry;
  payload: {
    proposal?: Action & { evidenceRefs?: string[]; summary?: string; session?: string };
    action?: Action;
    note?: string;
  } | null;
  policy?: { id: string; name: string };
  permit?: Origin;
  findings?: Finding[];
}

export interface Story {
  id: string;
  proof: string;
  steps: Step[];
  reviews: Review[];
  truncated?: boolean;
}

export interface Prospect {
  effect: Decision;
  reasonCodes: string[];
  amount?: string;
  action?: Action;
}

export interface Review {
  id: string;
  status: string;
  decisionId: string;
  time: string;
  expiresAt: string;
  actor: string;
  tool: string;
  amount?: string;
  currency?: string;
  afterTheFact?: boolean;
  reasonCodes?: string[];
  reviewers?: string[];
  approvalsNeeded?: number;
  approvedBy?: string[];
  approvedAmount?: string;
  findings?: Finding[];
  action?: Action;
  evidenceRefs?: string[];
  page?: unknown;
  summary?: string;
  redacted?: string[];
  urgency: "high" | "objection" | "routine" | "sample";
  urgencyReason: string;
  narrowing?: { ifApproved: Prospect; withoutReview?: Prospect };
  history?: {
    firstSeen: string;
    byDecision: Counts;
    approved: number;
    rejected: number;
    reversed: number;
    recent: Entry[];
  };
}

export interface Inbox {
  version: string;
  unchanged?: boolean;
  total: number;
  reviews: Review[];
  next?: string;
}

export interface Hold {
  id: string;
  time: string;
  actor: string;
  tool: string;
  target: string;
  by?: string;
  note?: string;
}

export interface Value {
  currency: string;
  admitted?: string;
  held: string;
  blocked: string;
  narrowed?: string;
  stopped: string;
}

export interface Budget {
  name: string;
  per: string;
  windowSeconds: number;
  truncated?: boolean;
  partial?: boolean;
  candidate?: boolean;
  usage: { for?: string; spent: string; limit?: string; currency?: string; share?: number }[];
}

export interface Overview {
  time: string;
  entries: number;
  policy: string;
  mode: string;
  window: string;
  from: string;
  bucketSeconds: number;
  buckets: { start: string; byEffect: Counts }[];
  totals: { decisions: number; byEffect: Counts };
  value: Value[];
  shadow: {
    count: number;
    byDecision: Counts;
    value: Value[];
    tools: { name: string; count: number }[];
    reasons: { name: string; count: number; reason?: string }[];
  };
  reviews: {
    opened: number;
    approved: number;
    rejected: number;
    expired: number;
    waiting: number;
    oldest?: string;
    meanWaitSeconds?: number;
    waits: { upToSeconds?: number; count: number }[];
  };
  incomplete?: boolean;
  budgets: Budget[];
  holds: Hold[];
}

export interface Ladder {
  category: string;
  actor?: string;
  tools: string[];
  level: string;
  highest: string;
  trust: number;
  fullTrust: number;
  autoAfter?: number;
  approvals: number;
  settling: number;
  faults: number;
  pinned?: boolean;
  ceiling?: Record<string, string>;
  needs?: { proposals?: number; approvals?: number; cooldownEnds?: string };
  readiness: string;
  candidate?: boolean;
  history: { time: string; trust: number; level: string }[];
  changes: Entry[];
}

export interface Source {
  name: string;
  text: string;
  files?: Record<string, string>;
}

export interface PastPolicy {
  id: string;
  time: string;
  role: string;
  by?: string;
  digest: string;
  active: boolean;
}

export interface Rollout {
  stage: string;
  active: string;
  replaces?: string;
  step?: string;
  actors?: string[];
  candidate?: Source & { id: string; time: string; digest: string; by?: string };
  comparisons?: Record<string, { count: number; examples: string[] }>;
  problem?: string;
}

export interface Changes {
  count: number;
  verdictOnly: number;
  mistakes: number;
  value: Record<string, string>;
  examples: {
    id: string;
    actor: string;
    tool: string;
    amount?: string;
    currency?: string;
    before: Answer;
    after: Answer;
  }[];
}

export interface Answer {
  effect: Decision;
  decision: Decision;
  reasonCodes: string[];
  grantedAmount?: string;
}

export interface Backtest {
  decisions: number;
  unchanged: number;
  otherReasons: number;
  stricter: Changes;
  looser: Changes;
  undecided: { erased: number; redacted: number };
  assumed: { unreviewed: number };
  before: { reviews: number };
  after: { reviews: number };
  warnings: string[];
}

export interface Advice {
  id: string;
  kind: string;
  status: string;
  summary: string;
  evidence: { samples: number; examples: string[] };
  caveats: string[];
  yaml?: string;
}

export interface Report {
  identity: Identity;
  overview: Overview;
  autonomy: { ladders: Ladder[]; next?: number };
  decisions: Found;
  overrides: Found;
  policy: Source & { id: string; digest: string };
  verification: { ok: boolean; entries?: number; origin?: string; problem?: string };
  checkpoint: string;
  pubkey: string;
}
