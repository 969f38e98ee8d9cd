/* The tenant commands. They are the operator's, so they work on local state alone. */
#include "cli/tenant.h"

#include <string.h>

#include "api/local.h"
#include "api/operations.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "door/door.h"

#define NOTE_OPTION                                                                                \
	{                                                                                          \
		"note", "TEXT", "Why; the tenant's auditors can read it"                           \
	}
#define SOFT_OPTION                                                                                \
	{                                                                                          \
		"soft", NULL, "Go on deciding beyond the quota, and count that as overage"         \
	}

static int require_operator(const struct cli *cli)
{
	if (cli_server(cli) == NULL)
		return WR_OK;
	return wr_fail(WR_INVALID,
		       "a key reaches only its own tenant, so this is for the operator, "
		       "on local state; name it with --state");
}

const char *cli_describe_quota(struct wr_arena *arena, const json_t *object)
{
	const char *cap = cli_text(object, "cap");

	if (strcmp(cap, "none") == 0)
		return cap;

	const char *text =
		wr_arena_printf(arena, "%lld%s", (long long)wr_json_integer(object, "quota", 0),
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

static int ask_tenant(json_t **out, struct cli *cli, const char *tenant, const char *operation,
		      const char *month)
{
	struct wr_site site = cli_site(cli);
	struct wr_client *client = NULL;
	json_t *input = json_object();
	int status = wr_open_local(&client, &site, tenant, false);

	if (status == WR_OK && month != NULL &&
	    json_object_set_new(input, "month", json_string(month)) != 0)
		status = wr_fail(WR_INVALID, "--month is not UTF-8 text");
	if (status == WR_OK)
		status = wr_door_call(out, client, &cli->arena, operation, json_incref(input));
	json_decref(input);
	wr_close(client);
	return status;
}

/*
 * An empty list would pass for a month with no decisions, when the state or the database was only
 * misnamed. Opening a tenant says best what is wrong.
 */
static int find_tenants(struct wr_texts *out, struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	int status = wr_site_tenants(out, &cli->arena, &site);

	if (out->count > 0)
		return status;
	status = cli_connect(cli, false);
	return status == WR_OK ? wr_site_tenants(out, &cli->arena, &site) : status;
}

int cli_ask_all_tenants(json_t **out, struct cli *cli, const char *operation, const char *month)
{
	struct wr_texts names = {0};
	int status = require_operator(cli);

	*out = wr_json_keep(&cli->arena, json_array());
	if (status == WR_OK)
		status = *out == NULL ? wr_no_memory() : find_tenants(&names, cli);
	for (size_t i = 0; status == WR_OK && i < names.count; i++) {
		json_t *answer = NULL;
		int result = ask_tenant(&answer, cli, names.items[i], operation, month);

		if (result == WR_OK) {
			status = json_array_append(*out, answer) == 0 ? WR_OK : wr_no_memory();
		} else if (result == WR_INVALID) {
			status = result;
		} else {
			cli_complain("%s is left out: %s", names.items[i], wr_error_message());
			cli->exit = CLI_FAILED;
		}
	}
	return status;
}

int cli_settle_tenant(const char **notice, struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_texts names = {0};

	/* Opening the tenant will say what is wrong with the state, and better. */
	if (cli_setting(cli, "tenant", "WARRANT_TENANT") != NULL ||
	    wr_site_tenants(&names, &cli->arena, &site) != WR_OK || names.count == 0 ||
	    wr_texts_contain(&names, WR_DEFAULT_TENANT))
		return WR_OK;
	*notice = wr_arena_printf(
		&cli->arena,
		"there is no tenant \"default\", so /readyz, the sign-in link and notifications "
		"are for \"%s\"; --tenant names another",
		names.items[0]);
	return json_object_set_new(cli->options, "tenant", json_string(names.items[0])) == 0
		       ? WR_OK
		       : wr_no_memory();
}

static int open_named(struct cli *cli, bool create)
{
	struct wr_site site = cli_site(cli);
	int status = require_operator(cli);

	return status == WR_OK ? wr_open_local(&cli->client, &site, cli->operand, create) : status;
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
	bool is_soft = cli_option(cli, "soft") != NULL;
	int64_t count = 0;

	if (!is_none && !wr_text_to_count(&count, quota))
		return wr_fail(WR_INVALID,
			       "a quota is a number of decisions, in digits alone, or none; not "
			       "\"%.40s\"",
			       quota);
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
	json_t *answer = NULL;
	int status = open_named(cli, false);

	if (status == WR_OK)
		status = cli_run(&answer, cli, call);
	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("%s is %s. Recorded as %s.", cli->operand,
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
		cli_say("Made the tenant %s. Next: warrant --tenant %s policy apply FILE",
			cli->operand, cli->operand);
		return WR_OK;
	}

	int status = cli_call(&usage, cli, "usage", "month", "current");

	return status == WR_OK ? say_as_json(usage) : status;
}

/* If the tenants cannot be listed, there is no state yet, or making one will say what is wrong. */
static bool exists(struct cli *cli, const char *name)
{
	struct wr_site site = cli_site(cli);
	struct wr_texts names = {0};

	return wr_site_tenants(&names, &cli->arena, &site) == WR_OK &&
	       wr_texts_contain(&names, name);
}

static int create(struct cli *cli)
{
	const char *quota = cli_option(cli, "quota");
	struct wr_call *change = NULL;
	int status = new_quota_change(&change, cli, quota != NULL ? quota : "none");

	if (status == WR_OK)
		status = require_operator(cli);
	if (status == WR_OK && exists(cli, cli->operand))
		return wr_fail(WR_REFUSED, "there is already a tenant named \"%s\"", cli->operand);
	if (status == WR_OK)
		status = open_named(cli, true);
	if (status == WR_OK && quota != NULL)
		status = cli_run(NULL, cli, change);
	return status == WR_OK ? announce(cli) : status;
}

const struct cli_command cli_tenant_create_command = {
	.name = "tenant create",
	.operand = "NAME",
	.summary = "Make a tenant, with a ledger of its own",
	.details = "It makes the state folder too, if that is missing.\n",
	.example = "warrant tenant create acme --quota 25000",
	.options = {{"quota", "N", "Decisions in a calendar month (default: no limit)"},
		    SOFT_OPTION},
	.run = create,
};

static int list(struct cli *cli)
{
	json_t *answers = NULL;
	int status = cli_ask_all_tenants(&answers, cli, "usage", "current");

	if (status == WR_OK && !cli->json)
		cli_say("%-24s %-10s %12s  %s", "NAME", "STATUS", "THIS MONTH", "QUOTA");
	for (size_t i = 0; status == WR_OK && i < json_array_size(answers); i++) {
		const json_t *usage = json_array_get(answers, i);
		const json_t *month = json_array_get(wr_json_get(usage, "months"), 0);

		if (cli->json)
			status = say_as_json(usage);
		else
			cli_say("%-24s %-10s %12lld  %s", cli_text(usage, "tenant"),
				status_of(usage), (long long)wr_json_integer(month, "decisions", 0),
				cli_describe_quota(&cli->arena, month));
	}
	return status;
}

const struct cli_command cli_tenant_list_command = {
	.name = "tenant list",
	.summary = "List the tenants, with this month's decisions",
	.example = "warrant tenant list",
	.run = list,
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
	.details = "Its keys can still read, export, and report what has already run.\n",
	.example = "warrant tenant suspend acme --note \"Unpaid since March\"",
	.options = {NOTE_OPTION, CLI_IDEMPOTENCY_OPTION},
	.run = suspend,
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
};

static int set_quota(struct cli *cli)
{
	struct wr_call *change = NULL;
	int status = new_quota_change(&change, cli, cli_option(cli, "monthly"));

	return status == WR_OK ? run_change(cli, change) : status;
}

const struct cli_command cli_tenant_quota_command = {
	.name = "tenant quota",
	.operand = "NAME",
	.summary = "Set how many decisions a tenant has in a month",
	.details = "Months are in UTC. The decisions that this month has already had count.\n",
	.example = "warrant tenant quota acme --monthly 250000 --soft",
	.options =
		{
			{"monthly", "N", "A number of decisions, or none", true},
			SOFT_OPTION,
			NOTE_OPTION,
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = set_quota,
};
