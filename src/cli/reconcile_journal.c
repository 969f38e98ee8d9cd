/* The commands around posting: the journal, and a policy to start from. */
#include "cli/commands.h"
#include "cli/output.h"
#include "door/door.h"
#include "reconcile/journal_export.h"
#include "reconcile/posting.h"

static const char *const formats[] = {
	[WR_JOURNAL_HLEDGER] = "hledger", [WR_JOURNAL_CSV] = "csv", NULL};

/* Prints the page that starts at `*from`, and moves that to the next one, or to 0. */
static int say_page(int64_t *from, struct cli *cli, struct wr_arena *arena,
		    struct wr_journal_export *export)
{
	struct wr_buffer text = {.arena = arena};
	json_t *page = NULL;
	int status = wr_door_call(&page, cli->client, arena, "posting-list",
				  json_pack("{s:I}", "from", (json_int_t)*from));
	const json_t *postings = wr_json_get(page, "postings");

	if (*from == 0)
		wr_journal_export_start(&text, export);
	for (size_t i = 0; status == WR_OK && i < json_array_size(postings); i++) {
		if (cli->json)
			cli_say_json(json_array_get(postings, i));
		else
			status = wr_journal_export_add(&text, export, json_array_get(postings, i));
	}
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &text);
	if (status == WR_OK && text.length > 0)
		cli_say_file(text.data);
	*from = wr_json_integer(page, "next", 0);
	return status;
}

static int journal(struct cli *cli)
{
	struct wr_journal_export export = {
		.format = (enum wr_journal_format)cli_choice(cli, "format", WR_JOURNAL_HLEDGER)};
	struct wr_arena arena = {0};
	int64_t from = 0;
	int status = cli_connect(cli, false);

	while (status == WR_OK) {
		status = say_page(&from, cli, &arena, &export);
		wr_arena_reset(&arena);
		if (from == 0)
			break;
	}
	wr_arena_free(&arena);
	if (status == WR_OK && !cli->json && export.currency[0] == '\0')
		cli_complain("there are no posted payouts; see `warrant reconcile --help`");
	return status;
}

const struct cli_command cli_reconcile_journal_command = {
	.name = "reconcile journal",
	.summary = "Print every posted payout as double entries",
	.example = "warrant reconcile journal --format csv > journal.csv",
	.options = {{"format", "FORMAT", "hledger (the default) or csv", .excludes = "json",
		     .choices = formats}},
	.run = journal,
};

static int say_policy(struct cli *cli)
{
	json_t *answer = wr_json_keep(&cli->arena, json_pack("{s:s}", "text", wr_posting_policy));

	if (answer == NULL)
		return wr_no_memory();
	if (cli->json)
		cli_say_json(answer);
	else
		cli_say_file(wr_posting_policy);
	return WR_OK;
}

const struct cli_command cli_reconcile_policy_command = {
	.name = "reconcile policy",
	.summary = "Print a policy that lets proved payouts be posted",
	.example = "warrant reconcile policy > warrant.yaml",
	.run = say_policy,
};
