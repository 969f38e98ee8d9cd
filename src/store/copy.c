#include "store/copy.h"

#include "base/texts.h"

struct copy {
	struct wr_store *to;
	int64_t present;
	struct wr_arena arena;
	struct wr_texts old_spaces;
};

static int copy_row(void *context, const struct wr_row *row)
{
	const struct copy *copy = context;
	struct wr_store *to = copy->to;

	if (row->index < 0 || row->index >= copy->present)
		return to->backend->row_append(to, row);
	return row->payload == NULL ? to->backend->payload_erase(to, row->index) : WR_OK;
}

static int note_space(void *context, const char *space, const char *key, const char *value)
{
	struct copy *copy = context;

	(void)key;
	(void)value;
	if (wr_texts_contain(&copy->old_spaces, space))
		return WR_OK;
	return wr_texts_add(&copy->old_spaces, &copy->arena, wr_arena_string(&copy->arena, space));
}

static int copy_value(void *context, const char *space, const char *key, const char *value)
{
	struct wr_store *to = context;

	return to->backend->state_put(to, space, key, value);
}

int wr_store_copy(struct wr_store *to, struct wr_store *from, int64_t present)
{
	struct copy copy = {to, present};
	int status = from->backend->row_scan(from, INT64_MIN, WR_FORWARD, copy_row, &copy);

	if (status == WR_OK)
		status = to->backend->state_scan(to, NULL, note_space, &copy);
	for (size_t i = 0; status == WR_OK && i < copy.old_spaces.count; i++)
		status = to->backend->state_clear(to, copy.old_spaces.items[i]);
	if (status == WR_OK)
		status = from->backend->state_scan(from, NULL, copy_value, to);
	wr_arena_free(&copy.arena);
	return status;
}
