/* How a guard asks for its history, and leaves notes for later decisions. */
#include "base/json_write.h"
#include "gate/guard.h"

const char *wr_case_key(struct wr_case *c, const char *const *parts, size_t count)
{
	struct wr_buffer key = {.arena = c->arena};
	const char *text = "";

	for (size_t i = 0; i < count; i++) {
		if (parts[i] != NULL)
			wr_json_write_string(&key, parts[i]);
		wr_buffer_char(&key, ',');
	}
	if (wr_buffer_finish(&text, &key) != WR_OK)
		c->out_of_memory = true;
	return key.failed ? "" : text;
}

void wr_case_ask(struct wr_case *c, struct wr_question question)
{
	struct wr_survey *survey = c->survey;

	if (survey->question_count == WR_MOST_QUESTIONS)
		return;

	struct wr_question *questions = wr_arena_extend(c->arena, survey->questions,
							survey->question_count, sizeof(question));

	if (questions == NULL) {
		c->out_of_memory = true;
		return;
	}
	questions[survey->question_count++] = question;
	survey->questions = questions;
}

void wr_case_note(struct wr_case *c, const char *topic, const char *text)
{
	struct wr_survey *survey = c->survey;

	if (survey->notes == NULL)
		survey->notes = wr_json_keep(c->arena, json_object());
	if (json_object_set_new(survey->notes, topic, json_string(text)) != 0)
		c->out_of_memory = true;
}

const struct wr_history *wr_case_history(const struct wr_case *c, const char *topic, int64_t item)
{
	for (size_t i = 0; i < c->facts->history_count; i++) {
		const struct wr_history *history = &c->facts->histories[i];

		if (history->item == item && wr_text_equal(history->topic, topic))
			return history;
	}
	return NULL;
}

const char *wr_case_noted(const struct wr_case *c, const char *topic)
{
	return wr_json_text(c->facts->notes, topic);
}
