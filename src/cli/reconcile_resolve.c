/* reconcile resolve: keeps a record or a choice, and says what it changes. */
#include <string.h>
#include <unistd.h>

#include "base/json_shape.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/resolution.h"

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

static int check_order(const struct resolving *job, const struct wr_order *order)
{
	const struct wr_books *books = &job->before.books;
	char day[WR_DAY_SIZE];

	if (order->link != WR_UNLINKED && order->payout != job->payout) {
		bool is_own = job->files.books.orders[order - books->orders].link != WR_UNLINKED;

		return wr_fail(WR_REFUSED, "%s already belongs to %s, by %s", order->id,
			       order->payout != WR_NO_RECORD ? books->payouts[order->payout].id
							     : "no payout of these books",
			       is_own ? "its own row" : "a resolution; --undo that first");
	}
	if (job->payout != WR_NO_RECORD && order->captured > books->payouts[job->payout].settled)
		return wr_fail(WR_REFUSED, "%s was captured on %s, after %s was paid", order->id,
			       wr_day_text(day, order->captured), job->settlement);
	return WR_OK;
}

static wr_day last_payout_day(const struct wr_books *books)
{
	wr_day last = 1; /* since 0 would mean for ever */

	for (size_t i = 0; i < books->payout_count; i++)
		last = books->payouts[i].settled > last ? books->payouts[i].settled : last;
	return last;
}

/* An order that is still open can have no row but an "unpaid" that has lapsed. */
static void drop_lapsed(struct wr_resolutions *list, const struct wr_order *order)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i].gross != order->gross ||
		    strcmp(list->items[i].order, order->id) != 0)
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
}

static int add(struct resolving *job, const char *id)
{
	const struct wr_books *books = &job->before.books;
	const char *note = cli_option(job->cli, "note");
	size_t place = wr_books_find_order(books, id);

	if (place == WR_NO_RECORD)
		return wr_fail(WR_INVALID, "there is no order \"%.80s\" in %s", id,
			       cli_option(job->cli, "orders"));

	const struct wr_order *order = &books->orders[place];
	int status = check_order(job, order);

	if (status != WR_OK || order->link != WR_UNLINKED)
		return status;
	job->changed++;
	drop_lapsed(&job->list, order);
	return wr_resolutions_add(
		&job->list, &job->cli->arena,
		(struct wr_resolution){
			.order = order->id,
			.gross = order->gross,
			.payout = job->settlement != NULL ? job->settlement : "",
			.as_of = job->settlement != NULL ? 0 : last_payout_day(books),
			.link = job->is_choice ? WR_LINKED_BY_CHOICE : WR_LINKED_BY_RECORD,
			.note = note,
		});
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

static int undo(struct resolving *job)
{
	struct wr_resolutions *list = &job->list;
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct wr_resolution *item = &list->items[i];

		if ((job->settlement != NULL && strcmp(item->payout, job->settlement) != 0) ||
		    (job->orders.count > 0 && !wr_texts_contain(&job->orders, item->order)))
			list->items[kept++] = *item;
	}
	job->changed = list->count - kept;
	list->count = kept;
	if (job->changed == 0)
		return wr_fail(WR_REFUSED, "%s has no such resolution", list->file);
	return WR_OK;
}

/* Whether `run` proves of a payout what `other` does not. */
static bool proves_more(const struct cli_reconciliation *run,
			const struct cli_reconciliation *other, size_t payout)
{
	const struct wr_payout_proof *proof = run->findings.items[payout].proof;
	const struct wr_payout_proof *rival = other->findings.items[payout].proof;

	if (proof == NULL || rival == NULL)
		return proof != NULL;
	return proof->orders.count != rival->orders.count ||
	       memcmp(proof->orders.items, rival->orders.items,
		      proof->orders.count * sizeof(size_t)) != 0;
}

/* A payout whose proof the choice contradicts, or WR_NO_RECORD. */
static size_t find_contradicted(const struct resolving *job)
{
	const struct wr_order *orders = job->after.books.orders;

	for (size_t i = 0; i < job->before.findings.count; i++) {
		const struct wr_payout_proof *proof = job->before.findings.items[i].proof;

		for (size_t j = 0; proof != NULL && j < proof->orders.count; j++) {
			const struct wr_order *order = &orders[proof->orders.items[j]];

			if ((order->payout == job->payout) != (i == job->payout))
				return i;
		}
		if (proves_more(&job->before, &job->after, i))
			return i;
	}
	return WR_NO_RECORD;
}

/* A record is a fact, and may overturn a proof. A choice is not: it must add up, and fit them. */
static int check_choice(const struct resolving *job)
{
	const struct wr_books *books = &job->after.books;
	const struct wr_payout_finding *finding = &job->after.findings.items[job->payout];
	size_t contradicted = find_contradicted(job);
	char texts[2][WR_MONEY_SIZE];
	size_t count = 0;
	int64_t net = 0;

	if (contradicted != WR_NO_RECORD)
		return wr_fail(WR_REFUSED,
			       "this choice goes against the proof of %s, which only the gateway's "
			       "record can overturn",
			       books->payouts[contradicted].id);
	for (size_t i = 0; i < books->order_count; i++) {
		count += books->orders[i].payout == job->payout;
		net += books->orders[i].payout == job->payout ? books->orders[i].net : 0;
	}
	if (finding->proof != NULL && finding->proof->orders.count == count)
		return WR_OK;
	if (finding->proof == NULL && net == books->payouts[job->payout].net)
		return wr_fail(WR_REFUSED, "these orders add up, but %s stays open: %s",
			       job->settlement, wr_open_reason_text(finding->reason));
	return wr_fail(
		WR_REFUSED, "these orders do not add up: after fees they come to %s, and %s is %s",
		wr_money_text(texts[0], net, books->terms.currency), job->settlement,
		wr_money_text(texts[1], books->payouts[job->payout].net, books->terms.currency));
}

static void put_difference(struct wr_buffer *out, const char *name,
			   const struct cli_reconciliation *run,
			   const struct cli_reconciliation *other)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < run->books.payout_count; i++) {
		if (!proves_more(run, other, i))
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
		if (proves_more(&job->before, &job->after, i))
			cli_say("The earlier proof of %s no longer stands. If it was posted, check "
				"that entry.",
				books->payouts[i].id);
		if (!proves_more(&job->after, &job->before, i))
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
	if (status == WR_OK)
		status = job.is_undo ? undo(&job) : add_all(&job);
	if (status == WR_OK)
		status = prove(&job.after, &job);
	if (status == WR_OK && job.is_choice)
		status = check_choice(&job);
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
