/* The key commands. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/output.h"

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
	.details = "Only its hash is stored, so keep what is printed.\n",
	.example = "warrant key create --role agent --name support-1",
	.options =
		{
			{"role", "ROLE", "agent, enforcer, reviewer, auditor or admin", true},
			{"name", "NAME", "What the ledger calls its holder", true},
			{"actor", "PATTERN",
			 "Whom it acts for (default: an agent's own name, else any)"},
			{"expires", "WHEN",
			 "A duration such as 90d, a date or a time (default: never)"},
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
	.details = "The key keeps its budgets, session, reviews, warrants, expiry and rate.\n"
		   "It has at most two secrets, so rotating again ends an earlier overlap.\n",
	.example = "warrant key rotate support-1 --overlap 1h",
	.options =
		{
			{"overlap", "DURATION", "How long the old secret still works (default 0)"},
			{"expires", "WHEN", "A new expiry: a duration, a date, a time or never"},
			{"rate", "RATE", "A new rate, such as 600/m, or none"},
			CLI_IDEMPOTENCY_OPTION,
		},
	.run = rotate,
};

static void say_key(const json_t *key)
{
	const char *rate = wr_json_text(key, "rate");
	char expiry[sizeof("2026-12-25T10:05:00Z (expired)")] = "never";

	if (wr_json_text(key, "expiresAt") != NULL)
		snprintf(expiry, sizeof(expiry), "%.19sZ%s", cli_text(key, "expiresAt"),
			 wr_json_is_true(key, "expired") ? " (expired)" : "");
	cli_say("%-20s %-9s %-20s %.19sZ  %-10s %s", cli_text(key, "name"), cli_text(key, "role"),
		cli_text(key, "actor"), cli_text(key, "time"), rate != NULL ? rate : "none",
		expiry);
}

static int list(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "key-list", NULL, NULL);
	const json_t *keys = wr_json_get(answer, "keys");

	if (status == WR_OK && !cli->json)
		cli_say("%-20s %-9s %-20s %-20s  %-10s %s", "NAME", "ROLE", "ACTORS", "CREATED",
			"RATE", "EXPIRES");
	for (size_t i = 0; i < json_array_size(keys); i++) {
		if (cli->json)
			cli_say_json(json_array_get(keys, i));
		else
			say_key(json_array_get(keys, i));
	}
	return status;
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
	.details = "A secret that is still in its overlap stops too.\n",
	.example = "warrant key revoke support-1",
	.options = {CLI_IDEMPOTENCY_OPTION},
	.run = revoke_key,
};
