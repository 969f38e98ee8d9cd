/* The key commands. */
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "ledger/entry.h"

static void say_secret(const struct cli *cli, const json_t *answer)
{
	cli_warn_all(wr_json_get(answer, "warnings"));
	if (cli->json)
		cli_say_json(answer);
	else
		cli_say("%s", cli_text(answer, "key"));
}

static int create(struct cli *cli)
{
	static const char *const options[] = {"role", "name", "actor", "expires", "rate", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "key-create", NULL, options);

	if (status == WR_OK)
		say_secret(cli, answer);
	return status;
}

const struct cli_command cli_key_create_command = {
	.name = "key create",
	.summary = "Make an API key and print it",
	.details = "Only its hash is stored, so keep what is printed.",
	.example = "warrant key create --role agent --name support-1",
	.options =
		{
			{"role", "ROLE", "agent, enforcer, reviewer, auditor or admin", true,
			 .choices = &wr_role_names[WR_ROLE_AGENT]},
			{"name", "NAME", "What the ledger calls its holder", true},
			{"actor", "PATTERN",
			 "Whom it acts for (default: an agent's own name, else any)"},
			{"expires", "EXPIRY",
			 "A duration such as 90d, a day or a time (default: never)"},
			{"rate", "RATE", "Requests on each server, such as 600/m (default: none)"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = create,
};

static int rotate(struct cli *cli)
{
	static const char *const options[] = {"overlap", "expires", "rate", NULL};
	json_t *answer = NULL;
	int status = cli_call_with_options(&answer, cli, "key-rotate", "name", options);

	if (status == WR_OK)
		say_secret(cli, answer);
	return status;
}

const struct cli_command cli_key_rotate_command = {
	.name = "key rotate",
	.operand = "NAME",
	.summary = "Give a key a new secret and print it",
	.details = "The key keeps its budgets, session, reviews, warrants, expiry and rate. It has "
		   "at most two secrets, so rotating again ends an earlier overlap.",
	.example = "warrant key rotate support-1 --overlap 1h",
	.options =
		{
			{"overlap", "DURATION", "How long the old secret still works (default 0)"},
			{"expires", "EXPIRY", "A new expiry: a duration, a day, a time or never"},
			{"rate", "RATE", "A new rate, such as 600/m, or none"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = rotate,
	.listed_by = "key list",
};

static void add_key(struct cli_table *table, const json_t *key)
{
	const char *rate = wr_json_text(key, "rate");
	const char *expiry = wr_json_text(key, "expiresAt");

	cli_table_add(table, "%s", cli_text(key, "name"));
	cli_table_add(table, "%s", cli_text(key, "role"));
	cli_table_add(table, "%s", cli_text(key, "actor"));
	cli_table_add(table, "%.19sZ", cli_text(key, "time"));
	cli_table_add(table, "%s", rate != NULL ? rate : "none");
	if (expiry == NULL)
		cli_table_add(table, "never");
	else
		cli_table_add(table, "%.19sZ%s", expiry,
			      wr_json_is_true(key, "expired") ? " (expired)" : "");
}

static int list(struct cli *cli)
{
	static const struct cli_column columns[] = {
		{"NAME"}, {"ROLE"}, {"ACTORS"}, {"CREATED"}, {"RATE"}, {"EXPIRES"}, {NULL},
	};
	struct cli_table table = {&cli->arena, columns};
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "key-list", NULL, NULL);
	const json_t *keys = wr_json_get(answer, "keys");

	for (size_t i = 0; i < json_array_size(keys); i++) {
		if (cli->json)
			cli_say_json(json_array_get(keys, i));
		else
			add_key(&table, json_array_get(keys, i));
	}
	if (status != WR_OK || cli->json)
		return status;
	return cli_table_say(&table, "There are no keys.");
}

const struct cli_command cli_key_list_command = {
	.name = "key list",
	.summary = "List the keys that have not been revoked",
	.example = "warrant key list",
	.run = list,
};

static int revoke_key(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "key-revoke", "name", cli->operand);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("Revoked %s, recorded as %s.", cli_text(answer, "name"),
			cli_text(answer, "id"));
	return status;
}

const struct cli_command cli_key_revoke_command = {
	.name = "key revoke",
	.operand = "NAME",
	.summary = "Stop a key from working, at once",
	.details = "A secret that is still in its overlap stops too.",
	.example = "warrant key revoke support-1",
	.options = {CLI_IDEMPOTENCY_OPTION},
	.run = revoke_key,
	.listed_by = "key list",
};
