/* The tenant commands. They are the operator's, so they work on local state alone. */
#include "cli/tenant.h"

#include <string.h>

#include "api/local.h"
#include "api/operations.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"

/* clang-format off */
#define NOTE_OPTION {"note", "TEXT", "Why; the tenant's auditors can read it"}
#define SOFT_OPTION {"soft", NULL, "Go on deciding beyond the quota, and count that as overage"}
/* clang-format on */

const char *cli_describe_quota(struct wr_arena *arena, const json_t *object)
{
	const char *cap = cli_text(object, "cap");

	if (strcmp(cap, "none") == 0)
		return cap;

	const char *text = wr_arena_printf(arena, "%lld%s", cli_integer(object, "quota"),
					   strcmp(cap, "soft") == 0 ? " soft" : "");

	return text != NULL ? text : "";
}

static const char *status_of(const json_t *object)
{
	return wr_json_is_true(object, "suspended") ? "suspended" : "active";
}

const char *cli_describe_tenancy(struct wr_arena *arena, const json_t *object)
{
	const char *text = wr_arena_printf(arena, "%s, monthly quota %s", status_of(object),
					   cli_describe_quota(arena, object));

	return text != NULL ? text : "";
}

static int open_named(struct cli *cli, bool create)
{
	struct wr_site site = cli_site(cli);

	return wr_open_local(&cli->client, &site, cli->operand, create);
}

/* None, if they cannot be listed: there is no state yet, or opening one will say what is wrong. */
static struct wr_texts list_tenants(struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_texts names = {0};

	return wr_site_tenants(&names, &cli->arena, &site) == WR_OK ? names : (struct wr_texts){0};
}

static int new_change(struct wr_call **out, struct cli *cli, const char *operation)
{
	int status = cli_new_call(out, cli, operation);

	return status == WR_OK ? wr_call_set(*out, "note", cli_option(cli, "note")) : status;
}

/* The input is checked here too, so that a slip in it makes no tenant without its quota. */
static int new_quota_change(struct wr_call **out, struct cli *cli, const char *quota)
{
	bool is_none = strcmp(quota, "none") == 0;
	bool is_soft = cli_has(cli, "soft");

	if (is_none && is_soft)
		return wr_fail(WR_INVALID, "--soft needs a quota");

	const char *cap = is_soft ? "soft" : "hard";
	int status = new_change(out, cli, "tenant-quota");

	if (status == WR_OK)
		status = wr_call_set(*out, "cap", is_none ? "none" : cap);
	if (status == WR_OK)
		status = wr_call_set(*out, "quota", is_none ? NULL : quota);
	if (status == WR_OK)
		status = wr_call_resolve(*out);
	return status == WR_OK ? (*out)->operation->handler->parse(*out) : status;
}

static int run_change(struct cli *cli, struct wr_call *call)
{
	struct wr_texts names = list_tenants(cli);
	bool is_unknown = names.count > 0 && !wr_texts_contain(&names, cli->operand);
	json_t *answer = NULL;
	int status = open_named(cli, false);

	if (is_unknown && status != WR_OK && status != WR_INVALID)
		return wr_fail(
			status,
			"there is no ledger for the tenant \"%s\"; see `warrant tenant list`",
			cli->operand);
	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("%s is %s, recorded as %s.", cli->operand,
			cli_describe_tenancy(&cli->arena, answer), cli_text(answer, "id"));
	return status;
}

/* An answer of `usage` for the current month, as an item of `tenant list`. */
static int say_as_json(const json_t *usage)
{
	json_t *item = json_array_get(wr_json_get(usage, "months"), 0);
	json_t *name = wr_json_get(usage, "tenant");

	if (json_object_set(item, "id", name) != 0 || json_object_set(item, "name", name) != 0 ||
	    json_object_set(item, "suspended", wr_json_get(usage, "suspended")) != 0)
		return wr_no_memory();
	cli_say_json(item);
	return WR_OK;
}

static int announce(struct cli *cli)
{
	json_t *usage = NULL;

	if (!cli->json) {
		cli_say("Made the tenant %s. Next, run `warrant --tenant %s policy apply FILE`.",
			cli->operand, cli->operand);
		return WR_OK;
	}

	int status = cli_call(&usage, cli, "usage", "month", "current");

	return status == WR_OK ? say_as_json(usage) : status;
}

static int create(struct cli *cli)
{
	struct wr_texts names = list_tenants(cli);
	struct wr_call *change = NULL;
	int status = new_quota_change(&change, cli, cli_option_or(cli, "quota", "none"));

	if (status == WR_OK && wr_texts_contain(&names, cli->operand))
		return wr_fail(WR_REFUSED, "there is already a tenant named \"%s\"", cli->operand);
	if (status == WR_OK)
		status = open_named(cli, true);
	if (status == WR_OK && cli_has(cli, "quota"))
		status = cli_run(NULL, cli, change);
	return status == WR_OK ? announce(cli) : status;
}

const struct cli_command cli_tenant_create_command = {
	.name = "tenant create",
	.operand = "NAME",
	.summary = "Make a tenant, with a ledger of its own",
	.details = "It makes the state folder too, if that is missing.",
	.example = "warrant tenant create acme --quota 25000",
	.options = {{"quota", "QUOTA", "Decisions in a calendar month, or none (the default)"},
		    SOFT_OPTION},
	.run = create,
	.is_local = true,
};

static void add_tenant(struct cli_table *table, const json_t *usage)
{
	const json_t *month = json_array_get(wr_json_get(usage, "months"), 0);

	cli_table_add(table, "%s", cli_text(usage, "tenant"));
	cli_table_add(table, "%s", status_of(usage));
	cli_table_add(table, "%lld", cli_integer(month, "decisions"));
	cli_table_add(table, "%s", cli_describe_quota(table->arena, month));
}

static int list(struct cli *cli)
{
	static const struct cli_column columns[] = {
		{"NAME"}, {"STATUS"}, {"THIS MONTH", true}, {"QUOTA", true}, {NULL},
	};
	struct cli_table table = {&cli->arena, columns};
	json_t *answers = NULL;
	int status = cli_ask_all_tenants(&answers, cli, "usage", "current");

	for (size_t i = 0; status == WR_OK && i < json_array_size(answers); i++) {
		if (cli->json)
			status = say_as_json(json_array_get(answers, i));
		else
			add_tenant(&table, json_array_get(answers, i));
	}
	if (status != WR_OK || cli->json)
		return status;
	return cli_table_say(&table, "There are no tenants that can be read.");
}

const struct cli_command cli_tenant_list_command = {
	.name = "tenant list",
	.summary = "List the tenants, with this month's decisions",
	.example = "warrant tenant list",
	.run = list,
	.is_local = true,
};

static int suspend(struct cli *cli)
{
	struct wr_call *change = NULL;
	int status = new_change(&change, cli, "tenant-suspend");

	return status == WR_OK ? run_change(cli, change) : status;
}

const struct cli_command cli_tenant_suspend_command = {
	.name = "tenant suspend",
	.operand = "NAME",
	.summary = "Stop a tenant's decisions and redemptions, at once",
	.details = "Its keys can still read, export, and report what has already run.",
	.example = "warrant tenant suspend acme --note \"Unpaid since March\"",
	.options = {NOTE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = suspend,
	.is_local = true,
};

static int resume(struct cli *cli)
{
	struct wr_call *change = NULL;
	int status = new_change(&change, cli, "tenant-resume");

	return status == WR_OK ? run_change(cli, change) : status;
}

const struct cli_command cli_tenant_resume_command = {
	.name = "tenant resume",
	.operand = "NAME",
	.summary = "End a tenant's suspension",
	.example = "warrant tenant resume acme",
	.options = {NOTE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = resume,
	.is_local = true,
};

static int set_quota(struct cli *cli)
{
	struct wr_call *change = NULL;
	int status = new_quota_change(&change, cli, cli_option(cli, "quota"));

	return status == WR_OK ? run_change(cli, change) : status;
}

const struct cli_command cli_tenant_quota_command = {
	.name = "tenant quota",
	.operand = "NAME",
	.summary = "Set how many decisions a tenant has in a month",
	.details = "Months are in UTC. The decisions that this month has already had count.",
	.example = "warrant tenant quota acme --quota 250000 --soft",
	.options =
		{
			{"quota", "QUOTA", "Decisions in a calendar month, or none", true,
			 .alias = "monthly"},
			SOFT_OPTION,
			NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = set_quota,
	.is_local = true,
};
