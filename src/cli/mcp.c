/* mcp: runs the MCP door until its client leaves or it is told to stop. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/crypto.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/stop.h"
#include "cli/tls.h"
#include "mcp/gateway.h"

#define DEFAULT_ACTOR "mcp"

/* Moves a secret out of the environment, where a child could read it through /proc. */
static int take_secret(const char **out, struct cli *cli, const char *variable)
{
	char *value = getenv(variable);

	*out = NULL;
	if (value == NULL || value[0] == '\0')
		return WR_OK;
	*out = wr_arena_string(&cli->arena, value);
	wr_wipe(value, strlen(value));
	return *out == NULL ? wr_no_memory() : WR_OK;
}

static int read_servers(struct wr_mcp_options *out, struct cli *cli, const char *token)
{
	struct wr_mcp_server *servers =
		wr_arena_array(&cli->arena, WR_MCP_MOST_SERVERS, sizeof(*servers));
	const char *config = cli_option(cli, "config");
	const char *url = cli_option(cli, "url");

	if (servers == NULL)
		return wr_no_memory();
	if ((config != NULL) + (url != NULL) + (cli->operands.count > 0) != 1)
		return wr_fail(WR_INVALID, "`warrant mcp` needs one of -- CMD..., --url URL and "
					   "--config FILE");
	if (config != NULL && cli_option(cli, "name") != NULL)
		return wr_fail(WR_INVALID,
			       "with --config, the file names the servers; leave out --name");
	out->servers = servers;
	if (config != NULL)
		return wr_mcp_servers_from_file(servers, &out->server_count, &cli->arena, config);

	out->server_count = 1;
	servers->name = cli_option(cli, "name");
	if (url != NULL)
		return wr_mcp_server_from_url(servers, &cli->arena, url, token);
	return wr_mcp_server_from_command(servers, &cli->arena, &cli->operands);
}

static int read_options(struct wr_mcp_options *out, struct cli *cli)
{
	const char *actor = cli_option(cli, "actor");
	const char *upstream_token = NULL;
	const char *key = NULL;

	*out = (struct wr_mcp_options){
		.actor = actor != NULL ? actor : DEFAULT_ACTOR,
		.session = cli_option(cli, "session"),
		.listen = cli_option(cli, "listen"),
		.input = STDIN_FILENO,
		.output = STDOUT_FILENO,
		.log = cli_log,
		.patience = cli_patience(cli),
	};

	if (out->listen == NULL && cli_option(cli, "tls-cert") != NULL)
		return wr_fail(WR_INVALID, "--tls-cert needs --listen HOST:PORT");

	int status = cli_tls_start(cli);

	if (status == WR_OK)
		status = take_secret(&out->token, cli, "WARRANT_MCP_TOKEN");
	if (status == WR_OK)
		status = take_secret(&upstream_token, cli, "WARRANT_MCP_UPSTREAM_TOKEN");
	if (status == WR_OK)
		status = read_servers(out, cli, upstream_token);
	if (status == WR_OK)
		status = cli_connect(cli, false);
	if (status == WR_OK)
		status = take_secret(&key, cli, "WARRANT_KEY");
	if (status == WR_OK)
		status = take_secret(&key, cli, "WARRANT_DATABASE");
	out->client = cli->client;
	return status;
}

static void say_address(const struct cli *cli, const char *url)
{
	cli_tls_warn(url, cli_log);
	if (cli->json)
		cli_say("{\"url\":\"%s\"}", url);
	else
		cli_say("Listening on %s", url);
	cli_flush();
}

static int run_gateway(struct cli *cli)
{
	struct wr_mcp_gateway *gateway = NULL;
	struct wr_mcp_options options;

	/* With a certificate, SIGHUP has it read again. */
	if (cli_option(cli, "tls-cert") == NULL)
		cli_stop_on_hangup();
	cli_hold_stops();
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);

	int status = read_options(&options, cli);

	if (status == WR_OK)
		status = wr_mcp_start(&gateway, &options);
	if (status != WR_OK)
		return status;
	if (options.listen != NULL)
		say_address(cli, wr_mcp_url(gateway));
	while (wr_mcp_tend(gateway) && !cli_await_stop())
		cli_tls_tend(cli, cli_log);
	wr_mcp_stop(gateway);
	return WR_OK;
}

const struct cli_command cli_mcp_command = {
	.name = "mcp",
	.operand = "[-- CMD...]",
	.summary = "Gate the tool calls of MCP servers",
	.details =
		"Give it to an MCP client in place of the server's own command. Each tool call is\n"
		"decided and recorded, and only what is granted reaches the server.\n",
	.example = "warrant mcp --actor assistant -- python3 payments.py",
	.options =
		{
			{"actor", "NAME",
			 "Who the calls are proposed as (default " DEFAULT_ACTOR ")"},
			{"session", "NAME",
			 "Keep labels and approvals apart from the actor's other work"},
			{"url", "URL", "A Streamable HTTP server, in place of CMD"},
			{"config", "FILE", "Several servers, from a file with \"mcpServers\""},
			{"name", "NAME", "What to pin the tools of CMD or --url under"},
			{"listen", "HOST:PORT", "Serve Streamable HTTP at /mcp, in place of stdio"},
			CLI_TLS_OPTIONS,
			CLI_WAIT_OPTIONS,
		},
	.run = run_gateway,
	.takes_program = true,
};
