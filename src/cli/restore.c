/* Putting a backup in service, and telling the operator what it has forgotten. */
#include "ledger/restore.h"

#include "cli/commands.h"
#include "cli/output.h"

static int check_usage(const struct cli *cli)
{
	bool in_place = cli_has(cli, "in-place");

	if (in_place == (cli->operand != NULL))
		return wr_fail(WR_INVALID, "give a backup's FILE, or else --in-place for a ledger "
					   "that was put back by other means");
	if (in_place && (cli_has(cli, "replace") || cli_has(cli, "dry-run")))
		return wr_fail(WR_INVALID, "--in-place takes neither --replace nor --dry-run");
	return WR_OK;
}

static const char *count_of(struct cli *cli, const json_t *object, const char *name,
			    const char *one, const char *many)
{
	return cli_count(&cli->arena, cli_integer(object, name), one, many);
}

static void say_loss(struct cli *cli, const json_t *lost)
{
	json_t *amounts = wr_json_get(lost, "amounts");

	if (wr_json_integer(lost, "entries", 0) == 0) {
		cli_say("The backup has every entry of the tenant's ledger.");
		return;
	}
	cli_say("The backup lacks %s of the tenant's ledger, from entry %lld on: %s.",
		count_of(cli, lost, "entries", "entry", "entries"), cli_integer(lost, "from"),
		cli_tally(&cli->arena, wr_json_get(lost, "kinds")));
	if (wr_json_integer(lost, "grants", 0) > 0)
		cli_say("Budgets forget %s for %s.",
			count_of(cli, lost, "grants", "warrant", "warrants"),
			json_object_size(amounts) > 0 ? cli_tally(&cli->arena, amounts)
						      : "no amount");
}

static void say_keys(struct cli *cli, const json_t *report, const char *name, const char *label)
{
	const json_t *keys = wr_json_get(report, name);

	if (json_array_size(keys) > 0)
		cli_say("%s: %s.", label, cli_join(&cli->arena, keys));
}

static void say_duties(const json_t *report)
{
	cli_say("Before you run `warrant hold lift %s`:", cli_text(report, "hold"));
	cli_say("  - Restart every server. One that saw later entries answers 503 until then.");
	if (wr_json_get(report, "lost") == NULL)
		cli_say("  - Repeat the key revocations, holds and erasures that were made since.");
	cli_say("  - Repeat the policy changes, rejections, demotions, key rotations, "
		"suspensions and quotas made since.");
	cli_say("  - Budgets and duplicate checks miss what was granted since. Lower them, or "
		"wait out their windows.");
	cli_say("  - Payouts that were posted since can be posted again. Compare `warrant "
		"reconcile journal` with your books.");
	cli_say("  - Stop callers from retrying: a later idempotency key is unknown now, so its "
		"action would run again.");
	cli_say("  - Ids from %s on are given out again. Drop older receipts and review links "
		"that name them.",
		cli_text(report, "id"));
	cli_say("  - A witness will report a rollback or a fork. Run "
		"`warrant witness accept` there.");
}

static void say_restored(struct cli *cli, const json_t *report)
{
	cli_say("%s voids every earlier warrant, review and approval, and the hold %s stops all "
		"actions.",
		cli_text(report, "id"), cli_text(report, "hold"));
	if (wr_json_get(report, "replaced") != NULL) {
		cli_say("The replaced ledger is kept as %s.", cli_text(report, "replaced"));
		cli_say("Repeated from it: %s, %s, and the revocations and rotations of keys.",
			count_of(cli, report, "holdsRepeated", "hold", "holds"),
			count_of(cli, report, "erasuresRepeated", "erasure", "erasures"));
	}
	say_keys(cli, report, "revokedKeys", "Keys revoked");
	say_keys(cli, report, "liveKeys", "Keys that work");
	cli_say_blank();
	say_duties(report);
}

static void say(struct cli *cli, const struct wr_restore *asked, const json_t *report)
{
	const char *verb = asked->file != NULL ? "Restored" : "Marked as restored";

	cli_say("%s %s for the tenant \"%s\", up to %.19sZ.",
		asked->is_trial ? "Verified, and would restore," : verb,
		count_of(cli, report, "entries", "entry", "entries"), asked->tenant,
		cli_text(report, "lastEntryAt"));
	if (wr_json_get(report, "lost") != NULL)
		say_loss(cli, wr_json_get(report, "lost"));
	if (!asked->is_trial)
		say_restored(cli, report);
	if (asked->file == NULL)
		cli_say("  - Run `warrant verify`: only the ledger's head was checked.");
}

static int restore(struct cli *cli)
{
	const struct wr_restore asked = {
		.site = cli_site(cli),
		.tenant = cli_tenant(cli),
		.file = cli->operand,
		.replaces = cli_has(cli, "replace"),
		.revokes_all_keys = cli_has(cli, "revoke-keys"),
		.is_trial = cli_has(cli, "dry-run"),
		.progress = cli_progress("Verifying"),
	};
	struct wr_buffer text = {.arena = &cli->arena};
	json_t *report = NULL;
	int status = check_usage(cli);

	if (status == WR_OK)
		status = wr_restore(&text, &asked);
	cli_end_progress();

	/* It has a path in it, which need not be UTF-8. */
	for (size_t at = 0; status == WR_OK && at < text.length; at++) {
		at += wr_text_valid_length(text.data + at, text.length - at);
		if (at < text.length)
			text.data[at] = '?';
	}
	if (status == WR_OK)
		status = wr_json_parse(&report, &cli->arena, text.data, text.length);
	if (status == WR_OK && cli->json)
		cli_say_json(report);
	else if (status == WR_OK)
		say(cli, &asked, report);
	return status;
}

const struct cli_command cli_restore_command = {
	.name = "restore",
	.operand = "[FILE]",
	.summary = "Put a backup in service, with its warrants and approvals void",
	.details = "The state folder must hold the ledger's secret. The backup is verified first. "
		   "A hold then stops all actions, until you have dealt with what the backup has "
		   "forgotten.",
	.example = "warrant restore monday.backup",
	.options = {{"replace", NULL, "Replace the tenant's ledger, and keep a copy of it"},
		    {"dry-run", NULL, "Verify FILE and say what it lacks, but change nothing"},
		    {"in-place", NULL, "Mark a ledger that pg_restore or a disk snapshot put back"},
		    {"revoke-keys", NULL, "Revoke every API key too"}},
	.run = restore,
	.is_local = true,
};
