/* migrate: moves ledgers between SQLite and PostgreSQL. */
#include "base/encoding.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "ledger/migration.h"

static int report(struct cli *cli, const char *tenant, const struct wr_migrated *migrated)
{
	const struct wr_checkpoint *checkpoint = &migrated->checkpoint;
	struct wr_buffer root = {.arena = &cli->arena};

	wr_base64_encode(&root, WR_BASE64, &checkpoint->root, sizeof(checkpoint->root));
	if (root.failed)
		return wr_no_memory();
	if (cli->json) {
		cli_say_json(wr_json_keep(
			&cli->arena,
			json_pack("{ss ss ss sI ss}", "tenant", tenant, "to", migrated->destination,
				  "origin", migrated->origin, "entries",
				  (json_int_t)checkpoint->size, "root", root.data)));
	} else {
		cli_say("Moved \"%s\" to %s: %s, root %s.", tenant, migrated->destination,
			cli_count(&cli->arena, checkpoint->size, "entry", "entries"), root.data);
	}
	return cli_flush();
}

static int move_one(struct cli *cli, struct wr_migration *migration, const char *tenant)
{
	bool is_one_of_all = cli_has(cli, "all-tenants");
	struct wr_migrated migrated;

	migration->tenant = tenant;
	migration->progress = cli_progress("Verifying");

	int status = wr_migrate(&migrated, &cli->arena, migration);

	cli_end_progress();
	if (is_one_of_all && (status == WR_NOT_FOUND || (status == WR_OK && migrated.earlier))) {
		cli_complain("\"%s\" has no ledger here to move", tenant);
		return WR_OK;
	}
	if (status == WR_OK && migrated.earlier)
		status = wr_fail(WR_REFUSED, "it has moved to %s already", migrated.destination);
	if (status != WR_OK)
		return wr_fail_within(status, "the ledger of \"%s\"", tenant);
	return report(cli, tenant, &migrated);
}

static int choose_tenants(struct wr_texts *out, struct cli *cli, const struct wr_site *site)
{
	if (!cli_has(cli, "all-tenants"))
		return wr_texts_add(out, &cli->arena, cli_tenant(cli));

	int status = wr_site_tenants(out, &cli->arena, site);

	return status == WR_OK && out->count == 0
		       ? wr_fail(WR_NOT_FOUND, "there is no ledger to move")
		       : status;
}

static int move(struct cli *cli, const char *destination)
{
	struct wr_migration migration = {cli_site(cli), cli_site(cli)};
	struct wr_texts tenants = {0};

	migration.to.database = wr_text_equal(destination, "sqlite") ? NULL : destination;
	if (wr_text_equal(migration.from.database, migration.to.database)) {
		return wr_fail(
			WR_INVALID,
			"--to names the store that is in use; --database or WARRANT_DATABASE "
			"says where the ledger is now, and neither is set for SQLite");
	}

	int status = choose_tenants(&tenants, cli, &migration.from);

	for (size_t i = 0; status == WR_OK && i < tenants.count; i++)
		status = move_one(cli, &migration, tenants.items[i]);
	if (status != WR_OK)
		return status;
	if (migration.to.database == NULL)
		wr_site_unmark_if_vacated(&migration.from);
	if (!cli->json && migration.to.database == NULL)
		cli_say("From now on, leave out --database and WARRANT_DATABASE.");
	else if (!cli->json)
		cli_say("From now on, give that database as --database or in WARRANT_DATABASE.");
	return WR_OK;
}

static int revive(struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_buffer text = {.arena = &cli->arena};
	json_t *revival = NULL;

	wr_buffer_char(&text, '{');

	int status = wr_migration_revive(&text, &site, cli_tenant(cli));

	wr_buffer_char(&text, '}');
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &text);
	if (status == WR_OK)
		status = wr_json_parse(&revival, &cli->arena, text.data, text.length);
	if (status != WR_OK)
		return status;
	if (cli->json) {
		cli_say_json(revival);
		return WR_OK;
	}
	cli_say("This copy is in use again, without what was recorded elsewhere since it moved.");
	cli_say("Every earlier warrant, review and approval is void, and a hold stops all "
		"actions.");
	cli_say("Repeat the later revocations, holds, erasures and policy changes, and allow for");
	cli_say("spending that budgets miss. Then run `warrant hold lift %s`.",
		cli_text(revival, "hold"));
	return WR_OK;
}

static int migrate(struct cli *cli)
{
	const char *destination = cli_option(cli, "to");
	bool revives = cli_has(cli, "revive");

	if (revives && (destination != NULL || cli_has(cli, "all-tenants")))
		return wr_fail(WR_INVALID,
			       "--revive takes one tenant, and neither --to nor --all-tenants");
	if (!revives && destination == NULL)
		return wr_fail(WR_INVALID, "give --to with a PostgreSQL URL, or with `sqlite`");
	return revives ? revive(cli) : move(cli, destination);
}

const struct cli_command cli_migrate_command = {
	.name = "migrate",
	.summary = "Move a ledger between SQLite and PostgreSQL",
	.details = "The copy is verified and has the same root. The old one is retired, so that no "
		   "warrant can be spent in both. If the move is interrupted, run it again.",
	.example = "warrant migrate --all-tenants --to postgresql://warrant@db.example.com/warrant",
	.options =
		{
			{"to", "STORE", "A PostgreSQL URL, or `sqlite` for the state folder"},
			CLI_ALL_TENANTS_OPTION,
			{"revive", NULL, "Use a retired copy again, because the newer one is lost"},
		},
	.run = migrate,
	.is_local = true,
};
