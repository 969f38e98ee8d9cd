/* The review commands. */
#include <string.h>

#include "base/json_make.h"
#include "base/json_write.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/output.h"

static void say_json_member(struct wr_arena *arena, const char *label, const json_t *value)
{
	const char *text = "";

	if (value == NULL)
		return;
	wr_json_canonical(&text, arena, value);
	cli_say("  %-9s %s", label, text);
}

static void describe(struct wr_arena *arena, const json_t *review)
{
	const json_t *approvers = wr_json_get(review, "approvedBy");
	int64_t needed = wr_json_integer(review, "approvalsNeeded", 1);

	cli_say("%s %s, until %.19sZ%s", cli_text(review, "id"), cli_text(review, "status"),
		cli_text(review, "expiresAt"),
		wr_json_is_true(review, "afterTheFact") ? ": already granted; was it right?" : "");
	say_json_member(arena, "action", wr_json_get(review, "action"));
	if (wr_json_get(review, "amount") != NULL)
		cli_say("  amount    %s %s", cli_text(review, "amount"),
			cli_text(review, "currency"));
	say_json_member(arena, "page", wr_json_get(review, "page"));
	say_json_member(arena, "evidence", wr_json_get(review, "evidenceRefs"));
	say_json_member(arena, "redacted", wr_json_get(review, "redacted"));
	say_json_member(arena, "it says", wr_json_get(review, "summary"));
	cli_say_findings(wr_json_get(review, "findings"));

	if (json_array_size(wr_json_get(review, "reviewers")) > 0)
		cli_say("  reviewers %s", cli_join(arena, wr_json_get(review, "reviewers")));
	if (needed > 1 || json_array_size(approvers) > 0)
		cli_say("  approvals %zu of %lld  %s", json_array_size(approvers),
			(long long)needed, cli_join(arena, approvers));
	if (wr_json_get(review, "approvedAmount") != NULL)
		cli_say("  approved  only %s", cli_text(review, "approvedAmount"));
}

static int list_page(const char **cursor, size_t *count, struct cli *cli)
{
	struct wr_call *call = wr_call_new("review-list");
	json_t *page = NULL;
	int status = call == NULL ? wr_no_memory() : wr_call_set(call, "after", *cursor);

	if (status == WR_OK)
		status = cli_run(&page, cli, call);

	const json_t *reviews = wr_json_get(page, "reviews");
	const char *next = wr_json_text(page, "next");

	for (size_t i = 0; i < json_array_size(reviews); i++, ++*count) {
		if (!cli->json && *count > 0)
			cli_say_blank();
		if (cli->json)
			cli_say_json(json_array_get(reviews, i));
		else
			describe(&call->arena, json_array_get(reviews, i));
	}
	*cursor = next != NULL ? wr_arena_string(&cli->arena, next) : NULL;
	wr_call_free(call);
	return status;
}

static int list(struct cli *cli)
{
	const char *cursor = NULL;
	size_t count = 0;
	int status;

	do {
		status = list_page(&cursor, &count, cli);
	} while (status == WR_OK && cursor != NULL);
	if (status == WR_OK && count == 0 && !cli->json)
		cli_say("There are no reviews waiting.");
	return status;
}

const struct cli_command cli_review_list_command = {
	.name = "review list",
	.summary = "List the actions that are waiting for a person, and why",
	.example = "warrant review list",
	.run = list,
};

static int fetch(json_t **out, struct cli *cli, int64_t patience)
{
	int64_t seconds = (patience + WR_SECOND - 1) / WR_SECOND;
	struct wr_call *call = NULL;
	int status = cli_new_call(&call, cli, "review-show");

	if (status == WR_OK)
		status = wr_call_set(call, "id", cli->operand);
	if (status == WR_OK)
		status = wr_json_set(call->input, "wait", json_integer(seconds));
	return status == WR_OK ? cli_run(out, cli, call) : status;
}

static bool has_status(const json_t *review, const char *status)
{
	return strcmp(cli_text(review, "status"), status) == 0;
}

static int show(struct cli *cli)
{
	json_t *review = NULL;
	int64_t patience = cli_patience(cli);
	int64_t deadline = wr_time_steady() + patience;
	int status = fetch(&review, cli, patience);

	while (status == WR_OK && has_status(review, "pending") &&
	       deadline - wr_time_steady() > WR_SECOND) {
		wr_time_sleep(WR_SECOND / 2); /* a busy server answers without waiting */
		status = fetch(&review, cli, deadline - wr_time_steady());
	}
	if (status != WR_OK)
		return status;

	if (cli->json)
		cli_say_json(review);
	else
		describe(&cli->arena, review);
	if (cli_has(cli, "wait") && !has_status(review, "approved"))
		cli->exit = has_status(review, "pending") ? CLI_HELD : CLI_FAILED;
	return WR_OK;
}

const struct cli_command cli_review_show_command = {
	.name = "review show",
	.operand = "ID",
	.summary = "Show one review, or wait for its verdict",
	.details = "With --wait it exits 0 if approved, 4 if still pending, and 1 otherwise.",
	.example = "warrant review show r_2 --wait && warrant decide refund.json",
	.options = {CLI_WAIT_OPTIONS},
	.run = show,
	.listed_by = "review list",
};

static int judge(struct cli *cli, const char *operation)
{
	static const char *const options[] = {"note", "as", "amount", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, operation, "id", options);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	int64_t left = wr_json_integer(answer, "approvalsLeft", 0);
	const char *amount = cli_text(answer, "amount");

	if (left > 0)
		cli_say("%s needs %s%s.", cli_text(answer, "id"),
			cli_count(&cli->arena, left, "more approval", "more approvals"),
			wr_json_is_true(answer, "hasty") ? ", because of the review_fatigue guard"
							 : "");
	else
		cli_say("%s is %s%s%s, recorded as %s.", cli_text(answer, "id"),
			cli_text(answer, "status"), amount[0] != '\0' ? " for " : "", amount,
			cli_text(answer, "entry"));
	return WR_OK;
}

static int approve(struct cli *cli)
{
	return judge(cli, "review-approve");
}

const struct cli_command cli_review_approve_command = {
	.name = "review approve",
	.operand = "ID",
	.summary = "Approve a held action",
	.details = "Nothing runs yet: the agent proposes the same action again, and gets a warrant "
		   "once.",
	.example = "warrant review approve r_2 --note 'Checked the order'",
	.options =
		{
			{"amount", "AMOUNT", "Approve only this much, in major units"},
			CLI_NOTE_OPTION,
			{"as", "NAME", "Labels the operator; it never counts as a second person"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = approve,
	.listed_by = "review list",
};

static int reject(struct cli *cli)
{
	return judge(cli, "review-reject");
}

const struct cli_command cli_review_reject_command = {
	.name = "review reject",
	.operand = "ID",
	.summary = "Reject a held action",
	.details = "The action is then blocked until its review would have expired.",
	.example = "warrant review reject r_2 --note 'Already refunded'",
	.options =
		{
			CLI_NOTE_OPTION,
			{"as", "NAME", "Labels the operator"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = reject,
	.listed_by = "review list",
};
