#include "views/filter.h"

#include "base/date.h"
#include "base/time.h"

/* Its position is the number of its clause. */
static const struct parameter {
	const char *name;
	enum wr_facet facet;
	const char *const *words; /* if there are only these */
	const char *labels[4];    /* that its keyed digests were made with */
} parameters[] = {
	{"kind", WR_FACET_KIND, wr_kind_names},
	{"decision", WR_FACET_DECISION, wr_verdict_names},
	{"status", WR_FACET_STATUS, wr_receipt_status_names},
	{"actor", WR_FACET_ACTOR},
	{"tool", WR_FACET_TOOL},
	{"category", WR_FACET_CATEGORY},
	{"by", WR_FACET_BY},
	{"reason", WR_FACET_REASON},
	{"target", WR_FACET_TARGET, NULL, {"target"}},
	{"recipient", WR_FACET_RECIPIENT, NULL, {"recipient"}},
	{"session", WR_FACET_SESSION, NULL, {"session/named", "session/key", "session/actor"}},
};

enum {
	OVERRIDES_CLAUSE = WR_COUNT(parameters),
	Q_CLAUSE,
};

/* Null if the member is absent or blank, as a form's empty field is. */
static const char *read_text(struct wr_tables *tables, const json_t *input, const char *name)
{
	const char *text = wr_json_text(input, name);
	size_t length = 0;

	if (text != NULL)
		text = wr_text_trim(&length, text);
	if (length == 0)
		return NULL;
	text = wr_arena_copy(tables->arena, text, length);
	if (text == NULL)
		wr_tables_note(tables, wr_no_memory());
	return text;
}

/* A digest may be given as it stands in an entry, or as the value that it was made from. */
static void want(struct wr_query_terms *terms, struct wr_tables *tables, struct wr_ledger *ledger,
		 unsigned clause, const struct parameter *parameter, const char *text)
{
	int word = parameter->words == NULL ? -1 : wr_text_find(parameter->words, text);

	wr_terms_want(terms, clause, parameter->facet, word >= 0 ? parameter->words[word] : text);
	for (const char *const *label = parameter->labels; *label != NULL; label++) {
		const char *digest = NULL;

		wr_tables_note(tables, wr_keyring_digest(&digest, &ledger->keyring, tables->arena,
							 *label, text));
		if (digest != NULL)
			wr_terms_want(terms, clause, parameter->facet, digest);
	}
}

/* Where a person went against an agent or a ladder. */
static void want_overrides(struct wr_query_terms *terms)
{
	static const enum wr_kind kinds[] = {WR_KIND_REJECTION, WR_KIND_OVERRIDE, WR_KIND_HOLD,
					     WR_KIND_RELEASE};

	for (size_t i = 0; i < WR_COUNT(kinds); i++)
		wr_terms_want(terms, OVERRIDES_CLAUSE, WR_FACET_KIND, wr_kind_names[kinds[i]]);
	wr_terms_want(terms, OVERRIDES_CLAUSE, WR_FACET_STATUS,
		      wr_receipt_status_names[WR_REVERSED]);
}

/* Gives the word's position, or -1. */
static int read_word(struct wr_tables *tables, const json_t *input, const char *name,
		     const char *const *words)
{
	int word = -1;

	if (read_text(tables, input, name) != NULL && tables->status == WR_OK)
		tables->status = wr_json_word(&word, input, name, words);
	return word;
}

/* A date alone is a whole day in UTC, so as an end it means the midnight after. */
static int64_t read_time(struct wr_tables *tables, const json_t *input, const char *name,
			 bool is_end)
{
	const char *text = read_text(tables, input, name);
	int64_t time = -1;

	if (text == NULL)
		return -1;
	if (wr_time_parse(&time, text))
		return time < 0 ? 0 : time;
	if (wr_date_parse(&time, text))
		return time < 0 ? 0 : time + (is_end ? WR_DAY : 0);
	if (tables->status == WR_OK)
		tables->status = wr_fail(
			WR_INVALID, "\"%s\" must be like 2027-01-04 or 2027-01-04T09:30:00Z", name);
	return -1;
}

int wr_filter_read(struct wr_filter *out, struct wr_call *call, struct wr_ledger *ledger)
{
	static const char *const selections[] = {"overrides", NULL};
	struct wr_tables tables = {ledger->store, &call->arena};

	for (unsigned i = 0; i < WR_COUNT(parameters); i++) {
		const char *text = read_text(&tables, call->input, parameters[i].name);

		if (parameters[i].words != NULL)
			read_word(&tables, call->input, parameters[i].name, parameters[i].words);
		if (text != NULL)
			want(&out->terms, &tables, ledger, i, &parameters[i], text);
	}
	if (read_word(&tables, call->input, "only", selections) >= 0)
		want_overrides(&out->terms);
	out->since = read_time(&tables, call->input, "since", false);
	out->until = read_time(&tables, call->input, "until", true);

	out->q = read_text(&tables, call->input, "q");
	out->with_q = out->terms;
	for (size_t i = 0; out->q != NULL && i < WR_COUNT(parameters); i++)
		want(&out->with_q, &tables, ledger, Q_CLAUSE, &parameters[i], out->q);
	return tables.status;
}
