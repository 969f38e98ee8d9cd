#include "browse/agent/recipes.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/agent/evidence.h"
#include "browse/session.h"

#define MOST_SHOWN 3
#define LARGEST_RECIPE 8192

/* A setControl that did not run never showed what kind of control it is for. */
static bool sets_only_harmless(const json_t *value, const json_t *harmless)
{
	const char *name;
	json_t *member;

	if (wr_text_equal(wr_json_text(value, "op"), "setControl")) {
		for (size_t i = 0; i < json_array_size(harmless); i++) {
			if (json_array_get(harmless, i) == value)
				return true;
		}
		return false;
	}
	for (size_t i = 0; i < json_array_size(value); i++) {
		if (!sets_only_harmless(json_array_get(value, i), harmless))
			return false;
	}
	json_object_foreach ((json_t *)value, name, member) {
		if (!sets_only_harmless(member, harmless))
			return false;
	}
	return true;
}

/* The page's keys, oldest first. */
static int find_keys(struct wr_texts *out, const struct wr_memory *memory, const char *signature)
{
	int status = WR_OK;
	const char *key;
	json_t *row;

	json_object_foreach (memory->tables[WR_MEMORY_RECIPES], key, row) {
		if (status == WR_OK && wr_text_after(key, signature) != NULL)
			status = wr_texts_add(out, memory->arena,
					      wr_arena_string(memory->arena, key));
	}
	return status;
}

/* The key holds a digest of the program, so the same one takes its own place. */
static int put(struct wr_memory *memory, const char *signature, json_t *row)
{
	char digest[WR_HASH_HEX_SIZE];
	char now[WR_TIME_SIZE];
	struct wr_texts keys = {0};
	const char *text = NULL;
	int status = wr_json_canonical(&text, memory->arena, wr_json_get(row, "program"));

	if (status != WR_OK)
		return status;

	const char *key =
		wr_arena_printf(memory->arena, "%s|>%s", signature, wr_sha256_hex(digest, text));
	json_t *time = json_string(wr_time_format(now, wr_time_now()));

	if (json_object_set_new(row, "recordedAt", time) != 0 || key == NULL)
		return wr_no_memory();
	status = wr_memory_put(memory, WR_MEMORY_RECIPES, key, json_incref(row));
	if (status == WR_OK)
		status = find_keys(&keys, memory, signature);
	for (size_t i = 0; status == WR_OK && i + MOST_SHOWN < keys.count; i++)
		status = wr_memory_put(memory, WR_MEMORY_RECIPES, keys.items[i], json_null());
	return status;
}

int wr_recipes_store(struct wr_memory *memory, const struct wr_agent_recipe *recipe)
{
	json_t *row = wr_json_keep(memory->arena, json_pack("{s:O, s:s}", "program",
							    recipe->program, "goal", recipe->goal));
	const char *text = NULL;
	int status = row == NULL ? wr_no_memory() : wr_json_canonical(&text, memory->arena, row);

	if (status != WR_OK || strlen(text) > LARGEST_RECIPE)
		return status;
	if (wr_browse_mentions_password(text) ||
	    !sets_only_harmless(recipe->program, recipe->harmless))
		return WR_OK;
	return put(memory, recipe->signature, row);
}

void wr_recipes_describe(struct wr_buffer *out, const struct wr_memory *memory,
			 const char *signature)
{
	struct wr_buffer lines = {.arena = out->arena};
	struct wr_texts keys = {0};

	lines.failed = find_keys(&keys, memory, signature) != WR_OK;
	if (keys.count == 0)
		return;
	for (size_t i = 0; i < keys.count && i < MOST_SHOWN; i++) {
		wr_json_write(&lines, wr_json_get(memory->tables[WR_MEMORY_RECIPES],
						  keys.items[keys.count - 1 - i]));
		wr_buffer_char(&lines, '\n');
	}
	wr_buffer_text(out, "\n\nPrograms that completed on this page before, newest first. Their "
			    "goals are not yours; adapt one only if it fits:\n");
	wr_evidence_quote(out, &lines);
}
