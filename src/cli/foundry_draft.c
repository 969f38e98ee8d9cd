/* foundry draft: descriptions in, a policy and routes out. It touches no state. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/file_write.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "foundry/intake.h"
#include "proxy/draft_routes.h"

static int read_description(struct wr_offers *offers, const char *path)
{
	struct wr_arena scratch = {0};
	const char *text = NULL;
	int status = wr_file_read_text(&text, &scratch, path, WR_INTAKE_MAX_SIZE);

	if (status == WR_OK)
		status = wr_intake(offers, cli_file_name(path), text);
	wr_arena_free(&scratch);
	return status;
}

static int read_options(struct wr_draft *draft, struct cli *cli)
{
	const char *typed = cli_option(cli, "currency");
	char code[WR_CURRENCY_SIZE];

	draft->observes = cli_has(cli, "observe");
	draft->offers->prefix = cli_option(cli, "prefix");
	if (typed == NULL)
		return WR_OK;
	if (!wr_currency_read(code, typed) || wr_currency_places(code) < 0)
		return wr_fail(WR_INVALID,
			       "--currency takes an ISO 4217 code such as EUR, not \"%.80s\"",
			       typed);
	draft->currency = wr_arena_string(&cli->arena, code);
	return draft->currency == NULL ? wr_no_memory() : WR_OK;
}

/* People edit a routes file, so one that differs is never replaced. */
static int save_routes(struct cli *cli, const char *path, const char *text)
{
	FILE *file = fopen(path, "wxe");
	const char *present = NULL;
	struct stat facts;

	if (file != NULL)
		return cli_fill_new_file(file, path, text);
	if (errno != EEXIST)
		return wr_fail_on_path(path);
	if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
	    wr_file_read_text(&present, &cli->arena, path, strlen(text)) == WR_OK &&
	    strcmp(present, text) == 0)
		return WR_OK;
	return wr_fail(WR_INVALID, "%s exists and differs; remove it or name another", path);
}

static int draft_routes(const char **out, struct cli *cli, const struct wr_draft *draft)
{
	int status = wr_proxy_draft_routes(out, draft, cli_option(cli, "upstream"));

	if (status == WR_OK && *out == NULL)
		return wr_fail(WR_INVALID, "--routes needs an OpenAPI description");
	return status == WR_OK ? save_routes(cli, cli_option(cli, "routes"), *out) : status;
}

static void put_tool(struct wr_buffer *out, const struct wr_proposed *tool)
{
	wr_json_next(out);
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "id", tool->offer->name);
	wr_json_put_text(out, "method", tool->offer->method);
	wr_json_put_text(out, "path", tool->offer->path);
	wr_json_put_text(out, "risk", wr_risk_names[tool->risk]);
	wr_json_put_text(out, "why", tool->risk_why);
	wr_json_put_text(out, "pack", tool->pack);
	wr_buffer_char(out, '}');
}

static int say_json(struct cli *cli, const struct wr_draft *draft, const char *routes)
{
	struct wr_buffer line = {.arena = &cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "policy", draft->text);
	wr_json_put_text(&line, "routes", routes);
	wr_json_open(&line, "tools", '[');
	for (size_t i = 0; i < draft->offers->count; i++)
		put_tool(&line, &draft->tools[i]);
	wr_buffer_text(&line, "]}");

	return cli_say_buffer(&line);
}

static void say_policy(struct cli *cli, const struct wr_draft *draft, const char *routes)
{
	const struct wr_offers *offers = draft->offers;
	bool has_http = false;

	for (size_t i = 0; i < offers->count; i++)
		has_http = has_http || offers->items[i].method != NULL;
	cli_say_file(draft->text);
	cli_complain("drafted %s, with %zu %s%s",
		     cli_count(&cli->arena, (int64_t)offers->count, "tool", "tools"), draft->held,
		     draft->observes ? "recorded as held, though in observe mode they all run"
				     : "held for review",
		     has_http && routes == NULL ? "; --routes FILE adds routes for the proxy" : "");
}

static int draft_policy(struct cli *cli)
{
	struct wr_offers offers = {.arena = &cli->arena};
	struct wr_draft draft = {.offers = &offers};
	const char *routes = NULL;
	int status = read_options(&draft, cli);

	for (size_t i = 0; status == WR_OK && i < cli->operands.count; i++)
		status = read_description(&offers, cli->operands.items[i]);
	if (status == WR_OK)
		status = wr_draft_policy(&draft);
	if (status == WR_OK && cli_has(cli, "routes"))
		status = draft_routes(&routes, cli, &draft);
	cli_warn_texts(&offers.warnings);
	if (status != WR_OK)
		return status;
	if (cli->json)
		return say_json(cli, &draft, routes);
	say_policy(cli, &draft, routes);
	return WR_OK;
}

const struct cli_command cli_foundry_draft_command = {
	.name = "foundry draft",
	.operand = "FILE...",
	.summary = "Draft a policy from API descriptions or tool lists",
	.details = "Each FILE is OpenAPI 3.0 or 3.1, AsyncAPI 2 or 3, an MCP tool list or a CI "
		   "workflow, as JSON or YAML. Whatever may change something is held for review. "
		   "It prints the policy, and applies and fetches nothing.",
	.example = "warrant foundry draft openapi.yaml --routes routes.yaml > warrant.yaml",
	.options =
		{
			{"observe", NULL, "Let everything run, and only record the verdicts"},
			{"routes", "FILE", "Also write routes for `warrant proxy`",
			 .is_output = true},
			{"upstream", "URL", "The routes' base URL, in place of the description's",
			 .needs = "routes"},
			{"currency", "CODE",
			 "The currency of amounts that name none (default USD)"},
			{"prefix", "TEXT", "Put this before each tool's name"},
		},
	.run = draft_policy,
	.takes_program = true,
};
