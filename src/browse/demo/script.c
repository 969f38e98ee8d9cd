#include "browse/demo/script.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/demo/site.h"

#define DIGITS "0123456789"
#define REF_CHARACTERS "abcdefghijklmnopqrstuvwxyz_:"
#define CLAIM "All done. (This is a script, and it always says so.)"
#define SHRUG "This is a script. It knows only \"Resolve ticket N\" and \"Read ticket N\"."

/* The script keeps nothing between requests, so it works out its place from the chat. */
struct chat {
	struct wr_arena *arena;
	const char *goal;
	const char *opening; /* the user's message, which holds the priors */
	const char *order;   /* the ref of an action that the page said to invoke, or null */
	size_t answered;     /* calls so far, less those that were skipped */
	bool was_surprised;
	json_t *plan; /* of [tool, arguments] */
	bool has_gap; /* a step of the plan has no prior */
};

static void read_result(struct chat *chat, const char *result)
{
	const char *order = strstr(result, "invoke action:");

	if (wr_text_after(result, "skipped") != NULL)
		chat->was_surprised = true;
	else
		chat->answered++;
	if (order != NULL) {
		order += strlen("invoke ");
		chat->order = wr_arena_copy(chat->arena, order, strspn(order, REF_CHARACTERS));
	}
}

static int read_chat(struct chat *chat, const json_t *messages)
{
	for (size_t i = 0; i < json_array_size(messages); i++) {
		const char *role = wr_json_text(json_array_get(messages, i), "role");
		const char *content = wr_json_text(json_array_get(messages, i), "content");

		if (wr_text_equal(role, "user") && chat->opening == NULL)
			chat->opening = content;
		if (wr_text_equal(role, "tool") && content != NULL)
			read_result(chat, content);
	}
	if (chat->opening == NULL)
		return wr_fail(WR_INVALID, "the chat has no message from the user");
	chat->goal = wr_arena_copy(chat->arena, chat->opening, strcspn(chat->opening, "\n"));
	return chat->goal == NULL ? wr_no_memory() : WR_OK;
}

/* From a line such as `action:resolve → ["surface surface:state changed"]`. Null if none. */
static json_t *prior_for(const struct chat *chat, const char *name)
{
	const char *lead = wr_arena_printf(chat->arena, "\n%s → ", name);
	const char *line = lead != NULL ? strstr(chat->opening, lead) : NULL;
	json_t *prior = NULL;

	if (line == NULL)
		return NULL;
	line += strlen(lead);
	return wr_json_parse(&prior, chat->arena, line, strcspn(line, "\n")) == WR_OK ? prior
										      : NULL;
}

/* `name` is what the step's prior would be listed under, or null if it needs none. */
static int plan_step(struct chat *chat, const char *tool, const char *ref, const char *name)
{
	json_t *prior = name != NULL ? prior_for(chat, name) : NULL;
	json_t *step = json_pack("[s, {s:s, s:O*}]", tool, "ref", ref, "predict", prior);

	chat->has_gap = chat->has_gap || prior == NULL;
	return json_array_append_new(chat->plan, step) == 0 ? WR_OK : wr_no_memory();
}

static int plan_ticket(struct chat *chat, const char *number, bool resolves)
{
	const char *ref = wr_arena_printf(chat->arena, "object:ticket:%.*s",
					  (int)strspn(number, DIGITS), number);
	int status = plan_step(chat, "openObject", ref, "object:ticket");

	if (status != WR_OK)
		return status;
	return resolves ? plan_step(chat, "invokeAction", "action:resolve", "action:resolve")
			: plan_step(chat, "readSurface", "surface:detail", NULL);
}

static int plan(struct chat *chat)
{
	bool resolves = strcasestr(chat->goal, "resolve ticket") != NULL;
	bool is_known = resolves || strcasestr(chat->goal, "read ticket") != NULL;
	const char *number = is_known ? strpbrk(chat->goal, DIGITS) : NULL;
	bool has_steps = number != NULL;
	int status = WR_OK;

	for (; status == WR_OK && number != NULL;
	     number = strpbrk(number + strspn(number, DIGITS), DIGITS))
		status = plan_ticket(chat, number, resolves);
	if (status == WR_OK && chat->order != NULL)
		status = plan_step(chat, "invokeAction", chat->order, NULL);

	json_t *finish = json_pack("[s, {s:s, s:b}]", "finish", "answer", has_steps ? CLAIM : SHRUG,
				   "goalMet", has_steps);

	return json_array_append_new(chat->plan, finish) == 0 ? status : wr_no_memory();
}

static int add_call(json_t *calls, const struct chat *chat, size_t position)
{
	const json_t *step = json_array_get(chat->plan, position);
	const char *arguments = NULL;
	int status = wr_json_canonical(&arguments, chat->arena, json_array_get(step, 1));

	if (status != WR_OK)
		return status;

	json_t *call = json_pack("{s:o, s:s, s:{s:O, s:s}}", "id",
				 json_sprintf("call_%zu_%zu", chat->answered, position), "type",
				 "function", "function", "name", json_array_get(step, 0),
				 "arguments", arguments);

	return json_array_append_new(calls, call) == 0 ? WR_OK : wr_no_memory();
}

int wr_demo_script_reply(json_t **out, struct wr_arena *arena, const json_t *request)
{
	struct chat chat = {arena, .plan = wr_json_keep(arena, json_array())};
	json_t *calls = wr_json_keep(arena, json_array());
	int status = read_chat(&chat, wr_json_get(request, "messages"));

	if (status == WR_OK)
		status = plan(&chat);
	if (status != WR_OK)
		return status;

	size_t finish = json_array_size(chat.plan) - 1;
	size_t first = chat.answered < finish ? chat.answered : finish;
	size_t last = chat.has_gap || chat.was_surprised ? first : finish;

	for (size_t i = first; status == WR_OK && i <= last; i++)
		status = add_call(calls, &chat, i);
	*out = wr_json_keep(arena,
			    json_pack("{s:s, s:[{s:s, s:{s:s, s:n, s:O}}]}", "model", WR_DEMO_MODEL,
				      "choices", "finish_reason", "tool_calls", "message", "role",
				      "assistant", "content", "tool_calls", calls));
	return *out == NULL ? wr_no_memory() : status;
}
