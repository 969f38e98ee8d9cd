/* witness: watching a server's ledger from another machine. */
#include "cli/witness.h"

#include "base/json_write.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/notify.h"
#include "cli/output.h"
#include "cli/stop.h"

struct watch {
	struct cli *cli;
	struct wr_notify_options notify;
	int64_t interval;
	int64_t longest_silence;
	bool once;
	const char *last_status; /* a loop for people prints only what changes */
};

const char *cli_witness_folder(const struct cli *cli)
{
	return cli_option_or(cli, "folder", ".warrant-witness");
}

void cli_witness_start_line(struct wr_buffer *line, const char *status)
{
	wr_buffer_char(line, '{');
	wr_json_put_text(line, "status", status);
	wr_json_put_time(line, "time", wr_time_now());
}

void cli_witness_put_round(struct wr_buffer *line, const struct wr_round *round)
{
	wr_json_put_text(line, "origin", round->origin);
	wr_json_put_integer(line, "entries", round->size);
	wr_json_put_text(line, "key", round->key);
}

/* `pinned` says where the key came from, in the first round. */
static int say_passed(struct watch *watch, struct wr_arena *arena, const struct wr_round *round,
		      const char *pinned)
{
	struct wr_buffer line = {.arena = arena};
	const char *entries = cli_count(arena, round->size, "entry", "entries");
	bool is_news =
		round->size != round->earlier_size || !wr_text_equal(watch->last_status, "ok");

	watch->last_status = "ok";
	if (watch->cli->json) {
		cli_witness_start_line(&line, "ok");
		cli_witness_put_round(&line, round);
		wr_json_put_integer(&line, "extends", round->earlier_size);
		wr_json_put_text(&line, "pinned", pinned);
		wr_json_put_bool(&line, "rotated", round->rotated);
		return cli_say_object(&line);
	}
	if (pinned != NULL)
		cli_say("Pinned the verifier key %s.", round->key);
	if (wr_text_equal(pinned, "first-use"))
		cli_say("It was taken on trust from the server. Compare it with `warrant pubkey` "
			"there.");
	if (round->rotated)
		cli_say("The signing key was handed over to %s.", round->key);
	if (is_news && round->earlier_size > 0 && round->earlier_size < round->size)
		cli_say("%s has %s, which extend the %lld seen before.", round->origin, entries,
			(long long)round->earlier_size);
	else if (is_news)
		cli_say("%s has %s.", round->origin, entries);
	return WR_OK;
}

/* The alarm is on disk before anyone is told. */
static int sound_alarm(struct watch *watch, struct wr_witness_memory *memory)
{
	struct wr_buffer line = {.arena = memory->arena};
	const struct wr_alarm *alarm = &memory->alarm;
	const char *evidence = wr_witness_memory_evidence(memory, "");
	char time[WR_TIME_SIZE];

	if (wr_witness_memory_save(memory) != WR_OK)
		cli_complain("the alarm could not be saved: %s", wr_error_message());
	wr_witness_tell_alarm(&watch->notify, memory);
	if (watch->cli->json) {
		cli_witness_start_line(&line, "alarm");
		wr_json_put_text(&line, "kind", alarm->kind);
		wr_json_put_text(&line, "detail", alarm->detail);
		wr_json_put_time(&line, "since", alarm->time);
		wr_json_put_text(&line, "kept", memory->checkpoint);
		wr_json_put_text(&line, "offered", alarm->checkpoint);
		cli_say_object(&line);
	}
	return wr_fail(WR_DAMAGED,
		       "ALARM (%s) since %.19sZ: %s. The checkpoints are in %s.*. If the change "
		       "was meant, "
		       "as after a restore, run `warrant witness accept`",
		       alarm->kind, wr_time_format(time, alarm->time), alarm->detail,
		       evidence != NULL ? evidence : memory->folder);
}

static int say_unheard(struct watch *watch, struct wr_witness_memory *memory,
		       const struct wr_round *round)
{
	struct wr_buffer line = {.arena = memory->arena};
	bool is_silent = wr_witness_is_silence(memory, round, watch->longest_silence);
	const char *state = is_silent ? "silent" : "unreachable";
	char time[WR_TIME_SIZE];
	int status = WR_OK;

	if (watch->cli->json) {
		cli_witness_start_line(&line, state);
		wr_json_put_text(&line, "detail", round->detail);
		if (memory->heard != 0)
			wr_json_put_time(&line, "heard", memory->heard);
		status = cli_say_object(&line);
	} else if (!wr_text_equal(watch->last_status, state)) {
		if (memory->heard != 0)
			cli_complain("%s: no checkpoint since %.19sZ: %s", state,
				     wr_time_format(time, memory->heard), round->detail);
		else
			cli_complain("%s: no checkpoint since the start: %s", state, round->detail);
	}
	watch->last_status = state;
	if (is_silent && watch->once)
		watch->cli->exit = CLI_FAILED;

	int saved = is_silent ? wr_witness_tell_silence(&watch->notify, memory, round) : WR_OK;

	return saved != WR_OK ? saved : status;
}

static int take_turn(struct watch *watch, struct wr_arena *arena)
{
	const char *key = cli_option(watch->cli, "key");
	const char *pinned = NULL;
	struct wr_witness_memory memory;
	struct wr_round round = {0};
	int status = wr_witness_memory_open(&memory, arena, cli_witness_folder(watch->cli), true);

	if (status != WR_OK)
		return status;
	if (memory.alarm.kind != NULL)
		return sound_alarm(watch, &memory);
	if (memory.keys == NULL)
		pinned = key != NULL ? "given" : "first-use";
	if (key != NULL)
		status = wr_witness_pin(&memory, key);
	if (status == WR_OK)
		status = wr_witness_look(&round, &memory, watch->cli->client);
	if (status != WR_OK)
		return status;
	if (memory.alarm.kind != NULL)
		return sound_alarm(watch, &memory);
	if (round.fault != WR_OK)
		return say_unheard(watch, &memory, &round);

	status = wr_witness_memory_save(&memory);
	return status == WR_OK ? say_passed(watch, arena, &round, pinned) : status;
}

static int prepare(struct watch *watch, struct cli *cli)
{
	if (cli_server(cli) == NULL)
		return wr_fail(WR_INVALID, "a witness watches from another machine, so it needs "
					   "--server URL, and a key of any role in WARRANT_KEY");

	int status = cli_connect(cli, false);

	return status == WR_OK
		       ? cli_notify_options(&watch->notify, cli, cli_variable("WARRANT_KEY"))
		       : status;
}

static bool rest(int64_t interval)
{
	for (int64_t end = wr_time_steady() + interval; wr_time_steady() < end;) {
		if (cli_await_stop())
			return false;
	}
	return true;
}

static int witness(struct cli *cli)
{
	struct watch watch = {
		.cli = cli,
		.interval = cli_duration(cli, "interval", WR_MINUTE),
		.longest_silence = cli_duration(cli, "silence", 15 * WR_MINUTE),
		.once = cli_has(cli, "once"),
	};
	int status = prepare(&watch, cli);

	if (status != WR_OK)
		return status;
	if (!watch.once)
		cli_hold_stops();
	do {
		struct wr_arena arena = {0};

		status = take_turn(&watch, &arena);
		wr_arena_free(&arena);
		if (status == WR_OK)
			status = cli_flush();
	} while (status == WR_OK && !watch.once && rest(watch.interval));
	return status;
}

const struct cli_command cli_witness_command = {
	.name = "witness",
	.summary = "Keep a server's checkpoints, and raise an alarm on a fork or rollback",
	.details =
		"Run it on another machine, with a key of any role. It checks every signature and "
		"proof itself. An alarm is exit 1, until `witness accept` or `witness dismiss`.",
	.example = "warrant witness --server https://warrant.example.com --key \"$VKEY\"",
	.options =
		{
			{"key", "VKEY",
			 "The verifier key to pin; by default the server's, on trust"},
			CLI_FOLDER_OPTION,
			{"once", NULL, "Check once and exit, as for cron", .excludes = "interval"},
			{"interval", "DURATION", "The pause between checks (default 1m)",
			 .least = WR_MILLISECOND},
			{"silence", "DURATION",
			 "Report a server that is unheard this long (default 15m)",
			 .least = WR_MILLISECOND},
			{"notify", "URL", "Tell a Standard Webhooks receiver (WARRANT_NOTIFY)"},
			{"notify-slack", "URL", "Tell Slack (WARRANT_NOTIFY_SLACK)"},
			{"notify-secret-file", "FILE",
			 "Holds the whsec_ secret (or WARRANT_NOTIFY_SECRET)"},
		},
	.run = witness,
};
