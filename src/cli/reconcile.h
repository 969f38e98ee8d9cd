/* What the reconcile commands share. */
#ifndef WR_CLI_RECONCILE_H
#define WR_CLI_RECONCILE_H

#include "cli/cli.h"
#include "reconcile/read.h"
#include "reconcile/run.h"

/* clang-format off */
#define CLI_ONE_DAY_OPTION \
	{"one-day-per-payout", "WORD", "yes, or no to let a payout draw on several capture days", \
	 .choices = cli_answers}

#define CLI_RECONCILE_TERMS_OPTIONS \
	{"settings", "FILE", "Currency, fees, calendar, costs and column names"}, \
	CLI_ONE_DAY_OPTION

#define CLI_RECONCILE_FILE_OPTIONS \
	{"orders", "FILE", "The orders, as CSV", true}, \
	{"settlements", "FILE", "The gateway's payouts", true}, \
	{"credits", "FILE", "The bank statement"}, \
	{"refunds", "FILE", "Refund records"}, \
	{"chargebacks", "FILE", "Chargeback records"}, \
	{"resolutions", "FILE", "What `resolve` kept (default: resolutions.csv beside the settlements)"}

#define CLI_CALIBRATE_OPTION \
	{"calibrate", "DIR", "Other books with a truth.csv; may be repeated", .repeats = true}
/* clang-format on */

/* Pairs of words for yes and no. */
extern const char *const cli_answers[];

/* Start one as `{cli}`. Everything lives in the arena of `cli`. */
struct cli_reconciliation {
	struct cli *cli;
	struct wr_settings settings;
	struct wr_books books;
	struct wr_order *unresolved; /* its orders before any resolution, or null if none is used */
	struct wr_truth *calibration;
	size_t calibration_count;
	const char *own_calibration; /* a calibration folder that holds these very books, or null */
	struct wr_payout_findings findings;
	json_t *additions; /* or null; by settlement id, more members for its JSON line */
};

/* reconcile_input.c: each prints what reading has to say. The settings come first. */
int cli_reconcile_read_settings(struct cli_reconciliation *run);
int cli_reconcile_read_files(struct cli_reconciliation *run); /* without the resolutions */
int cli_reconcile_read_books(struct cli_reconciliation *run);
int cli_reconcile_read_truth(struct wr_truth *out, const struct cli_reconciliation *run,
			     const char *folder);

/* What --one-day-per-payout says, or else `otherwise`. */
bool cli_reconcile_is_one_day(const struct cli *cli, bool otherwise);

/* After the books. */
int cli_reconcile_calibrate(struct cli_reconciliation *run, const char *folder);
int cli_reconcile_read_calibration(struct cli_reconciliation *run);

/* Prints the notes and faults, and gives `status` back. */
int cli_reconcile_remark(const struct wr_remarks *remarks, int status);

/* Gives the books a copy of their orders, for resolutions to change. */
int cli_reconcile_copy_orders(struct cli_reconciliation *run);

/* Null if memory runs out. */
const char *cli_reconcile_resolutions_path(const struct cli_reconciliation *run);

/* reconcile.c: fills in the findings, showing progress. */
int cli_reconcile_find(struct cli_reconciliation *run);
int cli_reconcile_prove(struct cli_reconciliation *run); /* with no guesses or prices */
void cli_reconcile_warn(const struct cli_reconciliation *run);

/* reconcile_output.c: the findings as JSON lines or as text. */
int cli_reconcile_print(const struct cli_reconciliation *run);

/* Each adds one member to a JSON object. */
void cli_reconcile_put_number(struct wr_buffer *out, const char *name, double value);
void cli_reconcile_put_warnings(struct wr_buffer *out, const struct wr_payout_findings *findings);
void cli_reconcile_put_orders(struct wr_buffer *out, const char *name, const struct wr_books *books,
			      struct wr_set orders);

/* reconcile_output_text.c */
const char *cli_reconcile_list_orders(const struct cli_reconciliation *run, struct wr_set orders);
void cli_reconcile_say_payout(const struct cli_reconciliation *run, size_t payout);
void cli_reconcile_say_totals(const struct cli_reconciliation *run);

/* reconcile_score.c: prints how the findings compare with the truth. */
int cli_reconcile_print_score(const struct cli_reconciliation *run, const struct wr_truth *truth);

#endif
