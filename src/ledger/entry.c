#include "ledger/entry.h"

#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "base/time.h"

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

enum type {
	TEXT,
	NUMBER,
	TIME,
	WORD,
	FLAG,
	TEXTS,
	OBJECT
};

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
#define ALL UINT64_MAX

#define AT(member) offsetof(struct wr_entry, member)

/* In the order of their names, which makes the encoding canonical. */
static const struct field {
	const char *name;
	enum type type;
	size_t offset;
	uint64_t required_in;
	uint64_t optional_in;
	const char *const *words;
} fields[] = {
	{"action", TEXT, AT(action), DECISION, REFUSAL | RECEIPT},
	{"actor", TEXT, AT(actor), DECISION, LEVEL},
	{"actors", TEXT, AT(actors), KEY | REISSUE | HOLD},
	{"amount", TEXT, AT(amount), 0, DECISION | APPROVAL | SHADOW},
	{"approval", NUMBER, AT(approval), 0, DECISION},
	{"approvals", NUMBER, AT(approvals), 0, DECISION | APPROVAL},
	{"back", FLAG, AT(back), 0, POLICY | ROLLOUT},
	{"binding", TEXT, AT(binding), 0, DECISION},
	{"bundle", OBJECT, AT(bundle), 0, POLICY | CANDIDATE | ROLLOUT},
	{"by", TEXT, AT(by), 0, ALL},
	{"byHost", FLAG, AT(by_host), 0, APPROVAL},
	{"cap", WORD, AT(cap), TENANCY, 0, wr_cap_names},
	{"category", TEXT, AT(category), LEVEL, DECISION | DRIFT},
	{"cleared", NUMBER, AT(cleared), RETENTION},
	{"cohort", TEXTS, AT(cohort), 0, POLICY | ROLLOUT},
	{"comparison", WORD, AT(comparison), SHADOW, 0, wr_comparison_names},
	{"corrects", NUMBER, AT(corrects), 0, DECISION},
	{"counted", NUMBER, AT(counted), 0, DECISION | TENANCY},
	{"currency", TEXT, AT(currency), 0, DECISION | SHADOW},
	{"decision", WORD, AT(outcome.verdict), DECISION, 0, wr_verdict_names},
	{"digest", TEXT, AT(digest),
	 POLICY | KEY | REISSUE | REVOCATION | PIN | DRIFT | CANDIDATE | ROLLOUT},
	{"dismissed", FLAG, AT(dismissed), 0, SUGGESTION},
	{"effect", WORD, AT(outcome.effect), DECISION, 0, wr_verdict_names},
	{"evidence", OBJECT, AT(evidence), LEVEL},
	{"expires", TIME, AT(expires), EXPIRY, DECISION | KEY | REISSUE},
	{"format", NUMBER, AT(format), LEDGER},
	{"from", WORD, AT(from), LEVEL, 0, wr_level_names},
	{"generated", FLAG, AT(generated), 0, LEDGER},
	{"grant", TEXT, AT(grant), 0, DECISION},
	{"grantedAction", TEXT, AT(granted_action), 0, DECISION},
	{"grantedAmount", TEXT, AT(granted_amount), 0, DECISION},
	{"handover", TEXT, AT(handover), ROTATION},
	{"hasty", FLAG, AT(hasty), 0, APPROVAL},
	{"idempotency", TEXT, AT(idempotency), 0, ALL},
	{"index", NUMBER, AT(index), ALL},
	{"invalid", TEXTS, AT(outcome.invalid), 0, DECISION},
	{"keyNumber", NUMBER, AT(key_number), ROTATION},
	{"keyRole", WORD, AT(key_role), KEY | REISSUE, 0, wr_role_names},
	{"kind", WORD, AT(kind), ALL, 0, wr_kind_names},
	{"labels", TEXTS, AT(labels), 0, DECISION},
	{"ladders", OBJECT, AT(ladders), 0, POLICY | CANDIDATE},
	{"meters", OBJECT, AT(meters), 0, POLICY | CANDIDATE},
	{"missing", TEXTS, AT(outcome.missing), 0, DECISION},
	{"missingEvidence", TEXTS, AT(outcome.evidence), 0, DECISION},
	{"mode", WORD, AT(outcome.mode), DECISION, 0, wr_mode_names},
	{"name", TEXT, AT(name), KEY | REISSUE | EXPIRY | REVOCATION | SUGGESTION},
	{"narrowed", OBJECT, AT(outcome.narrowed), 0, DECISION},
	{"ofCandidate", FLAG, AT(of_candidate), 0, LEVEL},
	{"overlapEnds", TIME, AT(overlap_ends), REISSUE, ROTATION},
	{"payload", TEXT, AT(payload), ALL},
	{"pinned", FLAG, AT(pinned), 0, OVERRIDE},
	{"policy", NUMBER, AT(policy), DECISION | SHADOW},
	{"posting", OBJECT, AT(posting), POSTING},
	{"previous", TEXT, AT(previous), ~LEDGER},
	{"quota", NUMBER, AT(quota), 0, TENANCY},
	{"rate", NUMBER, AT(rate), 0, KEY | REISSUE},
	{"rateWindow", NUMBER, AT(rate_window), 0, KEY | REISSUE},
	{"reasons", TEXTS, AT(outcome.reasons), REFUSAL, DECISION | SHADOW},
	{"recipients", TEXTS, AT(recipients), 0, DECISION | SHADOW},
	{"replaces", TEXT, AT(replaces), REISSUE},
	{"request", TEXT, AT(request), 0, ALL},
	{"restricted", FLAG, AT(restricted), 0, DECISION},
	{"returnsTo", NUMBER, AT(returns_to), 0, POLICY | ROLLOUT},
	{"review", NUMBER, AT(review), 0, DECISION},
	{"reviewExpires", TIME, AT(review_expires), SAMPLE, DECISION},
	{"role", WORD, AT(role), ALL, 0, wr_role_names},
	{"routine", FLAG, AT(outcome.routine), 0, DECISION},
	{"server", TEXT, AT(server), 0, PIN | DRIFT},
	{"session", TEXT, AT(session), DECISION},
	{"stage", WORD, AT(stage), CANDIDATE | ROLLOUT, POLICY, wr_stage_names},
	{"status", WORD, AT(status), RECEIPT, 0, wr_receipt_status_names},
	{"subject", NUMBER, AT(subject), FOLLOW_UP | POSTING | REISSUE | ROLLOUT | SHADOW,
	 LEVEL | PIN | POLICY},
	{"supersedes", NUMBER, AT(supersedes), 0, DECISION},
	{"suspended", FLAG, AT(suspended), 0, TENANCY},
	{"swept", NUMBER, AT(swept), RETENTION},
	{"target", TEXT, AT(target), 0, DECISION},
	{"targets", TEXT, AT(targets), HOLD},
	{"time", TIME, AT(time), ALL},
	{"to", WORD, AT(to), LEVEL, 0, wr_level_names},
	{"tool", TEXT, AT(tool), DECISION | PIN | DRIFT},
	{"tools", TEXT, AT(tools), HOLD},
	{"traces", TEXTS, AT(traces), 0, DECISION},
	{"verifier", TEXT, AT(verifier), LEDGER | ROTATION},
	{"verifiers", TEXTS, AT(verifiers), SIGNERS},
	{"would", TEXT, AT(would), 0, SHADOW},
};

_Static_assert(sizeof(enum wr_kind) == sizeof(unsigned), "a WORD is read as an unsigned");

static bool includes(uint64_t kinds, enum wr_kind kind)
{
	return (kinds & ONLY(kind)) != 0;
}

static void encode_field(struct wr_buffer *out, const struct field *field, const void *value,
			 bool required)
{
	switch (field->type) {
	case TEXT:
		wr_json_put_text(out, field->name, *(const char *const *)value);
		break;
	case NUMBER:
		if (required || *(const int64_t *)value != 0)
			wr_json_put_integer(out, field->name, *(const int64_t *)value);
		break;
	case TIME:
		if (required || *(const int64_t *)value != 0)
			wr_json_put_time(out, field->name, *(const int64_t *)value);
		break;
	case WORD:
		if (required || *(const unsigned *)value != 0)
			wr_json_put_text(out, field->name, field->words[*(const unsigned *)value]);
		break;
	case FLAG:
		if (*(const bool *)value)
			wr_json_put_bool(out, field->name, true);
		break;
	case TEXTS:
		if (required || ((const struct wr_texts *)value)->count > 0)
			wr_json_put_texts(out, field->name, value);
		break;
	case OBJECT:
		wr_json_put(out, field->name, *(const json_t *const *)value);
		break;
	}
}

int wr_entry_encode(const char **out, struct wr_arena *arena, const struct wr_entry *entry)
{
	struct wr_buffer text = {.arena = arena};

	wr_buffer_char(&text, '{');
	for (const struct field *field = fields; field < fields + WR_COUNT(fields); field++) {
		bool required = includes(field->required_in, entry->kind);

		if (required || includes(field->optional_in, entry->kind))
			encode_field(&text, field, (const char *)entry + field->offset, required);
	}
	wr_buffer_char(&text, '}');
	return wr_buffer_finish(out, &text);
}

struct wr_entry wr_entry_as_stored(const struct wr_entry *entry)
{
	static const size_t sizes[] = {
		[TEXT] = sizeof(char *),   [NUMBER] = sizeof(int64_t),
		[TIME] = sizeof(int64_t),  [WORD] = sizeof(unsigned),
		[FLAG] = sizeof(bool),     [TEXTS] = sizeof(struct wr_texts),
		[OBJECT] = sizeof(void *),
	};
	struct wr_entry stored = {0};

	for (const struct field *field = fields; field < fields + WR_COUNT(fields); field++) {
		if (includes(field->required_in | field->optional_in, entry->kind))
			memcpy((char *)&stored + field->offset, (const char *)entry + field->offset,
			       sizes[field->type]);
	}
	return stored;
}

static int decode_texts(struct wr_texts *out, struct wr_arena *arena, const json_t *list)
{
	int status = json_is_array(list) ? WR_OK : WR_DAMAGED;

	for (size_t i = 0; status == WR_OK && i < json_array_size(list); i++) {
		const char *text = json_string_value(json_array_get(list, i));

		status = text == NULL ? WR_DAMAGED : wr_texts_add(out, arena, text);
	}
	return status;
}

static int decode_field(void *out, struct wr_arena *arena, const struct field *field,
			const json_t *value)
{
	const char *text = json_string_value(value);
	int position;

	switch (field->type) {
	case TEXT:
		*(const char **)out = text;
		return text != NULL ? WR_OK : WR_DAMAGED;
	case NUMBER:
		*(int64_t *)out = json_integer_value(value);
		return json_is_integer(value) && json_integer_value(value) >= 0 ? WR_OK
										: WR_DAMAGED;
	case TIME:
		return text != NULL && wr_time_parse(out, text) ? WR_OK : WR_DAMAGED;
	case WORD:
		position = text == NULL ? -1 : wr_text_find(field->words, text);
		*(unsigned *)out = position < 0 ? 0 : (unsigned)position;
		return position >= 0 ? WR_OK : WR_DAMAGED;
	case FLAG:
		*(bool *)out = true;
		return json_is_true(value) ? WR_OK : WR_DAMAGED;
	case TEXTS:
		return decode_texts(out, arena, value);
	case OBJECT:
		*(const json_t **)out = value;
		return json_is_object(value) ? WR_OK : WR_DAMAGED;
	}
	return WR_DAMAGED;
}

int wr_entry_decode(struct wr_entry *out, struct wr_arena *arena, const char *text)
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

	*out = (struct wr_entry){.kind = (enum wr_kind)kind};
	for (const struct field *field = fields; field < fields + WR_COUNT(fields); field++) {
		bool required = includes(field->required_in, out->kind);
		bool wanted = required || includes(field->optional_in, out->kind);
		const json_t *value = wanted ? json_object_get(json, field->name) : NULL;

		if (value != NULL || required)
			status = decode_field((char *)out + field->offset, arena, field, value);
		if (status == WR_DAMAGED)
			return wr_fail(status, "its \"%s\" is missing or malformed", field->name);
		if (status != WR_OK)
			return status;
	}
	return WR_OK;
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
