/* Working across all the tenants on local state. */
#include "api/local.h"
#include "base/json_make.h"
#include "cli/output.h"
#include "cli/tenant.h"
#include "door/door.h"

static int ask_tenant(json_t **out, struct cli *cli, const char *tenant, const char *operation,
		      const char *month)
{
	struct wr_site site = cli_site(cli);
	struct wr_client *client = NULL;
	json_t *input = json_object();
	int status = wr_open_local(&client, &site, tenant, false);

	if (status == WR_OK && month != NULL &&
	    json_object_set_new(input, "month", json_string(month)) != 0)
		status = wr_fail(WR_INVALID, "--month is not UTF-8 text");
	if (status == WR_OK)
		status = wr_door_call(out, client, &cli->arena, operation, json_incref(input));
	json_decref(input);
	wr_close(client);
	return status;
}

/*
 * An empty list would pass for a month with no decisions, when the state or the database was only
 * misnamed. Opening a tenant says best what is wrong.
 */
static int find_tenants(struct wr_texts *out, struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	int status = wr_site_tenants(out, &cli->arena, &site);

	if (out->count > 0)
		return status;
	status = cli_connect(cli, false);
	return status == WR_OK ? wr_site_tenants(out, &cli->arena, &site) : status;
}

int cli_ask_all_tenants(json_t **out, struct cli *cli, const char *operation, const char *month)
{
	struct wr_texts names = {0};

	if (cli_server(cli) != NULL)
		return wr_fail(WR_INVALID,
			       "a key reaches only its own tenant, so --all-tenants is for the "
			       "operator, on local state; name it with --state");
	*out = wr_json_keep(&cli->arena, json_array());

	int status = *out == NULL ? wr_no_memory() : find_tenants(&names, cli);

	for (size_t i = 0; status == WR_OK && i < names.count; i++) {
		json_t *answer = NULL;
		int result = ask_tenant(&answer, cli, names.items[i], operation, month);

		if (result == WR_OK) {
			status = json_array_append(*out, answer) == 0 ? WR_OK : wr_no_memory();
		} else if (result == WR_INVALID) {
			status = result;
		} else {
			cli_complain("%s is left out: %s", names.items[i], wr_error_message());
			cli->exit = CLI_FAILED;
		}
	}
	return status;
}

int cli_settle_tenant(const char **notice, struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_texts names = {0};

	/* Opening the tenant will say what is wrong with the state, and better. */
	if (cli_setting(cli, "tenant", "WARRANT_TENANT") != NULL ||
	    wr_site_tenants(&names, &cli->arena, &site) != WR_OK || names.count == 0 ||
	    wr_texts_contain(&names, WR_DEFAULT_TENANT))
		return WR_OK;
	*notice = wr_arena_printf(
		&cli->arena,
		"there is no tenant \"default\", so /readyz, the sign-in link and notifications "
		"are for \"%s\"; --tenant names another",
		names.items[0]);
	return wr_json_set(cli->options, "tenant", json_string(names.items[0]));
}
