/* A shell line: inspected, quoted, and decided under the policy for coding agents. */
#include "decision.h"
#include "inspect/shell.h"
#include "policy/pack.h"

static const struct wr_shell *inspect(struct wr_arena *arena, const char *line)
{
	const struct wr_shell *shell = NULL;

	REQUIRE(wr_shell_inspect(&shell, arena, line) == WR_OK);
	REQUIRE(shell->count > 0 && shell->count <= WR_SHELL_MAX_COMMANDS);
	return shell;
}

static void check_command(struct wr_arena *arena, const struct wr_shell_command *command)
{
	REQUIRE(command->program != NULL && command->subcommand != NULL && command->text != NULL);
	for (size_t i = 0; i < command->file_count; i++) {
		const char *path = wr_pattern_text(arena, command->files[i].pattern);
		const char *tidy = wr_path_tidy(arena, path);

		REQUIRE(strcmp(wr_path_tidy(arena, tidy), tidy) == 0);
	}
}

/* Whatever it holds, a quoted word is one argument and starts no command. */
static void check_quoting(struct wr_arena *arena, const char *word)
{
	struct wr_buffer line = {.arena = arena};

	wr_buffer_text(&line, "program ");
	wr_shell_quote(&line, word);

	const struct wr_shell *shell = inspect(arena, line.data);
	const struct wr_texts *args = &shell->commands[0]->args;

	REQUIRE(shell->count == 1);
	REQUIRE(shell->doubt != NULL || (args->count == 1 && strcmp(args->items[0], word) == 0));
}

static int decide(struct wr_arena *arena, const char *line)
{
	static const struct wr_policy *policy;
	static struct wr_arena kept;
	json_t *proposal = json_pack("{ss ss s{ss}}", "actor", "coder", "action", "Bash", "args",
				     "command", line);

	if (policy == NULL)
		policy = fuzz_policy(&kept, wr_coding_policy);
	REQUIRE(policy != NULL && proposal != NULL);
	return fuzz_decide(arena, policy, wr_json_keep(arena, proposal));
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	const struct wr_shell *shell = inspect(arena, input->bytes);

	for (size_t i = 0; i < shell->count; i++)
		check_command(arena, shell->commands[i]);
	check_quoting(arena, input->bytes);

	/* Deciding costs far more than parsing, so one length in eight goes on to it. */
	if (fuzz_is_text(input) && input->length % 8 == 0)
		REQUIRE(decide(arena, input->bytes) >= (shell->doubt ? WR_REVIEW : WR_ADMIT));
}
