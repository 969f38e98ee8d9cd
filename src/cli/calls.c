/* Calling the ledger's operations, and wording their failures for the command line. */
#include <string.h>

#include "base/json_make.h"
#include "cli/cli.h"
#include "cli/output.h"

int cli_new_call_in(struct wr_call **out, struct wr_arena *arena, const char *operation)
{
	*out = wr_call_new_in(arena, operation);
	return *out != NULL ? WR_OK : wr_no_memory();
}

int cli_new_call(struct wr_call **out, struct cli *cli, const char *operation)
{
	int status = cli_new_call_in(out, &cli->arena, operation);

	if (status == WR_OK)
		(*out)->idempotency_key = cli_option(cli, "idempotency-key");
	return status;
}

int cli_set_switch(struct wr_call *call, const char *member, const struct cli *cli,
		   const char *name)
{
	return cli_has(cli, name) ? wr_json_set(call->input, member, json_true()) : WR_OK;
}

int cli_add_items(struct wr_call *call, const char *member, const char *text)
{
	char *rest = wr_arena_string(&call->arena, text);

	if (json_object_get(call->input, member) == NULL)
		json_object_set_new(call->input, member, json_array());

	json_t *list = json_object_get(call->input, member);
	size_t earlier = json_array_size(list);

	if (list == NULL || rest == NULL)
		return wr_no_memory();
	while (rest != NULL) {
		size_t length = 0;
		const char *item = wr_text_trim(&length, strsep(&rest, ","));

		if (length > 0 && json_array_append_new(list, json_stringn(item, length)) != 0)
			return wr_fail(WR_INVALID, "the list of %s is not UTF-8 text", member);
	}
	if (json_array_size(list) == earlier)
		return wr_fail(WR_INVALID, "the list of %s is empty", member);
	return WR_OK;
}

/* A refusal is an answer that a script may want to read, so its reason codes are shown. */
static int report_refusal(const struct cli *cli, struct wr_call *call)
{
	json_t *problem = NULL;

	if (call->answer.failed ||
	    wr_json_parse(&problem, &call->arena, call->answer.data, call->answer.length) != WR_OK)
		return wr_fail(WR_REFUSED, "%s", call->detail);
	if (cli->json)
		cli_say_json(problem);

	const char *codes = cli_join(&call->arena, wr_json_get(problem, "reasonCodes"));

	if (strcmp(codes, cli_text(problem, "code")) == 0)
		return wr_fail(WR_REFUSED, "%s", call->detail);
	return wr_fail(WR_REFUSED, "refused (%s): %s", codes, call->detail);
}

/* An operation starts with the name of a bad member, which the user knows as an option. */
static int report_bad_input(const struct cli *cli)
{
	const char *message = wr_error_message();

	if (message[0] != '"')
		return WR_INVALID;
	for (const struct cli_option *option = cli->command->options; option->name != NULL;
	     option++) {
		const char *rest = wr_text_after(message + 1, option->name);

		if (rest != NULL && rest[0] == '"' && cli_has(cli, option->name))
			return wr_fail(WR_INVALID, "--%s%s", option->name, rest + 1);
	}
	return WR_INVALID;
}

int cli_run(json_t **answer, struct cli *cli, struct wr_call *call)
{
	int status = cli_connect(cli, false);

	if (status != WR_OK)
		return status;
	status = cli->client->run(cli->client, &call, 1);
	if (status == WR_REFUSED)
		return report_refusal(cli, call);
	if (status == WR_INVALID)
		return report_bad_input(cli);
	if (status == WR_NOT_FOUND && cli->command->listed_by != NULL)
		return wr_fail(status, "%s; see `warrant %s`", wr_error_message(),
			       cli->command->listed_by);
	if (status != WR_OK || answer == NULL)
		return status;
	return wr_json_parse(answer, &call->arena, call->answer.data, call->answer.length);
}

int cli_call(json_t **answer, struct cli *cli, const char *operation, const char *member,
	     const char *value)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, operation);

	if (status == WR_OK)
		status = wr_call_set(call, member, value);
	return status == WR_OK ? cli_run(answer, cli, call) : status;
}

static int set_option(struct wr_call *call, const struct cli *cli, const char *name)
{
	const struct cli_option *option = cli_find_option(cli->command->options, name);

	if (option != NULL && option->value == NULL)
		return cli_set_switch(call, name, cli, name);
	return wr_call_set(call, name, cli_option(cli, name));
}

int cli_call_with_options(json_t **answer, struct cli *cli, const char *operation,
			  const char *member, const char *const *options)
{
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, operation);

	if (status == WR_OK && member != NULL)
		status = wr_call_set(call, member, cli->operand);
	for (; status == WR_OK && *options != NULL; options++)
		status = set_option(call, cli, *options);
	return status == WR_OK ? cli_run(answer, cli, call) : status;
}
