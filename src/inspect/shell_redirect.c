/* Redirections and here-documents (POSIX, Shell Command Language, 2.7). */
#include "inspect/shell_parts.h"

static void set_document(struct wr_reader *reader, struct wr_invocation *invocation,
			 struct wr_word word)
{
	struct wr_word *copy = wr_shell_need(reader, wr_arena_alloc(reader->arena, sizeof(*copy)));

	if (copy != NULL)
		*copy = word;
	invocation->document = copy;
}

/* A plain word, bare or wholly quoted. Shells disagree about stranger ones. */
static const char *read_delimiter(bool *quoted, struct wr_reader *reader,
				  struct wr_shell_source *source)
{
	char quote = *source->at;
	bool paired = quote == '\'' || quote == '"';

	*quoted = paired || quote == '\\';

	const char *start = source->at + (*quoted ? 1 : 0);
	size_t length = strcspn(start, WR_SHELL_BREAKS "'\"\\$`");

	if (length == 0 || (paired && start[length] != quote) ||
	    strchr(WR_SHELL_BREAKS, start[length + paired]) == NULL) {
		wr_shell_stop(reader, "a here-document's delimiter is not understood");
		return NULL;
	}
	source->at = start + length + paired;
	return wr_shell_keep(reader, wr_arena_copy(reader->arena, start, length));
}

/* Copies the lines before the delimiter, and returns what follows it. Null if that is unclear. */
static const char *read_body(struct wr_buffer *body, const char *line, const char *delimiter,
			     bool strips_tabs, bool quoted)
{
	while (*line != '\0') {
		line += strips_tabs ? strspn(line, "\t") : 0;

		size_t length = strcspn(line, "\n");
		const char *rest = wr_text_after(line, delimiter);
		const char *next = line + length + (line[length] == '\n' ? 1 : 0);

		if (rest == line + length)
			return next;

		/* Bash also ends a body at `EOF)`, and at a delimiter split over two lines. */
		if ((rest != NULL && memchr(line, ')', length) != NULL) ||
		    (!quoted && length > 0 && line[length - 1] == '\\'))
			return NULL;
		wr_buffer_add(body, line, (size_t)(next - line));
		line = next;
	}
	return NULL;
}

static void read_here_document(struct wr_reader *reader, struct wr_shell_source *source,
			       struct wr_invocation *invocation)
{
	struct wr_buffer body = {reader->arena};
	bool strips_tabs = wr_shell_take(source, "-");
	bool quoted = false;

	wr_shell_skip_blanks(source);

	const char *delimiter = read_delimiter(&quoted, reader, source);

	if (delimiter == NULL)
		return;
	if (source->bodies_start == NULL) {
		source->bodies_start = source->at + strcspn(source->at, "\n");
		source->bodies_end = source->bodies_start + (*source->bodies_start != '\0');
	}

	const char *end = read_body(&body, source->bodies_end, delimiter, strips_tabs, quoted);

	if (end == NULL) {
		wr_shell_stop(reader, "it is unclear where a here-document ends");
	} else if (wr_buffer_finish(NULL, &body) != WR_OK) {
		wr_shell_need(reader, NULL);
	} else {
		source->bodies_end = end;
		set_document(reader, invocation,
			     wr_shell_read_document(reader, body.data, !quoted));
	}
}

static bool names_descriptor(const struct wr_word *word)
{
	const char *rest = word->text + strspn(word->text, "0123456789");

	return !word->unknown && word->text[0] != '\0' && (*rest == '\0' || strcmp(rest, "-") == 0);
}

static void read_target(struct wr_reader *reader, struct wr_shell_source *source,
			struct wr_invocation *invocation, const char *symbol)
{
	wr_shell_skip_blanks(source);

	struct wr_word target = wr_shell_read_word(reader, source);

	if (strcmp(symbol, "<<<") == 0) {
		set_document(reader, invocation, target);
		return;
	}
	if (symbol[1] == '&' && names_descriptor(&target))
		return;
	if (strchr(symbol, '<') != NULL)
		wr_shell_add_expanded(reader, &invocation->inputs, target);
	if (strchr(symbol, '>') != NULL)
		wr_shell_add_expanded(reader, &invocation->outputs, target);
}

/* To a shell that lacks `&>`, the words after its target are a command of their own. */
static void check_nothing_follows(struct wr_reader *reader, struct wr_shell_source source)
{
	wr_shell_skip_blanks(&source);
	if (strchr("\n;&|)", *source.at) == NULL)
		wr_shell_doubt(reader, "shells disagree about words after `&>`");
}

bool wr_shell_read_redirection(struct wr_reader *reader, struct wr_shell_source *source,
			       struct wr_invocation *invocation)
{
	static const char *const symbols[] = {"<<<", "<<", "<>",  "<&", "<", ">>",
					      ">|",  ">&", "&>>", "&>", ">"};
	const char *start = source->at;
	size_t digits = strspn(start, "0123456789");
	const char *symbol = NULL;

	source->at += start[digits] == '&' ? 0 : digits;
	for (size_t i = 0; symbol == NULL && i < WR_COUNT(symbols); i++) {
		if (!wr_shell_at_word(source) && wr_shell_take(source, symbols[i]))
			symbol = symbols[i];
	}
	if (symbol == NULL) {
		source->at = start;
		return false;
	}

	if (symbol[0] == '<')
		invocation->document = NULL;
	if (strcmp(symbol, "<<") == 0)
		read_here_document(reader, source, invocation);
	else
		read_target(reader, source, invocation, symbol);

	/* With a number, it may feed another descriptor and leave standard input as it was. */
	if (digits > 0)
		invocation->document = NULL;
	if (symbol[0] == '&')
		check_nothing_follows(reader, *source);
	return true;
}
