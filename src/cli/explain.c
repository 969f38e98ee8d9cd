/* explain: one entry, with its findings, its payload and what followed it. */
#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/entry_text.h"
#include "cli/findings.h"
#include "cli/output.h"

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
	cli_say_entry("  ", cli_text(entry, "id"), entry);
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

	cli_say_entry("", cli_text(answer, "id"), wr_json_get(answer, "entry"));
	if (wr_json_get(answer, "policy") != NULL)
		say_findings(answer);
	if (wr_json_get(answer, "shadow") != NULL)
		say_shadow(wr_json_get(answer, "shadow"));
	say_payload(cli, wr_json_get(answer, "payload"));
	if (json_array_size(later) > 0)
		cli_say_text("\nSince then:\n");
	for (size_t i = 0; i < json_array_size(later); i++)
		cli_say_entry("  ", cli_text(json_array_get(later, i), "id"),
			      json_array_get(later, i));
	return WR_OK;
}

const struct cli_command cli_explain_command = {
	.name = "explain",
	.operand = "ID",
	.summary = "Show the policy lines and facts behind a decision",
	.details = "Takes the id of any other entry too.",
	.example = "warrant explain d_2",
	.run = explain,
	.listed_by = "log",
};
