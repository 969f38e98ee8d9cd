/* Copying a ledger into one file while it is in use. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "ledger/backup.h"

static int check_destination(struct cli *cli)
{
	const char *path = cli->operand;
	struct stat file;
	bool exists = lstat(path, &file) == 0;

	if (path[0] == '\0' || strcmp(path, "-") == 0 || (exists && !S_ISREG(file.st_mode)))
		return wr_fail(WR_INVALID, "\"%s\" is not the name of a regular file", path);

	int status = wr_backup_check_place(&cli->arena, path, cli_state(cli));

	if (status != WR_OK)
		return status;
	if (exists && !cli_has(cli, "replace"))
		return wr_fail(WR_REFUSED, "%s exists; name another file, or add --replace", path);
	return WR_OK;
}

/* The snapshot ends before the copy is verified, since it keeps SQLite's log from shrinking. */
static int take_snapshot(const char **draft, struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_store *store = NULL;
	int status = wr_site_open_store(&store, &site, cli_tenant(cli), false);

	if (status != WR_OK)
		return status;
	status = store->backend->begin(store, WR_READ);
	if (status == WR_OK)
		status = wr_backup_draft(draft, &cli->arena, store, cli->operand);
	store->backend->rollback(store);
	store->backend->close(store);
	return status;
}

static int say_json(struct cli *cli, const struct wr_ledger *backup)
{
	struct wr_buffer line = {.arena = &cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "tenant", cli_tenant(cli));
	wr_json_put_text(&line, "origin", backup->keyring.signer.verifier.name);
	wr_json_put_integer(&line, "entries", backup->head.tree.size);
	wr_json_put_time(&line, "lastEntryAt", backup->head.time);
	wr_json_put_text(&line, "checkpoint", backup->head.note);
	wr_json_put_bool(&line, "holdsSecret", false);
	return cli_say_object(&line);
}

static int say(struct cli *cli, const struct wr_ledger *backup)
{
	struct wr_site site = cli_site(cli);
	struct wr_texts tenants = {0};
	char time[WR_TIME_SIZE];

	if (cli->json)
		return say_json(cli, backup);
	cli_say("Wrote and verified %s: %s of the tenant \"%s\", up to %.19sZ.", cli->operand,
		cli_count(&cli->arena, backup->head.tree.size, "entry", "entries"), cli_tenant(cli),
		wr_time_format(time, backup->head.time));
	cli_say("It does not hold the secret, and cannot be restored without it.");
	cli_say("Keep a copy of %s/secret, apart from the backups.", site.folder);
	if (wr_site_tenants(&tenants, &cli->arena, &site) == WR_OK && tenants.count > 1)
		cli_say("There are %zu tenants. Back up each with --tenant.", tenants.count);
	return WR_OK;
}

static int verify_and_publish(struct cli *cli, const char *draft, const struct wr_hash *secret)
{
	struct wr_progress progress = cli_progress("Verifying");
	struct wr_ledger *backup = NULL;
	int status = wr_backup_open(&backup, draft, secret, &progress);

	cli_end_progress();
	if (status == WR_OK)
		status = wr_backup_publish(draft, cli->operand);
	else
		wr_error_prefix("the copy of the ledger was not kept");
	if (status == WR_OK)
		status = say(cli, backup);
	else
		unlink(draft);
	wr_ledger_close(backup);
	return status;
}

static int back_up(struct cli *cli)
{
	struct wr_hash secret;
	const char *draft = NULL;
	int status = check_destination(cli);

	if (status == WR_OK)
		status = wr_folder_read_secret(&secret, cli_state(cli));
	if (status == WR_OK)
		status = take_snapshot(&draft, cli);
	if (status == WR_OK)
		status = verify_and_publish(cli, draft, &secret);
	wr_wipe(&secret, sizeof(secret));
	return status;
}

const struct cli_command cli_backup_command = {
	.name = "backup",
	.operand = "FILE",
	.summary = "Copy a tenant's ledger into one verified file",
	.details = "Servers may go on deciding. The file holds proposals' arguments, and only its "
		   "owner can read it. It does not hold the secret: keep a copy of that in another "
		   "place.",
	.example = "warrant backup monday.backup",
	.options = {{"replace", NULL, "Overwrite FILE, once the new copy has verified"}},
	.run = back_up,
	.is_local = true,
};
