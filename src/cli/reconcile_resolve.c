/* reconcile resolve: keeps a record or a choice, and says what it changes. */
#include <string.h>
#include <unistd.h>

#include "base/json_shape.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/resolve.h"

struct resolving {
	struct cli *cli;
	struct cli_reconciliation files; /* the books without any resolution */
	struct cli_reconciliation before;
	struct cli_reconciliation after;
	struct wr_resolutions list;

	struct wr_texts orders;
	const char *settlement; /* or null */
	size_t payout;
	bool is_choice;
	bool is_undo;
	size_t changed; /* rows added or removed */
};

static int read_request(struct resolving *job)
{
	const struct cli *cli = job->cli;
	const char *note = cli_option(cli, "note");
	bool is_unpaid = cli_has(cli, "unpaid");
	int status = wr_json_to_texts(&job->orders, &job->cli->arena, cli_values(cli, "order"));

	job->settlement = cli_option(cli, "settlement");
	job->is_choice = cli_has(cli, "choice");
	job->is_undo = cli_has(cli, "undo");
	if (status != WR_OK)
		return status;
	wr_texts_sort(&job->orders);

	if (job->is_choice + job->is_undo + is_unpaid > 1)
		return wr_fail(WR_INVALID, "give only one of --choice, --unpaid and --undo");
	if (job->is_undo && job->settlement == NULL && job->orders.count == 0)
		return wr_fail(WR_INVALID, "--undo needs --settlement ID or --order ID");
	if (!job->is_undo && (job->orders.count == 0 || (job->settlement != NULL) == is_unpaid))
		return wr_fail(WR_INVALID,
			       "give --order ID, with --settlement ID or else --unpaid");
	if (note != NULL && (strlen(note) > WR_NAME_MAX || strpbrk(note, "\r\n") != NULL))
		return wr_fail(WR_INVALID, "--note takes one line of UTF-8, of at most %d bytes",
			       WR_NAME_MAX);
	return WR_OK;
}

static int read_list(struct resolving *job)
{
	struct wr_remarks remarks = {&job->cli->arena};
	const char *path = cli_reconcile_resolutions_path(&job->files);
	int status = path == NULL ? wr_no_memory() : wr_resolutions_lock(remarks.arena, path);

	job->list.file = path;
	if (status != WR_OK || access(path, F_OK) != 0)
		return status;
	return cli_reconcile_remark(&remarks, wr_resolutions_read(&job->list, &remarks, path));
}

/* Reconciles a copy of the books under the list as it now stands. */
static int prove(struct cli_reconciliation *out, const struct resolving *job)
{
	struct wr_remarks unheard = {&job->cli->arena};

	*out = job->files;

	int status = cli_reconcile_copy_orders(out);

	if (status != WR_OK)
		return status;
	wr_resolutions_apply(&out->books, &unheard, &job->list);
	return cli_reconcile_prove(out);
}

static int add(struct resolving *job, const char *id)
{
	const struct wr_placement placement = {
		.books = &job->before.books,
		.unresolved = &job->files.books,
		.payout = job->payout,
		.link = job->is_choice ? WR_LINKED_BY_CHOICE : WR_LINKED_BY_RECORD,
		.note = cli_option(job->cli, "note"),
	};
	size_t order = wr_books_find_order(placement.books, id);
	bool added = false;

	if (order == WR_NO_RECORD)
		return wr_fail(WR_INVALID, "there is no order \"%.80s\" in %s", id,
			       cli_option(job->cli, "orders"));

	int status = wr_resolve_order(&added, &job->list, &job->cli->arena, &placement, order);

	job->changed += added;
	return status;
}

static int add_all(struct resolving *job)
{
	int status = WR_OK;

	job->payout = WR_NO_RECORD;
	if (job->settlement != NULL)
		job->payout = wr_books_find_payout(&job->files.books, job->settlement);
	if (job->settlement != NULL && job->payout == WR_NO_RECORD)
		return wr_fail(WR_INVALID, "there is no settlement \"%.80s\" in %s",
			       job->settlement, cli_option(job->cli, "settlements"));
	for (size_t i = 0; status == WR_OK && i < job->orders.count; i++)
		status = add(job, job->orders.items[i]);
	return status;
}

static void put_difference(struct wr_buffer *out, const char *name,
			   const struct cli_reconciliation *run,
			   const struct cli_reconciliation *other)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < run->books.payout_count; i++) {
		if (!wr_proves_more(&run->findings, &other->findings, i))
			continue;
		wr_json_next(out);
		wr_buffer_char(out, '{');
		wr_json_put_text(out, "id", run->books.payouts[i].id);
		cli_reconcile_put_orders(out, "orders", &run->books,
					 run->findings.items[i].proof->orders);
		wr_buffer_char(out, '}');
	}
	wr_buffer_char(out, ']');
}

static void say_changes(const struct resolving *job)
{
	const struct wr_books *books = &job->after.books;
	size_t unlocked = 0;

	cli_say("%s: %s %s.", job->list.file,
		cli_count(&job->cli->arena, (int64_t)job->changed, "resolution", "resolutions"),
		job->is_undo ? "removed" : "added");
	for (size_t i = 0; i < books->payout_count; i++) {
		if (wr_proves_more(&job->before.findings, &job->after.findings, i))
			cli_say("The earlier proof of %s no longer stands. If it was posted, check "
				"that entry.",
				books->payouts[i].id);
		if (!wr_proves_more(&job->after.findings, &job->before.findings, i))
			continue;
		unlocked++;
		cli_say("Now proved: %s holds %s.", books->payouts[i].id,
			cli_reconcile_list_orders(&job->after,
						  job->after.findings.items[i].proof->orders));
	}
	if (unlocked == 0 && !job->is_undo)
		cli_say("That proves nothing more yet.");
}

static int report(const struct resolving *job)
{
	struct wr_buffer line = {.arena = &job->cli->arena};

	if (!job->cli->json) {
		say_changes(job);
		return WR_OK;
	}
	wr_buffer_char(&line, '{');
	wr_json_put_integer(&line, job->is_undo ? "removed" : "added", (int64_t)job->changed);
	put_difference(&line, "unlocked", &job->after, &job->before);
	put_difference(&line, "withdrawn", &job->before, &job->after);
	return cli_say_object(&line);
}

static int resolve(struct cli *cli)
{
	struct resolving job = {cli, {cli}};
	int status = read_request(&job);

	if (status == WR_OK)
		status = cli_reconcile_read_settings(&job.files);
	if (status == WR_OK)
		status = cli_reconcile_read_files(&job.files);
	if (status == WR_OK)
		status = read_list(&job);
	if (status == WR_OK)
		status = prove(&job.before, &job);
	if (status == WR_OK && job.is_undo)
		status = wr_resolve_undo(&job.changed, &job.list, job.settlement, &job.orders);
	else if (status == WR_OK)
		status = add_all(&job);
	if (status == WR_OK)
		status = prove(&job.after, &job);
	if (status == WR_OK && job.is_choice)
		status = wr_resolve_check_choice(&job.after.books, job.payout, &job.before.findings,
						 &job.after.findings);
	if (status == WR_OK && job.changed > 0)
		status = wr_resolutions_save(&job.list, &cli->arena);
	return status == WR_OK ? report(&job) : status;
}

const struct cli_command cli_reconcile_resolve_command = {
	.name = "reconcile resolve",
	.summary = "Say which payout paid an order, for later runs to use",
	.details = "Without --choice, this is what the gateway's record says. A choice names all "
		   "of a payout's orders, and must add up.",
	.example = "warrant reconcile resolve --orders o.csv --settlements s.csv --order ord_4 "
		   "--settlement setl_1",
	.options = {CLI_RECONCILE_FILE_OPTIONS,
		    CLI_RECONCILE_TERMS_OPTIONS,
		    {"order", "ID", "An order; may be repeated", .repeats = true},
		    {"settlement", "ID", "The payout that holds it"},
		    {"unpaid", NULL, "None of these payouts holds it"},
		    {"choice", NULL, "A person's judgement, not a record"},
		    {"note", "TEXT", "Where the record is, or who chose"},
		    {"undo", NULL, "Remove the resolutions of this order or payout"}},
	.run = resolve,
};
