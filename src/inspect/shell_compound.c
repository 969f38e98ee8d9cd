/* Groups, conditions and loops. Every branch is taken to run. */
#include "inspect/shell_parts.h"

static void expect(struct wr_reader *reader, struct wr_shell_source *source, const char *keyword)
{
	if (!wr_shell_take_keyword(source, keyword))
		wr_shell_stop(reader, "a compound command is not complete");
}

static void read_until(struct wr_reader *reader, struct wr_shell_source *source,
		       const char *keyword)
{
	wr_shell_read_list(reader, source);
	expect(reader, source, keyword);
}

static void read_group(struct wr_reader *reader, struct wr_shell_source *source)
{
	read_until(reader, source, "}");
}

static void read_if(struct wr_reader *reader, struct wr_shell_source *source)
{
	do {
		read_until(reader, source, "then");
		wr_shell_read_list(reader, source);
	} while (!reader->stopped && wr_shell_take_keyword(source, "elif"));
	if (wr_shell_take_keyword(source, "else"))
		wr_shell_read_list(reader, source);
	expect(reader, source, "fi");
}

static void check_same_folder(struct wr_reader *reader, struct wr_texts before)
{
	if (!wr_texts_equal(&before, &reader->folders))
		wr_shell_doubt(reader, "it changes folder in a loop");
}

static void read_while(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_texts before = reader->folders;

	read_until(reader, source, "do");
	read_until(reader, source, "done");
	check_same_folder(reader, before);
}

static struct wr_shell_words read_loop_values(struct wr_reader *reader,
					      struct wr_shell_source *source)
{
	struct wr_shell_words values = {0};

	wr_shell_skip_lines(reader, source);
	if (wr_shell_take_keyword(source, "in")) {
		wr_shell_skip_blanks(source);
		for (; !reader->stopped && wr_shell_at_word(source); wr_shell_skip_blanks(source))
			wr_shell_add_expanded(reader, &values, wr_shell_read_word(reader, source));
	}
	if (values.count == 0)
		wr_shell_add_word(reader, &values, (struct wr_word){"", "", .unknown = true});
	wr_shell_take(source, ";");
	wr_shell_skip_lines(reader, source);
	return values;
}

/* The body is read once for each value, with the variable known. */
static void read_for(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_binding binding = {.outer = reader->bindings};
	struct wr_texts before = reader->folders;
	struct wr_invocation assignment = {0};

	wr_shell_skip_blanks(source);
	wr_shell_assign(reader, &assignment.env, wr_shell_read_word(reader, source).text);
	if (reader->stopped)
		return;
	binding.name = assignment.env.items[0];
	wr_shell_invoke(reader, &assignment);

	struct wr_shell_words values = read_loop_values(reader, source);

	expect(reader, source, "do");

	const struct wr_shell_source body = *source;

	reader->bindings = &binding;
	for (size_t i = 0; !reader->stopped && i < values.count; i++) {
		binding.value = values.items[i];
		*source = body;
		read_until(reader, source, "done");
		wr_shell_spend(reader, (size_t)(source->at - body.at));
	}
	reader->bindings = binding.outer;
	check_same_folder(reader, before);
}

static void read_case(struct wr_reader *reader, struct wr_shell_source *source)
{
	wr_shell_skip_blanks(source);
	wr_shell_read_word(reader, source);
	wr_shell_skip_lines(reader, source);
	expect(reader, source, "in");
	wr_shell_skip_lines(reader, source);

	while (!reader->stopped && !wr_shell_take_keyword(source, "esac")) {
		wr_shell_take(source, "(");
		do {
			wr_shell_skip_blanks(source);
			wr_shell_read_word(reader, source);
			wr_shell_skip_blanks(source);
		} while (!reader->stopped && wr_shell_take(source, "|"));
		if (!wr_shell_take(source, ")"))
			wr_shell_stop(reader, "a compound command is not complete");
		wr_shell_read_list(reader, source);
		wr_shell_take(source, ";;");
		wr_shell_skip_lines(reader, source);
	}
}

/*
 * To Bash, `&&` and `>` inside `[[ ]]` belong to the test. To other shells they start a command
 * and a redirection, which is the stricter reading, so `[[` is left to be a simple command.
 */
bool wr_shell_read_compound(struct wr_reader *reader, struct wr_shell_source *source)
{
	static const struct {
		const char *keyword;
		void (*read_rest)(struct wr_reader *reader, struct wr_shell_source *source);
	} forms[] = {
		{"{", read_group},     {"if", read_if},   {"while", read_while},
		{"until", read_while}, {"for", read_for}, {"case", read_case},
	};

	if (wr_shell_take(source, "(")) {
		if (*source->at == '(')
			wr_shell_doubt(reader, "it has arithmetic, which can run commands");
		wr_shell_read_subshell(reader, source);
		return true;
	}
	for (size_t i = 0; i < WR_COUNT(forms); i++) {
		if (wr_shell_take_keyword(source, forms[i].keyword)) {
			forms[i].read_rest(reader, source);
			return true;
		}
	}
	return false;
}
