/* A run's report, as a file or in the ledger. */
#include <string.h>

#include "cli/output.h"
#include "cli/reconcile_post.h"
#include "console/standalone.h"
#include "reconcile/op_handlers.h"

#define LARGEST_REPORT_FILE (64 * 1024 * 1024)

bool cli_report_is_published(const struct cli *cli)
{
	return cli_has(cli, "post") || cli_has(cli, "publish");
}

int cli_report_to_file(const struct cli_sequel *sequel)
{
	struct cli *cli = sequel->run->cli;
	const char *path = cli_option(cli, "report");
	const char *text = NULL;

	if (path == NULL)
		return WR_OK;

	int status = wr_report_write(&text, &cli->arena, &sequel->report, LARGEST_REPORT_FILE);

	if (status == WR_OK)
		status = wr_standalone_write(&cli->arena, path, "reports/reconcile.js", text);
	if (status == WR_OK && !cli->json)
		cli_say("Wrote the report to %s.", path);
	return status;
}

int cli_report_to_ledger(const struct cli_sequel *sequel)
{
	struct cli *cli = sequel->run->cli;
	struct wr_call *call = NULL;
	const char *text = NULL;
	json_t *answer = NULL;

	if (!cli_report_is_published(cli))
		return WR_OK;

	int status = wr_report_write(&text, &cli->arena, &sequel->report, WR_RECONCILIATION_INPUT);

	if (status == WR_OK)
		status = cli_new_call(&call, cli, "reconciliation-add");
	if (status == WR_OK)
		status = wr_call_read_input(call, text, strlen(text));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status != WR_OK)
		return wr_fail_within(status, "the report was not published");
	if (cli->json)
		cli_say_json(wr_json_keep(&cli->arena, json_pack("{s:O}", "published", answer)));
	else
		cli_say("Published as %s; `warrant console` shows it.", cli_text(answer, "id"));
	return WR_OK;
}
