/* console: a one-time link that signs the operator in to a running server's console. */
#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "console/links.h"
#include "net/http_client.h"

static int read_url(const char **out, struct cli *cli)
{
	const char *url = cli->operand != NULL ? cli->operand : "http://" CLI_DEFAULT_ADDRESS;
	size_t length = strlen(url);
	const char *origin = NULL;
	int status = wr_url_origin(&origin, &cli->arena, url);

	if (status != WR_OK)
		return wr_fail_within(status, "URL");
	*out = wr_arena_copy(&cli->arena, url, url[length - 1] == '/' ? length - 1 : length);
	return *out == NULL ? wr_no_memory() : WR_OK;
}

static int print_link(struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	const char *url = NULL;
	const char *link = NULL;

	if (cli_server(cli) != NULL) {
		cli_refuse_server(cli);
		return wr_fail(WR_INVALID, "%s, or else open /console/ and sign in with a key",
			       wr_error_message());
	}

	int status = read_url(&url, cli);

	if (status == WR_OK)
		status = cli_connect(cli, false);
	if (status == WR_OK)
		status = wr_link_make(&link, &cli->arena, &site, cli_tenant(cli), url);
	if (status != WR_OK)
		return status;
	if (cli->json)
		cli_say_json(wr_json_keep(&cli->arena, json_pack("{ss}", "signIn", link)));
	else
		cli_say("%s", link);
	return WR_OK;
}

const struct cli_command cli_console_command = {
	.name = "console",
	.operand = "[URL]",
	.summary = "Print a one-time link that signs you in to the console",
	.details = "URL is where your browser reaches `warrant serve`; by default "
		   "http://" CLI_DEFAULT_ADDRESS
		   ". The link works once, within an hour, and gives every role. Other people sign "
		   "in with keys of their own.",
	.example = "warrant console https://warrant.example.com",
	.run = print_link,
};
