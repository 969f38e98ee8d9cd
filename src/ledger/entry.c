#include "ledger/entry.h"

#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "ledger/fields.h"

const char *const wr_kind_names[] = {
	"ledger",     "policy",         "key",          "revocation", "decision",
	"redemption", "refusal",        "cancellation", "receipt",    "erasure",
	"approval",   "rejection",      "sample",       "hold",       "release",
	"promotion",  "demotion",       "override",     "pin",        "drift",
	"candidate",  "rollout",        "shadow",       "signers",    "suggestion",
	"posting",    "reconciliation", "restoration",  "retention",  "rotation",
	"reissue",    "expiry",         "tenancy",      NULL,
};
const char *const wr_cap_names[] = {"none", "hard", "soft", NULL};
const char *const wr_stage_names[] = {"none", "shadow", "actors", "all", NULL};
const char *const wr_comparison_names[] = {
	"agree", "stricter", "looser", "skipped", "failed", NULL,
};
const char *const wr_role_names[] = {
	"operator", "agent", "enforcer", "reviewer", "auditor", "admin", NULL,
};
const char *const wr_receipt_status_names[] = {"succeeded", "failed", "unknown", "reversed", NULL};

/* Sets of kinds. */
#define ONLY(kind) (UINT64_C(1) << (kind))
#define LEDGER ONLY(WR_KIND_LEDGER)
#define POLICY ONLY(WR_KIND_POLICY)
#define KEY ONLY(WR_KIND_KEY)
#define REVOCATION ONLY(WR_KIND_REVOCATION)
#define DECISION ONLY(WR_KIND_DECISION)
#define REDEMPTION ONLY(WR_KIND_REDEMPTION)
#define REFUSAL ONLY(WR_KIND_REFUSAL)
#define CANCELLATION ONLY(WR_KIND_CANCELLATION)
#define RECEIPT ONLY(WR_KIND_RECEIPT)
#define ERASURE ONLY(WR_KIND_ERASURE)
#define APPROVAL ONLY(WR_KIND_APPROVAL)
#define REJECTION ONLY(WR_KIND_REJECTION)
#define SAMPLE ONLY(WR_KIND_SAMPLE)
#define HOLD ONLY(WR_KIND_HOLD)
#define RELEASE ONLY(WR_KIND_RELEASE)
#define PROMOTION ONLY(WR_KIND_PROMOTION)
#define DEMOTION ONLY(WR_KIND_DEMOTION)
#define OVERRIDE ONLY(WR_KIND_OVERRIDE)
#define PIN ONLY(WR_KIND_PIN)
#define DRIFT ONLY(WR_KIND_DRIFT)
#define CANDIDATE ONLY(WR_KIND_CANDIDATE)
#define ROLLOUT ONLY(WR_KIND_ROLLOUT)
#define SHADOW ONLY(WR_KIND_SHADOW)
#define SIGNERS ONLY(WR_KIND_SIGNERS)
#define SUGGESTION ONLY(WR_KIND_SUGGESTION)
#define POSTING ONLY(WR_KIND_POSTING)
#define RECONCILIATION ONLY(WR_KIND_RECONCILIATION)
#define RETENTION ONLY(WR_KIND_RETENTION)
#define ROTATION ONLY(WR_KIND_ROTATION)
#define REISSUE ONLY(WR_KIND_REISSUE)
#define EXPIRY ONLY(WR_KIND_EXPIRY)
#define TENANCY ONLY(WR_KIND_TENANCY)
#define LEVEL (PROMOTION | DEMOTION | OVERRIDE)
#define FOLLOW_UP                                                                                  \
	(REDEMPTION | REFUSAL | CANCELLATION | RECEIPT | ERASURE | APPROVAL | REJECTION | SAMPLE | \
	 RELEASE)
#define ALL WR_ALL_KINDS

#define AT(member) offsetof(struct wr_entry, member)

static const struct wr_field members[] = {
	{"action", WR_FIELD_TEXT, AT(action), DECISION, REFUSAL | RECEIPT},
	{"actor", WR_FIELD_TEXT, AT(actor), DECISION, LEVEL},
	{"actors", WR_FIELD_TEXT, AT(actors), KEY | REISSUE | HOLD},
	{"amount", WR_FIELD_TEXT, AT(amount), 0, DECISION | APPROVAL | SHADOW},
	{"approval", WR_FIELD_COUNT, AT(approval), 0, DECISION},
	{"approvals", WR_FIELD_COUNT, AT(approvals), 0, DECISION | APPROVAL},
	{"back", WR_FIELD_FLAG, AT(back), 0, POLICY | ROLLOUT},
	{"binding", WR_FIELD_TEXT, AT(binding), 0, DECISION},
	{"bundle", WR_FIELD_OBJECT, AT(bundle), 0, POLICY | CANDIDATE | ROLLOUT},
	{"by", WR_FIELD_TEXT, AT(by), 0, ALL},
	{"byHost", WR_FIELD_FLAG, AT(by_host), 0, APPROVAL},
	{"cap", WR_FIELD_WORD, AT(cap), TENANCY, 0, wr_cap_names},
	{"category", WR_FIELD_TEXT, AT(category), LEVEL, DECISION | DRIFT},
	{"cleared", WR_FIELD_COUNT, AT(cleared), RETENTION},
	{"cohort", WR_FIELD_TEXTS, AT(cohort), 0, POLICY | ROLLOUT},
	{"comparison", WR_FIELD_WORD, AT(comparison), SHADOW, 0, wr_comparison_names},
	{"corrects", WR_FIELD_COUNT, AT(corrects), 0, DECISION},
	{"counted", WR_FIELD_COUNT, AT(counted), 0, DECISION | TENANCY},
	{"currency", WR_FIELD_TEXT, AT(currency), 0, DECISION | SHADOW},
	{"decision", WR_FIELD_WORD, AT(outcome.verdict), DECISION, 0, wr_verdict_names},
	{"digest", WR_FIELD_TEXT, AT(digest),
	 POLICY | KEY | REISSUE | REVOCATION | PIN | DRIFT | CANDIDATE | ROLLOUT},
	{"dismissed", WR_FIELD_FLAG, AT(dismissed), 0, SUGGESTION},
	{"effect", WR_FIELD_WORD, AT(outcome.effect), DECISION, 0, wr_verdict_names},
	{"evidence", WR_FIELD_OBJECT, AT(evidence), LEVEL},
	{"expires", WR_FIELD_TIME, AT(expires), EXPIRY, DECISION | KEY | REISSUE},
	{"format", WR_FIELD_COUNT, AT(format), LEDGER},
	{"from", WR_FIELD_WORD, AT(from), LEVEL, 0, wr_level_names},
	{"generated", WR_FIELD_FLAG, AT(generated), 0, LEDGER},
	{"grant", WR_FIELD_TEXT, AT(grant), 0, DECISION},
	{"grantedAction", WR_FIELD_TEXT, AT(granted_action), 0, DECISION},
	{"grantedAmount", WR_FIELD_TEXT, AT(granted_amount), 0, DECISION},
	{"handover", WR_FIELD_TEXT, AT(handover), ROTATION},
	{"hasty", WR_FIELD_FLAG, AT(hasty), 0, APPROVAL},
	{"idempotency", WR_FIELD_TEXT, AT(idempotency), 0, ALL},
	{"index", WR_FIELD_COUNT, AT(index), ALL},
	{"invalid", WR_FIELD_TEXTS, AT(outcome.invalid), 0, DECISION},
	{"keyNumber", WR_FIELD_COUNT, AT(key_number), ROTATION},
	{"keyRole", WR_FIELD_WORD, AT(key_role), KEY | REISSUE, 0, wr_role_names},
	{"kind", WR_FIELD_WORD, AT(kind), ALL, 0, wr_kind_names},
	{"labels", WR_FIELD_TEXTS, AT(labels), 0, DECISION},
	{"ladders", WR_FIELD_OBJECT, AT(ladders), 0, POLICY | CANDIDATE},
	{"meters", WR_FIELD_OBJECT, AT(meters), 0, POLICY | CANDIDATE},
	{"missing", WR_FIELD_TEXTS, AT(outcome.missing), 0, DECISION},
	{"missingEvidence", WR_FIELD_TEXTS, AT(outcome.evidence), 0, DECISION},
	{"mode", WR_FIELD_WORD, AT(outcome.mode), DECISION, 0, wr_mode_names},
	{"name", WR_FIELD_TEXT, AT(name), KEY | REISSUE | EXPIRY | REVOCATION | SUGGESTION},
	{"narrowed", WR_FIELD_OBJECT, AT(outcome.narrowed), 0, DECISION},
	{"ofCandidate", WR_FIELD_FLAG, AT(of_candidate), 0, LEVEL},
	{"overlapEnds", WR_FIELD_TIME, AT(overlap_ends), REISSUE, ROTATION},
	{"payload", WR_FIELD_TEXT, AT(payload), ALL},
	{"pinned", WR_FIELD_FLAG, AT(pinned), 0, OVERRIDE},
	{"policy", WR_FIELD_COUNT, AT(policy), DECISION | SHADOW},
	{"posting", WR_FIELD_OBJECT, AT(posting), POSTING},
	{"previous", WR_FIELD_TEXT, AT(previous), ~LEDGER},
	{"quota", WR_FIELD_COUNT, AT(quota), 0, TENANCY},
	{"rate", WR_FIELD_COUNT, AT(rate), 0, KEY | REISSUE},
	{"rateWindow", WR_FIELD_COUNT, AT(rate_window), 0, KEY | REISSUE},
	{"reasons", WR_FIELD_TEXTS, AT(outcome.reasons), REFUSAL, DECISION | SHADOW},
	{"recipients", WR_FIELD_TEXTS, AT(recipients), 0, DECISION | SHADOW},
	{"replaces", WR_FIELD_TEXT, AT(replaces), REISSUE},
	{"request", WR_FIELD_TEXT, AT(request), 0, ALL},
	{"restricted", WR_FIELD_FLAG, AT(restricted), 0, DECISION},
	{"returnsTo", WR_FIELD_COUNT, AT(returns_to), 0, POLICY | ROLLOUT},
	{"review", WR_FIELD_COUNT, AT(review), 0, DECISION},
	{"reviewExpires", WR_FIELD_TIME, AT(review_expires), SAMPLE, DECISION},
	{"role", WR_FIELD_WORD, AT(role), ALL, 0, wr_role_names},
	{"routine", WR_FIELD_FLAG, AT(outcome.routine), 0, DECISION},
	{"server", WR_FIELD_TEXT, AT(server), 0, PIN | DRIFT},
	{"session", WR_FIELD_TEXT, AT(session), DECISION},
	{"stage", WR_FIELD_WORD, AT(stage), CANDIDATE | ROLLOUT, POLICY, wr_stage_names},
	{"status", WR_FIELD_WORD, AT(status), RECEIPT, 0, wr_receipt_status_names},
	{"subject", WR_FIELD_COUNT, AT(subject), FOLLOW_UP | POSTING | REISSUE | ROLLOUT | SHADOW,
	 LEVEL | PIN | POLICY},
	{"supersedes", WR_FIELD_COUNT, AT(supersedes), 0, DECISION},
	{"suspended", WR_FIELD_FLAG, AT(suspended), 0, TENANCY},
	{"swept", WR_FIELD_COUNT, AT(swept), RETENTION},
	{"target", WR_FIELD_TEXT, AT(target), 0, DECISION},
	{"targets", WR_FIELD_TEXT, AT(targets), HOLD},
	{"time", WR_FIELD_TIME, AT(time), ALL},
	{"to", WR_FIELD_WORD, AT(to), LEVEL, 0, wr_level_names},
	{"tool", WR_FIELD_TEXT, AT(tool), DECISION | PIN | DRIFT},
	{"tools", WR_FIELD_TEXT, AT(tools), HOLD},
	{"traces", WR_FIELD_TEXTS, AT(traces), 0, DECISION},
	{"verifier", WR_FIELD_TEXT, AT(verifier), LEDGER | ROTATION},
	{"verifiers", WR_FIELD_TEXTS, AT(verifiers), SIGNERS},
	{"would", WR_FIELD_TEXT, AT(would), 0, SHADOW},
};

static const struct wr_field_table fields = {members, WR_COUNT(members), sizeof(struct wr_entry)};

_Static_assert(sizeof(enum wr_kind) == sizeof(unsigned), "a word is read as an unsigned");

static bool includes(uint64_t kinds, enum wr_kind kind)
{
	return (kinds & ONLY(kind)) != 0;
}

int wr_entry_encode(const char **out, struct wr_arena *arena, const struct wr_entry *entry)
{
	struct wr_buffer text = {.arena = arena};

	wr_fields_write(&text, &fields, entry, ONLY(entry->kind));
	return wr_buffer_finish(out, &text);
}

struct wr_entry wr_entry_as_stored(const struct wr_entry *entry)
{
	struct wr_entry stored;

	wr_fields_copy(&stored, &fields, entry, ONLY(entry->kind));
	return stored;
}

static int parse(struct wr_entry *out, struct wr_arena *arena, const char *text)
{
	json_t *json = NULL;
	int status = wr_json_parse(&json, arena, text, strlen(text));

	if (status != WR_OK)
		return status == WR_NO_MEMORY ? status
					      : wr_fail(WR_DAMAGED, "it is not valid JSON");

	const char *kind_name = wr_json_text(json, "kind");
	int kind = kind_name == NULL ? -1 : wr_text_find(wr_kind_names, kind_name);

	if (kind < 0)
		return wr_fail(WR_DAMAGED,
			       "its kind is not one that this version of warrant knows");
	return wr_fields_read(out, arena, &fields, json, ONLY(kind));
}

int wr_entry_decode(struct wr_entry *out, struct wr_arena *arena, const char *text)
{
	uint64_t kinds = wr_fields_scan(out, arena, &fields, text);

	return kinds != 0 && includes(kinds, out->kind) ? WR_OK : parse(out, arena, text);
}

bool wr_entry_is_erasable(const struct wr_entry *entry)
{
	return includes(DECISION | RECEIPT | APPROVAL | REJECTION | POSTING | RECONCILIATION,
			entry->kind);
}

bool wr_entry_holds_policy(const struct wr_entry *entry)
{
	return includes(POLICY | CANDIDATE, entry->kind);
}

bool wr_entry_changes_policy(const struct wr_entry *entry)
{
	return includes(POLICY | CANDIDATE | ROLLOUT, entry->kind);
}

const char *wr_entry_granted_digest(const struct wr_entry *decision)
{
	return decision->granted_action != NULL ? decision->granted_action : decision->action;
}

const char *wr_id_format(char out[WR_ID_SIZE], enum wr_kind kind, int64_t index)
{
	bool has_own_letter = kind == WR_KIND_DECISION || kind == WR_KIND_HOLD;

	snprintf(out, WR_ID_SIZE, "%c_%lld", has_own_letter ? wr_kind_names[kind][0] : 'e',
		 (long long)index);
	return out;
}

void wr_review_id_put(struct wr_buffer *out, const char *name, int64_t index)
{
	wr_json_key(out, name);
	wr_buffer_printf(out, "\"r_%lld\"", (long long)index);
}

void wr_id_put(struct wr_buffer *out, const struct wr_entry *entry)
{
	char id[WR_ID_SIZE];

	wr_json_put_text(out, "id", wr_id_format(id, entry->kind, entry->index));
}
