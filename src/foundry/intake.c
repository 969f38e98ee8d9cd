#include "foundry/intake.h"

#include <ctype.h>
#include <string.h>

#include "base/json_load.h"
#include "base/text.h"
#include "foundry/intake_reader.h"

#define LONGEST_NAME 160

void wr_intake_warn(struct wr_intake *intake, const char *text)
{
	if (intake->status == WR_OK)
		intake->status = wr_texts_add(
			&intake->offers->warnings, intake->arena,
			wr_arena_printf(intake->arena, "%s: %s", intake->source->file, text));
}

const char *wr_intake_kept(struct wr_intake *intake, const char *text)
{
	if (text == NULL && intake->status == WR_OK)
		intake->status = wr_no_memory();
	return text != NULL ? text : "";
}

void wr_intake_begin(struct wr_intake *intake, const json_t *node)
{
	const char *summary = wr_json_text(node, "summary");

	if (summary == NULL || summary[0] == '\0')
		summary = wr_json_text(node, "description");
	intake->offer = (struct wr_offer){.source = intake->source, .summary = summary};
	intake->offer_visits = 0;
}

void wr_intake_end(struct wr_intake *intake)
{
	if (intake->status == WR_OK)
		intake->status = wr_offers_add(intake->offers, &intake->offer);
}

const char *wr_intake_plain_name(struct wr_intake *intake, const char *text, const char *kept)
{
	struct wr_buffer name = {.arena = intake->arena};
	bool after_gap = false;

	for (; *text != '\0' && name.length < LONGEST_NAME; text++) {
		bool is_plain = isalnum((unsigned char)*text) || strchr(kept, *text) != NULL;

		if (is_plain && after_gap && name.length > 0)
			wr_buffer_char(&name, '_');
		if (is_plain)
			wr_buffer_char(&name, *text);
		after_gap = !is_plain;
	}
	wr_buffer_text(&name, name.length == 0 ? WR_UNNAMED : "");
	return wr_intake_kept(intake, name.failed ? NULL : name.data);
}

/* Looser than wr_json_parse(): schemas give bounds beyond 64 bits, and no number is used here. */
static int read_json(json_t **out, struct wr_arena *arena, const char *file, const char *text)
{
	json_error_t error;
	json_t *value = wr_json_load(
		text, strlen(text),
		JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);

	if (value == NULL && json_error_code(&error) != json_error_stack_overflow)
		return wr_fail(WR_INVALID, "%s:%d: invalid JSON: %s", file, error.line, error.text);
	if (value != NULL && wr_json_keep(arena, value) == NULL)
		return wr_no_memory();
	if (value == NULL || wr_json_depth(value) > WR_INTAKE_MAX_DEPTH)
		return wr_fail(WR_TOO_LARGE, "%s: nested more than %d deep", file,
			       WR_INTAKE_MAX_DEPTH);
	*out = value;
	return WR_OK;
}

static const json_t *find_tools(const json_t *root)
{
	const json_t *result = wr_json_get(root, "result");

	return json_is_array(root) ? root : wr_json_get(result != NULL ? result : root, "tools");
}

static void read_format(struct wr_intake *intake)
{
	const json_t *root = intake->root;
	const json_t *tools = find_tools(root);

	intake->source->title = wr_json_text(wr_json_get(root, "info"), "title");
	if (wr_json_get(root, "openapi") != NULL)
		wr_intake_openapi(intake);
	else if (wr_json_get(root, "asyncapi") != NULL)
		wr_intake_asyncapi(intake);
	else if (json_is_array(tools))
		wr_intake_mcp(intake, tools);
	else if (wr_json_get(root, "jobs") != NULL)
		wr_intake_workflow(intake);
	else if (wr_json_get(root, "swagger") != NULL)
		intake->status = wr_fail(WR_INVALID, "this is Swagger 2.0; convert it to OpenAPI 3 "
						     "first, for example with swagger2openapi");
	else
		intake->status = wr_fail(
			WR_INVALID, "this is not a description that can be drafted; it needs "
				    "`openapi`, `asyncapi`, a list of MCP `tools` or CI `jobs`");
}

static int explain_emptiness(const struct wr_intake *intake)
{
	void *first = json_object_iter(intake->unfollowed);

	if (first == NULL)
		return wr_fail(WR_INVALID, "it describes no operation, tool or job to draft");
	return wr_fail(WR_INVALID,
		       "its operations are behind references such as \"%.120s\", and nothing "
		       "outside the file is fetched; bundle the description into one file",
		       json_object_iter_key(first));
}

int wr_intake(struct wr_offers *offers, const char *file, const char *text)
{
	struct wr_intake intake = {.offers = offers, .arena = offers->arena};
	char first = text[strspn(text, " \t\r\n")];
	bool is_json = first == '{' || first == '[' || first == '/'; /* the last is a comment */
	size_t count_before = offers->count;
	size_t warnings_before = offers->warnings.count;
	json_t *root = NULL;
	int status = is_json ? read_json(&root, intake.arena, file, text)
			     : wr_intake_yaml(&root, intake.arena, file, text);

	if (status != WR_OK)
		return status;
	intake.root = root;
	intake.source = wr_arena_alloc(intake.arena, sizeof(*intake.source));
	intake.unfollowed = wr_json_keep(intake.arena, json_object());
	if (intake.source == NULL || intake.unfollowed == NULL)
		return wr_no_memory();
	intake.source->file = file;

	read_format(&intake);

	bool only_repeats = offers->warnings.count > warnings_before &&
			    json_object_size(intake.unfollowed) == 0;

	if (intake.status == WR_OK && offers->count == count_before &&
	    (offers->count == 0 || !only_repeats))
		intake.status = explain_emptiness(&intake);
	return intake.status == WR_OK ? WR_OK : wr_fail_within(intake.status, "%s", file);
}
