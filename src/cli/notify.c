/* notify: announces reviews until it is told to stop, or sends a test message. */
#include "cli/notify.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/stop.h"

/* WARRANT_KEY if cli_connect() would use a server, and otherwise null. */
static const char *server_key(const struct cli *cli)
{
	return cli_server(cli) != NULL ? getenv("WARRANT_KEY") : NULL;
}

/* A line of JSON about a receiver, with `flag` set to `value`. */
static int say_receiver(struct cli *cli, const struct wr_receiver *receiver, const char *flag,
			bool value)
{
	struct wr_buffer line = {.arena = &cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "id", receiver->form == WR_RECEIVER_SLACK ? "slack" : "webhook");
	wr_json_put_bool(&line, flag, value);
	return cli_say_object(&line);
}

static int test_receiver(struct cli *cli, const struct wr_receiver *receiver,
			 struct wr_http_client *http, const struct wr_notice *notice)
{
	int64_t wait = 0;
	bool delivered = wr_receiver_post(&wait, receiver, http, notice) == WR_DELIVERY_DONE;

	if (!delivered) {
		cli_complain("notifying %s: %s", receiver->name, wr_error_message());
		cli->exit = CLI_FAILED;
	}
	if (cli->json)
		return say_receiver(cli, receiver, "delivered", delivered);
	if (delivered)
		cli_say("Delivered a test message to %s.", receiver->name);
	return WR_OK;
}

static int send_test(struct cli *cli, const struct wr_notify_options *options)
{
	struct wr_http_client *http = NULL;
	struct wr_notice notice;
	int status = wr_notice_of_test(&notice, &cli->arena, options->tenant);

	if (status == WR_OK)
		status = wr_http_client_new(&http);
	for (size_t i = 0; status == WR_OK && i < options->receiver_count; i++)
		status = test_receiver(cli, &options->receivers[i], http, &notice);
	wr_http_client_free(http);
	return status;
}

static int read_bookmarks(struct wr_notify_options *options, const struct cli *cli)
{
	const char *folder = cli_setting(cli, "bookmarks", "WARRANT_NOTIFY_BOOKMARKS");
	struct stat details;

	if (folder == NULL)
		return WR_OK;
	if (stat(folder, &details) != 0 || !S_ISDIR(details.st_mode))
		return wr_fail(WR_INVALID, "--bookmarks takes a folder that exists");
	options->bookmarks = folder;
	return WR_OK;
}

/* Another role's key would find no review and say nothing, so it is refused at the start. */
static int check_access(struct cli *cli)
{
	return cli_call(NULL, cli, "review-list", "limit", "1");
}

static int say_started(struct cli *cli, const struct wr_notify_options *options)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < options->receiver_count; i++) {
		if (cli->json)
			status = say_receiver(cli, &options->receivers[i], "started", true);
		else
			cli_say("Announcing reviews to %s", options->receivers[i].name);
	}
	return status == WR_OK ? cli_flush() : status;
}

static int announce(struct cli *cli, const struct wr_notify_options *options)
{
	struct wr_notifier *notifier = NULL;

	cli_hold_stops();

	int status = wr_notifier_new(&notifier, cli->client, options);

	if (status == WR_OK)
		status = wr_notifier_start(notifier);
	if (status == WR_OK)
		status = say_started(cli, options);
	while (status == WR_OK && !cli_await_stop()) {
		if (!wr_notifier_is_working(notifier))
			status = wr_fail(WR_UNAVAILABLE, "no more reviews can be announced");
	}
	wr_notifier_free(notifier);
	return status;
}

static int notify(struct cli *cli)
{
	struct wr_notify_options options;
	int status = cli_notify_options(&options, cli, server_key(cli));

	if (status != WR_OK)
		return status;
	if (options.receiver_count == 0)
		return wr_fail(WR_INVALID,
			       "name a receiver with --notify URL or --notify-slack URL");

	signal(SIGPIPE, SIG_IGN);
	if (cli_has(cli, "test"))
		return send_test(cli, &options);

	status = read_bookmarks(&options, cli);
	if (status == WR_OK)
		status = check_access(cli);
	return status == WR_OK ? announce(cli, &options) : status;
}

const struct cli_command cli_notify_command = {
	.name = "notify",
	.summary = "Announce waiting reviews to a webhook or to Slack",
	.details = "It runs until SIGTERM or Ctrl-C, for one tenant. With --server it needs a "
		   "reviewer's or an auditor's key. A Slack URL is a secret, so prefer "
		   "WARRANT_NOTIFY_SLACK to the option.",
	.example = "warrant notify --notify https://example.com/hook --notify-secret-file secret "
		   "--test",
	.options =
		{
			CLI_NOTIFY_OPTIONS,
			{"bookmarks", "DIR",
			 "Where to note what Slack was told (default: local state)"},
			{"test", NULL, "Send one test message to each receiver, and exit"},
		},
	.run = notify,
};
