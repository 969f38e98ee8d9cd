#include "browse/agent/recipes.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/agent/evidence.h"

#define MOST_SHOWN 3
#define LARGEST_RECIPE 8192
#define REDACTED "[redacted]"

struct cleaning {
	struct wr_arena *arena;
	const json_t *harmless;
	struct wr_texts secrets;
};

/* A step that did not run never showed what kind of control it is for. */
static bool may_be_secret(const struct cleaning *cleaning, const json_t *holder, const char *name)
{
	if (strcasestr(name, "password") != NULL || strcasestr(name, "passphrase") != NULL)
		return true;
	if (!wr_text_equal(name, "value") ||
	    !wr_text_equal(wr_json_text(holder, "op"), "setControl"))
		return false;
	for (size_t i = 0; i < json_array_size(cleaning->harmless); i++) {
		if (json_equal(json_array_get(cleaning->harmless, i), holder))
			return false;
	}
	return true;
}

static int take_secret(struct cleaning *cleaning, json_t *holder, const char *name)
{
	const json_t *value = json_object_get(holder, name);
	const char *text = NULL;
	int status = WR_OK;

	if (json_is_string(value))
		text = wr_arena_string(cleaning->arena, json_string_value(value));
	else
		status = wr_json_canonical(&text, cleaning->arena, value);
	if (status == WR_OK && !wr_text_equal(text, ""))
		status = wr_texts_add(&cleaning->secrets, cleaning->arena, text);
	if (status == WR_OK && json_object_set_new(holder, name, json_string(REDACTED)) != 0)
		return wr_no_memory();
	return status;
}

static int take_secrets(struct cleaning *cleaning, json_t *value)
{
	int status = WR_OK;
	const char *name;
	json_t *member;

	for (size_t i = 0; status == WR_OK && i < json_array_size(value); i++)
		status = take_secrets(cleaning, json_array_get(value, i));
	json_object_foreach (value, name, member) {
		bool is_scalar = json_is_string(member) || json_is_number(member);

		if (status == WR_OK)
			status = is_scalar && may_be_secret(cleaning, value, name)
					 ? take_secret(cleaning, value, name)
					 : take_secrets(cleaning, member);
	}
	return status;
}

static size_t secret_length_at(const struct cleaning *cleaning, const char *text)
{
	size_t longest = 0;

	for (size_t i = 0; i < cleaning->secrets.count; i++) {
		const char *rest = wr_text_after(text, cleaning->secrets.items[i]);

		if (rest != NULL && (size_t)(rest - text) > longest)
			longest = (size_t)(rest - text);
	}
	return longest;
}

static int strike_from_text(const struct cleaning *cleaning, json_t *value)
{
	struct wr_buffer struck = {.arena = cleaning->arena};

	for (const char *rest = json_string_value(value); *rest != '\0';) {
		size_t length = secret_length_at(cleaning, rest);

		if (length > 0)
			wr_buffer_text(&struck, REDACTED);
		else
			wr_buffer_char(&struck, *rest);
		rest += length > 0 ? length : 1;
	}
	if (wr_buffer_finish(NULL, &struck) != WR_OK || json_string_set(value, struck.data) != 0)
		return wr_no_memory();
	return WR_OK;
}

/* The goal may spell a password out, and so may a prediction or the answer. */
static int strike(const struct cleaning *cleaning, json_t *value)
{
	int status = WR_OK;
	const char *name;
	json_t *member;

	if (json_is_string(value) && !wr_text_equal(json_string_value(value), REDACTED))
		return strike_from_text(cleaning, value);
	for (size_t i = 0; status == WR_OK && i < json_array_size(value); i++)
		status = strike(cleaning, json_array_get(value, i));
	json_object_foreach (value, name, member) {
		if (status == WR_OK && !wr_text_equal(name, "op"))
			status = strike(cleaning, member);
	}
	return status;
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

int wr_recipes_store(struct wr_memory *memory, const struct wr_recipe *recipe)
{
	struct cleaning cleaning = {memory->arena, recipe->harmless};
	json_t *row = wr_json_keep(memory->arena, json_pack("{s:o, s:s}", "program",
							    json_deep_copy(recipe->program), "goal",
							    recipe->goal));

	if (row == NULL)
		return wr_no_memory();
	if (json_dumpb(row, NULL, 0, JSON_COMPACT) > LARGEST_RECIPE)
		return WR_OK;

	int status = take_secrets(&cleaning, row);

	if (status == WR_OK)
		status = strike(&cleaning, row);
	return status == WR_OK ? put(memory, recipe->signature, row) : status;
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
