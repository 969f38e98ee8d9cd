/* proxy: runs the reverse proxy until it is told to stop. */
#include <signal.h>
#include <sys/prctl.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/stop.h"
#include "cli/tls.h"
#include "proxy/server.h"

#define DEFAULT_ADDRESS "127.0.0.1:8471"

/*
 * The roles that may redeem are those that may propose. A server checks the role before the input,
 * so an empty redemption shows whether the key will do, and records nothing.
 */
static int check_role(struct cli *cli)
{
	int status = cli_call(NULL, cli, "redeem", NULL, NULL);

	if (status == WR_FORBIDDEN)
		wr_error_prefix("the proxy needs an enforcer's key in WARRANT_KEY");
	return status == WR_INVALID ? WR_OK : status;
}

static int prepare(struct wr_proxy_options *options, struct wr_proxy_routes *routes,
		   struct cli *cli)
{

	*options = (struct wr_proxy_options){
		.routes = routes,
		.listen = cli_option_or(cli, "listen", DEFAULT_ADDRESS),
		.patience = cli_patience(cli),
		.log = cli_log,
	};

	int status = wr_proxy_routes_load(routes, &cli->arena, cli->operand);

	/* Any key may ask for this, so it shows now that the ledger is there and the key works. */
	if (status == WR_OK)
		status = cli_call(NULL, cli, "checkpoint", NULL, NULL);
	if (status == WR_OK)
		status = check_role(cli);
	options->client = cli->client;
	return status;
}

static int proxy(struct cli *cli)
{
	struct wr_proxy_options options;
	struct wr_proxy_routes routes;
	struct wr_proxy *running = NULL;

	/* Keeps the credential out of core files, and of the same user's view of /proc. */
	prctl(PR_SET_DUMPABLE, 0);

	cli_hold_stops();
	signal(SIGPIPE, SIG_IGN);

	int status = cli_tls_start(cli);

	if (status == WR_OK)
		status = prepare(&options, &routes, cli);
	if (status == WR_OK)
		status = wr_proxy_start(&running, &options);
	if (status != WR_OK)
		return status;

	cli_tls_warn(wr_proxy_url(running), cli_log);
	if (cli->json)
		cli_say("{\"url\":\"%s\"}", wr_proxy_url(running));
	else
		cli_say("Listening on %s for %s", wr_proxy_url(running), routes.upstream);
	cli_flush();

	while (!cli_await_stop()) {
		wr_proxy_sweep(running);
		cli_tls_tend(cli, cli_log);
	}
	wr_proxy_stop(running);
	return WR_OK;
}

const struct cli_command cli_proxy_command = {
	.name = "proxy",
	.operand = "ROUTES",
	.summary = "Gate an HTTP API, and keep its credential from the agent",
	.details = "ROUTES is a YAML file that names the upstream, its credential, the callers, "
		   "and the tool for each method and path. Any other request is refused. On "
		   "SIGTERM or Ctrl-C it answers the requests that it has accepted, then exits.",
	.example = "warrant proxy routes.yaml --wait --timeout 1m",
	.options =
		{
			{"listen", "HOST:PORT",
			 "Where to serve (default " DEFAULT_ADDRESS "; port 0 picks a free one)"},
			CLI_TLS_OPTIONS,
			CLI_WAIT_OPTIONS,
		},
	.run = proxy,
};
