/* Making an evidence packet, and checking one. */
#include "cli/packet.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file_write.h"
#include "cli/commands.h"
#include "cli/log.h"
#include "cli/output.h"
#include "ledger/packet.h"

struct output {
	const char *path;
	FILE *file;
	struct wr_arena *arena;
	json_t *summary_line;
};

static void say_counts(struct wr_arena *arena, const char *title, json_t *counts)
{
	if (json_object_size(counts) > 0)
		cli_say("  %-10s %s", title, cli_tally(arena, counts));
}

static void say_summary(struct wr_arena *arena, const json_t *summary)
{
	if (wr_json_get(summary, "first") != NULL)
		cli_say("  %-10s %.19sZ to %.19sZ", "Times", cli_text(summary, "first"),
			cli_text(summary, "last"));
	say_counts(arena, "Entries", wr_json_get(summary, "kinds"));
	say_counts(arena, "Decisions", wr_json_get(summary, "effects"));
	say_counts(arena, "Granted", wr_json_get(summary, "granted"));
	cli_say("  %-10s %s", "Payloads",
		wr_json_integer(summary, "payloads", 0) > 0 ? "included, with arguments and notes"
							    : "only those of policies");
}

static const char *count_entries(struct wr_arena *arena, const json_t *summary)
{
	return cli_count(arena, cli_integer(summary, "entries"), "entry", "entries");
}

/* Byte for byte, since the seal covers the lines as they come. */
static int write_line(void *context, const char *line, size_t length)
{
	static const char summary[] = "{\"summary\":";
	struct output *output = context;

	if (fwrite(line, 1, length, output->file) < length || fputc('\n', output->file) == EOF)
		return wr_fail_on_path(output->path);
	if (length >= strlen(summary) && memcmp(line, summary, strlen(summary)) == 0)
		return wr_json_parse(&output->summary_line, output->arena, line, length);
	return WR_OK;
}

static int write_file(struct output *output, struct cli *cli, struct wr_call *call)
{
	output->file = fopen(output->path, "wxe");
	if (output->file == NULL && errno == EEXIST)
		return wr_fail(WR_REFUSED,
			       "%s exists, and evidence is never overwritten; choose another name",
			       output->path);
	if (output->file == NULL)
		return wr_fail_on_path(output->path);
	call->sink = (struct wr_sink){write_line, output};
	call->progress = cli_progress("Reading");

	int status = cli_run(NULL, cli, call);

	if (fclose(output->file) != 0 && status == WR_OK)
		status = wr_fail_on_path(output->path);
	if (status != WR_OK)
		unlink(output->path);
	return status;
}

static int make_packet(struct cli *cli)
{
	struct output output = {.path = cli_option(cli, "out"), .arena = &cli->arena};
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "packet");

	if (status == WR_OK)
		status = cli_set_filters(call, cli);
	for (size_t i = 0; status == WR_OK && i < cli->operands.count; i++)
		status = cli_add_items(call, "ids", cli->operands.items[i]);
	if (status == WR_OK)
		status = cli_set_switch(call, "payloads", cli, "payloads");
	if (status == WR_OK)
		status = write_file(&output, cli, call);
	if (status != WR_OK)
		return status;

	const json_t *summary = wr_json_get(output.summary_line, "summary");

	if (cli->json) {
		cli_say_json(output.summary_line);
		return WR_OK;
	}
	cli_say("Wrote %s to %s.", count_entries(&cli->arena, summary), output.path);
	say_summary(&cli->arena, summary);
	return WR_OK;
}

const struct cli_command cli_packet_command = {
	.name = "packet",
	.operand = "[ID...]",
	.summary = "Write some entries with their proofs and policies, as evidence",
	.details = "Choose them by id or by filters. Each comes with its review and follow-ups. "
		   "`warrant verify --packet FILE --key VKEY` checks it with no state.",
	.example = "warrant packet --out december.packet --since 2026-12-01 --tool issue_refund",
	.options =
		{
			{"out", "FILE", "Where to write it", true, .is_output = true},
			CLI_FILTER_OPTIONS,
			{"payloads", NULL, "Include arguments, notes and findings"},
		},
	.run = make_packet,
	.takes_program = true,
	.listed_by = "log",
};

int cli_verify_packet(struct cli *cli)
{
	struct wr_buffer text = {.arena = &cli->arena};
	struct wr_file *file = NULL;
	json_t *report = NULL;

	if (cli_has(cli, "export") || cli_has(cli, "checkpoint"))
		return wr_fail(WR_INVALID,
			       "--packet FILE goes with --key VKEY, and with nothing else");

	int status = wr_file_open(&file, &cli->arena, cli_option(cli, "packet"));

	if (status == WR_OK)
		status = wr_packet_verify(&text, file, cli_option(cli, "key"));
	if (status == WR_OK)
		status = wr_json_parse(&report, &cli->arena, text.data, text.length);
	if (status != WR_OK)
		return status;
	if (cli->json)
		cli_say_json(report);
	if (!wr_json_is_true(report, "ok"))
		return wr_fail(WR_DAMAGED, "the packet does not verify: %s",
			       cli_text(report, "problem"));
	if (cli->json)
		return WR_OK;

	const json_t *summary = wr_json_get(report, "summary");

	cli_say("Verified %s of the %lld in %s.", count_entries(&cli->arena, summary),
		cli_integer(report, "ledgerEntries"), cli_text(report, "origin"));
	say_summary(&cli->arena, summary);
	return WR_OK;
}
