/* foundry probe: whether an endpoint really checks warrants. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "foundry/probe.h"
#include "net/http_client.h"
#include "proxy/headers.h"

#define LARGEST_HEADERS (16 * 1024)

static const char *const methods[] = {"POST", "PUT", "PATCH", "DELETE", NULL};

static const char *const findings[] = {
	[WR_TRIAL_MISSING] = "it acts without a warrant",
	[WR_TRIAL_FORGED] = "it does not check the signature",
	[WR_TRIAL_ALTERED_WARRANT] = "it does not check that the signature covers the entry",
	[WR_TRIAL_ALTERED_ACTION] = "it does not check that the warrant is for this action",
	[WR_TRIAL_EXPIRED] = "it does not check the expiry",
	[WR_TRIAL_CONTROL] = NULL,
	[WR_TRIAL_REUSED] = "it does not redeem warrants, so one can be used many times",
};

static const char *const conclusions[] = {
	[WR_PROBE_INCONCLUSIVE] = "Inconclusive: a pass needs the control accepted and every other "
				  "request refused.",
	[WR_PROBE_FAILED] = "Failed: a bad request was accepted, and may have taken effect.",
	[WR_PROBE_PASSED] = "Passed: only the sound request was accepted.",
};

/* No message repeats a line, which is likely to hold a key. */
static int read_headers(struct wr_texts *out, struct cli *cli, const char *path)
{
	const char *text = NULL;
	int status = wr_file_read_text(&text, &cli->arena, path, LARGEST_HEADERS);

	for (size_t number = 1; status == WR_OK && text != NULL; number++) {
		const char *line = wr_arena_copy(&cli->arena, text, strcspn(text, "\r\n"));
		const char *name = wr_arena_copy(&cli->arena, text, strcspn(text, ":\r\n"));
		size_t length = 0;

		text = wr_text_line(text, 2);
		if (line == NULL || name == NULL)
			return wr_no_memory();
		if (line[strspn(line, " \t")] == '\0')
			continue;

		const char *value =
			wr_text_trim(&length, line + strlen(name) + (strchr(line, ':') != NULL));

		value = wr_arena_copy(&cli->arena, value, length);
		if (value == NULL)
			return wr_no_memory();
		if (!wr_proxy_is_header_name(name) || !wr_proxy_is_header_value(value))
			return wr_fail(WR_INVALID, "%s:%zu: write a header as `Name: value`", path,
				       number);
		if (wr_proxy_is_own_header(name) &&
		    wr_text_after_caseless(name, "Warrant-") == NULL)
			return wr_fail(WR_INVALID, "%s:%zu: a probe cannot fix the header %s", path,
				       number, name);
		status = wr_texts_add(out, &cli->arena,
				      wr_arena_printf(&cli->arena, "%s: %s", name, value));
	}
	return status;
}

static int read_form(struct wr_probe *probe, const struct cli *cli)
{
	probe->method = methods[cli_choice(cli, "method", 0)];
	probe->warrant_header = cli_option(cli, "header");
	probe->sends_args = cli_has(cli, "args-only");
	if (probe->warrant_header != NULL && !wr_proxy_is_header_name(probe->warrant_header))
		return wr_fail(WR_INVALID, "--header takes the name of the header for the warrant; "
					   "put other headers in a file, for --headers");
	return WR_OK;
}

static int read_settings(struct wr_probe *probe, struct cli *cli)
{
	json_t *proposal = NULL;
	json_t *altered = NULL;
	int status = read_form(probe, cli);

	if (status == WR_OK)
		status = cli_read_action(&proposal, cli, cli_option(cli, "action"));
	if (status == WR_OK && cli_has(cli, "altered"))
		status = cli_read_action(&altered, cli, cli_option(cli, "altered"));
	if (status == WR_OK && cli_has(cli, "headers"))
		status = read_headers(&probe->headers, cli, cli_option(cli, "headers"));
	probe->proposal = proposal;
	probe->altered = altered;
	return status == WR_OK ? wr_probe_check(probe) : status;
}

static int ask(const struct wr_probe *probe, const struct cli *cli)
{
	static const char *const consents[] = {"y", "yes", NULL};
	const char *origin = NULL;
	char answer[16] = "";
	int status = wr_url_origin(&origin, probe->arena, probe->url);

	if (status != WR_OK)
		return status;
	cli_complain(
		"this may cause real effects: it sends %d %s requests to %s, each for the action "
		"%s; the sound one should take effect, and any other may",
		WR_TRIAL_COUNT, probe->method, origin, cli_text(probe->proposal, "action"));
	if (cli_has(cli, "yes"))
		return WR_OK;
	if (!isatty(STDIN_FILENO))
		return wr_fail(WR_INVALID, "there is no terminal to ask on, so nothing was sent; "
					   "--yes goes ahead");

	fputs("Go ahead? [y/N] ", stderr);
	if (fgets(answer, sizeof(answer), stdin) == NULL)
		answer[0] = '\0';
	answer[strcspn(answer, "\r\n")] = '\0';
	return wr_text_find(consents, answer) >= 0 ? WR_OK
						   : wr_fail(WR_REFUSED, "nothing was sent");
}

static void say_trial(void *context, const struct wr_trial *trial)
{
	struct cli *cli = context;
	const char *name = wr_trial_kind_names[trial->kind];
	const char *outcome = wr_trial_outcome_names[trial->outcome];
	const char *finding = trial->outcome == WR_TRIAL_ACCEPTED ? findings[trial->kind] : NULL;
	const char *remark = finding != NULL ? finding : trial->detail;
	char status[24] = "";

	if (trial->status != 0)
		snprintf(status, sizeof(status), " (%ld)", trial->status);
	if (cli->json)
		cli_say_json(wr_json_keep(
			&cli->arena,
			json_pack("{s:s, s:s, s:o*, s:s*, s:s*}", "id", name, "outcome", outcome,
				  "status", trial->status != 0 ? json_integer(trial->status) : NULL,
				  "finding", finding, "detail", trial->detail)));
	else
		cli_say("%-16s %s%s%s%s", name, outcome, status, remark ? ": " : "",
			remark ? remark : "");
	fflush(stdout);
}

static void say_waiting(void *context, int64_t duration)
{
	(void)context;
	cli_complain(
		"waiting %lld s for a real warrant to expire; the policy's warrant_ttl sets this",
		(long long)(duration / WR_SECOND));
}

static int probe_endpoint(struct cli *cli)
{
	struct wr_probe probe = {
		.arena = &cli->arena,
		.url = cli->operand,
		.timeout = cli_duration(cli, "request-timeout", 30 * WR_SECOND),
		.longest_wait = cli_duration(cli, "max-wait", 10 * WR_MINUTE),
		.on_trial = say_trial,
		.on_wait = say_waiting,
		.context = cli,
	};
	int status = read_settings(&probe, cli);

	if (status == WR_OK)
		status = ask(&probe, cli);
	if (status == WR_OK)
		status = cli_connect(cli, false);
	probe.client = cli->client;
	if (status == WR_OK)
		status = wr_probe_run(&probe);
	if (status != WR_OK)
		return status;

	if (cli->json)
		cli_say("{\"result\":\"%s\"}", wr_probe_result_names[probe.result]);
	else
		cli_say("%s", conclusions[probe.result]);
	cli->exit = probe.result == WR_PROBE_PASSED ? CLI_DONE : CLI_FAILED;
	return WR_OK;
}

const struct cli_command cli_foundry_probe_command = {
	.name = "foundry probe",
	.operand = "URL",
	.summary = "Test whether an endpoint of yours refuses bad warrants",
	.details = "It sends a missing, forged, altered, expired and reused warrant, and one sound "
		   "request. This may cause real effects, so it asks first. The body is "
		   "{\"warrant\":...,\"action\":...}, as for a redemption. Exits 0 only on a pass.",
	.example = "warrant foundry probe http://127.0.0.1:8473/refunds --action refund.json",
	.options =
		{
			{"action", "FILE", "A harmless proposal that the policy admits", true},
			{"altered", "FILE", "A different action (default: a smaller amount)"},
			{"method", "METHOD", "POST (the default), PUT, PATCH or DELETE",
			 .choices = methods},
			{"header", "HEADER",
			 "Send the warrant in this header, and the action as the body"},
			{"args-only", NULL, "With --header, the body is only the action's args",
			 .needs = "header"},
			{"headers", "FILE", "More headers, one `Name: value` on each line"},
			{"request-timeout", "DURATION", "For each request (default 30s)",
			 .alias = "timeout", .least = WR_MILLISECOND},
			{"max-wait", "DURATION", "For a warrant to expire (default 10m)",
			 .least = WR_MILLISECOND},
			{"yes", NULL, "Do not ask"},
		},
	.run = probe_endpoint,
};
