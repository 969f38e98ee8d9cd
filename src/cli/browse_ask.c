/* Questions to the person at the terminal. They go to standard error, so --json stays whole. */
#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "cli/browse.h"
#include "cli/output.h"

#define LONGEST_ANSWER 4096

/* Null at the end of input, and on a signal. */
static const char *read_answer(struct wr_arena *arena, const char *prompt)
{
	char line[LONGEST_ANSWER];
	size_t length = 0;

	fputs(prompt, stderr);
	if (cli_browse_is_interrupted() || fgets(line, sizeof(line), stdin) == NULL) {
		fputc('\n', stderr);
		return NULL;
	}

	const char *answer = wr_text_trim(&length, line);

	return wr_arena_copy(arena, answer, wr_text_valid_length(answer, length));
}

static void show(struct wr_arena *arena, const char *label, const json_t *value)
{
	const char *text = json_string_value(value);

	if (text == NULL && json_object_size(value) > 0)
		wr_json_canonical(&text, arena, value);
	if (text != NULL)
		cli_complain("  %-10s %s", label, text);
}

static void show_held(struct wr_arena *arena, const json_t *held)
{
	const json_t *page = wr_json_get(held, "page");

	cli_complain("%s on %s needs your approval", cli_text(held, "action"),
		     cli_text(held, "origin"));
	show(arena, "label", wr_json_get(page, "label"));
	show(arena, "in", wr_json_get(page, "owner"));
	show(arena, "opened", wr_json_get(page, "opened"));
	show(arena, "arguments", wr_json_get(wr_json_get(held, "operation"), "args"));
	show(arena, "fields", wr_json_get(page, "fields"));
	show(arena, "expects", wr_json_get(held, "expectedEvidence"));
	show(arena, "why", wr_json_get(held, "reason"));
	show(arena, "", wr_json_get(held, "doubt"));
}

static enum wr_consent read_consent(struct wr_arena *arena)
{
	static const char *const words[] = {"n", "no", "y", "yes", "a", "all", NULL};
	static const enum wr_consent meanings[] = {WR_CONSENT_NO, WR_CONSENT_ONCE, WR_CONSENT_ALL};

	for (;;) {
		const char *answer = read_answer(arena, "Run it? [y]es, [n]o, or [a]ll like it: ");

		if (answer == NULL)
			return WR_CONSENT_NONE;
		if (wr_text_find(words, answer) >= 0)
			return meanings[wr_text_find(words, answer) / 2];
	}
}

enum wr_consent cli_browse_consent(void *context, const json_t *held)
{
	struct wr_arena arena = {0};

	(void)context;
	show_held(&arena, held);

	enum wr_consent consent = read_consent(&arena);

	wr_arena_free(&arena);
	return consent;
}

const char *cli_browse_answer(void *context, struct wr_arena *arena, const char *question)
{
	(void)context;
	cli_complain("the model asks: %s", question);

	const char *answer = read_answer(arena, "Your answer: ");

	return answer != NULL && answer[0] != '\0' ? answer : NULL;
}
