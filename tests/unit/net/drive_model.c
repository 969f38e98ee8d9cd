/*
 * drive_model BASE_URL TURNS PATIENCE_SECONDS ATTEMPT_SECONDS: holds a chat and prints each reply
 * as JSON. It runs the calls to "add" that may run, and skips any other. The key is OPENAI_API_KEY.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"
#include "net/model.h"

static void print_reply(struct wr_arena *arena, const struct wr_reply *reply, int status)
{
	static const char *const faults[] = {"none", "rate-limited", "refused", "failed"};
	static const char *const finishes[] = {"whole", "cut-off", "filtered"};
	struct wr_buffer line = {.arena = arena};

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "fault", faults[reply->fault]);
	wr_json_put_text(&line, "error", status == WR_OK ? NULL : wr_error_message());
	wr_json_put_integer(&line, "attempts", reply->attempts);
	wr_json_put_text(&line, "content", reply->content);
	wr_json_put_text(&line, "finish", finishes[reply->finish]);
	if (reply->has_usage)
		wr_json_put_integer(&line, "tokens",
				    reply->prompt_tokens + reply->completion_tokens);
	wr_json_open(&line, "runnable", '[');
	for (size_t i = 0; i < reply->call_count; i++) {
		if (reply->calls[i].arguments == NULL)
			continue;
		wr_json_next(&line);
		wr_json_write(&line, reply->calls[i].arguments);
	}
	printf("%s]}\n", line.data);
}

static int take_turn(struct wr_model *model, struct wr_chat *chat, int64_t deadline)
{
	struct wr_reply reply;
	int status = wr_model_ask(&reply, model, chat, deadline);
	const char **results = wr_arena_array(chat->arena, reply.call_count + 1, sizeof(char *));

	print_reply(chat->arena, &reply, status);
	for (size_t i = 0; i < reply.call_count; i++) {
		if (reply.calls[i].arguments != NULL && wr_text_equal(reply.calls[i].name, "add"))
			results[i] = "added";
	}
	return status == WR_OK ? wr_chat_add_turn(chat, &reply, results) : status;
}

int main(int count, char **arguments)
{
	struct wr_arena arena = {0};
	struct wr_chat chat = {.arena = &arena, .most_tokens = 100};
	struct wr_model *model = NULL;
	int64_t turns = 0;
	int64_t patience = 0;
	int64_t attempt = 0;

	if (count != 5 || !wr_text_to_count(&turns, arguments[2]) ||
	    !wr_text_to_count(&patience, arguments[3]) || !wr_text_to_count(&attempt, arguments[4]))
		return 2;

	struct wr_model_settings settings = {arguments[1], "mock-1", getenv("OPENAI_API_KEY"),
					     attempt};
	int64_t deadline = wr_time_steady() + patience * WR_SECOND;
	int status = wr_model_open(&model, &arena, &settings);

	if (status != WR_OK)
		fprintf(stderr, "%s\n", wr_error_message());
	wr_chat_say(&chat, "user", "Add these.");
	wr_chat_offer(&chat, "add", "Adds.",
		      wr_json_keep(&arena, json_pack("{s:s}", "type", "object")));
	for (int64_t turn = 0; status == WR_OK && turn < turns; turn++)
		status = take_turn(model, &chat, deadline);
	wr_arena_free(&arena);
	return 0;
}
