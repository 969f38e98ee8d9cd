#include "cli/findings.h"

#include "cli/output.h"

void cli_say_origin(const json_t *finding)
{
	const char *source = cli_text(finding, "source");
	long long line = wr_json_integer(finding, "line", 0);

	if (line == 0)
		return;
	if (wr_json_get(finding, "rule") == NULL) {
		cli_say("          %s:%lld: %s", cli_text(finding, "file"), line, source);
		return;
	}
	cli_say("          %s:%lld: rule %s", cli_text(finding, "file"), line,
		cli_text(finding, "rule"));
	cli_say_indented("            ", source);
}

static void say_finding(const json_t *finding)
{
	const char *field = cli_text(finding, "field");

	cli_say("  %-7s %s: %s%s%s%s",
		wr_json_is_true(finding, "cleared") ? "cleared" : cli_text(finding, "decision"),
		cli_text(finding, "code"), cli_text(finding, "reason"), field[0] ? " (" : "", field,
		field[0] ? ")" : "");
	if (wr_json_get(finding, "detail") != NULL)
		cli_say("          %s", cli_text(finding, "detail"));
	if (wr_json_get(finding, "ceiling") != NULL && !wr_json_is_true(finding, "cleared"))
		cli_say("          narrows to %s", cli_text(finding, "ceiling"));
	cli_say_origin(finding);
}

void cli_say_findings(const json_t *findings)
{
	for (size_t i = 0; i < json_array_size(findings); i++)
		say_finding(json_array_get(findings, i));
}
