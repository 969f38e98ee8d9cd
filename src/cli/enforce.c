/* What an executor does with a warrant: redeem, check, cancel and receipt. */
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "ledger/entry.h"

static int set_action(struct wr_call *call, struct cli *cli, const char *path)
{
	json_t *action = NULL;
	int status = cli_read_action(&action, cli, path);

	if (status == WR_OK && json_object_set(call->input, "action", action) != 0)
		return wr_no_memory();
	return status;
}

static void confirm(const struct cli *cli, const json_t *answer, const char *what)
{
	bool replayed = json_is_true(wr_json_get(answer, "replayed"));

	if (cli->json) {
		cli_say_json(answer);
		return;
	}
	cli_say("%s %s, recorded %sas %s.", cli_text(answer, "id"), what,
		replayed ? "by an earlier run " : "", cli_text(answer, "entry"));
}

static int redeem(struct cli *cli)
{
	struct wr_call *call = NULL;
	json_t *answer = NULL;
	int status = cli_new_call(&call, cli, "redeem");

	if (status == WR_OK)
		status = wr_call_set(call, "warrant", cli_option(cli, "warrant"));
	if (status == WR_OK)
		status = set_action(call, cli, cli_input_path(cli));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status == WR_OK && !json_is_true(wr_json_get(answer, "redeemed")))
		return wr_fail(WR_UNAVAILABLE, "the answer is not a redemption");
	if (status == WR_OK)
		confirm(cli, answer, "redeemed");
	return status;
}

const struct cli_command cli_redeem_command = {
	.name = "redeem",
	.operand = "[FILE]",
	.summary = "Spend a warrant on the action in FILE",
	.details = "FILE, or standard input, holds the action that is about to run: a decision's "
		   "`granted`, or the proposal if it was admitted. Run the action only if this "
		   "exits 0.",
	.example = "warrant redeem --warrant \"$TOKEN\" action.json && ./refund action.json",
	.options =
		{
			{"warrant", "TOKEN", "The decision's `warrant`", true},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = redeem,
};

static int check(struct cli *cli)
{
	unsigned flags = cli_has(cli, "accept-shadow") ? WR_ACCEPT_SHADOW : 0;
	const char *reason = NULL;
	const char *text = NULL;
	json_t *action = NULL;
	int status = cli_read_action(&action, cli, cli_input_path(cli));

	if (status == WR_OK)
		status = wr_json_canonical(&text, &cli->arena, action);
	if (status == WR_OK)
		status = wr_check_warrant(&reason, cli_option(cli, "key"),
					  cli_option(cli, "warrant"), text, 0, flags);

	if (status == WR_OK)
		cli_say("%s", cli->json ? "{\"ok\":true}" : "The warrant grants this action.");
	if (status != WR_REFUSED)
		return status;
	if (cli->json)
		cli_say("{\"ok\":false,\"reasonCodes\":[\"%s\"]}", reason);
	return wr_fail_within(status, "refused (%s)", reason);
}

const struct cli_command cli_check_command = {
	.name = "check",
	.operand = "[FILE]",
	.summary = "Check a warrant for the action in FILE, offline",
	.details = "Needs no state and spends nothing, so it cannot tell that a warrant was used "
		   "or cancelled. For single use, redeem it.",
	.example = "warrant check --key \"$(warrant pubkey)\" --warrant \"$TOKEN\" action.json",
	.options =
		{
			{"key", "VKEY", "The verifier key, from `warrant pubkey`", true},
			{"warrant", "TOKEN", "The decision's `warrant`", true},
			{"accept-shadow", NULL, "Accept a warrant issued in observe or warn mode"},
		},
	.run = check,
};

static int cancel(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "cancel", "id", cli->operand);

	if (status == WR_OK)
		confirm(cli, answer, "cancelled");
	return status;
}

const struct cli_command cli_cancel_command = {
	.name = "cancel",
	.operand = "ID",
	.summary = "Void a warrant that has not been redeemed",
	.example = "warrant cancel d_2",
	.options = {CLI_IDEMPOTENCY_OPTION},
	.run = cancel,
	.listed_by = "log --kind decision",
};

static int receipt(struct cli *cli)
{
	struct wr_call *call = NULL;
	json_t *answer = NULL;
	int status = cli_new_call(&call, cli, "receipt");

	if (status == WR_OK)
		status = wr_call_set(call, "id", cli->operand);
	if (status == WR_OK)
		status = wr_call_set(call, "status", cli_option(cli, "status"));
	if (status == WR_OK)
		status = wr_call_set(call, "note", cli_option(cli, "note"));
	if (status == WR_OK && cli_has(cli, "action"))
		status = set_action(call, cli, cli_option(cli, "action"));
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status == WR_OK)
		confirm(cli, answer, cli_text(answer, "status"));
	return status;
}

const struct cli_command cli_receipt_command = {
	.name = "receipt",
	.operand = "ID",
	.summary = "Record what happened to a decision's action",
	.details = "`failed` means that it certainly had no effect, and voids the warrant. After a "
		   "time-out, report `unknown`. Only `reversed` can follow `succeeded`.",
	.example = "warrant receipt d_2 --status succeeded --action action.json",
	.options =
		{
			{"status", "STATUS", "succeeded, failed, unknown or reversed", true,
			 .choices = wr_receipt_status_names},
			{"action", "FILE", "The action that really ran"},
			{"note", "TEXT", "Anything else to keep, such as the provider's reference"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = receipt,
	.listed_by = "log --kind decision",
};
