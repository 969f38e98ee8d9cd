#include <signal.h>

#include "cli/cli.h"
#include "cli/lazy/lazy.h"
#include "cli/memory.h"
#include "cli/output.h"

static int run(struct cli *cli, int count, char **arguments)
{
	int status = cli_parse(cli, count, arguments);

	if (status != WR_OK)
		return status;
	if (cli_option(cli, "version") != NULL) {
		cli_say("warrant " WR_VERSION);
		return WR_OK;
	}
	if (cli_option(cli, "help") != NULL) {
		cli_help(cli);
		return WR_OK;
	}
	if (cli->command == NULL) {
		cli_help(cli);
		return wr_fail(WR_INVALID, "name a command");
	}
	if (cli->command->failure_exit != 0)
		cli_lazy_set_failure_exit(cli->command->failure_exit);
	return cli->command->run(cli);
}

int main(int count, char **arguments)
{
	struct cli cli = {0};

	/* A file that may not grow is then an error like any other full disk. */
	signal(SIGXFSZ, SIG_IGN);
	cli_fit_memory();

	int status = run(&cli, count, arguments);

	cli_end_progress();
	if (status == WR_OK)
		status = cli_flush();
	if (status != WR_OK) {
		cli_complain("%s", wr_error_message());
		cli.exit =
			status == WR_INVALID || status == WR_TOO_LARGE ? CLI_BAD_INPUT : CLI_FAILED;
		if (cli.command != NULL && cli.command->failure_exit != 0)
			cli.exit = cli.command->failure_exit;
	}
	wr_close(cli.client);
	wr_arena_free(&cli.arena);
	return cli.exit;
}
