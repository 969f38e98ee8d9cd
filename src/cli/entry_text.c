#include "cli/entry_text.h"

#include <string.h>

#include "cli/output.h"
#include "cli/tenant.h"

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
		wr_buffer_printf(out, ", after r_%lld", cli_integer(entry, "approval"));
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
			 cli_integer(evidence, "approvals"), cli_integer(evidence, "faults"));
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
	wr_buffer_printf(out, "d_%lld %s", cli_integer(entry, "subject"),
			 cli_text(entry, "comparison"));
	if (wr_json_get(entry, "would") != NULL)
		wr_buffer_printf(out, ": e_%lld would %s", cli_integer(entry, "policy"),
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

void cli_summarize_entry(struct wr_buffer *out, const json_t *entry)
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

void cli_say_entry(const char *indent, const char *id, const json_t *entry)
{
	struct wr_arena arena = {0};
	struct wr_buffer summary = {.arena = &arena};
	const char *label =
		cli_text(entry, wr_json_get(entry, "decision") != NULL ? "decision" : "kind");
	const char *text = "";

	cli_summarize_entry(&summary, entry);
	wr_buffer_finish(&text, &summary);
	cli_say("%s%-8s %.19sZ  %-12s %s", indent, id, cli_text(entry, "time"), label, text);
	wr_arena_free(&arena);
}
