#include "store/postgres_memo.h"

#include <string.h>

#include "base/text.h"

#define KEY_OVERHEAD 256

bool wr_memo_get(const char **out, const struct wr_memo *memo, const char *space, const char *key)
{
	const json_t *value = json_object_get(json_object_get(memo->known, space), key);

	*out = json_string_value(value);
	return value != NULL;
}

bool wr_memo_seek(struct wr_pair *out, const struct wr_memo *memo, const char *space,
		  const char *from, enum wr_direction direction)
{
	for (size_t i = 0; i < WR_MEMO_SEEKS && i < memo->seek_count; i++) {
		const struct wr_memo_seek *seek = &memo->seeks[i];

		if (seek->direction != direction || !wr_text_equal(seek->space, space) ||
		    strcmp(seek->from, from) != 0)
			continue;
		*out = (struct wr_pair){seek->found};
		return seek->found == NULL || wr_memo_get(&out->value, memo, space, seek->found);
	}
	return false;
}

/* Keys and values are bytes, so they are not checked as UTF-8. */
static int set(json_t **spaces, const char *space, const char *key, const char *value)
{
	if (*spaces == NULL)
		*spaces = json_object();
	if (json_object_get(*spaces, space) == NULL)
		json_object_set_new_nocheck(*spaces, space, json_object());

	json_t *keys = json_object_get(*spaces, space);
	json_t *item = value != NULL ? json_string_nocheck(value) : json_null();

	return json_object_set_new_nocheck(keys, key, item) == 0 ? WR_OK : wr_no_memory();
}

int wr_memo_note_value(struct wr_memo *memo, const char *space, const char *key, const char *value)
{
	memo->bytes += KEY_OVERHEAD + strlen(key) + (value != NULL ? strlen(value) : 0);
	return set(&memo->known, space, key, value);
}

int wr_memo_note_seek(struct wr_memo *memo, const char *space, const char *from,
		      enum wr_direction direction, struct wr_pair found)
{
	struct wr_memo_seek seek = {wr_arena_string(&memo->arena, space),
				    wr_arena_string(&memo->arena, from), direction};

	if (found.key != NULL)
		seek.found = wr_arena_string(&memo->arena, found.key);
	if (seek.space == NULL || seek.from == NULL || (found.key != NULL && seek.found == NULL))
		return wr_no_memory();
	memo->seeks[memo->seek_count++ % WR_MEMO_SEEKS] = seek;
	memo->bytes += KEY_OVERHEAD + strlen(from);
	return found.key != NULL ? wr_memo_note_value(memo, space, found.key, found.value) : WR_OK;
}

static bool comes_by(const char *key, const char *limit, enum wr_direction direction)
{
	int order = strcmp(key, limit);

	return direction == WR_FORWARD ? order <= 0 : order >= 0;
}

/* Whether the seek passed over this key's place, or ended on it. */
static bool covers(const struct wr_memo_seek *seek, const char *space, const char *key)
{
	return wr_text_equal(seek->space, space) && comes_by(seek->from, key, seek->direction) &&
	       (seek->found == NULL || comes_by(key, seek->found, seek->direction));
}

static int correct_seeks(struct wr_memo *memo, const char *space, const char *key, bool exists)
{
	const char *copy = NULL;

	for (size_t i = 0; i < WR_MEMO_SEEKS && i < memo->seek_count; i++) {
		struct wr_memo_seek *seek = &memo->seeks[i];

		if (!covers(seek, space, key))
			continue;
		if (!exists) {
			if (wr_text_equal(seek->found, key))
				seek->space = NULL;
			continue;
		}
		if (copy == NULL)
			copy = wr_arena_string(&memo->arena, key);
		if (copy == NULL)
			return wr_no_memory();
		seek->found = copy;
	}
	return WR_OK;
}

int wr_memo_put(struct wr_memo *memo, const char *space, const char *key, const char *value)
{
	int status = set(&memo->unsent, space, key, value);

	if (status == WR_OK)
		status = wr_memo_note_value(memo, space, key, value);
	return status == WR_OK ? correct_seeks(memo, space, key, value != NULL) : status;
}

static int send_space(json_t *keys, const char *space, wr_memo_sender *send, void *context)
{
	const char *key;
	const json_t *value;

	json_object_foreach (keys, key, value) {
		int status = send(context, space, key, json_string_value(value));

		if (status != WR_OK)
			return status;
	}
	json_object_clear(keys);
	return WR_OK;
}

int wr_memo_send(struct wr_memo *memo, const char *space, wr_memo_sender *send, void *context)
{
	const char *name;
	json_t *keys;

	json_object_foreach (memo->unsent, name, keys) {
		bool is_wanted = space == NULL || strcmp(space, name) == 0;
		int status = is_wanted ? send_space(keys, name, send, context) : WR_OK;

		if (status != WR_OK)
			return status;
	}
	return WR_OK;
}

void wr_memo_forget(struct wr_memo *memo)
{
	json_decref(memo->known);
	json_decref(memo->unsent);
	wr_arena_free(&memo->arena);
	*memo = (struct wr_memo){0};
}
