/* From the options to settings, books and calibration data. */
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/reconcile.h"
#include "reconcile/resolution.h"

int cli_reconcile_remark(const struct wr_remarks *remarks, int status)
{
	cli_warn_texts(&remarks->notes);
	for (size_t i = 0; i < remarks->faults.count; i++)
		cli_complain("%s", remarks->faults.items[i]);
	return status;
}

const char *const cli_answers[] = {"yes", "no", "true", "false", "on", "off", NULL};

bool cli_reconcile_is_one_day(const struct cli *cli, bool otherwise)
{
	int answer = cli_choice(cli, "one-day-per-payout", -1);

	return answer < 0 ? otherwise : answer % 2 == 0;
}

static void override_terms(struct wr_terms *terms, const struct cli *cli)
{
	terms->one_day_per_payout = cli_reconcile_is_one_day(cli, terms->one_day_per_payout);
}

int cli_reconcile_read_settings(struct cli_reconciliation *run)
{
	struct cli *cli = run->cli;
	int status = wr_settings_load(&run->settings, &cli->arena, cli_option(cli, "settings"));

	if (status == WR_OK)
		override_terms(&run->settings.terms, cli);
	return status;
}

const char *cli_reconcile_resolutions_path(const struct cli_reconciliation *run)
{
	const char *named = cli_option(run->cli, "resolutions");
	const char *settlements = cli_option(run->cli, "settlements");
	const char *slash = strrchr(settlements, '/');

	if (named != NULL)
		return named;
	return wr_arena_printf(&run->cli->arena, "%.*sresolutions.csv",
			       slash != NULL ? (int)(slash + 1 - settlements) : 0, settlements);
}

int cli_reconcile_read_files(struct cli_reconciliation *run)
{
	struct wr_remarks remarks = {&run->cli->arena};
	struct wr_book_files files;

	for (enum wr_sheet_kind kind = 0; kind < WR_SHEET_KIND_COUNT; kind++)
		files.paths[kind] = cli_option(run->cli, wr_sheet_names[kind]);
	return cli_reconcile_remark(&remarks,
				    wr_books_read(&run->books, &remarks, &files, &run->settings));
}

int cli_reconcile_copy_orders(struct cli_reconciliation *run)
{
	struct wr_books *books = &run->books;
	struct wr_order *copy =
		wr_arena_array(&run->cli->arena, books->order_count + 1, sizeof(*copy));

	if (copy == NULL)
		return wr_no_memory();
	books->orders = memcpy(copy, books->orders, books->order_count * sizeof(*copy));
	return WR_OK;
}

static int apply_resolutions(struct cli_reconciliation *run, struct wr_remarks *remarks,
			     const struct wr_resolutions *resolutions)
{
	struct wr_order *unresolved = run->books.orders;
	int status = cli_reconcile_copy_orders(run);
	size_t used = status == WR_OK ? wr_resolutions_apply(&run->books, remarks, resolutions) : 0;

	if (used == 0)
		return status;
	run->unresolved = unresolved;
	cli_complain("%s: %s in use", resolutions->file,
		     cli_count(remarks->arena, (int64_t)used, "resolution is", "resolutions are"));
	return WR_OK;
}

int cli_reconcile_read_books(struct cli_reconciliation *run)
{
	struct wr_remarks remarks = {&run->cli->arena};
	struct wr_resolutions resolutions;
	const char *path = cli_reconcile_resolutions_path(run);
	int status = path == NULL ? wr_no_memory() : cli_reconcile_read_files(run);

	if (status != WR_OK || (!cli_has(run->cli, "resolutions") && access(path, F_OK) != 0))
		return status;
	status = wr_resolutions_read(&resolutions, &remarks, path);
	if (status == WR_OK)
		status = apply_resolutions(run, &remarks, &resolutions);
	return cli_reconcile_remark(&remarks, status);
}

int cli_reconcile_read_truth(struct wr_truth *out, const struct cli_reconciliation *run,
			     const char *folder)
{
	struct wr_remarks remarks = {&run->cli->arena};
	int status = wr_truth_read(out, &remarks, folder, &run->settings);

	if (status == WR_OK)
		override_terms(&out->books.terms, run->cli);
	return cli_reconcile_remark(&remarks, status);
}

static int keep_truth(struct cli_reconciliation *run, const struct wr_truth *truth)
{
	run->calibration = wr_arena_extend(&run->cli->arena, run->calibration,
					   run->calibration_count, sizeof(*run->calibration));
	if (run->calibration == NULL)
		return wr_no_memory();
	run->calibration[run->calibration_count++] = *truth;
	return WR_OK;
}

int cli_reconcile_calibrate(struct cli_reconciliation *run, const char *folder)
{
	struct wr_arena *arena = &run->cli->arena;
	struct wr_truth truth;
	bool overlaps = false;
	int status = cli_reconcile_read_truth(&truth, run, folder);

	for (size_t i = 0; status == WR_OK && !overlaps && i < run->calibration_count; i++)
		status = wr_books_overlap(&overlaps, arena, &truth.books,
					  &run->calibration[i].books);
	if (status == WR_OK && overlaps) {
		cli_warn("%s repeats other calibration data, so it is not used", folder);
		return WR_OK;
	}
	if (status == WR_OK)
		status = wr_books_overlap(&overlaps, arena, &truth.books, &run->books);
	if (status == WR_OK && overlaps)
		run->own_calibration = folder;
	return status == WR_OK ? keep_truth(run, &truth) : status;
}

int cli_reconcile_read_calibration(struct cli_reconciliation *run)
{
	const json_t *folders = cli_values(run->cli, "calibrate");
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < json_array_size(folders); i++)
		status =
			cli_reconcile_calibrate(run, json_string_value(json_array_get(folders, i)));
	return status;
}
