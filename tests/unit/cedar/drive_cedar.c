/*
 * Plain Cedar over JSON Lines. Each line in is {"policies", "entities", "principal", "action",
 * "resource", "context"} in Cedar's own JSON format. Each line
 * out is {"parsed": false, "message"}, or {"parsed": true} with "decision", "reasons" and "errors",
 * where policies are numbered from 0.
 */
#include "cedar_json.h"

static json_t *answer_line(const json_t *line)
{
	struct wr_cedar_text text = read_text(json_object_get(line, "policies"));
	struct wr_cedar_position where;
	struct wr_cedar_rules rules;
	struct wr_cedar_answer answer;

	if (wr_cedar_parse(&rules, &where, &arena, text.bytes, text.length) != WR_OK)
		return json_pack("{s:b, s:s}", "parsed", false, "message", wr_error_message());

	struct wr_cedar_request request =
		read_request(line, read_entities(json_object_get(line, "entities")));

	require(wr_cedar_authorize(&answer, &arena, list_rules(&rules), rules.count, &request) ==
		WR_OK);
	return describe(&answer, &rules);
}

int main(void)
{
	char *text = NULL;
	size_t capacity = 0;

	while (getline(&text, &capacity, stdin) > 0) {
		json_t *line = wr_json_keep(&arena, json_loads(text, JSON_ALLOW_NUL, NULL));

		require(line != NULL);
		require(json_dumpf(wr_json_keep(&arena, answer_line(line)), stdout, 0) == 0);
		putchar('\n');
		wr_arena_reset(&arena);
	}
	free(text);
	wr_arena_free(&arena);
	return 0;
}
