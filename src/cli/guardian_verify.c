/* verify --from guardian: the chain, what it leaves unhashed, and a replay under a policy. */
#include <string.h>

#include "base/json_make.h"
#include "base/json_write.h"
#include "cli/guardian_ledger.h"
#include "cli/output.h"

struct audit {
	struct cli *cli;
	struct wr_guardian_policy policy;
	bool replays;
	int64_t replayed;
	json_t *diverged; /* a list of {line, recorded, replayed, rule} */
	json_t *unhashed; /* {member, line, lines} by member; `line` is the first */
};

static int note_unhashed(struct audit *audit, const char *member, size_t line)
{
	json_t *note = json_object_get(audit->unhashed, member);

	if (note != NULL) {
		json_integer_set(json_object_get(note, "lines"),
				 wr_json_integer(note, "lines", 0) + 1);
		return WR_OK;
	}
	note = json_pack("{ss sI si}", "member", member, "line", (json_int_t)line, "lines", 1);
	return wr_json_set(audit->unhashed, member, note);
}

static int replay_entry(struct audit *audit, const json_t *entry, size_t line)
{
	const struct wr_guardian_rule *rule = wr_guardian_policy_match(&audit->policy, entry);
	const char *effect = wr_guardian_effect(rule != NULL ? rule->verdict : WR_BLOCK);
	const char *recorded = wr_json_text(entry, "decision");

	audit->replayed++;
	if (strcmp(effect, recorded) == 0)
		return WR_OK;

	json_t *finding = json_pack("{sI ss ss so?}", "line", (json_int_t)line, "recorded",
				    recorded, "replayed", effect, "rule",
				    rule != NULL ? json_integer((json_int_t)rule->number) : NULL);

	return json_array_append_new(audit->diverged, finding) == 0 ? WR_OK : wr_no_memory();
}

static int take_entry(struct cli_guardian_ledger *ledger, struct wr_arena *scratch,
		      const json_t *entry, size_t line)
{
	struct audit *audit = ledger->context;
	int status = audit->replays ? replay_entry(audit, entry, line) : WR_OK;
	const char *member;
	json_t *value;

	(void)scratch;
	json_object_foreach ((json_t *)entry, member, value) {
		if (status == WR_OK && ledger->problem == NULL &&
		    !wr_guardian_chain_covers(&ledger->chain, member))
			status = note_unhashed(audit, member, line);
	}
	return status;
}

static int say_json(const struct audit *audit, const struct cli_guardian_ledger *ledger)
{
	struct wr_buffer report = {.arena = &audit->cli->arena};
	const char *member;
	json_t *note;

	wr_buffer_char(&report, '{');
	wr_json_put_bool(&report, "ok",
			 ledger->problem == NULL && json_array_size(audit->diverged) == 0);
	wr_json_put_text(&report, "result", ledger->result);
	wr_json_put_integer(&report, "entries", ledger->chain.length);
	wr_json_put_text(&report, "head", wr_guardian_chain_head(&ledger->chain));
	wr_json_put_text(&report, "problem", ledger->problem);
	if (ledger->problem_line > 0)
		wr_json_put_integer(&report, "line", (int64_t)ledger->problem_line);

	wr_json_open(&report, "unhashed", '[');
	json_object_foreach (audit->unhashed, member, note) {
		wr_json_next(&report);
		wr_json_write(&report, note);
	}
	wr_buffer_char(&report, ']');
	if (audit->replays) {
		wr_json_put_integer(&report, "replayed", audit->replayed);
		wr_json_put(&report, "diverged", audit->diverged);
	}
	return cli_say_object(&report);
}

static void say_replay(const struct audit *audit, const char *file)
{
	size_t index;
	json_t *finding;

	json_array_foreach (audit->diverged, index, finding) {
		cli_say("%s:%lld: recorded %s, but the policy gives %s", file,
			cli_integer(finding, "line"), cli_text(finding, "recorded"),
			cli_text(finding, "replayed"));
	}
	cli_say("Replayed %s: %zu diverged.",
		cli_count(&audit->cli->arena, audit->replayed, "entry", "entries"),
		json_array_size(audit->diverged));
}

static void say_text(const struct audit *audit, const struct cli_guardian_ledger *ledger)
{
	struct cli *cli = audit->cli;
	const char *member;
	json_t *note;

	if (ledger->problem == NULL) {
		cli_say("The chain is valid: %s, head %s.",
			cli_count(&cli->arena, ledger->chain.length, "entry", "entries"),
			wr_guardian_chain_head(&ledger->chain));
		if (!cli_has(cli, "head") && !cli_has(cli, "length"))
			cli_say("Only --head or --length can show that entries were cut from its "
				"end.");
	}
	json_object_foreach (audit->unhashed, member, note) {
		cli_say("%s:%lld: \"%.80s\" is not hashed, so anyone may have written it (on %s)",
			ledger->file, cli_integer(note, "line"), member,
			cli_count(&cli->arena, cli_integer(note, "lines"), "line", "lines"));
	}
	if (audit->replays)
		say_replay(audit, ledger->file);
}

int cli_verify_guardian(struct cli *cli)
{
	const char *policy = cli_option(cli, "policy");
	struct audit audit = {
		.cli = cli,
		.replays = policy != NULL,
		.diverged = wr_json_keep(&cli->arena, json_array()),
		.unhashed = wr_json_keep(&cli->arena, json_object()),
	};
	struct cli_guardian_ledger ledger = {take_entry, &audit};
	int status = cli_require_guardian(cli);

	if (status != WR_OK)
		return status;
	if (cli->operand == NULL)
		return wr_fail(WR_INVALID, "`warrant verify --from guardian` needs LEDGER");
	if (audit.diverged == NULL || audit.unhashed == NULL)
		return wr_no_memory();

	if (audit.replays)
		status = cli_load_guardian_policy(&audit.policy, cli, policy);
	if (status == WR_OK)
		status = cli_read_guardian_ledger(&ledger, cli, cli->operand);
	if (status != WR_OK)
		return status;

	if (cli->json)
		status = say_json(&audit, &ledger);
	else
		say_text(&audit, &ledger);
	if (json_array_size(audit.diverged) > 0)
		cli->exit = CLI_FAILED;
	return status == WR_OK ? cli_require_valid_ledger(&ledger) : status;
}
