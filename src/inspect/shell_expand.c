/* What follows a `$` or a backquote. Few values can be known before the line runs. */
#include "inspect/shell_parts.h"

/* Enough of an unknown part for a rule or a reviewer to recognise it. */
#define MOST_SHOWN 200

static void add_unknown(struct wr_shell_draft *draft, const char *start, const char *end)
{
	size_t length = (size_t)(end - start);

	if (length > MOST_SHOWN)
		length = wr_text_valid_length(start, MOST_SHOWN);
	wr_pattern_escape(&draft->pattern, start, length);
	draft->word.unknown = true;
	draft->word.splits = draft->word.splits || !draft->quoted;
}

/* Whether the word ends at `rest`, or goes on with one of `allowed`. */
static bool ends_or_has(const struct wr_shell_draft *draft, const char *rest, const char *allowed)
{
	if (draft->quoted && *rest != '"')
		return *rest != '\0' && strchr(allowed, *rest) != NULL;
	rest += draft->quoted ? 1 : 0;
	return strchr(" \t\n;&|)", *rest) != NULL || strchr(allowed, *rest) != NULL;
}

/* A folder can stand for itself only as the start of a path. */
static bool add_folder(struct wr_shell_draft *draft, const char *rest, const char *folder)
{
	const struct wr_buffer *so_far = &draft->pattern;

	if ((so_far->length > 0 && so_far->data[so_far->length - 1] != '=') ||
	    !ends_or_has(draft, rest, "/"))
		return false;
	wr_buffer_text(&draft->pattern, folder);
	draft->word.inexact = true;
	return true;
}

/* Which number it is does not matter where it is a whole word, or the value in `-j4`. */
static bool add_number(struct wr_shell_draft *draft, const char *rest)
{
	const struct wr_buffer *so_far = &draft->pattern;

	if ((so_far->length > 0 && !wr_shell_listed("-j --jobs= --parallel=", so_far->data)) ||
	    !ends_or_has(draft, rest, ""))
		return false;
	wr_buffer_char(&draft->pattern, '1');
	draft->word.inexact = true;
	return true;
}

static bool add_bound(struct wr_shell_draft *draft, const struct wr_word *value)
{
	/* Unquoted, the value would be split and matched against files a second time. */
	if (value->unknown || value->inexact ||
	    strpbrk(value->pattern, draft->quoted ? "{},~" : "{},~\\ \t\n") != NULL ||
	    (value->pattern[0] == '\0' && !draft->quoted))
		return false;
	wr_buffer_text(&draft->pattern, value->pattern);
	return true;
}

static bool add_variable(const struct wr_reader *reader, struct wr_shell_draft *draft,
			 const char *name, const char *rest)
{
	for (const struct wr_binding *bound = reader->bindings; bound; bound = bound->outer) {
		if (strcmp(bound->name, name) == 0)
			return add_bound(draft, &bound->value);
	}
	if (strcmp(name, "HOME") == 0)
		return add_folder(draft, rest, "~");
	if (strcmp(name, "PWD") == 0)
		return add_folder(draft, rest, ".");
	return wr_shell_listed("? $ #", name) && add_number(draft, rest);
}

static const char *take_name(struct wr_reader *reader, struct wr_shell_source *source)
{
	size_t length = wr_shell_name_length(source->at);

	if (length == 0 && *source->at != '\0' && strchr("0123456789?$#!@*-", *source->at) != NULL)
		length = 1;
	wr_buffer_printf(&reader->variables, " %.*s", (int)length, source->at);
	source->at += length;
	return wr_shell_keep(reader, wr_arena_copy(reader->arena, source->at - length, length));
}

/* Subscripts, offsets, `!` and `@P` evaluate text as code, and `=` assigns. */
static bool read_braced(struct wr_reader *reader, struct wr_shell_source *source,
			struct wr_shell_draft *draft)
{
	const char *name = take_name(reader, source);
	const char *modifier = source->at + (*source->at == ':' ? 1 : 0);
	size_t length = strcspn(source->at, "}{$`'\"\\()<>\n");

	if (name[0] == '\0' || source->at[length] != '}' ||
	    (length > 0 && strchr(modifier == source->at ? "-+#%/^," : "-+", *modifier) == NULL)) {
		wr_shell_stop(reader, "it has an expansion that is not understood");
		return false;
	}
	source->at += length + 1;
	return length == 0 && add_variable(reader, draft, name, source->at);
}

/* A variable in arithmetic is evaluated as more arithmetic, which can run commands. */
static bool read_arithmetic(struct wr_reader *reader, struct wr_shell_source *source,
			    struct wr_shell_draft *draft)
{
	source->at += strspn(source->at, "0123456789 +-*/%");
	if (wr_text_after(source->at, "))") == NULL) {
		wr_shell_stop(reader, "it has arithmetic, which can run commands");
		return false;
	}
	source->at += 2;
	return add_number(draft, source->at);
}

/* `"$(cat <<'EOF' ... EOF)"` is the usual way to write an argument of several lines. */
static bool read_quoted_document(struct wr_reader *reader, struct wr_shell_source *source,
				 struct wr_shell_draft *draft)
{
	struct wr_shell_source ahead = {wr_text_after(source->at, "cat <<")};
	struct wr_invocation cat = {0};

	if (ahead.at == NULL || !draft->quoted)
		return false;
	ahead.at += strspn(ahead.at, " ");
	if (*ahead.at != '\'' && *ahead.at != '"')
		return false;
	ahead.at = source->at + strlen("cat ");
	wr_shell_read_redirection(reader, &ahead, &cat);
	if (cat.document == NULL || *ahead.at != '\n')
		return false;
	wr_shell_skip_lines(reader, &ahead);
	if (*ahead.at != ')')
		return false;

	size_t length = strlen(cat.document->text);

	while (length > 0 && cat.document->text[length - 1] == '\n')
		length--;
	wr_pattern_escape(&draft->pattern, cat.document->text, length);
	source->at = ahead.at + 1;
	return true;
}

static bool read_substitution(struct wr_reader *reader, struct wr_shell_source *source,
			      struct wr_shell_draft *draft)
{
	const char *start = source->at;

	if (read_quoted_document(reader, source, draft))
		return true;
	wr_shell_read_subshell(reader, source);
	if (wr_text_after(start, "pwd)") != NULL)
		return add_folder(draft, source->at, ".");
	return wr_text_after(start, "nproc)") != NULL && add_number(draft, source->at);
}

/* The value of up to `most` digits, or 0 if there are none. */
static int take_digits(struct wr_shell_source *source, int base, int most)
{
	static const char digits[] = "0123456789ABCDEF";
	int value = 0;

	for (; most > 0; most--) {
		const char *digit = memchr(digits, wr_text_upper(*source->at), (size_t)base);

		if (digit == NULL)
			break;
		value = value * base + (int)(digit - digits);
		source->at++;
	}
	return value;
}

static int take_c_escape(struct wr_shell_source *source)
{
	static const char letters[] = "abefnrtv\\\"";
	static const char meanings[] = "\a\b\033\f\n\r\t\v\\\"";
	const char *letter = *source->at != '\0' ? strchr(letters, *source->at) : NULL;

	if (letter == NULL && *source->at != 'x')
		return take_digits(source, 8, 3);
	source->at++;
	return letter != NULL ? meanings[letter - letters] : take_digits(source, 16, 2);
}

/* `\'` is refused: a shell that lacks $'...' would end the quotation there. */
static void read_c_string(struct wr_reader *reader, struct wr_shell_source *source,
			  struct wr_shell_draft *draft)
{
	while (*source->at != '\'' && *source->at != '\0') {
		char character = *source->at++;

		if (character == '\\') {
			int code = take_c_escape(source);

			if (code < 1 || code > 127) {
				wr_shell_stop(reader, "it has an escape that is not understood");
				return;
			}
			character = (char)code;
		}
		wr_pattern_escape(&draft->pattern, &character, 1);
	}
	if (!wr_shell_take(source, "'"))
		wr_shell_stop(reader, "a quotation is not closed");
}

void wr_shell_read_dollar(struct wr_reader *reader, struct wr_shell_source *source,
			  struct wr_shell_draft *draft)
{
	const char *start = source->at;
	bool known = true;

	wr_shell_take(source, "$");
	if (wr_shell_take(source, "(")) {
		known = wr_shell_take(source, "(") ? read_arithmetic(reader, source, draft)
						   : read_substitution(reader, source, draft);
	} else if (wr_shell_take(source, "{")) {
		known = read_braced(reader, source, draft);
	} else if (!draft->quoted && *source->at == '\'') {
		source->at++;
		read_c_string(reader, source, draft);
	} else if (*source->at == '[' || (!draft->quoted && *source->at == '"')) {
		wr_shell_doubt(reader, "it has an expansion that is not understood");
	} else {
		const char *name = take_name(reader, source);

		/* A continued line may carry the name on. */
		if (name[0] == '\0')
			wr_buffer_char(&draft->pattern, '$');
		else
			known = wr_text_after(source->at, "\\\n") == NULL &&
				add_variable(reader, draft, name, source->at);
	}
	if (!known)
		add_unknown(draft, start, source->at);
}

void wr_shell_read_backquotes(struct wr_reader *reader, struct wr_shell_source *source,
			      struct wr_shell_draft *draft)
{
	struct wr_texts folders = reader->folders;
	const char *start = source->at++;
	size_t length = strcspn(source->at, "`\\");

	/* What a backslash means here depends on the quotes around, and on the shell. */
	if (source->at[length] != '`') {
		wr_shell_stop(reader, "its backquotes are not understood");
		return;
	}
	wr_shell_read_script(
		reader, wr_shell_keep(reader, wr_arena_copy(reader->arena, source->at, length)));
	reader->folders = folders;
	source->at += length + 1;
	add_unknown(draft, start, source->at);
}
