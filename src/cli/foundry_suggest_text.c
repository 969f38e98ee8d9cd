/* Advice, as text for people. */
#include <string.h>

#include "cli/foundry_suggest.h"
#include "cli/output.h"

static void say_spreads(const char *unit, json_t *spreads)
{
	const char *name;
	json_t *spread;

	json_object_foreach (spreads, name, spread) {
		cli_say("  %s%s: median %s, 95%% up to %s, usually at most %s, largest %s; "
			"outliers %lld of %lld",
			name, unit, cli_text(spread, "p50"), cli_text(spread, "p95"),
			cli_text(spread, "usual"), cli_text(spread, "max"),
			cli_integer(spread, "outliers"), cli_integer(spread, "samples"));
	}
}

static void say_evidence(struct wr_arena *arena, const json_t *evidence)
{
	const json_t *examples = wr_json_get(evidence, "examples");
	int64_t samples = wr_json_integer(evidence, "samples", 0);
	int64_t left_out = wr_json_integer(evidence, "leftOut", 0);

	if (samples == 0)
		return;
	cli_say("  Evidence: %s, %.10s to %.10s, %lld%% from %s%s%s",
		cli_count(arena, samples, "decision", "decisions"), cli_text(evidence, "from"),
		cli_text(evidence, "to"), cli_integer(evidence, "topActorPercent"),
		cli_text(evidence, "topActor"), json_array_size(examples) > 0 ? "; see " : "",
		cli_join(arena, examples));
	say_spreads("", wr_json_get(evidence, "amounts"));
	say_spreads(" a day", wr_json_get(evidence, "days"));
	if (left_out > 0)
		cli_say("  Left out: %lld that were stopped, over a limit, failed, undone or read "
			"with other `fields`",
			(long long)left_out);
}

void cli_say_advice(struct wr_arena *arena, const json_t *advice)
{
	const json_t *caveats = wr_json_get(advice, "caveats");
	const json_t *notes = wr_json_get(advice, "notes");
	const char *status = cli_text(advice, "status");
	const char *label = strcmp(status, "open") != 0 ? status : wr_json_text(advice, "severity");

	cli_say("%s  %s%s%s", cli_text(advice, "id"), label != NULL ? label : "",
		label != NULL ? ": " : "", cli_text(advice, "summary"));
	say_evidence(arena, wr_json_get(advice, "evidence"));
	if (json_array_size(caveats) > 0)
		cli_say("  Too little evidence: %s", cli_join(arena, caveats));
	for (size_t i = 0; i < json_array_size(notes); i++)
		cli_say("  %s", json_string_value(json_array_get(notes, i)));
	cli_say_indented("    ", cli_text(advice, "yaml"));
	cli_say_blank();
}

void cli_warn_of_overflow(const json_t *answer)
{
	int64_t overflow = wr_json_integer(answer, "overflow", 0);

	if (overflow > 0)
		cli_warn("there are over 1,000 unlisted tools; %lld decisions on the "
			 "rest were left out",
			 (long long)overflow);
}
