/* correlate --from guardian: receipts against a ledger, or against decision records. */
#include "base/json_write.h"
#include "cli/files.h"
#include "cli/guardian_ledger.h"
#include "cli/output.h"
#include "import/guardian_receipts.h"

struct correlation {
	struct cli *cli;
	struct wr_guardian_decisions decisions;
	int64_t decision_count;
	int64_t receipt_count;
	int64_t finding_count;
};

static int take_entry(struct cli_guardian_ledger *ledger, struct wr_arena *scratch,
		      const json_t *entry, size_t line)
{
	struct correlation *correlation = ledger->context;

	(void)line;
	if (ledger->problem != NULL)
		return WR_OK;
	correlation->decision_count++;
	return wr_guardian_decisions_add_entry(
		&correlation->decisions, scratch, entry,
		wr_guardian_chain_covers(&ledger->chain, "decision_hash"));
}

static int take_record(void *context, struct wr_arena *scratch, const json_t *record,
		       const struct wr_json_stream *stream)
{
	struct correlation *correlation = context;

	(void)stream;
	correlation->decision_count++;
	return wr_guardian_decisions_add_record(&correlation->decisions, scratch, record);
}

static int read_decisions(struct correlation *correlation)
{
	struct cli *cli = correlation->cli;
	const char *ledger_path = cli_option(cli, "ledger");
	const char *records_path = cli_option(cli, "decisions");
	struct cli_guardian_ledger ledger = {take_entry, correlation};

	if ((ledger_path == NULL) == (records_path == NULL))
		return wr_fail(WR_INVALID, "give either --ledger FILE or --decisions FILE");
	if (records_path != NULL && (cli_has(cli, "head") || cli_has(cli, "length")))
		return wr_fail(WR_INVALID, "--head and --length go with --ledger");
	if (records_path != NULL)
		return cli_each_object(cli, records_path, take_record, correlation);

	int status = cli_read_guardian_ledger(&ledger, cli, ledger_path);

	return status == WR_OK ? cli_require_valid_ledger(&ledger) : status;
}

static int take_receipt(void *context, struct wr_arena *scratch, const json_t *receipt,
			const struct wr_json_stream *stream)
{
	struct correlation *correlation = context;
	struct wr_guardian_finding finding;
	struct wr_buffer object = {.arena = scratch};
	const char *name = wr_json_text(receipt, "receipt_id");
	int status = wr_guardian_correlate(&finding, &correlation->decisions, receipt);

	if (status != WR_OK)
		return status;
	correlation->receipt_count++;
	if (finding.code != NULL)
		correlation->finding_count++;

	if (!correlation->cli->json) {
		if (finding.code != NULL)
			cli_say("%s:%zu: %s: %s (%s)", stream->file->name, stream->line,
				finding.result, finding.detail, name != NULL ? name : finding.code);
		return WR_OK;
	}
	wr_buffer_char(&object, '{');
	wr_json_put_text(&object, "id", wr_json_text(receipt, "decision_id"));
	wr_json_put_text(&object, "receipt", name);
	wr_json_put_integer(&object, "line", (int64_t)stream->line);
	wr_json_put_text(&object, "result", finding.result);
	wr_json_put_text(&object, "finding", finding.code);
	wr_json_put_text(&object, "detail", finding.detail);
	return cli_say_object(&object);
}

static int say_summary(const struct correlation *correlation)
{
	struct wr_arena *arena = &correlation->cli->arena;
	struct wr_buffer object = {.arena = arena};

	if (!correlation->cli->json) {
		cli_say("Held %s against %s: %s.",
			cli_count(arena, correlation->receipt_count, "receipt", "receipts"),
			cli_count(arena, correlation->decision_count, "decision", "decisions"),
			cli_count(arena, correlation->finding_count, "finding", "findings"));
		return WR_OK;
	}
	wr_buffer_char(&object, '{');
	wr_json_put_bool(&object, "ok", correlation->finding_count == 0);
	wr_json_put_integer(&object, "receipts", correlation->receipt_count);
	wr_json_put_integer(&object, "decisions", correlation->decision_count);
	wr_json_put_integer(&object, "findings", correlation->finding_count);
	return cli_say_object(&object);
}

int cli_correlate_guardian(struct cli *cli)
{
	struct correlation correlation = {cli, {.arena = &cli->arena}};
	int status = cli_require_guardian(cli);

	if (status == WR_OK && cli->operand == NULL)
		return wr_fail(WR_INVALID, "`warrant correlate --from guardian` needs a FILE of "
					   "receipts");
	if (status == WR_OK)
		status = read_decisions(&correlation);
	if (status == WR_OK)
		status = cli_each_object(cli, cli->operand, take_receipt, &correlation);
	if (status != WR_OK)
		return status;
	if (correlation.finding_count > 0)
		cli->exit = CLI_FAILED;
	return say_summary(&correlation);
}
