/* Where the ledger is, on local state or behind a server, and opening it. */
#include <string.h>

#include "api/local.h"
#include "base/json_make.h"
#include "cli/cli.h"
#include "hook/project.h"
#include "plane/handlers.h"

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
	bool is_local = cli_has(cli, "state") || cli_has(cli, "database");

	if (!cli_has(cli, "server") && is_local)
		return NULL;
	return cli_setting(cli, "server", "WARRANT_SERVER");
}

int cli_refuse_server(const struct cli *cli)
{
	return wr_fail(WR_INVALID,
		       "`warrant %s` is for the operator, on local state; run it with --state "
		       "where the server runs",
		       cli->command->name);
}

bool cli_names_ledger(const struct cli *cli)
{
	return cli_setting(cli, "state", "WARRANT_STATE") != NULL || cli_server(cli) != NULL;
}

int cli_use_state(struct cli *cli, const char *folder)
{
	return wr_json_set(cli->options, "state", json_string_nocheck(folder));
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
	const char *key = cli_variable("WARRANT_KEY");
	const char *wanted = cli_setting(cli, "tenant", "WARRANT_TENANT");
	char tenant[WR_TENANT_SIZE];

	if (cli_has(cli, "database"))
		return wr_fail(WR_INVALID, "give --server or --database, not both");
	if (url[0] == '\0')
		return wr_fail(WR_INVALID, "--server needs a value: --server URL");
	if (key == NULL)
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
