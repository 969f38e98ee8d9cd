#include "net/model_secret.h"

#include <string.h>

#include "base/json_write.h"

/* Works on decoded text, since JSON can spell one key in many ways. */
static int strike_from_text(json_t *string, const char *secret)
{
	const char *text = json_string_value(string);

	if (strstr(text, secret) == NULL)
		return WR_OK;

	struct wr_arena arena = {0};
	char *copy = wr_arena_string(&arena, text);

	for (char *place = copy; place != NULL && (place = strstr(place, secret)) != NULL;) {
		memset(place, '*', strlen(secret));
		place += strlen(secret);
	}

	bool done = copy != NULL && json_string_set(string, copy) == 0;

	wr_arena_free(&arena);
	return done ? WR_OK : wr_no_memory();
}

int wr_model_strike(json_t *json, const char *secret)
{
	int status = WR_OK;
	const char *name;
	json_t *member;

	if (secret == NULL)
		return WR_OK;
	if (json_is_string(json))
		return strike_from_text(json, secret);
	for (size_t i = 0; status == WR_OK && i < json_array_size(json); i++)
		status = wr_model_strike(json_array_get(json, i), secret);
	json_object_foreach (json, name, member) {
		if (status == WR_OK)
			status = wr_model_strike(member, secret);
	}
	return status;
}

/* Arguments are JSON inside JSON, so they could spell the key in yet another way, or as a name. */
int wr_model_strike_from_call(struct wr_tool_call *call, struct wr_arena *arena, const char *secret)
{
	const char *text = NULL;

	if (secret == NULL || call->arguments == NULL)
		return WR_OK;

	int status = wr_model_strike((json_t *)call->arguments, secret);

	if (status == WR_OK)
		status = wr_json_canonical(&text, arena, call->arguments);
	if (status == WR_OK && strstr(text, secret) != NULL) {
		call->arguments = NULL;
		call->problem = "Error: the arguments hold the key, so nothing ran.";
	}
	return status;
}
