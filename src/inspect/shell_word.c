/* Words and their quoting (POSIX, Shell Command Language, 2.2). */
#include "inspect/shell_parts.h"

size_t wr_shell_name_length(const char *text)
{
	static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
					 "_0123456789";

	return wr_text_is_digit(text[0]) ? 0 : strspn(text, characters);
}

static bool at_process_substitution(const char *text)
{
	return (text[0] == '<' || text[0] == '>') && text[1] == '(';
}

bool wr_shell_at_word(const struct wr_shell_source *source)
{
	return strchr(WR_SHELL_BREAKS, *source->at) == NULL || at_process_substitution(source->at);
}

struct wr_word wr_shell_word_from(struct wr_reader *reader, struct wr_word word,
				  const char *pattern)
{
	word.pattern = pattern;
	word.text = wr_shell_keep(reader, wr_pattern_text(reader->arena, pattern));
	return word;
}

static struct wr_word finish(struct wr_reader *reader, struct wr_shell_draft *draft)
{
	const char *pattern = "";

	if (wr_buffer_finish(&pattern, &draft->pattern) != WR_OK)
		pattern = wr_shell_keep(reader, NULL);
	return wr_shell_word_from(reader, draft->word, pattern);
}

static void take_literal(struct wr_shell_source *source, struct wr_shell_draft *draft,
			 size_t length)
{
	wr_pattern_escape(&draft->pattern, source->at, length);
	source->at += length;
}

/* Reads up to `closer`: a double quote, or the end of a here-document. */
static void read_expanding(struct wr_reader *reader, struct wr_shell_source *source,
			   struct wr_shell_draft *draft, char closer)
{
	draft->quoted = true;
	while (!reader->stopped && *source->at != closer && *source->at != '\0') {
		char next = source->at[1];

		if (*source->at == '$') {
			wr_shell_read_dollar(reader, source, draft);
		} else if (*source->at == '`') {
			wr_shell_read_backquotes(reader, source, draft);
		} else if (*source->at == '\\' && next == '\n') {
			source->at += 2;
		} else {
			if (*source->at == '\\' && next != '\0' &&
			    (next == closer || strchr("$`\\", next) != NULL))
				source->at++;
			take_literal(source, draft, 1);
		}
	}
	draft->quoted = false;
}

static void read_quotes(struct wr_reader *reader, struct wr_shell_source *source,
			struct wr_shell_draft *draft)
{
	char quote = *source->at++;

	if (quote == '"')
		read_expanding(reader, source, draft, quote);
	else
		take_literal(source, draft, strcspn(source->at, "'"));
	if (*source->at == quote)
		source->at++;
	else
		wr_shell_stop(reader, "a quotation is not closed");
}

static void read_escape(struct wr_shell_source *source, struct wr_shell_draft *draft)
{
	if (source->at[1] == '\n') {
		source->at += 2;
		return;
	}
	if (source->at[1] != '\0')
		source->at++;
	take_literal(source, draft, 1);
}

struct wr_word wr_shell_read_word(struct wr_reader *reader, struct wr_shell_source *source)
{
	struct wr_shell_draft draft = {{reader->arena}};

	if (!wr_shell_at_word(source))
		wr_shell_stop(reader, "a word is missing");
	while (!reader->stopped && wr_shell_at_word(source)) {
		if (at_process_substitution(source->at)) {
			source->at += 2;
			wr_shell_read_subshell(reader, source);
			wr_buffer_text(&draft.pattern, "/dev/fd/63");
			draft.word.inexact = true;
		} else if (*source->at == '\'' || *source->at == '"') {
			read_quotes(reader, source, &draft);
		} else if (*source->at == '\\') {
			read_escape(source, &draft);
		} else if (*source->at == '$') {
			wr_shell_read_dollar(reader, source, &draft);
		} else if (*source->at == '`') {
			wr_shell_read_backquotes(reader, source, &draft);
		} else {
			wr_buffer_char(&draft.pattern, *source->at++);
		}
	}
	return finish(reader, &draft);
}

struct wr_word wr_shell_read_document(struct wr_reader *reader, const char *body, bool expands)
{
	struct wr_shell_draft draft = {{reader->arena}};
	struct wr_shell_source source = {body};

	if (expands)
		read_expanding(reader, &source, &draft, '\0');
	else
		take_literal(&source, &draft, strlen(body));
	return finish(reader, &draft);
}
