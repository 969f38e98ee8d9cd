/* serve: runs the HTTP door until it is told to stop. */
#include <signal.h>

#include "api/local.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/memory.h"
#include "cli/notify.h"
#include "cli/output.h"
#include "cli/serve_log.h"
#include "cli/stop.h"
#include "cli/tenant.h"
#include "cli/tls.h"
#include "console/links.h"
#include "http/server.h"
#include "net/http_client.h"
#include "net/open_files.h"

#define DEFAULT_TIMEOUT (15 * WR_SECOND)
#define MOST_CONNECTIONS 4096
#define DEFAULT_REQUEST_MEMORY ((size_t)1024 * CLI_MEBIBYTE)
#define MOST_REQUEST_MEBIBYTES 1000000

enum log_format {
	LOG_TEXT,
	LOG_JSON,
};

static const char *const log_formats[] = {"text", "json", NULL};

/* Half the descriptors are kept back, so that a crowd of clients cannot starve the ledger. */
static unsigned connection_limit(void)
{
	uint64_t affordable = wr_open_files_raise_limit() / 2;

	return affordable < MOST_CONNECTIONS ? (unsigned)affordable : MOST_CONNECTIONS;
}

static size_t request_memory(const struct cli *cli)
{
	size_t share = cli_memory_cap() / 4;

	if (cli_has(cli, "request-memory"))
		return (size_t)(cli_number(cli, "request-memory", 0) * CLI_MEBIBYTE);
	return share < DEFAULT_REQUEST_MEMORY ? share : DEFAULT_REQUEST_MEMORY;
}

static int read_options(struct wr_server_options *out, const struct cli *cli)
{
	bool logs_requests = cli_choice(cli, "log", LOG_TEXT) == LOG_JSON;

	*out = (struct wr_server_options){
		.site = cli_site(cli),
		.tenant = cli_tenant(cli),
		.listen = cli_option_or(cli, "listen", CLI_DEFAULT_ADDRESS),
		.timeout = cli_duration(cli, "request-timeout", DEFAULT_TIMEOUT),
		.connection_limit = connection_limit(),
		.request_memory = request_memory(cli),
		.metrics_listen = cli_option(cli, "metrics-listen"),
		.log = cli_serve_log,
		.log_request = logs_requests ? cli_serve_log_line : NULL,
		.count_lost_lines = cli_serve_log_lost,
	};
	if (cli_has(cli, "server"))
		return wr_fail(WR_INVALID,
			       "`warrant serve` works on local state; its address is --listen");
	return WR_OK;
}

/* The notifier reads through a client of its own, so it takes no reader from the server. */
static int prepare_notifier(struct wr_notifier **out, struct cli *cli)
{
	struct wr_notify_options options;
	struct wr_site site = cli_site(cli);
	int status = cli_notify_options(&options, cli, NULL);

	if (status != WR_OK || options.receiver_count == 0)
		return status;
	options.log = cli_serve_log;
	status = wr_open_local(&cli->client, &site, cli_tenant(cli), false);
	return status == WR_OK ? wr_notifier_new(out, cli->client, &options) : status;
}

static void warn_of_exposure(const struct wr_server *server)
{
	const char *metrics = wr_server_metrics_url(server);

	cli_tls_warn(wr_server_url(server), cli_serve_log);
	if (metrics != NULL && !wr_url_is_loopback(metrics))
		cli_serve_log("warning: the metrics need no key and name every tenant; let only "
			      "your monitoring reach --metrics-listen");
}

/*
 * Only the first start prints a link, so that a service's log does not gather them. With a request
 * log none does, since standard output often goes to the same place.
 */
static void announce(struct cli *cli, const struct wr_server *server, bool is_logged)
{
	const char *url = wr_server_url(server);
	const char *metrics = wr_server_metrics_url(server);
	struct wr_site site = cli_site(cli);
	const char *link = NULL;

	if (!is_logged && !wr_links_exist(&cli->arena, &site) &&
	    wr_link_make(&link, &cli->arena, &site, cli_tenant(cli), url) != WR_OK) {
		wr_error_prefix("there is no sign-in link");
		cli_serve_log(wr_error_message());
		link = NULL;
	}
	if (cli->json) {
		cli_say_json(
			wr_json_keep(&cli->arena, json_pack("{ss ss* ss*}", "url", url, "signIn",
							    link, "metrics", metrics)));
		return;
	}
	cli_say("Listening on %s", url);
	if (metrics != NULL)
		cli_say("The metrics are at %s", metrics);
	if (link != NULL)
		cli_say("Sign in to the console, once and within an hour: %s", link);
	else
		cli_say("The console is at %s/console/; `warrant console` signs you in", url);
}

int cli_serve(struct cli *cli)
{
	struct wr_server_options options;
	struct wr_server *server = NULL;
	struct wr_notifier *notifier = NULL;
	const char *notice = NULL;

	cli_hold_stops();
	signal(SIGPIPE, SIG_IGN);

	int status = cli_settle_tenant(&notice, cli);

	if (status == WR_OK)
		status = read_options(&options, cli);
	if (status == WR_OK)
		status = cli_tls_start(cli);
	if (status == WR_OK)
		status = cli_serve_log_start(options.log_request != NULL);
	if (status == WR_OK)
		status = prepare_notifier(&notifier, cli);
	if (status == WR_OK)
		status = wr_server_start(&server, &options);
	if (status == WR_OK && notifier != NULL)
		status = wr_notifier_start(notifier);
	if (status != WR_OK) {
		if (server != NULL)
			wr_server_stop(server);
		wr_notifier_free(notifier);
		return status;
	}

	if (notice != NULL)
		cli_serve_log(notice);
	warn_of_exposure(server);
	announce(cli, server, options.log_request != NULL);
	cli_flush();

	while (!cli_await_stop()) {
		wr_server_sweep(server);
		cli_tls_tend(cli, cli_serve_log);
	}
	wr_server_stop(server);
	wr_notifier_free(notifier);
	cli_serve_log_drain();
	return WR_OK;
}

const struct cli_command cli_serve_command = {
	.name = "serve",
	.summary = "Serve the HTTP API and the console",
	.details = "Every request needs a key from `warrant key create`. On SIGTERM or Ctrl-C it "
		   "answers the requests that it has accepted, then exits. `warrant notify --help` "
		   "explains the --notify options.",
	.example = "warrant serve --listen 127.0.0.1:8470",
	.options =
		{
			{"listen", "HOST:PORT",
			 "Where to serve (default " CLI_DEFAULT_ADDRESS
			 "; port 0 picks a free one)"},
			{"request-timeout", "DURATION",
			 "How long a client may take to send a request (default 15s)",
			 .alias = "timeout", .least = WR_SECOND, .most = WR_HOUR},
			CLI_TLS_OPTIONS,
			{"log", "FORMAT",
			 "text (the default) for faults, or json for each request too",
			 .choices = log_formats},
			{"metrics-listen", "HOST:PORT",
			 "Serve Prometheus metrics there, with no key"},
			{"request-memory", "MIB",
			 "What large requests may hold between them (default 1024)", .least = 1,
			 .most = MOST_REQUEST_MEBIBYTES},
			CLI_NOTIFY_OPTIONS,
		},
	.run = cli_serve,
};
