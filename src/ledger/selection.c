#include "ledger/selection.h"

#include "base/json_shape.h"
#include "base/moment.h"

const char *const wr_selection_names[] = {
	"kind", "decision", "actor", "tool", "since", "until", NULL,
};

/* `within_day` says which moment a bare day stands for. */
static int read_time(int64_t *out, const json_t *input, const char *name, int64_t within_day)
{
	const char *text = wr_json_text(input, name);

	if (text == NULL || wr_moment_parse(out, text, wr_time_now(), within_day))
		return WR_OK;
	return wr_fail(WR_INVALID, "\"%s\" takes " WR_MOMENT_FORMS ", not \"%.80s\"", name, text);
}

int wr_selection_read(struct wr_selection *out, const json_t *input)
{
	*out = (struct wr_selection){
		.kind = -1,
		.verdict = -1,
		.actor = wr_json_text(input, "actor"),
		.tool = wr_json_text(input, "tool"),
		.until = INT64_MAX,
	};

	int status = wr_json_word(&out->kind, input, "kind", wr_kind_names);

	if (status == WR_OK)
		status = wr_json_word(&out->verdict, input, "decision", wr_verdict_names);
	if (status == WR_OK)
		status = read_time(&out->since, input, "since", 0);
	if (status == WR_OK)
		status = read_time(&out->until, input, "until", WR_DAY - 1);
	if (status == WR_OK && wr_json_get(input, "since") != NULL && out->until < out->since)
		return wr_fail(WR_INVALID, "\"until\" is before \"since\"");
	return status;
}

/* Time never runs backwards in a ledger. */
int wr_ledger_count_until(int64_t *out, struct wr_ledger *ledger, int64_t time)
{
	struct wr_arena arena = {0};
	int64_t end = ledger->head.tree.size;
	int status = WR_OK;

	*out = time >= ledger->head.time ? end : 0;
	while (status == WR_OK && time > 0 && *out < end) {
		int64_t middle = *out + (end - *out) / 2;
		struct wr_record record;

		status = wr_ledger_read(&record, ledger, &arena, middle);
		if (status == WR_OK && record.entry.time > time)
			end = middle;
		else
			*out = middle + 1;
	}
	wr_arena_free(&arena);
	return status;
}

int wr_selection_locate(struct wr_selection *selection, struct wr_ledger *ledger)
{
	int status = wr_ledger_count_until(&selection->first, ledger, selection->since - 1);

	return status == WR_OK ? wr_ledger_count_until(&selection->end, ledger, selection->until)
			       : status;
}

static bool fits(const char *pattern, const char *text)
{
	return pattern == NULL || (text != NULL && wr_text_matches(pattern, text));
}

bool wr_selection_wants(const struct wr_selection *selection, const struct wr_entry *entry)
{
	bool has_verdict = entry->kind == WR_KIND_DECISION &&
			   (int)entry->outcome.verdict == selection->verdict;

	return (selection->kind < 0 || selection->kind == (int)entry->kind) &&
	       (selection->verdict < 0 || has_verdict) && fits(selection->actor, entry->actor) &&
	       fits(selection->tool, entry->tool);
}
