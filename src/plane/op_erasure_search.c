/*
 * Listing what is to be erased, a page at a time. It is a read, so it holds up no decision and the
 * value that it looks for reaches no entry. It goes backwards: a receipt must be found while the
 * decision that it is about can still be read.
 */
#include <string.h>

#include "base/json_write.h"
#include "ledger/mentions.h"
#include "ledger/retention.h"
#include "ledger/selection.h"
#include "plane/custody.h"

#define MOST_MATCHES 256
#define MOST_BYTES ((size_t)16 * 1024 * 1024)

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"recipient", WR_SHAPE_TEXT},
		{"target", WR_SHAPE_TEXT},
		{"olderThan", WR_SHAPE_NAME},
		{"from", WR_SHAPE_COUNT},
		{NULL},
	};
	int status = wr_json_check(call->input, members, "the request");
	int given = (wr_json_get(call->input, "recipient") != NULL) +
		    (wr_json_get(call->input, "target") != NULL) +
		    (wr_json_get(call->input, "olderThan") != NULL);

	if (status == WR_OK && given != 1)
		return wr_fail(WR_INVALID,
			       "give one of \"recipient\", \"target\" and \"olderThan\"");
	return status;
}

struct search {
	struct wr_ledger *ledger;
	struct wr_buffer *out;
	struct wr_sought sought; /* with no value in a search by age */
	int64_t first;           /* the entries from `next` back to this one are left */
	int64_t next;
	size_t matches;
	size_t bytes;
};

static void put_match(struct search *search, const struct wr_entry *entry, enum wr_match match)
{
	wr_json_next(search->out);
	wr_buffer_char(search->out, '{');
	wr_id_put(search->out, entry);
	wr_json_put_text(search->out, "kind", wr_kind_names[entry->kind]);
	wr_json_put_time(search->out, "time", entry->time);
	wr_json_put_text(search->out, "match", wr_match_names[match]);
	wr_buffer_char(search->out, '}');
	search->matches++;
}

static int match_age(struct search *search, struct wr_arena *arena, const struct wr_record *record)
{
	struct wr_tables tables = {search->ledger->store, arena};

	if (record->payload != NULL && wr_entry_is_erasable(&record->entry) &&
	    !wr_retention_spares(&tables, search->ledger, &record->entry))
		put_match(search, &record->entry, WR_MATCH_DUE);
	return tables.status;
}

static int match_value(struct search *search, struct wr_arena *arena,
		       const struct wr_record *record)
{
	enum wr_match match = WR_MATCH_NONE;
	int status = wr_sought_match(&match, &search->sought, search->ledger, arena, record);

	if (match != WR_MATCH_NONE)
		put_match(search, &record->entry, match);
	if (match != WR_MATCH_PERMANENT && wr_sought_is_in_entry(&search->sought, &record->entry))
		put_match(search, &record->entry, WR_MATCH_PERMANENT);
	return status;
}

static int visit(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct search *search = context;

	if (record->entry.index < search->first || search->matches >= MOST_MATCHES ||
	    search->bytes >= MOST_BYTES)
		return WR_STOP;
	search->next = record->entry.index - 1;
	search->bytes += strlen(record->text) + (record->payload ? strlen(record->payload) : 0);
	return search->sought.value != NULL ? match_value(search, arena, record)
					    : match_age(search, arena, record);
}

static int narrow_to_age(struct search *search, struct wr_call *call)
{
	struct wr_tables tables = {search->ledger->store, &call->arena};
	struct wr_selection old = {0};
	int status = wr_read_age_limit(&old.until, call, search->ledger);

	if (status == WR_OK)
		status = wr_selection_locate(&old, search->ledger);
	if (status != WR_OK)
		return status;
	if (search->next >= old.end)
		search->next = old.end - 1;
	search->first = wr_retention_cleared(&tables);
	return tables.status;
}

static int run(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *member = wr_json_get(call->input, "target") != NULL ? "target" : "recipient";
	const char *value = wr_json_text(call->input, member);
	int64_t last = ledger->head.tree.size - 1;
	int64_t from = wr_json_count(call->input, "from", last);
	struct search search = {ledger, &call->answer, .next = from < last ? from : last};
	int status = value != NULL
			     ? wr_sought_make(&search.sought, ledger, &call->arena, member, value)
			     : narrow_to_age(&search, call);

	wr_buffer_char(search.out, '{');
	wr_json_open(search.out, "matches", '[');
	if (status == WR_OK && search.next >= search.first)
		status = wr_ledger_scan(ledger, search.next, WR_BACKWARD, visit, &search);
	wr_buffer_char(search.out, ']');
	if (search.next >= search.first)
		wr_json_put_integer(search.out, "next", search.next);
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_erasure_search_handler = {
	.reads_all = true,
	.parse = parse,
	.run = run,
};
