/* Reading the ledger as a person: log and explain. */
#include "cli/log.h"

#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/output.h"
#include "cli/tenant.h"
#include "ledger/selection.h"

#define PAGE_SIZE 1000

static void add_word(struct wr_buffer *out, const char *word)
{
	if (word[0] != '\0')
		wr_buffer_printf(out, "%s%s", out->length > 0 ? " " : "", word);
}

static void summarize_decision(struct wr_buffer *out, const json_t *entry)
{
	static const char *const members[] = {"actor", "tool", "amount", "currency"};
	const char *mode = cli_text(entry, "mode");

	for (size_t i = 0; i < WR_COUNT(members); i++)
		add_word(out, cli_text(entry, members[i]));
	if (wr_json_get(entry, "grantedAmount") != NULL)
		wr_buffer_printf(out, ", granted %s", cli_text(entry, "grantedAmount"));
	if (wr_json_get(entry, "approval") != NULL)
		wr_buffer_printf(out, ", after r_%lld",
				 (long long)wr_json_integer(entry, "approval", 0));
	if (strcmp(mode, "enforce") != 0)
		wr_buffer_printf(out, ", in %s mode", mode);
}

static void summarize_level(struct wr_buffer *out, const json_t *entry)
{
	const json_t *evidence = wr_json_get(entry, "evidence");

	add_word(out, cli_text(entry, "category"));
	add_word(out, cli_text(entry, "actor"));
	wr_buffer_printf(out, ": %s to %s, at trust %.3g (approvals %lld, faults %lld)",
			 cli_text(entry, "from"), cli_text(entry, "to"),
			 json_number_value(wr_json_get(evidence, "trust")),
			 (long long)wr_json_integer(evidence, "approvals", 0),
			 (long long)wr_json_integer(evidence, "faults", 0));
}

static void summarize_policy(struct wr_buffer *out, const json_t *entry)
{
	const char *stage = wr_json_text(entry, "stage");

	wr_buffer_printf(out, "sha256 %.16s", cli_text(entry, "digest"));
	if (wr_text_equal(stage, "none"))
		wr_buffer_text(out, ", rollout ended");
	else if (stage != NULL)
		wr_buffer_printf(out, ", rollout %s %s",
				 wr_json_is_true(entry, "back") ? "back to" : "at", stage);
	add_word(out, cli_join(out->arena, wr_json_get(entry, "cohort")));
}

static void summarize_shadow(struct wr_buffer *out, const json_t *entry)
{
	wr_buffer_printf(out, "d_%lld %s", (long long)wr_json_integer(entry, "subject", 0),
			 cli_text(entry, "comparison"));
	if (wr_json_get(entry, "would") != NULL)
		wr_buffer_printf(out, ": e_%lld would %s",
				 (long long)wr_json_integer(entry, "policy", 0),
				 cli_text(entry, "would"));
}

static const char *subject_prefix(const char *kind)
{
	static const char *const of_reviews[] = {"approval", "rejection", "sample", NULL};

	if (wr_text_find(of_reviews, kind) >= 0)
		return "r_";
	if (strcmp(kind, "release") == 0)
		return "h_";
	return strcmp(kind, "erasure") == 0 ? "entry " : "d_";
}

static void summarize(struct wr_buffer *out, const json_t *entry)
{
	const char *kind = cli_text(entry, "kind");
	int64_t subject = wr_json_integer(entry, "subject", 0);

	if (strcmp(kind, "decision") == 0)
		summarize_decision(out, entry);
	else if (strcmp(kind, "policy") == 0 || wr_json_get(entry, "stage") != NULL)
		summarize_policy(out, entry);
	else if (strcmp(kind, "shadow") == 0)
		summarize_shadow(out, entry);
	else if (strcmp(kind, "tenancy") == 0)
		add_word(out, cli_describe_tenancy(out->arena, entry));
	else if (strcmp(kind, "signers") == 0)
		add_word(out, cli_join(out->arena, wr_json_get(entry, "verifiers")));
	else if (strcmp(kind, "ledger") == 0)
		wr_buffer_add(out, cli_text(entry, "verifier"),
			      strcspn(cli_text(entry, "verifier"), "+"));
	else if (strcmp(kind, "rotation") == 0)
		add_word(out, cli_text(entry, "verifier"));
	else if (strcmp(kind, "restoration") == 0)
		add_word(out, "voids earlier warrants and approvals");
	else if (strcmp(kind, "retention") == 0)
		add_word(out, "a sweep of old payloads");
	else if (strcmp(kind, "hold") == 0)
		wr_buffer_printf(out, "actor %s, tool %s, target %s", cli_text(entry, "actors"),
				 cli_text(entry, "tools"), cli_text(entry, "targets"));
	else if (wr_json_get(entry, "tool") != NULL)
		wr_buffer_printf(out, "%s, sha256 %.16s", cli_text(entry, "tool"),
				 cli_text(entry, "digest"));
	else if (wr_json_get(entry, "to") != NULL)
		summarize_level(out, entry);
	else if (subject > 0 && strcmp(kind, "reissue") != 0)
		wr_buffer_printf(out, "%s%lld", subject_prefix(kind), (long long)subject);

	add_word(out, wr_json_is_true(entry, "byHost") ? "at the host's prompt" : "");
	add_word(out, cli_text(entry, "name"));
	add_word(out, cli_text(entry, "keyRole"));
	add_word(out, cli_text(entry, "status"));
	if (wr_json_get(entry, "reasons") != NULL)
		wr_buffer_printf(out, " (%s)", cli_join(out->arena, wr_json_get(entry, "reasons")));
	if (wr_json_get(entry, "by") != NULL)
		wr_buffer_printf(out, " [%s key %s]", cli_text(entry, "role"),
				 cli_text(entry, "by"));
}

static void say_entry(const char *indent, const char *id, const json_t *entry)
{
	struct wr_arena arena = {0};
	struct wr_buffer summary = {.arena = &arena};
	const char *label =
		cli_text(entry, wr_json_get(entry, "decision") != NULL ? "decision" : "kind");
	const char *text = "";

	summarize(&summary, entry);
	wr_buffer_finish(&text, &summary);
	cli_say("%s%-8s %.19sZ  %-12s %s", indent, id, cli_text(entry, "time"), label, text);
	wr_arena_free(&arena);
}

static int say_listed(struct cli *cli, const json_t *entry)
{
	if (cli->json)
		cli_say_json(entry);
	else
		say_entry("", cli_text(entry, "id"), entry);
	return WR_OK;
}

/* The cells are inert already, and the line ends must stay as they are. */
int cli_print_rows(struct wr_buffer *rows)
{
	int status = wr_buffer_finish(NULL, rows);

	if (status == WR_OK && fwrite(rows->data, 1, rows->length, stdout) < rows->length)
		status = cli_flush();
	wr_arena_free(rows->arena);
	return status;
}

static int say_as_row(struct cli *cli, const json_t *entry)
{
	struct wr_arena arena = {0};
	struct wr_buffer summary = {.arena = &arena};
	struct wr_buffer row = {.arena = &arena};

	(void)cli;
	summarize(&summary, entry);
	cli_csv_entry(&row, entry, summary.data);
	row.failed = row.failed || summary.failed;
	return cli_print_rows(&row);
}

int cli_set_filters(struct wr_call *call, const struct cli *cli)
{
	int status = WR_OK;

	for (const char *const *name = wr_selection_names; status == WR_OK && *name != NULL; name++)
		status = wr_call_set(call, *name, cli_option(cli, *name));
	return status;
}

/* One page of the entries that pass the filters. The call owns the answer. */
static int fetch_page(json_t **out, struct wr_call *call, struct cli *cli, const char *order,
		      int64_t from, int64_t limit)
{
	int status = call == NULL ? wr_no_memory() : wr_call_set(call, "order", order);

	if (status == WR_OK)
		status = cli_set_filters(call, cli);
	if (status != WR_OK)
		return status;
	if (json_object_set_new(call->input, "from", json_integer(from)) != 0 ||
	    json_object_set_new(call->input, "limit",
				json_integer(limit < PAGE_SIZE ? limit : PAGE_SIZE)) != 0)
		return wr_no_memory();
	return cli_run(out, cli, call);
}

/* The index at which the last `count` matching entries begin. */
static int find_start(int64_t *out, struct cli *cli, int64_t count)
{
	int status = WR_OK;

	for (int64_t from = INT64_MAX; status == WR_OK && count > 0 && from >= 0;) {
		struct wr_call *call = wr_call_new("log");
		json_t *page = NULL;

		status = fetch_page(&page, call, cli, "newest", from, count);
		count -= (int64_t)json_array_size(wr_json_get(page, "entries"));
		from = wr_json_integer(page, "next", -1);
		*out = from + 1;
		wr_call_free(call);
	}
	return status;
}

static int print_from(struct cli *cli, int64_t from, int64_t count,
		      int (*say)(struct cli *cli, const json_t *entry))
{
	struct wr_progress progress = cli_progress("Reading");
	int status = WR_OK;

	while (status == WR_OK && count > 0 && from >= 0) {
		struct wr_call *call = wr_call_new("log");
		json_t *page = NULL;

		status = fetch_page(&page, call, cli, "oldest", from, count);

		const json_t *entries = wr_json_get(page, "entries");

		for (size_t i = 0; status == WR_OK && i < json_array_size(entries); i++, count--)
			status = say(cli, json_array_get(entries, i));
		from = wr_json_integer(page, "next", -1);
		wr_call_free(call);
		if (progress.report != NULL && from > 0)
			progress.report(progress.context, from, 0);
	}
	return status;
}

static int list(struct cli *cli)
{
	const char *last = cli_option(cli, "last");
	int64_t count = INT64_MAX;
	int64_t from = 0;

	if (last != NULL && !wr_text_to_count(&count, last))
		return wr_fail(WR_INVALID, "--last takes a whole number, not \"%.80s\"", last);

	int status = last != NULL ? find_start(&from, cli, count) : WR_OK;

	return status == WR_OK ? print_from(cli, from, count, say_listed) : status;
}

int cli_log_as_csv(struct cli *cli)
{
	struct wr_arena arena = {0};
	struct wr_buffer header = {.arena = &arena};
	struct wr_call *call = wr_call_new("log");

	/* Past the end, only so that a bad filter or key is reported before anything is printed. */
	int status = fetch_page(NULL, call, cli, "oldest", INT64_MAX, 1);

	wr_call_free(call);
	if (status != WR_OK)
		return status;
	cli_csv_header(&header);
	status = cli_print_rows(&header);
	return status == WR_OK ? print_from(cli, 0, INT64_MAX, say_as_row) : status;
}

const struct cli_command cli_log_command = {
	.name = "log",
	.summary = "List the ledger's entries, oldest first",
	.example = "warrant log --decision block --last 20",
	.options =
		{
			{"last", "N", "Only the last N that match"},
			CLI_FILTER_OPTIONS,
		},
	.run = list,
};

static void say_findings(const json_t *answer)
{
	const json_t *findings = wr_json_get(answer, "findings");
	const json_t *policy = wr_json_get(answer, "policy");

	cli_say_blank();
	cli_say("Under %s, applied as %s:", cli_text(policy, "name"), cli_text(policy, "id"));
	if (wr_json_get(answer, "payload") == NULL)
		cli_say("  the findings were erased with the payload");
	else if (json_array_size(findings) == 0)
		cli_say("  every check passed");

	cli_say_findings(findings);
	if (wr_json_get(answer, "permit") != NULL) {
		cli_say("  permit  A rule permits the action, if nothing else stops it.");
		cli_say_origin(wr_json_get(answer, "permit"));
	}
}

static void say_shadow(const json_t *shadow)
{
	const json_t *entry = wr_json_get(shadow, "entry");

	cli_say_text("\nIn shadow:\n");
	say_entry("  ", cli_text(entry, "id"), entry);
	cli_say_findings(wr_json_get(shadow, "findings"));
}

static void say_payload(struct cli *cli, json_t *payload)
{
	static const char *const shown_elsewhere[] = {"nonce", "findings", "permit", "shadow",
						      NULL};
	const char *name;
	json_t *value;

	json_object_foreach (payload, name, value) {
		const char *text = "";

		if (wr_text_find(shown_elsewhere, name) >= 0)
			continue;
		wr_json_canonical(&text, &cli->arena, value);
		cli_say_blank();
		cli_say("%c%s:", wr_text_upper(name[0]), name + 1);
		if (strcmp(name, "text") == 0)
			cli_say_text(cli_text(payload, name));
		else
			cli_say("  %s", text);
	}
}

static int explain(struct cli *cli)
{
	json_t *answer = NULL;
	int status = cli_call(&answer, cli, "explain", "id", cli->operand);

	if (status == WR_OK && cli->json)
		cli_say_json(answer);
	if (status != WR_OK || cli->json)
		return status;

	const json_t *later = wr_json_get(answer, "later");

	say_entry("", cli_text(answer, "id"), wr_json_get(answer, "entry"));
	if (wr_json_get(answer, "policy") != NULL)
		say_findings(answer);
	if (wr_json_get(answer, "shadow") != NULL)
		say_shadow(wr_json_get(answer, "shadow"));
	say_payload(cli, wr_json_get(answer, "payload"));
	if (json_array_size(later) > 0)
		cli_say_text("\nSince then:\n");
	for (size_t i = 0; i < json_array_size(later); i++)
		say_entry("  ", cli_text(json_array_get(later, i), "id"), json_array_get(later, i));
	return WR_OK;
}

const struct cli_command cli_explain_command = {
	.name = "explain",
	.operand = "ID",
	.summary = "Show the policy lines and facts behind a decision",
	.details = "Takes the id of any other entry too.\n",
	.example = "warrant explain d_2",
	.run = explain,
};
