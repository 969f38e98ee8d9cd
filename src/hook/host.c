#include "hook/host.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_load.h"
#include "base/text.h"
#include "inspect/shell.h"

const char *const wr_host_names[] = {"claude", "codex", "cursor", NULL};

static const struct form {
	const char *name;
	enum wr_moment moment;
	bool of_cursor;
	bool can_ask;

	/* For an event that is about one tool, with one argument at the top level. */
	const char *tool;
	const char *argument;
} forms[] = {
	{"PreToolUse", WR_BEFORE, false, true},
	{"PostToolUse", WR_AFTER, false},
	{"PostToolUseFailure", WR_AFTER_FAILURE, false},
	{"beforeShellExecution", WR_BEFORE, true, true, "Shell", "command"},
	{"afterShellExecution", WR_AFTER, true, false, "Shell", "command"},
	{"beforeMCPExecution", WR_BEFORE, true, true},
	{"afterMCPExecution", WR_AFTER, true},
	{"beforeReadFile", WR_BEFORE, true, false, "Read", "file_path"},
	{"preToolUse", WR_BEFORE, true},
	{"postToolUse", WR_AFTER, true},
	{"postToolUseFailure", WR_AFTER_FAILURE, true},
};

static int parse(json_t **out, struct wr_arena *arena, const char *text, size_t length)
{
	static const char *const unused[] = {"tool_response", "tool_output", "output",
					     "result_json",   "content",     "error"};
	json_error_t error;

	/* A tool's output may hold anything, so it is dropped before the strict reading. */
	json_t *loose = wr_json_keep(
		arena, wr_json_load(text, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error));

	if (!json_is_object(loose))
		return wr_fail(WR_INVALID, "the hook's input is not one JSON object");
	for (size_t i = 0; i < WR_COUNT(unused); i++)
		json_object_del(loose, unused[i]);

	char *rest = json_dumps(loose, JSON_COMPACT);

	if (rest == NULL || !wr_arena_defer(arena, free, rest))
		return wr_no_memory();
	return wr_json_parse(out, arena, rest, strlen(rest));
}

/* Codex may give a command as a list of words. */
static int join_command(json_t *args, struct wr_arena *arena)
{
	const json_t *words = wr_json_get(args, "command");
	struct wr_buffer line = {arena};

	for (size_t i = 0; i < json_array_size(words); i++) {
		if (!json_is_string(json_array_get(words, i)))
			return wr_fail(WR_INVALID, "a command's words must be text");
		wr_buffer_text(&line, i > 0 ? " " : "");
		wr_shell_quote(&line, json_string_value(json_array_get(words, i)));
	}
	if (line.failed ||
	    (line.length > 0 && json_object_set_new(args, "command", json_string(line.data)) != 0))
		return wr_no_memory();
	return WR_OK;
}

static int read_tool(struct wr_event *out, struct wr_arena *arena, const struct form *form,
		     const json_t *input)
{
	const char *text = wr_json_text(input, "tool_input");
	int status = WR_OK;

	if (form->tool != NULL) {
		out->tool = form->tool;
		out->args = wr_json_keep(arena, json_pack("{s:s}", form->argument,
							  wr_json_text(input, form->argument)));
		return out->args != NULL
			       ? WR_OK
			       : wr_fail(WR_INVALID, "the event has no \"%s\"", form->argument);
	}
	out->tool = wr_json_text(input, "tool_name");
	out->args = wr_json_get(input, "tool_input");
	if (text != NULL && form->of_cursor)
		status = wr_json_parse(&out->args, arena, text, strlen(text));
	if (status != WR_OK || out->tool == NULL || !json_is_object(out->args))
		return wr_fail(WR_INVALID,
			       "the event needs \"tool_name\", and an object as \"tool_input\"");

	/* A server must not be able to name its tool after one that the policy trusts. */
	if (strstr(form->name, "MCP") != NULL)
		out->tool = wr_arena_printf(arena, "mcp__%s", out->tool);
	if (out->tool == NULL)
		return wr_no_memory();
	return out->host == WR_HOST_CODEX && strcmp(out->tool, "Bash") == 0
		       ? join_command(out->args, arena)
		       : WR_OK;
}

static int read_folder(struct wr_event *out, struct wr_arena *arena, const json_t *input)
{
	const char *workdir = out->host == WR_HOST_CODEX && wr_text_equal(out->tool, "Bash")
				      ? wr_json_text(out->args, "workdir")
				      : NULL;

	out->workspace =
		json_string_value(json_array_get(wr_json_get(input, "workspace_roots"), 0));
	out->cwd = wr_json_text(input, "cwd");
	if (out->cwd == NULL || out->cwd[0] == '\0')
		out->cwd = out->workspace;
	if (out->cwd == NULL || out->cwd[0] != '/')
		return wr_fail(WR_INVALID, "the event needs an absolute path as \"cwd\"");
	if (out->workspace == NULL)
		out->workspace = out->cwd;
	if (workdir != NULL)
		out->cwd = workdir[0] == '/' ? workdir
					     : wr_arena_printf(arena, "%s/%s", out->cwd, workdir);
	return out->cwd != NULL ? WR_OK : wr_no_memory();
}

int wr_event_read(struct wr_event *out, struct wr_arena *arena, enum wr_host host, const char *text,
		  size_t length)
{
	const struct form *form = NULL;
	json_t *input = NULL;
	int status = parse(&input, arena, text, length);

	if (status != WR_OK)
		return status;
	for (size_t i = 0; i < WR_COUNT(forms); i++) {
		if (forms[i].of_cursor == (host == WR_HOST_CURSOR) &&
		    wr_text_equal(forms[i].name, wr_json_text(input, "hook_event_name")))
			form = &forms[i];
	}
	if (form == NULL)
		return wr_fail(WR_INVALID, "\"hook_event_name\" is no tool event of %s",
			       wr_host_names[host]);

	/* Codex runs the tool when it is sent `ask`. In these modes, nobody may be there to ask. */
	const char *mode = wr_json_text(input, "permission_mode");
	bool unattended =
		wr_text_equal(mode, "bypassPermissions") || wr_text_equal(mode, "dontAsk");

	*out = (struct wr_event){
		.host = host,
		.moment = form->moment,
		.session = wr_json_text(input, form->of_cursor ? "conversation_id" : "session_id"),
		.call = form->tool == NULL ? wr_json_text(input, "tool_use_id") : NULL,
		.can_ask = form->can_ask && host != WR_HOST_CODEX && !unattended,
		.can_rewrite = host == WR_HOST_CLAUDE,
	};
	status = read_tool(out, arena, form, input);
	return status == WR_OK ? read_folder(out, arena, input) : status;
}

int wr_host_reply_write(const json_t **out, struct wr_arena *arena, const struct wr_event *event,
			const struct wr_host_reply *reply)
{
	static const char *const words[] = {"deny", "ask", "allow", "allow"};
	const char *word = words[reply->answer];
	bool admits = reply->answer >= WR_ANSWER_PASS;
	json_t *json = NULL;

	*out = NULL;
	if (event->host == WR_HOST_CURSOR) {
		/* Cursor has no neutral answer: it takes silence for a failed hook. */
		json = admits ? json_pack("{s:s}", "permission", word)
			      : json_pack("{s:s, s:s, s:s}", "permission", word, "user_message",
					  reply->reason, "agent_message", reply->reason);
	} else if (reply->answer == WR_ANSWER_PASS || (admits && event->host == WR_HOST_CODEX)) {
		return WR_OK;
	} else {
		json = json_pack("{s:{s:s, s:s, s:s, s:O*}}", "hookSpecificOutput", "hookEventName",
				 "PreToolUse", "permissionDecision", word,
				 "permissionDecisionReason", reply->reason, "updatedInput",
				 reply->args);
	}
	*out = wr_json_keep(arena, json);
	return *out != NULL ? WR_OK : wr_no_memory();
}
