/* Lists, pipelines and simple commands (POSIX, Shell Command Language, 2.9 and 2.10). */
#include "inspect/shell_parts.h"

/* Where `text` goes on after `symbol`, or null. The shell joins continued lines first. */
static const char *after_symbol(const char *text, const char *symbol)
{
	for (; *symbol != '\0'; symbol++) {
		if (*text++ != *symbol)
			return NULL;
		while (text[0] == '\\' && text[1] == '\n')
			text += 2;
	}
	return text;
}

bool wr_shell_take(struct wr_shell_source *source, const char *symbol)
{
	const char *rest = after_symbol(source->at, symbol);

	if (rest != NULL)
		source->at = rest;
	return rest != NULL;
}

bool wr_shell_take_keyword(struct wr_shell_source *source, const char *keyword)
{
	const char *rest = after_symbol(source->at, keyword);

	if (rest == NULL || strchr(WR_SHELL_BREAKS, *rest) == NULL)
		return false;
	source->at = rest;
	return true;
}

void wr_shell_skip_blanks(struct wr_shell_source *source)
{
	source->at += strspn(source->at, " \t");
	while (source->at[0] == '\\' && source->at[1] == '\n')
		source->at += 2 + strspn(source->at + 2, " \t");
	if (*source->at == '#')
		source->at += strcspn(source->at, "\n");
}

static void check_no_body_waits(struct wr_reader *reader, const struct wr_shell_source *source)
{
	if (source->bodies_start != NULL)
		wr_shell_stop(reader, "it is unclear where a here-document starts");
}

void wr_shell_skip_lines(struct wr_reader *reader, struct wr_shell_source *source)
{
	for (wr_shell_skip_blanks(source); *source->at == '\n'; wr_shell_skip_blanks(source)) {
		if (source->at == source->bodies_start) {
			source->at = source->bodies_end;
			source->bodies_start = NULL;
		} else {
			check_no_body_waits(reader, source);
			source->at++;
		}
	}
}

static bool at_assignment(const struct wr_shell_source *source)
{
	size_t length = wr_shell_name_length(source->at);
	const char *rest = source->at + length;

	return length > 0 && (after_symbol(rest, "=") != NULL || after_symbol(rest, "+=") != NULL);
}

static void read_simple_command(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_invocation invocation = {0};
	const char *start = source->at;
	size_t outer_feeder = reader->first_feeder;
	size_t first_substitution = reader->shell->count;

	for (; !reader->stopped; wr_shell_skip_blanks(source)) {
		if (wr_shell_read_redirection(reader, source, &invocation))
			continue;
		if (!wr_shell_at_word(source))
			break;

		bool assigns = invocation.words.count == 0 && at_assignment(source);
		struct wr_word word = wr_shell_read_word(reader, source);

		if (assigns)
			wr_shell_assign(reader, &invocation.env, word.text);
		else
			wr_shell_add_expanded(reader, &invocation.words, word);
	}
	if (source->at == start) {
		wr_shell_stop(reader, "a command is missing");
		return;
	}
	if (first_substitution < reader->first_feeder)
		reader->first_feeder = first_substitution;
	wr_shell_invoke(reader, &invocation);
	reader->first_feeder = outer_feeder;
}

/* The redirections of a compound command count as a command of their own, with no program. */
static void read_command(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_texts before = reader->folders;
	struct wr_invocation invocation = {0};

	if (!wr_shell_read_compound(reader, source)) {
		read_simple_command(reader, source);
		return;
	}

	struct wr_texts after = reader->folders;

	reader->folders = before;
	do
		wr_shell_skip_blanks(source);
	while (!reader->stopped && wr_shell_read_redirection(reader, source, &invocation));
	if (invocation.inputs.count + invocation.outputs.count > 0)
		wr_shell_invoke(reader, &invocation);
	reader->folders = after;
}

static bool take_pipe(struct wr_shell_source *source)
{
	return after_symbol(source->at, "||") == NULL &&
	       (wr_shell_take(source, "|&") || wr_shell_take(source, "|"));
}

/* Shells differ on whether a `cd` in a pipeline outlasts it, so both outcomes are kept. */
static void read_pipeline(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_texts before = reader->folders;
	size_t outer_feeder = reader->first_feeder;
	size_t first = reader->shell->count;
	bool negated = false;

	for (; wr_shell_take_keyword(source, "!"); wr_shell_skip_blanks(source))
		negated = true;
	read_command(reader, source);
	while (!reader->stopped && take_pipe(source)) {
		if (first < reader->first_feeder)
			reader->first_feeder = first;
		reader->folders = before;
		wr_shell_skip_lines(reader, source);
		read_command(reader, source);
		reader->folders = wr_shell_union(reader, before, reader->folders);
	}
	if (negated)
		reader->folders = wr_shell_union(reader, before, reader->folders);
	reader->first_feeder = outer_feeder;
}

/* A `cd` may fail, so only what follows it by `&&` alone is sure to be in the new folder. */
static void read_and_or(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_texts possible = reader->folders;
	bool after_failure = false;

	while (!reader->stopped) {
		read_pipeline(reader, source);
		possible = wr_shell_union(reader, possible, reader->folders);

		bool on_failure = wr_shell_take(source, "||");

		if (!on_failure && !wr_shell_take(source, "&&"))
			break;
		if (on_failure || after_failure)
			reader->folders = possible;
		after_failure = on_failure;
		wr_shell_skip_lines(reader, source);
	}
	reader->folders = possible;
}

static bool at_end_of_list(const struct wr_shell_source *source)
{
	static const char *const closers[] = {"then", "elif", "else", "fi",
					      "do",   "done", "esac", "}"};
	struct wr_shell_source ahead = *source;

	for (size_t i = 0; i < WR_COUNT(closers); i++) {
		if (wr_shell_take_keyword(&ahead, closers[i]))
			return true;
	}
	return *ahead.at == '\0' || *ahead.at == ')' || wr_shell_take(&ahead, ";;");
}

void wr_shell_read_list(struct wr_reader *reader, struct wr_shell_source *source)
{
	if (!wr_shell_descend(reader))
		return;
	wr_shell_skip_lines(reader, source);
	while (wr_shell_spend(reader, 0) && !at_end_of_list(source)) {
		read_and_or(reader, source);
		if (at_end_of_list(source))
			break;
		if (*source->at == ';' || *source->at == '&')
			source->at++;
		else if (*source->at != '\n')
			wr_shell_stop(reader, "its syntax is not understood");
		wr_shell_skip_lines(reader, source);
	}
	reader->depth--;
}

void wr_shell_read_subshell(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_texts folders = reader->folders;
	struct wr_shell_source inner = {source->at};

	wr_shell_read_list(reader, &inner);
	check_no_body_waits(reader, &inner);
	reader->folders = folders;
	source->at = inner.at;
	if (*source->at == ')')
		source->at++;
	else
		wr_shell_stop(reader, "a parenthesis is not closed");
}

void wr_shell_read_script(struct wr_reader *reader, const char *text)
{
	struct wr_shell_source source = {text};

	if (!wr_shell_spend(reader, strlen(text)))
		return;
	wr_shell_read_list(reader, &source);
	check_no_body_waits(reader, &source);
	if (*source.at != '\0')
		wr_shell_stop(reader, "its syntax is not understood");
}
