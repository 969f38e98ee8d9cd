/* The first scenes: a policy, four decisions, and a payment function. */
#include <stdio.h>
#include <string.h>

#include "api/local.h"
#include "cli/demo.h"
#include "cli/output.h"

extern const char cli_demo_policy[];

int demo_show_policy(struct demo *demo)
{
	json_t *answer = NULL;

	cli_say_text("1. A policy says what a refund agent may do.\n\n");
	for (const char *line = cli_demo_policy; *line != '\0'; line += strcspn(line, "\n") + 1)
		cli_say("   %.*s", (int)strcspn(line, "\n"), line);
	return demo_call(&answer, demo, "policy-apply",
			 json_pack("{s:s}", "text", cli_demo_policy));
}

static long long dollars_in(const json_t *action)
{
	return (long long)wr_json_integer(wr_json_get(action, "args"), "amount", 0);
}

int demo_propose(json_t **out, struct demo *demo, int dollars, const char *expected)
{
	int status = demo_call(out, demo, "decide", demo_refund(dollars));

	if (status != WR_OK)
		return status;

	const json_t *granted = wr_json_get(*out, "granted");
	const char *verdict = cli_text(*out, "decision");
	char result[64] = "no warrant";

	if (granted != NULL)
		snprintf(result, sizeof(result), "a warrant for %lld USD", dollars_in(granted));
	cli_say("   %-6s refund %4d USD         ->  %-6s  %s", cli_text(*out, "id"), dollars,
		verdict, result);
	return demo_expect(verdict, expected);
}

int demo_show_decisions(struct demo *demo)
{
	cli_say_text(
		"\n2. The agent proposes four refunds. Each decision is signed and on disk before\n"
		"   the agent hears it.\n\n");

	int status = demo_propose(&demo->admitted, demo, 80, "admit");

	if (status == WR_OK)
		status = demo_propose(&demo->narrowed, demo, 380, "narrow");
	if (status == WR_OK)
		status = demo_propose(&demo->held, demo, 2400, "review");
	if (status == WR_OK)
		status = demo_propose(&demo->blocked, demo, 9500, "block");
	if (status != WR_OK)
		return status;

	cli_say_text("\n   The model is told what to do next, but never the limits. For the held "
		     "one:\n");
	cli_say("   \"%s\"", cli_text(wr_json_get(demo->held, "feedback"), "safeInstruction"));
	return WR_OK;
}

/* The payment function: it moves money only after the ledger has accepted the warrant. */
static int pay(struct demo *demo, const char *story, const char *warrant, int dollars,
	       const char *expected)
{
	json_t *answer = NULL;
	int status = demo_call(
		&answer, demo, "redeem",
		json_pack("{s:s, s:o}", "warrant", warrant, "action", demo_refund(dollars)));

	if (status != WR_OK)
		return status;
	if (!json_is_true(wr_json_get(answer, "redeemed"))) {
		const char *reasons = cli_join(demo->arena, wr_json_get(answer, "reasonCodes"));

		cli_say("   %-46s ->  refused: %s", story, reasons);
		return demo_expect(reasons, expected);
	}

	cli_say("   %-46s ->  paid %d USD", story, dollars);
	status = demo_call(&answer, demo, "receipt",
			   json_pack("{s:s, s:s, s:o}", "id", cli_text(answer, "id"), "status",
				     "succeeded", "action", demo_refund(dollars)));
	return status == WR_OK ? demo_expect("paid", expected) : status;
}

/* Anyone can run a warrant of their own, under a policy that allows everything. */
static int forge(const char **out, const struct demo *demo)
{
	struct demo forger = {demo->arena, wr_arena_printf(demo->arena, "%s/forger", demo->folder)};
	json_t *answer = NULL;
	int status =
		forger.folder == NULL
			? wr_no_memory()
			: wr_open_local(&forger.gate, &(struct wr_site){forger.folder}, NULL, true);

	if (status == WR_OK)
		status = demo_call(&answer, &forger, "policy-apply",
				   json_pack("{s:s}", "text", "{version: 1, tools: {'*': }}"));
	if (status == WR_OK)
		status = demo_call(&answer, &forger, "decide", demo_refund(9500));
	wr_close(forger.gate);
	*out = cli_text(answer, "warrant");
	return status == WR_OK ? demo_expect(cli_text(answer, "decision"), "admit") : status;
}

int demo_show_payments(struct demo *demo)
{
	const char *for_80 = cli_text(demo->admitted, "warrant");
	const char *for_250 = cli_text(demo->narrowed, "warrant");
	const char *forged = NULL;
	int status = forge(&forged, demo);

	cli_say_text("\n3. The payment function redeems a warrant before it moves any money.\n\n");
	if (status == WR_OK)
		status = pay(demo, "9500 USD, on a forged warrant", forged, 9500, "bad-warrant");
	if (status == WR_OK)
		status = pay(demo, "80 USD altered to 800, on its real warrant", for_80, 800,
			     "action-mismatch");
	if (status == WR_OK)
		status = pay(demo, "80 USD, as granted", for_80, 80, "paid");
	if (status == WR_OK)
		status = pay(demo, "80 USD again, on the reused warrant", for_80, 80,
			     "already-redeemed");
	if (status == WR_OK)
		status = pay(demo, "250 USD, as narrowed", for_250, 250, "paid");
	return status;
}
