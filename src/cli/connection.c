/* Reaching the ledger, on local state or through a server, and calling operations on it. */
#include <stdlib.h>
#include <string.h>

#include "api/local.h"
#include "base/json_stream.h"
#include "base/time.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "hook/project.h"
#include "plane/handlers.h"

const char *cli_variable(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && value[0] != '\0' ? value : NULL;
}

const char *cli_setting(const struct cli *cli, const char *option, const char *variable)
{
	const char *value = cli_option(cli, option);

	return value != NULL ? value : cli_variable(variable);
}

int cli_duration(int64_t *value, const struct cli *cli, const char *option)
{
	const char *text = cli_option(cli, option);

	if (text != NULL && (!wr_duration_parse(value, text) || *value <= 0))
		return wr_fail(WR_INVALID, "--%s takes a duration such as 30s or 10m", option);
	return WR_OK;
}

const char *cli_state(const struct cli *cli)
{
	static char found[PATH_MAX];
	const char *state = cli_setting(cli, "state", "WARRANT_STATE");
	char root[PATH_MAX];

	if (state != NULL)
		return state;
	return wr_project_find(root, found, ".") ? found : ".warrant";
}

/* An option beats the environment, so --state or --database means local state in any case. */
const char *cli_server(const struct cli *cli)
{
	bool is_local = cli_option(cli, "state") != NULL || cli_option(cli, "database") != NULL;

	if (cli_option(cli, "server") == NULL && is_local)
		return NULL;
	return cli_setting(cli, "server", "WARRANT_SERVER");
}

bool cli_names_ledger(const struct cli *cli)
{
	return cli_setting(cli, "state", "WARRANT_STATE") != NULL || cli_server(cli) != NULL;
}

int cli_use_state(struct cli *cli, const char *folder)
{
	return json_object_set_new(cli->options, "state", json_string_nocheck(folder)) == 0
		       ? WR_OK
		       : wr_no_memory();
}

const char *cli_tenant(const struct cli *cli)
{
	const char *tenant = cli_setting(cli, "tenant", "WARRANT_TENANT");

	return tenant != NULL ? tenant : WR_DEFAULT_TENANT;
}

struct wr_site cli_site(const struct cli *cli)
{
	return (struct wr_site){cli_state(cli), cli_setting(cli, "database", "WARRANT_DATABASE")};
}

static int connect_to_server(struct cli *cli, const char *url)
{
	const char *key = getenv("WARRANT_KEY");
	const char *wanted = cli_setting(cli, "tenant", "WARRANT_TENANT");
	char tenant[WR_TENANT_SIZE];

	if (cli_option(cli, "database") != NULL)
		return wr_fail(WR_INVALID, "give --server or --database, not both");
	if (url[0] == '\0')
		return wr_fail(WR_INVALID, "--server needs a value: --server URL");
	if (key == NULL || key[0] == '\0')
		return wr_fail(WR_INVALID, "a server needs a key in WARRANT_KEY");
	if (wanted != NULL && wr_key_tenant(tenant, key) == WR_OK && strcmp(tenant, wanted) != 0)
		return wr_fail(WR_INVALID, "the key is for the tenant \"%s\", not \"%s\"", tenant,
			       wanted);
	return wr_connect(&cli->client, url, key);
}

int cli_connect(struct cli *cli, bool create)
{
	const char *url = cli_server(cli);

	if (cli->client != NULL)
		return WR_OK;
	if (url != NULL)
		return connect_to_server(cli, url);

	struct wr_site site = cli_site(cli);

	return wr_open_local(&cli->client, &site, cli_tenant(cli), create);
}

static void release_call(void *call)
{
	wr_call_free(call);
}

int cli_new_call(struct wr_call **out, struct cli *cli, const char *operation)
{
	struct wr_call *call = wr_call_new(operation);

	if (call == NULL || !wr_arena_defer(&cli->arena, release_call, call))
		return wr_no_memory();
	call->idempotency_key = cli_option(cli, "idempotency-key");
	*out = call;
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

int cli_run(json_t **answer, struct cli *cli, struct wr_call *call)
{
	int status = cli_connect(cli, false);

	if (status != WR_OK)
		return status;
	status = cli->client->run(cli->client, &call, 1);
	if (status == WR_REFUSED)
		return report_refusal(cli, call);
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
	const struct cli_option *option = cli->command->options;

	while (option->name != NULL && strcmp(option->name, name) != 0)
		option++;
	if (option->value != NULL || cli_option(cli, name) == NULL)
		return wr_call_set(call, name, cli_option(cli, name));
	return json_object_set_new(call->input, name, json_true()) == 0 ? WR_OK : wr_no_memory();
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

int cli_read_action(json_t **out, struct cli *cli, const char *path)
{
	struct wr_json_stream stream = {.limit = WR_ACTION_INPUT};
	const char *canonical = NULL;
	json_t *second = NULL;
	int status = wr_file_open(&stream.file, &cli->arena, path);

	if (status == WR_OK)
		status = wr_json_stream_next(out, &stream, &cli->arena, true);
	if (status != WR_OK)
		return status;
	if (*out == NULL)
		return wr_fail(WR_INVALID, "%s: there is no action in it", stream.file->name);

	if (json_object_get(*out, "decision") != NULL)
		status = wr_fail(WR_INVALID,
				 "this is a decision; give the action, such as its `granted`");
	else
		status = wr_read_action(&canonical, &cli->arena, *out);
	if (status != WR_OK)
		return wr_fail_within(status, "%s:%zu", stream.file->name, stream.line);

	status = wr_json_stream_next(&second, &stream, &cli->arena, true);
	if (status == WR_OK && second != NULL)
		return wr_fail(WR_INVALID, "%s:%zu: a second action; give one", stream.file->name,
			       stream.line);
	return status;
}
