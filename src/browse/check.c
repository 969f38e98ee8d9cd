#include "browse/check.h"

#include <string.h>

#include "base/text.h"
#include "browse/parts.h"
#include "browse/postcondition.h"

struct inspection {
	struct wr_arena *arena;
	const struct wr_snapshot *page;
	const struct wr_snapshot *again;
	json_t *findings;
	bool out_of_memory;
};

static void add(struct inspection *inspection, const char *level, const char *check,
		const struct wr_part *part, const char *message)
{
	json_t *finding = json_pack("{s:s, s:s, s:s*, s:s}", "level", level, "check", check, "ref",
				    part != NULL ? part->ref : NULL, "message", message);

	if (json_array_append_new(inspection->findings, finding) != 0)
		inspection->out_of_memory = true;
}

static void check_steady(struct inspection *inspection, const struct wr_part *part)
{
	const struct wr_part *later = wr_part_find(inspection->again, part->ref);

	if (later == NULL || (part->kind != WR_PART_SURFACE && later->element != part->element))
		add(inspection, "error", "snapshot-repeatable", part,
		    "it is removed or replaced while the page is idle, so its ref goes stale");
	else if (!wr_text_equal(later->text, part->text) ||
		 !wr_text_equal(later->label, part->label))
		add(inspection, "warning", "snapshot-repeatable", part,
		    "it changes while the page is idle, so it cannot show that a step worked");
}

/* Gives how many declared parts only the second snapshot has. */
static size_t check_arrivals(struct inspection *inspection)
{
	size_t count = 0;

	for (size_t i = 0; i < inspection->again->part_count; i++) {
		const struct wr_part *part = &inspection->again->parts[i];

		if (part->source == WR_FROM_INFERENCE ||
		    wr_part_find(inspection->page, part->ref) != NULL)
			continue;
		count++;
		add(inspection, "warning", "snapshot-repeatable", part,
		    "it appears while the page is idle, so an agent may look before it is there");
	}
	return count;
}

static void check_distinct(struct inspection *inspection, const struct wr_part *part)
{
	if (!wr_part_is_repeated(inspection->page, part) || strchr(part->ref, '#') == NULL)
		return;
	if (part->kind == WR_PART_OBJECT)
		add(inspection, "error", "refs-unique", part,
		    "another object has the same type and id");
	else if (part->owner == NULL)
		add(inspection, "warning", "refs-unique", part,
		    "another has the same name, and it lies in no object that would tell them "
		    "apart");
}

static void check_clauses(struct inspection *inspection, const struct wr_part *part,
			  struct wr_postcondition *postcondition)
{
	json_t *arguments = wr_json_get(part->schema, "properties");
	size_t written = postcondition->count;

	for (size_t i = 0; i < written; i++) {
		const struct wr_clause *clause = &postcondition->clauses[i];

		if (clause->verb != WR_CLAUSE_APPEARS && wr_ref_kind(clause->ref) >= 0 &&
		    strchr(clause->ref, '{') == NULL &&
		    wr_part_find(inspection->page, clause->ref) == NULL)
			add(inspection, "warning", "postcondition", part,
			    wr_arena_printf(
				    inspection->arena,
				    "its postcondition names %s, which is not on the page now",
				    clause->ref));
	}
	if (part->kind == WR_PART_CONTROL)
		arguments = wr_json_keep(inspection->arena, json_pack("{s:s}", "value", ""));
	if (wr_postcondition_fill(postcondition, inspection->arena, arguments) != WR_OK ||
	    postcondition->count < written)
		add(inspection, "error", "postcondition", part, wr_error_message());
}

static void check_postcondition(struct inspection *inspection, const struct wr_part *part)
{
	struct wr_postcondition postcondition;
	bool can_declare = part->kind == WR_PART_ACTION && part->source != WR_FROM_WEBMCP;

	if (wr_postcondition_parse(&postcondition, inspection->arena, part->expect) != WR_OK)
		add(inspection, "error", "postcondition", part, wr_error_message());
	else if (postcondition.count > 0)
		check_clauses(inspection, part, &postcondition);
	else if (can_declare && !part->reads)
		add(inspection, "warning", "postcondition", part,
		    "it declares no postcondition, so it can be seen to change the page but never "
		    "be confirmed");
}

static void check_part(struct inspection *inspection, const struct wr_part *part)
{
	check_steady(inspection, part);
	check_distinct(inspection, part);
	check_postcondition(inspection, part);
	if (part->kind != WR_PART_SURFACE && (part->label == NULL || part->label[0] == '\0'))
		add(inspection, "warning", "label", part,
		    "it has no label or description, so a model sees only its name");
	if (part->risk == WR_PART_SOUNDS_RISKY)
		add(inspection, "warning", "risk", part,
		    "it sounds high-risk and does not say so, so a policy that names it lets it "
		    "run "
		    "unreviewed");
}

int wr_contract_check(json_t **out, struct wr_arena *arena, const struct wr_snapshot *page,
		      const struct wr_snapshot *again)
{
	struct inspection inspection = {arena, page, again, wr_json_keep(arena, json_array())};
	size_t declared = 0;

	if (page->http_status >= 400)
		add(&inspection, "error", "page", NULL,
		    wr_arena_printf(arena, "the server answered %d", page->http_status));
	for (size_t i = 0; i < page->flaws.count; i++)
		add(&inspection, "error", "declaration", NULL, page->flaws.items[i]);
	for (size_t i = 0; i < page->part_count; i++) {
		if (page->parts[i].source == WR_FROM_INFERENCE)
			continue;
		declared++;
		check_part(&inspection, &page->parts[i]);
	}
	declared += check_arrivals(&inspection);
	if (declared == 0)
		add(&inspection, "warning", "page", NULL,
		    "the page declares no contract, so all that an agent sees of it is inferred");
	*out = inspection.findings;
	return inspection.out_of_memory || *out == NULL ? wr_no_memory() : WR_OK;
}
