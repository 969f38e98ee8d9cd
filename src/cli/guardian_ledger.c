#include "cli/guardian_ledger.h"

#include <string.h>

#include "base/encoding.h"
#include "cli/output.h"
#include "gate/proposal.h"

struct reading {
	struct cli_guardian_ledger *ledger;
	struct wr_arena *arena;
	struct wr_arena scratch;
	struct wr_guardian_end end;
};

bool cli_is_guardian_audit(const struct cli *cli)
{
	static const char *const options[] = {"from",   "head",   "length",
					      "policy", "ledger", "decisions"};

	for (size_t i = 0; i < WR_COUNT(options); i++) {
		if (cli_has(cli, options[i]))
			return true;
	}
	return false;
}

int cli_require_guardian(const struct cli *cli)
{
	static const char *const others[] = {"checkpoint", "export", "key", "grace"};
	enum cli_source source = cli_source(cli);

	if (source == CLI_FROM_UPHOLDR)
		return wr_fail(WR_INVALID, "warrant does not read Upholdr's ledger; "
					   "check it with `upholdr verify`");
	if (source != CLI_FROM_GUARDIAN)
		return wr_fail(WR_INVALID,
			       "these arguments need --from guardian; "
			       "see `warrant %s --help`",
			       cli->command->name);
	for (size_t i = 0; i < WR_COUNT(others); i++) {
		if (cli_has(cli, others[i]))
			return wr_fail(WR_INVALID, "--%s does not go with --from", others[i]);
	}
	return WR_OK;
}

static int read_expectations(struct wr_guardian_end *end, const struct cli *cli)
{
	struct wr_hash unused;

	end->head = cli_option(cli, "head");
	end->length = cli_number(cli, "length", -1);
	if (end->head != NULL && !wr_hex_decode(&unused, sizeof(unused), end->head))
		return wr_fail(WR_INVALID, "--head takes a hash of 64 lower-case hex digits");
	return WR_OK;
}

/* Keeps this thread's message as the ledger's fault, unless it has one already. */
static int note_fault(struct reading *reading, const char *result, size_t line)
{
	struct cli_guardian_ledger *ledger = reading->ledger;

	if (ledger->problem != NULL)
		return WR_OK;
	ledger->result = result;
	ledger->problem_line = line;
	ledger->problem = wr_arena_string(reading->arena, wr_error_message());
	return ledger->problem == NULL ? wr_no_memory() : WR_OK;
}

static int read_line(struct reading *reading, const char *text, size_t length, size_t line)
{
	struct cli_guardian_ledger *ledger = reading->ledger;
	json_t *entry = NULL;
	int status = wr_json_parse_at(&entry, &reading->scratch, text, length, line);

	if (status == WR_INVALID && text[length] != '\n') {
		wr_error_set("the last line is cut short, as by a crash during a write");
		return note_fault(reading, "torn", line);
	}
	if (status == WR_OK)
		status = wr_guardian_entry_check(entry);
	if (status != WR_OK)
		return status == WR_INVALID ? note_fault(reading, "invalid", line) : status;

	if (ledger->problem == NULL)
		status = wr_guardian_chain_add(&ledger->chain, &reading->scratch, entry);
	if (status == WR_DAMAGED)
		status = note_fault(reading, "invalid", line);
	if (status == WR_OK)
		wr_guardian_end_follow(&reading->end, &ledger->chain);
	if (status == WR_OK)
		status = ledger->take(ledger, &reading->scratch, entry, line);
	return status == WR_OK ? WR_OK : wr_fail_within(status, "%s:%zu", ledger->file, line);
}

static int read_lines(struct reading *reading, struct wr_file *file)
{
	struct wr_progress progress = cli_progress("Verifying");

	for (;;) {
		size_t line = file->line;
		const char *text = NULL;
		size_t length = 0;
		int status = wr_file_next_line(&text, &length, file, WR_PROPOSAL_MAX_SIZE);

		if (status == WR_OK && text != NULL && strspn(text, " \t\r") < length)
			status = read_line(reading, text, length, line);
		if (status != WR_OK || text == NULL)
			return status;
		wr_arena_reset(&reading->scratch);
		if (progress.report != NULL)
			progress.report(progress.context, (int64_t)line, 0);
	}
}

int cli_read_guardian_ledger(struct cli_guardian_ledger *ledger, struct cli *cli, const char *path)
{
	struct reading reading = {ledger, &cli->arena};
	struct wr_file *file = NULL;
	int status = read_expectations(&reading.end, cli);

	if (status == WR_OK)
		status = wr_file_open(&file, &cli->arena, path);
	if (status != WR_OK)
		return status;

	ledger->file = file->name;
	ledger->result = "valid";
	status = read_lines(&reading, file);
	wr_arena_free(&reading.scratch);
	if (status == WR_OK && wr_guardian_end_check(&reading.end, &ledger->chain) != WR_OK)
		status = note_fault(&reading, "invalid", 0);
	return status;
}

int cli_require_valid_ledger(const struct cli_guardian_ledger *ledger)
{
	if (ledger->problem == NULL)
		return WR_OK;
	if (ledger->problem_line == 0)
		return wr_fail(WR_DAMAGED, "%s: the ledger is invalid: %s", ledger->file,
			       ledger->problem);
	return wr_fail(WR_DAMAGED, "%s:%zu: the ledger is %s at line %zu: %s", ledger->file,
		       ledger->problem_line, ledger->result, ledger->problem_line, ledger->problem);
}
