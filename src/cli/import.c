/* policy import: another system's policy in, warrant's out. It touches no state. */
#include "cli/import.h"

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "import/guardian_convert.h"
#include "import/upholdr_policy.h"

const char *const cli_source_names[] = {"guardian", "upholdr", NULL};

enum cli_source cli_source(const struct cli *cli)
{
	return (enum cli_source)cli_choice(cli, "from", CLI_FROM_WARRANT);
}

static int convert_guardian(struct wr_buffer *out, struct cli *cli)
{
	struct wr_guardian_policy policy;
	int status = cli_load_guardian_policy(&policy, cli, cli->operand);

	return status == WR_OK ? wr_guardian_convert(out, &policy) : status;
}

static int convert_upholdr(struct wr_buffer *out, struct cli *cli)
{
	const char *name = cli_file_name(cli->operand);
	struct wr_upholdr_policy policy;
	const char *text = NULL;
	int status = wr_file_read_text(&text, &cli->arena, cli->operand, WR_POLICY_MAX_SIZE);

	if (status == WR_OK)
		status = wr_upholdr_policy_read(&policy, &cli->arena, name, text);
	if (status != WR_OK)
		return status;
	cli_warn_texts(&policy.warnings);
	return wr_upholdr_convert(out, &policy);
}

/* Nothing is printed that `policy check` would refuse, say for its size. */
static int check(struct cli *cli, const char *text)
{
	struct wr_policy_source source = {.name = "the imported policy", .text = text};
	const struct wr_policy *policy = NULL;
	int status = wr_policy_load(&policy, &cli->arena, &source, wr_guard_families);

	return status == WR_OK ? WR_OK : wr_fail_within(status, "%s", cli->operand);
}

static int say_policy(struct cli *cli, const char *text)
{
	if (!cli->json) {
		cli_say_file(text);
		return WR_OK;
	}

	json_t *answer = wr_json_keep(&cli->arena, json_pack("{ss}", "policy", text));

	if (answer == NULL)
		return wr_no_memory();
	cli_say_json(answer);
	return WR_OK;
}

static int import_policy(struct cli *cli)
{
	struct wr_buffer text = {.arena = &cli->arena};
	int status = cli_source(cli) == CLI_FROM_GUARDIAN ? convert_guardian(&text, cli)
							  : convert_upholdr(&text, cli);

	if (status == WR_OK)
		status = check(cli, text.data);
	return status == WR_OK ? say_policy(cli, text.data) : status;
}

const struct cli_command cli_policy_import_command = {
	.name = "policy import",
	.operand = "FILE",
	.summary = "Print the equivalent of a Guardian or Upholdr policy",
	.details = "It applies nothing. Try the result on your old logs with `simulate --from`.",
	.example = "warrant policy import --from guardian policy.json > warrant.yaml",
	.options = {{"from", "SYSTEM", "guardian or upholdr", true, .choices = cli_source_names}},
	.run = import_policy,
};
