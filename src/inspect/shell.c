/* The reader's bounds and bookkeeping, and the checks that need the whole line. */
#include "inspect/shell_parts.h"

/* Loops, braces and nested scripts multiply the text, so their total is bounded too. */
#define MOST_WORK (8 * WR_SHELL_MAX_SIZE)
#define WORK_PER_ITEM 64
#define MOST_FOLDERS 16

const char *const wr_access_names[] = {"enter", "list", "read", "run", "write", "delete", NULL};

void wr_shell_doubt(struct wr_reader *reader, const char *why)
{
	if (reader->shell->doubt == NULL)
		reader->shell->doubt = why;
}

void wr_shell_stop(struct wr_reader *reader, const char *why)
{
	wr_shell_doubt(reader, why);
	reader->stopped = true;
}

bool wr_shell_spend(struct wr_reader *reader, size_t bytes)
{
	reader->work += bytes + WORK_PER_ITEM;
	if (reader->work > MOST_WORK)
		wr_shell_stop(reader, "it expands to too much");
	return !reader->stopped;
}

bool wr_shell_descend(struct wr_reader *reader)
{
	if (reader->depth >= WR_SHELL_MAX_DEPTH)
		wr_shell_stop(reader, "it is nested too deeply");
	if (reader->stopped)
		return false;
	reader->depth++;
	return true;
}

void *wr_shell_need(struct wr_reader *reader, void *memory)
{
	if (memory == NULL) {
		reader->status = wr_no_memory();
		reader->stopped = true;
	}
	return memory;
}

const char *wr_shell_keep(struct wr_reader *reader, const char *made)
{
	if (wr_shell_need(reader, (void *)made) == NULL)
		return "";
	wr_shell_spend(reader, strlen(made));
	return made;
}

void wr_shell_add(struct wr_reader *reader, struct wr_texts *list, const char *text)
{
	if (wr_texts_add(list, reader->arena, text) != WR_OK)
		wr_shell_need(reader, NULL);
}

void wr_shell_add_word(struct wr_reader *reader, struct wr_shell_words *list, struct wr_word word)
{
	struct wr_word *items = wr_shell_need(
		reader, wr_arena_extend(reader->arena, list->items, list->count, sizeof(word)));

	if (items == NULL)
		return;
	items[list->count++] = word;
	list->items = items;
}

struct wr_texts wr_shell_union(struct wr_reader *reader, struct wr_texts left,
			       struct wr_texts right)
{
	struct wr_texts both = {0};

	if (left.items == right.items)
		return left;
	for (size_t i = 0; i < left.count; i++)
		wr_shell_add(reader, &both, left.items[i]);
	for (size_t i = 0; i < right.count; i++)
		wr_shell_add(reader, &both, right.items[i]);
	wr_texts_sort(&both);
	if (both.count <= MOST_FOLDERS)
		return both;
	wr_shell_stop(reader, "it changes folder too often");
	return left;
}

bool wr_shell_listed(const char *list, const char *word)
{
	size_t length = strlen(word);

	while (list != NULL && *list != '\0') {
		size_t item = strcspn(list, " ");

		if (item == length && memcmp(list, word, length) == 0)
			return true;
		list += item + strspn(list + item, " ");
	}
	return false;
}

static bool is_authored(const struct wr_shell *shell, const char *name)
{
	for (size_t i = 0; i < shell->count; i++) {
		const struct wr_shell_command *command = shell->commands[i];

		for (size_t j = 0; j < command->file_count; j++) {
			const struct wr_shell_file *file = &command->files[j];

			if (file->authored && strcmp(wr_path_name(file->pattern), name) == 0)
				return true;
		}
	}
	return false;
}

/* Writing a script and running it is `sh -c` with the text out of sight. */
static void check_runs(struct wr_reader *reader)
{
	const struct wr_shell *shell = reader->shell;

	for (size_t i = 0; i < shell->count; i++) {
		const struct wr_shell_command *command = shell->commands[i];

		for (size_t j = 0; shell->doubt == NULL && j < command->file_count; j++) {
			const struct wr_shell_file *file = &command->files[j];

			if (file->access != WR_ACCESS_RUN)
				continue;
			if (wr_pattern_has_wildcard(file->pattern))
				wr_shell_doubt(reader, "a pattern chooses what it runs");
			else if (is_authored(shell, wr_path_name(file->pattern)))
				wr_shell_doubt(reader, "it runs a file that it also writes");
		}
	}
}

int wr_shell_inspect(const struct wr_shell **out, struct wr_arena *arena, const char *line)
{
	static const struct wr_shell_command nothing = {"", "", "", "", ""};
	struct wr_shell *shell = wr_arena_alloc(arena, sizeof(*shell));
	struct wr_reader reader = {arena, shell, .first_feeder = SIZE_MAX};

	if (shell == NULL)
		return wr_no_memory();
	reader.variables.arena = arena;
	wr_shell_add(&reader, &reader.folders, ".");
	if (strlen(line) > WR_SHELL_MAX_SIZE)
		wr_shell_stop(&reader, "it is too long");
	wr_shell_read_script(&reader, line);
	check_runs(&reader);
	if (shell->count == 0)
		shell->commands[shell->count++] = (struct wr_shell_command *)&nothing;
	*out = shell;
	return reader.status;
}
