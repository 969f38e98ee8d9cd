/*
 * An entry: small, permanent, and all that the fold needs. Warrants carry their entry, so it must
 * hold nothing that an agent may not see. schemas/entry.schema.json describes each member.
 */
#ifndef WR_LEDGER_ENTRY_H
#define WR_LEDGER_ENTRY_H

#include "gate/decide.h"

enum wr_kind {
	WR_KIND_LEDGER,
	WR_KIND_POLICY,
	WR_KIND_KEY,
	WR_KIND_REVOCATION,
	WR_KIND_DECISION,
	WR_KIND_REDEMPTION,
	WR_KIND_REFUSAL,
	WR_KIND_CANCELLATION,
	WR_KIND_RECEIPT,
	WR_KIND_ERASURE,
	WR_KIND_APPROVAL,
	WR_KIND_REJECTION,
	WR_KIND_SAMPLE,
	WR_KIND_HOLD,
	WR_KIND_RELEASE,
	WR_KIND_PROMOTION,
	WR_KIND_DEMOTION,
	WR_KIND_OVERRIDE,
	WR_KIND_PIN,
	WR_KIND_DRIFT,
	WR_KIND_CANDIDATE,
	WR_KIND_ROLLOUT,
	WR_KIND_SHADOW,
	WR_KIND_SIGNERS,
	WR_KIND_SUGGESTION,
	WR_KIND_POSTING,
	WR_KIND_RECONCILIATION,
	WR_KIND_RESTORATION,
	WR_KIND_RETENTION,
	WR_KIND_ROTATION,
	WR_KIND_REISSUE,
	WR_KIND_EXPIRY,
	WR_KIND_TENANCY,
};

/* An operator has no key: it is whoever opened the state folder. */
enum wr_role {
	WR_ROLE_OPERATOR,
	WR_ROLE_AGENT,
	WR_ROLE_ENFORCER,
	WR_ROLE_REVIEWER,
	WR_ROLE_AUDITOR,
	WR_ROLE_ADMIN,
};

enum wr_receipt_status {
	WR_SUCCEEDED,
	WR_FAILED,
	WR_UNKNOWN,
	WR_REVERSED
};

/* Whom a rollout's candidate decides for. */
enum wr_stage {
	WR_STAGE_NONE,
	WR_STAGE_SHADOW,
	WR_STAGE_ACTORS,
	WR_STAGE_ALL,
};

/* How a candidate's answer stands to the active policy's. */
enum wr_comparison {
	WR_AGREE,
	WR_STRICTER,
	WR_LOOSER,
	WR_SKIPPED, /* an approval was used, which binds only the policy that asked for it */
	WR_FAULTY,
	WR_COMPARISON_COUNT,
};

/* What a tenant's monthly quota does. */
enum wr_cap {
	WR_CAP_NONE,
	WR_CAP_HARD, /* refuses the decisions beyond it */
	WR_CAP_SOFT, /* lets them through, as overage */
};

extern const char *const wr_cap_names[];
extern const char *const wr_stage_names[];
extern const char *const wr_comparison_names[];
extern const char *const wr_kind_names[];
extern const char *const wr_role_names[];
extern const char *const wr_receipt_status_names[];

/* The bytes of the previous leaf's hash that an entry repeats, to place a fault in an export. */
#define WR_LINK_SIZE 8

/* Absent texts are null and absent numbers 0: entry 0 starts the ledger, so none refers to it. */
struct wr_entry {
	int64_t index;
	int64_t time;
	enum wr_kind kind;
	enum wr_role role;
	const char *payload;
	const char *previous;
	const char *by;          /* the key's name */
	const char *idempotency; /* keyed digests of the Idempotency-Key and of its request */
	const char *request;

	/* The entry that it follows up, or for a promotion or demotion, that caused it. */
	int64_t subject;

	/* ledger */
	int64_t format;
	const char *verifier;

	/* rotation, which also has the new `verifier`: see ledger/rotation.h */
	const char *handover;
	int64_t key_number;
	int64_t overlap_ends;

	/* policy: the SHA-256 of its source. key and revocation: of the key. */
	const char *digest;

	/* policy: see struct wr_plan. */
	const json_t *meters;
	const json_t *ladders;

	/* key, revocation */
	const char *name;
	enum wr_role key_role;
	const char *actors; /* a hold has this pattern too, and the next two */
	const char *tools;
	const char *targets;

	/* key and reissue, which may also have `expires`; see ledger/keys.h */
	int64_t rate;
	int64_t rate_window; /* in seconds */
	const char
		*replaces; /* reissue: the digest of the secret before, good until `overlap_ends` */

	/* tenancy; see ledger/tenancy.h */
	bool suspended;
	enum wr_cap cap;
	int64_t quota;
	int64_t counted; /* under a quota, the month's decisions so far. A decision has it too */

	/* decision. A refusal has `outcome.reasons`; it and a receipt may have `action`. */
	struct wr_outcome outcome;
	int64_t policy;
	const char *actor;
	const char *tool;
	const char *category;
	const char *amount;
	const char *currency;
	const char *action; /* this and the next four are keyed digests */
	const char *granted_action;
	const char *target;
	struct wr_texts recipients;
	const char *session;
	const char *granted_amount; /* like `granted_action`, only if narrowed */
	const char *grant;
	int64_t expires;

	/* decision: its place in history. Each number is another decision's index, or its own. */
	struct wr_texts labels; /* that it adds to its session */
	struct wr_texts traces; /* keyed digests of the questions that count it */
	int64_t approval;       /* the review whose approval it used */
	int64_t supersedes;     /* the first of the reviews that it ends */
	int64_t corrects;       /* the first decision in its chain of corrections */
	int64_t review;         /* if it is held */
	const char *binding;    /* if it is held: a keyed digest of what an approval binds */
	int64_t review_expires; /* if it opens its review, or is a sample */
	int64_t approvals;      /* that its review needs; for an approval, that it still needs */
	bool restricted;        /* if it is held: no host's prompt may stand in for its reviewers */

	/* posting: see ledger/postings.h. Its `subject` is the decision that admitted it. */
	const json_t *posting;

	/* approval, which may also have an `amount` */
	bool hasty;
	bool by_host; /* a coding agent's own prompt gave it, so it earns no trust */

	/* pin and drift, which also have `tool` and the definition's `digest` */
	const char *server;

	/* promotion, demotion and override, which also have `category` and perhaps `actor` */
	enum wr_level from;
	enum wr_level to;
	const json_t *evidence;
	bool pinned;

	/* suggestion, which has the id of the one that was accepted or dismissed as its `name` */
	bool dismissed;

	/* ledger */
	bool generated; /* the demo made its traffic up */

	/* retention: see ledger/retention.h */
	int64_t cleared;
	int64_t swept;

	/* receipt */
	enum wr_receipt_status status;

	/* rollout, and a policy that is a rollout's step. Their `subject` is the candidate. */
	enum wr_stage stage;
	struct wr_texts cohort; /* patterns of actors */
	int64_t returns_to;     /* the step that going back from here restores */
	bool back;

	/* promotion, demotion and override */
	bool of_candidate;

	/* shadow, which also has its `policy` and `outcome.reasons`; see ledger/shadows.h */
	enum wr_comparison comparison;
	const char *would; /* the verdict that was compared */

	const json_t *bundle;      /* policy, candidate and rollout: see ledger/signers.h */
	struct wr_texts verifiers; /* signers */
};

/* Canonical JSON. */
int wr_entry_encode(const char **out, struct wr_arena *arena, const struct wr_entry *entry);

/* Only the members that its kind stores. The fold gets this, so it sees what `verify` will. */
struct wr_entry wr_entry_as_stored(const struct wr_entry *entry);

/* WR_DAMAGED if the text is not an entry. Members that this version does not know are skipped. */
int wr_entry_decode(struct wr_entry *out, struct wr_arena *arena, const char *text);

/* Whether its payload holds what users sent. Any other is needed to run the ledger. */
bool wr_entry_is_erasable(const struct wr_entry *entry);

/* Whether its payload is a policy's source: a policy, or a rollout's candidate. */
bool wr_entry_holds_policy(const struct wr_entry *entry);

/* Whether it may change which policy decides for some actor. */
bool wr_entry_changes_policy(const struct wr_entry *entry);

/* The keyed digest of the action that a decision lets run. */
const char *wr_entry_granted_digest(const struct wr_entry *decision);

#define WR_ID_SIZE 24

/* "d_7" for a decision, "h_7" for a hold and "e_7" for any other entry. Returns `out`. */
const char *wr_id_format(char out[WR_ID_SIZE], enum wr_kind kind, int64_t index);

/* Adds "r_7", the id of the review of decision 7. */
void wr_review_id_put(struct wr_buffer *out, const char *name, int64_t index);

/* Adds the entry's id as the member "id". */
void wr_id_put(struct wr_buffer *out, const struct wr_entry *entry);

#endif
