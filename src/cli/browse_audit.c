/* browse replay and browse check. */
#include "base/text.h"
#include "base/time.h"
#include "browse/check.h"
#include "browse/replay.h"
#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/output.h"

/* Long enough to see a clock that ticks each second. */
#define IDLE_TIME (1100 * WR_MILLISECOND)

static void say_run(const struct cli *cli, const json_t *finish)
{
	const json_t *facts = wr_json_get(finish, "facts");

	if (cli->json)
		cli_say_json(facts);
	else
		cli_say("The trace is whole, and its steps come to its outcome: %s. %s",
			cli_text(facts, "outcome"), cli_text(facts, "summary"));
}

static int replay(struct cli *cli)
{
	struct wr_json_stream stream = {.limit = WR_TRACE_LINE_LIMIT};
	int status = wr_file_open(&stream.file, &cli->arena, cli->operand);
	size_t runs = 0;

	for (bool more = true; status == WR_OK && more; runs += more) {
		struct wr_arena arena = {0};
		const json_t *finish = NULL;

		status = wr_browse_replay(&finish, &stream, &arena);
		more = status == WR_OK && finish != NULL;
		if (more)
			say_run(cli, finish);
		wr_arena_free(&arena);
	}
	if (status == WR_OK && runs == 0)
		return wr_fail(WR_REFUSED, "%s: there is no run in it", stream.file->name);
	return status;
}

static void say_findings(struct cli *cli, const json_t *findings, const struct wr_snapshot *page)
{
	int64_t errors = 0;

	for (size_t i = 0; i < json_array_size(findings); i++) {
		const json_t *finding = json_array_get(findings, i);
		const char *ref = cli_text(finding, "ref");

		errors += wr_text_equal(cli_text(finding, "level"), "error");
		if (cli->json)
			cli_say_json(finding);
		else
			cli_say("%s: %s%s%s", cli_text(finding, "level"), ref, ref[0] ? ": " : "",
				cli_text(finding, "message"));
	}
	if (!cli->json)
		cli_say("%s, %s, %s.",
			cli_count(&cli->arena, (int64_t)page->part_count, "ref", "refs"),
			cli_count(&cli->arena, errors, "error", "errors"),
			cli_count(&cli->arena, (int64_t)json_array_size(findings) - errors,
				  "warning", "warnings"));
	cli->exit = errors > 0 ? CLI_FAILED : CLI_DONE;
}

static int check(struct cli *cli)
{
	struct wr_browse_settings settings = {0};
	struct wr_snapshot page = {0};
	struct wr_snapshot again = {0};
	json_t *findings = NULL;

	cli_browse_catch_stops();

	int status = cli_browse_open_browser(&settings, cli, cli->operand);
	struct wr_driver *driver = settings.driver;

	if (status == WR_OK)
		status = driver->visit(driver, settings.url);
	if (status == WR_OK)
		status = driver->snapshot(&page, driver, &cli->arena);
	if (status != WR_OK)
		return status;
	wr_time_sleep(IDLE_TIME);
	status = driver->snapshot(&again, driver, &cli->arena);
	if (status == WR_OK)
		status = wr_contract_check(&findings, &cli->arena, &page, &again);
	if (status == WR_OK)
		say_findings(cli, findings, &page);
	return status;
}

const struct cli_command cli_browse_replay_command = {
	.name = "browse replay",
	.operand = "TRACE",
	.summary = "Compute a recorded run's outcome again",
	.details = "Needs no browser, model or state. Exits 1 if the trace was edited or cut off, "
		   "or if its steps do not come to the outcome that it states.",
	.example = "warrant browse replay run.jsonl",
	.run = replay,
};

const struct cli_command cli_browse_check_command = {
	.name = "browse check",
	.operand = "URL",
	.summary = "Tell a page's author what is wrong with its contract",
	.details = "Loads the page and clicks nothing. Exits 1 if there is an error.",
	.example = "warrant browse check http://localhost:3000/",
	.options = {CLI_BROWSER_OPTIONS},
	.run = check,
};
