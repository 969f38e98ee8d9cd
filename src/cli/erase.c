/* Erasing payloads: one by its id, all that name a recipient or a target, or all that are old. */
#include <string.h>

#include "base/json_make.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "ledger/mentions.h"
#include "store/sqlite_files.h"

struct totals {
	int64_t erased;
	int64_t spared;
	int64_t mentions; /* that are left */
	int64_t permanent;
};

static int check_usage(const struct cli *cli)
{
	int by_value = cli_has(cli, "recipient") + cli_has(cli, "target");

	if ((cli->operand != NULL) + by_value + cli_has(cli, "older-than") != 1)
		return wr_fail(WR_INVALID, "`warrant erase` needs one of an ID, --recipient, "
					   "--target and --older-than");
	if (cli_has(cli, "mentions") && by_value == 0)
		return wr_fail(WR_INVALID, "--mentions goes with --recipient or --target");
	if (cli->operand != NULL && cli_has(cli, "dry-run"))
		return wr_fail(WR_INVALID, "--dry-run is for a search; to see one payload, run "
					   "`warrant explain ID`");
	if (cli->operand == NULL && cli_has(cli, "idempotency-key"))
		return wr_fail(WR_INVALID, "--idempotency-key goes with an ID; a search is safe "
					   "to run again without one");
	return WR_OK;
}

static int erase_one(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "erase", "id", cli->operand);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	else if (status == WR_OK)
		cli_say("Erased the payload of %s, recorded as %s.", cli_text(answer, "id"),
			cli_text(answer, "entry"));
	return status;
}

/* A run may make millions of calls, so each belongs to its page's arena and not the command's. */
static int new_call(struct wr_call **out, struct wr_arena *arena, const char *operation,
		    const char *member, const char *value)
{
	int status = cli_new_call_in(out, arena, operation);

	return status == WR_OK ? wr_call_set(*out, member, value) : status;
}

static int sweep(struct totals *totals, struct cli *cli)
{
	struct wr_arena arena = {0};
	int status = WR_OK;

	for (bool more = true; status == WR_OK && more;) {
		struct wr_call *call = NULL;
		json_t *answer = NULL;

		wr_arena_reset(&arena);
		status = new_call(&call, &arena, "erasure-sweep", "olderThan",
				  cli_option(cli, "older-than"));
		if (status == WR_OK)
			status = cli_run(&answer, cli, call);
		totals->erased += wr_json_integer(answer, "erased", 0);
		totals->spared += wr_json_integer(answer, "spared", 0);
		more = wr_json_is_true(answer, "more");
	}
	wr_arena_free(&arena);
	return status;
}

static int find_page(json_t **out, struct cli *cli, struct wr_arena *arena, int64_t from)
{
	struct wr_call *call = NULL;
	int status = new_call(&call, arena, "erasure-search", "olderThan",
			      cli_option(cli, "older-than"));

	if (status == WR_OK)
		status = wr_call_set(call, "recipient", cli_option(cli, "recipient"));
	if (status == WR_OK)
		status = wr_call_set(call, "target", cli_option(cli, "target"));
	if (status == WR_OK)
		status = wr_json_set(call->input, "from", json_integer(from));
	return status == WR_OK ? cli_run(out, cli, call) : status;
}

static bool is_to_go(const struct cli *cli, const json_t *match)
{
	int how = wr_json_position(match, "match", wr_match_names);

	return how == WR_MATCH_DUE || (how == WR_MATCH_MENTION && cli_has(cli, "mentions"));
}

/* One commit serves them all. */
static int erase_page(struct cli *cli, struct wr_arena *arena, const json_t *matches)
{
	struct wr_call **calls = wr_arena_array(arena, json_array_size(matches), sizeof(void *));
	size_t count = 0;
	int status = calls == NULL ? wr_no_memory() : WR_OK;

	for (size_t i = 0; status == WR_OK && i < json_array_size(matches); i++) {
		const json_t *match = json_array_get(matches, i);

		if (is_to_go(cli, match))
			status = new_call(&calls[count++], arena, "erase", "id",
					  cli_text(match, "id"));
	}
	return status == WR_OK && count > 0 ? cli->client->run(cli->client, calls, count) : status;
}

static void say_match(struct totals *totals, const struct cli *cli, const json_t *match)
{
	const char *fate = "kept: it cannot be erased";

	if (is_to_go(cli, match)) {
		fate = cli_has(cli, "dry-run") ? "would be erased" : "erased";
		totals->erased++;
	} else if (wr_json_position(match, "match", wr_match_names) == WR_MATCH_MENTION) {
		fate = "kept: it only mentions the value";
		totals->mentions++;
	} else {
		totals->permanent++;
	}
	if (cli->json)
		cli_say_json(match);
	else
		cli_say("%-9s %.19sZ  %-14s %s", cli_text(match, "id"), cli_text(match, "time"),
			cli_text(match, "kind"), fate);
}

static int search(struct totals *totals, struct cli *cli)
{
	struct wr_arena arena = {0};
	int status = WR_OK;

	for (int64_t from = INT64_MAX; status == WR_OK && from >= 0;) {
		json_t *page = NULL;

		wr_arena_reset(&arena);
		status = find_page(&page, cli, &arena, from);

		const json_t *matches = wr_json_get(page, "matches");
		int64_t next = wr_json_integer(page, "next", -1);

		if (status == WR_OK && next >= from)
			status = wr_fail(WR_DAMAGED, "the search does not move on; run `warrant "
						     "verify`");
		if (status == WR_OK && !cli_has(cli, "dry-run"))
			status = erase_page(cli, &arena, matches);
		for (size_t i = 0; status == WR_OK && i < json_array_size(matches); i++)
			say_match(totals, cli, json_array_get(matches, i));
		from = next;
	}
	wr_arena_free(&arena);
	return status;
}

/* A server does this by itself, as soon as no reader is in the way. */
static int purge_files(const struct cli *cli)
{
	struct wr_site site = cli_site(cli);
	struct wr_store *store = NULL;

	if (cli_server(cli) != NULL || site.database != NULL || cli_has(cli, "dry-run"))
		return WR_OK;

	int status = wr_site_open_store(&store, &site, cli_tenant(cli), false);

	if (status != WR_OK)
		return status;
	status = wr_sqlite_purge(store);
	store->backend->close(store);
	return status;
}

static int say_totals_as_json(struct cli *cli, const struct totals *totals)
{
	struct wr_buffer line = {.arena = &cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_bool(&line, "dryRun", cli_has(cli, "dry-run"));
	wr_json_put_integer(&line, "erased", totals->erased);
	wr_json_put_integer(&line, "spared", totals->spared);
	wr_json_put_integer(&line, "mentions", totals->mentions);
	wr_json_put_integer(&line, "permanent", totals->permanent);
	return cli_say_object(&line);
}

static void say_totals(struct cli *cli, const struct totals *totals)
{
	struct wr_arena *arena = &cli->arena;
	bool has_erased = totals->erased > 0 && !cli_has(cli, "dry-run");

	cli_say("%s %s.", cli_has(cli, "dry-run") ? "Would erase" : "Erased",
		cli_count(arena, totals->erased, "payload", "payloads"));
	if (totals->spared > 0)
		cli_say("Kept %s of open reviews and live warrants, for a later run.",
			cli_count(arena, totals->spared, "payload", "payloads"));
	if (totals->mentions > 0)
		cli_say("%s the value in another place. Add --mentions to erase such payloads too.",
			cli_count(arena, totals->mentions, "payload has", "payloads have"));
	if (totals->permanent > 0)
		cli_say("%s the value for good, as in an actor's name, a policy or a hold.",
			cli_count(arena, totals->permanent, "entry has", "entries have"));
	if (has_erased)
		cli_say("Backups, exports and ledgers that a restore set aside still hold the "
			"bytes.");
	if (has_erased && cli_server(cli) == NULL && cli_site(cli).database != NULL)
		cli_say("So do PostgreSQL's files until VACUUM FULL, and its write-ahead log and "
			"archives.");
}

static int erase(struct cli *cli)
{
	bool sweeps = cli_has(cli, "older-than") && !cli_has(cli, "dry-run");
	struct totals totals = {0};
	int status = check_usage(cli);

	if (status != WR_OK)
		return status;
	if (cli->operand != NULL)
		return erase_one(cli);

	status = sweeps ? sweep(&totals, cli) : search(&totals, cli);
	if (status == WR_OK && cli->json)
		status = say_totals_as_json(cli, &totals);
	else if (status == WR_OK)
		say_totals(cli, &totals);
	return status == WR_OK ? purge_files(cli) : status;
}

const struct cli_command cli_erase_command = {
	.name = "erase",
	.operand = "[ID]",
	.summary = "Erase payloads: one, a recipient's or a target's, or the old ones",
	.details =
		"Their arguments, target, recipient and notes are gone for good. The entries stay, "
		"with the actor, tool, amount and verdict, and so do every proof and all spending.",
	.example = "warrant erase d_2",
	.options = {{"recipient", "VALUE", "Each decision that names it, with what followed"},
		    {"target", "VALUE", "The same for a target"},
		    {"mentions", NULL, "Also each payload that has the value anywhere else"},
		    {"older-than", "DURATION", "All older than, say, 90d, unless still in use"},
		    {"dry-run", NULL, "List them, but erase nothing"},
		    CLI_IDEMPOTENCY_OPTION},
	.run = erase,
	.listed_by = "log",
};
