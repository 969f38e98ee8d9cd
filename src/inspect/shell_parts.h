/*
 * What the shell*.c files share. Nothing here returns a status: running out of memory or past a
 * bound stops the reader, and every loop ends once it has stopped.
 */
#ifndef WR_INSPECT_SHELL_PARTS_H
#define WR_INSPECT_SHELL_PARTS_H

#include <string.h>

#include "base/text.h"
#include "inspect/shell.h"

/* The characters that end a word. */
#define WR_SHELL_BREAKS " \t\n;&|()<>"

struct wr_word {
	const char *pattern; /* quoted characters are escaped, as in wr_shell_file */
	const char *text;
	bool unknown; /* part of it is known only when it runs, and stands as it was written */
	bool splits;  /* that part is unquoted, so it may be any number of words */
	bool inexact; /* part of it stands for the real text, as `~` does for $HOME */
};

struct wr_shell_words {
	struct wr_word *items;
	size_t count;
};

/* The variable of a `for` loop, during one turn. */
struct wr_binding {
	const char *name;
	struct wr_word value;
	const struct wr_binding *outer;
};

struct wr_reader {
	struct wr_arena *arena;
	struct wr_shell *shell;
	int status;
	bool stopped;
	int depth;
	size_t work; /* bytes read or made so far */
	size_t file_count;

	struct wr_texts folders; /* where the shell may be; replaced whole, never changed */
	struct wr_texts wrappers;
	struct wr_buffer variables; /* expanded in the command that is being read */
	const struct wr_binding *bindings;
	size_t first_feeder; /* commands from this one on may feed the next; SIZE_MAX if none */
};

/* Text that is being read. Here-documents are read early, and skipped when their turn comes. */
struct wr_shell_source {
	const char *at;
	const char *bodies_start; /* the line end that the waiting bodies follow, or null */
	const char *bodies_end;
};

/* A simple command as written. */
struct wr_invocation {
	struct wr_shell_words words;
	struct wr_texts env;
	struct wr_shell_words inputs; /* of redirections */
	struct wr_shell_words outputs;
	const struct wr_word *document; /* standard input, if that is a here-document or string */
};

/* shell.c */
void wr_shell_doubt(struct wr_reader *reader, const char *why);
void wr_shell_stop(struct wr_reader *reader, const char *why);
bool wr_shell_spend(struct wr_reader *reader, size_t bytes);
bool wr_shell_descend(struct wr_reader *reader); /* if true, lower `depth` afterwards */
void *wr_shell_need(struct wr_reader *reader, void *memory);
const char *wr_shell_keep(struct wr_reader *reader, const char *made); /* "" in place of null */
void wr_shell_add(struct wr_reader *reader, struct wr_texts *list, const char *text);
void wr_shell_add_word(struct wr_reader *reader, struct wr_shell_words *list, struct wr_word word);
struct wr_texts wr_shell_union(struct wr_reader *reader, struct wr_texts left,
			       struct wr_texts right);

/* Whether `word` is among the space-separated words of `list`, which may be null. */
bool wr_shell_listed(const char *list, const char *word);

/* shell_parse.c */
void wr_shell_read_script(struct wr_reader *reader, const char *text);
void wr_shell_read_list(struct wr_reader *reader, struct wr_shell_source *source);
void wr_shell_read_subshell(struct wr_reader *reader,
			    struct wr_shell_source *source); /* after `(` */
void wr_shell_skip_blanks(struct wr_shell_source *source);
void wr_shell_skip_lines(struct wr_reader *reader, struct wr_shell_source *source);
bool wr_shell_take(struct wr_shell_source *source, const char *symbol);
bool wr_shell_take_keyword(struct wr_shell_source *source, const char *keyword);

/* shell_compound.c: false if no compound command starts here. */
bool wr_shell_read_compound(struct wr_reader *reader, struct wr_shell_source *source);

/* shell_word.c */
struct wr_shell_draft {
	struct wr_buffer pattern;
	struct wr_word word;
	bool quoted; /* inside double quotes or a here-document */
};

size_t wr_shell_name_length(const char *text);
bool wr_shell_at_word(const struct wr_shell_source *source);
struct wr_word wr_shell_read_word(struct wr_reader *reader, struct wr_shell_source *source);
struct wr_word wr_shell_read_document(struct wr_reader *reader, const char *body, bool expands);
struct wr_word wr_shell_word_from(struct wr_reader *reader, struct wr_word word,
				  const char *pattern);

/* shell_expand.c: each starts at its `$` or backquote. */
void wr_shell_read_dollar(struct wr_reader *reader, struct wr_shell_source *source,
			  struct wr_shell_draft *draft);
void wr_shell_read_backquotes(struct wr_reader *reader, struct wr_shell_source *source,
			      struct wr_shell_draft *draft);

/* shell_brace.c */
void wr_shell_add_expanded(struct wr_reader *reader, struct wr_shell_words *list,
			   struct wr_word word);

/* shell_redirect.c: false if no redirection starts here. */
bool wr_shell_read_redirection(struct wr_reader *reader, struct wr_shell_source *source,
			       struct wr_invocation *invocation);

/* shell_command.c */
void wr_shell_invoke(struct wr_reader *reader, const struct wr_invocation *invocation);
bool wr_shell_may_be_command(const char *value); /* as in CC="rm x", which a build runs */
void wr_shell_assign(struct wr_reader *reader, struct wr_texts *env, const char *assignment);
void wr_shell_touch(struct wr_reader *reader, struct wr_shell_command *command, struct wr_word path,
		    enum wr_file_access access);
struct wr_texts wr_shell_folders_after(struct wr_reader *reader, struct wr_word folder);
struct wr_shell_words wr_words_from(struct wr_shell_words words, size_t first);

/* Each of these is false unless the command is of its kind. */
bool wr_shell_see_builtin(struct wr_reader *reader, struct wr_shell_command *command,
			  const struct wr_invocation *invocation);
bool wr_shell_see_wrapper(struct wr_reader *reader, struct wr_shell_command *command,
			  const struct wr_invocation *invocation);
bool wr_shell_see_interpreter(struct wr_reader *reader, struct wr_shell_command *command,
			      const struct wr_invocation *invocation);
bool wr_shell_see_find(struct wr_reader *reader, struct wr_shell_command *command,
		       const struct wr_invocation *invocation);

/* shell_wrapper.c: what is read next runs inside `command`. The caller restores the reader. */
void wr_shell_enter(struct wr_reader *reader, const struct wr_shell_command *command);

/* `command` starts the program in `inner`. */
void wr_shell_start(struct wr_reader *reader, const struct wr_shell_command *command,
		    const struct wr_invocation *inner);

/* The position after the options from `first`. One that is in neither list is a doubt. */
size_t wr_shell_skip_options(struct wr_reader *reader, struct wr_shell_words words, size_t first,
			     const char *switches, const char *valued);

/* shell_operands.c: the files that the arguments of any other program name. */
void wr_shell_see_operands(struct wr_reader *reader, struct wr_shell_command *command,
			   struct wr_shell_words args);

/* shell_filter.c: the files that a search reads because of a filter such as `*.{c,h}`. */
void wr_shell_see_filter(struct wr_reader *reader, struct wr_shell_command *command,
			 struct wr_word filter);

/* shell_script.c: whether a script only filters text, and runs and opens nothing. */
bool wr_sed_only_filters(const char *script);
bool wr_awk_only_filters(const char *script);

#endif
