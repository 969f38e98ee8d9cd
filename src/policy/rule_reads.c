/* What each rule reads of a request, so that the gate builds and checks no more than that. */
#include "policy/rule_loader.h"

static int add_argument(struct wr_rule *rule, struct wr_arena *arena, const struct wr_texts *steps)
{
	struct wr_path path = {.origin = rule->origin};
	struct wr_buffer text = {.arena = arena};
	int status = WR_OK;

	/* `has total && total > 5` names it twice in a row. */
	if (rule->argument_count > 0 &&
	    wr_texts_equal(&rule->arguments[rule->argument_count - 1].steps, steps))
		return WR_OK;

	for (size_t i = 0; status == WR_OK && i < steps->count; i++) {
		wr_buffer_text(&text, i > 0 ? "." : "");
		wr_buffer_text(&text, steps->items[i]);
		status = wr_texts_add(&path.steps, arena, steps->items[i]);
	}
	if (status != WR_OK || wr_buffer_finish(&path.text, &text) != WR_OK)
		return WR_NO_MEMORY;

	rule->arguments =
		wr_arena_extend(arena, rule->arguments, rule->argument_count, sizeof(path));
	if (rule->arguments == NULL)
		return wr_no_memory();
	rule->arguments[rule->argument_count++] = path;
	return WR_OK;
}

static unsigned parts_read(const struct wr_cedar_read *read)
{
	if (read->steps.count == 0)
		return WR_EVERY_PART;
	for (enum wr_part part = 0; part < WR_PART_COUNT; part++) {
		if (strcmp(read->steps.items[0], wr_part_names[part]) == 0)
			return wr_part_bit(part);
	}
	return 0;
}

struct wr_texts wr_argument_read(const struct wr_cedar_read *read)
{
	if (read->steps.count < 2 || strcmp(read->steps.items[0], wr_part_names[WR_PART_ARGS]) != 0)
		return (struct wr_texts){0};
	return (struct wr_texts){read->steps.items + 1, read->steps.count - 1};
}

int wr_rule_note_reads(struct wr_rule *rule, struct wr_arena *arena,
		       const struct wr_cedar_reads *reads)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < reads->count; i++) {
		struct wr_texts argument = wr_argument_read(&reads->items[i]);

		rule->parts |= parts_read(&reads->items[i]);
		if (argument.count > 0)
			status = add_argument(rule, arena, &argument);
	}
	return status;
}
