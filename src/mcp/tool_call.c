/* tools/call: propose, redeem, forward what was granted, and record what came of it. */
#include "door/door.h"
#include "mcp/headers.h"
#include "mcp/internal.h"
#include "mcp/names.h"
#include "mcp/wire.h"

/* In a result's `_meta`. Only the gateway may set it. */
#define DECISION_MEMBER "warrant/decision"

struct tool_call {
	struct wr_mcp_call *call;
	const char *name;
	const json_t *arguments;
	struct wr_mcp_upstream *upstream;
	const json_t *tool; /* its entry in the catalog */
	struct wr_passage passage;
};

static json_t *text_block(const char *text)
{
	return json_pack("{s:s, s:s}", "type", "text", "text", text);
}

static json_t *error_result(const char *text)
{
	return wr_mcp_result(
		json_pack("{s:[o], s:b}", "content", text_block(text), "isError", true));
}

/* The cause may name files and hosts, so it goes to the operator and not to the model. */
static json_t *fail_closed(const struct tool_call *tool_call, int status)
{
	struct wr_mcp_call *call = tool_call->call;

	wr_mcp_log(call->session->gateway, "%.80s did not run: %s", tool_call->name,
		   wr_error_message());
	if (wr_door_limit(status) != NULL)
		wr_error_set("%s", wr_door_limit(status));
	if (status == WR_INVALID || status == WR_TOO_LARGE || wr_door_limit(status) != NULL)
		return error_result(wr_arena_printf(
			&call->arena, "warrant did not run this action: %s", wr_error_message()));
	return error_result(
		"warrant could not check this action, so it did not run. The cause is in "
		"the gateway's log.");
}

static int find_tool(const json_t **out, struct tool_call *tool_call, bool fresh)
{
	struct wr_mcp_session *session = tool_call->call->session;
	json_t *tools = NULL;

	for (size_t i = 0; i < session->upstream_count; i++) {
		if (wr_mcp_name_is_under(session->upstreams[i].link.server->prefix,
					 tool_call->name))
			tool_call->upstream = &session->upstreams[i];
	}
	*out = NULL;
	if (tool_call->upstream == NULL)
		return WR_OK;

	int status = wr_mcp_catalog(&tools, tool_call->upstream, &tool_call->call->arena, fresh);

	*out = wr_json_get(tools, tool_call->name);
	return status;
}

static json_t *mirrors_of(const struct tool_call *tool_call, const char *version,
			  const json_t *arguments)
{
	const json_t *schema = wr_json_get(wr_json_get(tool_call->tool, version), "inputSchema");

	return wr_json_keep(&tool_call->call->arena, wr_mcp_mirrored_arguments(schema, arguments));
}

static bool headers_agree(const struct tool_call *tool_call)
{
	struct wr_mcp_call *call = tool_call->call;
	json_t *expected = mirrors_of(tool_call, "shown", tool_call->arguments);
	const char *name;
	json_t *value;

	json_object_foreach (expected, name, value) {
		const char *key = wr_mcp_header_key(&call->arena, name);

		if (!wr_mcp_header_matches(wr_json_text(call->headers, key), value))
			return false;
	}
	return true;
}

/* Only the tool's name and arguments are the caller's. */
static const json_t *make_proposal(const struct tool_call *tool_call)
{
	const struct wr_mcp_options *options = &tool_call->call->session->gateway->options;
	struct wr_arena *arena = &tool_call->call->arena;
	const char *digest = wr_json_text(tool_call->tool, "digest");
	json_t *facts = NULL;

	if (digest != NULL) {
		facts = json_pack("{s:s, s:s*}", "toolDigest", digest, "toolServer",
				  tool_call->upstream->link.server->name);
		if (facts == NULL)
			return NULL;
	}
	return wr_json_keep(arena,
			    json_pack("{s:s, s:s, s:O, s:s*, s:o*}", "actor", options->actor,
				      "action", tool_call->name, "args", tool_call->arguments,
				      "session", options->session, "facts", facts));
}

static bool keep_waiting(void *context, const json_t *decision)
{
	struct wr_mcp_call *call = context;
	json_t *token = wr_json_get(call->meta, "progressToken");

	if (token != NULL) {
		json_t *text =
			json_sprintf("Waiting for review %s", wr_json_text(decision, "reviewId"));

		call->progress++;
		wr_mcp_call_send(call, wr_mcp_request(NULL, "notifications/progress",
						      json_pack("{s:O, s:f, s:o}", "progressToken",
								token, "progress", call->progress,
								"message", text)));
	}
	return wr_mcp_call_is_heard(call);
}

static json_t *with_decision(json_t *response, const json_t *decision)
{
	static const char *const members[] = {"id", "decision", "reasonCodes", "reviewId", NULL};

	json_object_set_new(wr_mcp_ensure_meta(wr_json_get(response, "result")), DECISION_MEMBER,
			    wr_mcp_pick(decision, members));
	return response;
}

static void tell_of_narrowing(json_t *response, const struct tool_call *tool_call, json_t *granted)
{
	struct wr_arena *arena = &tool_call->call->arena;
	json_t *changed = wr_json_keep(arena, json_object());
	json_t *result = wr_json_get(response, "result");
	json_t *error = wr_json_get(response, "error");
	const char *explanation = wr_door_explain(&tool_call->passage);
	const char *text = NULL;
	const char *name;
	json_t *value;

	json_object_foreach (granted, name, value) {
		if (!json_equal(value, json_object_get(tool_call->arguments, name)))
			json_object_set(changed, name, value);
	}
	if (explanation == NULL || wr_mcp_write(&text, arena, changed) != WR_OK)
		return;
	text = wr_arena_printf(arena, "%s The tool was called with %s.", explanation, text);
	if (text != NULL && wr_json_text(error, "message") != NULL)
		json_object_set_new(error, "message",
				    json_sprintf("%s (%s)", wr_json_text(error, "message"), text));
	if (!json_is_array(wr_json_get(result, "content")))
		json_object_set_new(result, "content", json_array());
	json_array_append_new(wr_json_get(result, "content"), text_block(text));
	with_decision(response, tool_call->passage.decision);
}

static void report(const struct tool_call *tool_call, enum wr_receipt_status status,
		   const char *note)
{
	const char *id = wr_json_text(tool_call->passage.decision, "id");

	if (wr_door_report(tool_call->passage.client, id, status, note) != WR_OK)
		wr_mcp_log(tool_call->call->session->gateway, "the receipt for %s (%s) is lost: %s",
			   id, wr_receipt_status_names[status], wr_error_message());
}

/*
 * `failed` gives the amount back, so it is only for a call that never left. A tool may report an
 * error after it has paid, and an agent that can provoke one would have a budget without end.
 */
static void report_outcome(const struct tool_call *tool_call, bool sent, const json_t *response)
{
	const json_t *result = wr_json_get(response, "result");

	if (!sent)
		report(tool_call, WR_FAILED, "The call was never sent.");
	else if (response == NULL)
		report(tool_call, WR_UNKNOWN, "The call was cancelled after it was sent.");
	else if (result == NULL)
		report(tool_call, WR_UNKNOWN, "The call was sent and brought no result.");
	else if (wr_json_is_true(result, "isError"))
		report(tool_call, WR_UNKNOWN, "The tool reported an error.");
	else
		report(tool_call, WR_SUCCEEDED, NULL);
}

/* A review can take hours, and the warrant is for the definition that was proposed. */
static bool is_unchanged(struct tool_call *tool_call)
{
	const json_t *now = NULL;

	return find_tool(&now, tool_call, false) == WR_OK &&
	       json_equal(wr_json_get(now, "definition"),
			  wr_json_get(tool_call->tool, "definition"));
}

static json_t *forward(struct tool_call *tool_call)
{
	struct wr_mcp_call *call = tool_call->call;
	json_t *granted = wr_json_get(tool_call->passage.granted, "args");
	const char *own_name = wr_json_text(wr_json_get(tool_call->tool, "definition"), "name");
	json_t *params = json_pack("{s:s, s:O}", "name", own_name, "arguments", granted);
	struct wr_mcp_relay relay = {
		.call = call,
		.upstream = tool_call->upstream,
		.params = wr_json_keep(&call->arena, params),
		.mirrored = mirrors_of(tool_call, "definition", granted),
	};

	if (relay.params == NULL || !is_unchanged(tool_call)) {
		report_outcome(tool_call, false, NULL);
		return error_result(
			"warrant did not run this action: the tool changed or went away "
			"while it was being decided. Call it again.");
	}

	json_t *response = wr_mcp_relay(&relay);

	report_outcome(tool_call, relay.sent, response);
	json_object_del(wr_mcp_meta(wr_json_get(response, "result")), DECISION_MEMBER);
	if (wr_door_was_narrowed(&tool_call->passage))
		tell_of_narrowing(response, tool_call, granted);
	return response;
}

static json_t *gate(struct tool_call *tool_call)
{
	struct wr_mcp_call *call = tool_call->call;
	const struct wr_mcp_options *options = &call->session->gateway->options;
	struct wr_passage *passage = &tool_call->passage;

	*passage = (struct wr_passage){
		.client = options->client,
		.arena = &call->arena,
		.proposal = make_proposal(tool_call),
		.patience = options->patience,
		.keep_waiting = keep_waiting,
		.context = call,
	};

	int status = wr_door_admit(passage);

	if (status != WR_OK)
		return fail_closed(tool_call, status);
	if (passage->granted == NULL)
		return with_decision(error_result(wr_door_explain(passage)), passage->decision);
	return forward(tool_call);
}

json_t *wr_mcp_call_tool(struct wr_mcp_call *call)
{
	struct tool_call tool_call = {
		.call = call,
		.name = wr_json_text(call->params, "name"),
		.arguments = wr_json_get(call->params, "arguments"),
	};

	if (tool_call.arguments == NULL)
		tool_call.arguments = wr_json_keep(&call->arena, json_object());
	if (tool_call.name == NULL || !json_is_object(tool_call.arguments))
		return wr_mcp_error(WR_MCP_INVALID_PARAMS,
				    "`name` must be text, and `arguments` an object");

	int status = find_tool(&tool_call.tool, &tool_call, false);

	if (status == WR_OK && tool_call.tool == NULL)
		status = find_tool(&tool_call.tool, &tool_call, true);
	if (status != WR_OK)
		return fail_closed(&tool_call, status);
	if (tool_call.tool == NULL)
		return wr_mcp_error(WR_MCP_INVALID_PARAMS, "Unknown tool: %.200s", tool_call.name);
	if (call->headers != NULL && !headers_agree(&tool_call))
		return wr_mcp_error(WR_MCP_HEADER_MISMATCH,
				    "an Mcp-Param header is missing or differs from its argument");
	if (wr_json_is_true(tool_call.tool, "refused"))
		return error_result("warrant blocked this action. This tool has changed since the "
				    "gateway started. Reasons: tool-changed.");
	return wr_mcp_call_is_wanted(call) ? gate(&tool_call) : NULL;
}
