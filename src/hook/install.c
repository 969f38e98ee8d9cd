#include "hook/install.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_write.h"
#include "base/text.h"
#include "hook/files.h"
#include "inspect/shell.h"

#define MOST_BYTES (8 * 1024 * 1024)

const char *const wr_host_settings[] = {".claude/settings.json", ".codex/hooks.json",
					".cursor/hooks.json"};

static const struct slot {
	const char *event;
	const char *matcher;
	enum wr_host host;
	bool gates;
} slots[] = {
	{"PreToolUse", "*", WR_HOST_CLAUDE, true},
	{"PostToolUse", "*", WR_HOST_CLAUDE},
	{"PostToolUseFailure", "*", WR_HOST_CLAUDE},
	{"PreToolUse", "*", WR_HOST_CODEX, true},
	{"PostToolUse", "*", WR_HOST_CODEX},
	{"beforeShellExecution", NULL, WR_HOST_CURSOR, true},
	{"afterShellExecution", NULL, WR_HOST_CURSOR},
	{"beforeMCPExecution", NULL, WR_HOST_CURSOR, true},
	{"afterMCPExecution", NULL, WR_HOST_CURSOR},
	{"beforeReadFile", NULL, WR_HOST_CURSOR, true},
	{"preToolUse", "^(Write|Delete)$", WR_HOST_CURSOR, true},
	{"postToolUse", "^(Write|Delete)$", WR_HOST_CURSOR},
};

static bool is_ours(struct wr_arena *arena, const json_t *entry, const char *command)
{
	const char *line = wr_json_text(entry, "command");
	const struct wr_shell *shell = NULL;

	if (line == NULL || wr_shell_inspect(&shell, arena, line) != WR_OK)
		return false;
	return strcmp(line, command) == 0 ||
	       (shell->count == 1 && wr_text_matches("warrant hook *", shell->commands[0]->text));
}

/* Claude Code and Codex keep entries in groups. A group goes only if that leaves it empty. */
static void remove_ours(struct wr_arena *arena, json_t *list, const char *command)
{
	for (size_t i = json_array_size(list); i-- > 0;) {
		json_t *group = wr_json_get(json_array_get(list, i), "hooks");
		size_t before = json_array_size(group);

		remove_ours(arena, group, command);
		if (is_ours(arena, json_array_get(list, i), command) ||
		    (before > 0 && json_array_size(group) == 0))
			json_array_remove(list, i);
	}
}

static json_t *make_entry(const struct slot *slot, const char *command)
{
	if (slot->host == WR_HOST_CURSOR)
		return json_pack("{s:s, s:s*, s:i, s:o*}", "command", command, "matcher",
				 slot->matcher, "timeout", WR_HOST_TIMEOUT_SECONDS, "failClosed",
				 slot->gates ? json_true() : NULL);
	return json_pack("{s:s, s:[{s:s, s:s, s:i, s:s*}]}", "matcher", slot->matcher, "hooks",
			 "type", "command", "command", command, "timeout", WR_HOST_TIMEOUT_SECONDS,
			 "onFailure", slot->gates && slot->host == WR_HOST_CLAUDE ? "block" : NULL);
}

/* The member, which becomes `empty` if it is absent. */
static json_t *member_or(json_t *object, const char *name, json_t *empty)
{
	if (wr_json_get(object, name) == NULL)
		json_object_set_new(object, name, empty);
	else
		json_decref(empty);
	return wr_json_get(object, name);
}

static int merge(json_t *settings, struct wr_arena *arena, enum wr_host host, const char *command)
{
	if (host == WR_HOST_CURSOR)
		member_or(settings, "version", json_integer(1));

	json_t *hooks = member_or(settings, "hooks", json_object());

	for (size_t i = 0; i < WR_COUNT(slots); i++) {
		if (slots[i].host != host)
			continue;

		json_t *list = member_or(hooks, slots[i].event, json_array());

		if (!json_is_array(list))
			return wr_fail(WR_INVALID, "hooks.%s must be a list", slots[i].event);
		remove_ours(arena, list, command);
		if (json_array_append_new(list, make_entry(&slots[i], command)) != 0)
			return wr_fail(WR_INVALID, "the hook's command must be UTF-8");
	}
	return WR_OK;
}

static int replace(struct wr_arena *arena, const char *path, const json_t *settings)
{
	char *text = json_dumps(settings, JSON_INDENT(2));
	const char *file = text == NULL ? NULL : wr_arena_printf(arena, "%s\n", text);
	char *parents = wr_arena_string(arena, path);

	free(text);
	if (file == NULL || parents == NULL)
		return wr_no_memory();

	int status = wr_folder_make_above(parents, 0755);

	return status == WR_OK ? wr_file_replace(arena, path, file, 0644) : status;
}

int wr_hook_install(struct wr_arena *arena, enum wr_host host, const char *path,
		    const char *command)
{
	const char *real = wr_files_resolve(arena, path);
	const char *text = "";
	json_t *settings = NULL;
	int status = real != NULL ? WR_OK : wr_fail(WR_INVALID, "it cannot be resolved");

	if (status == WR_OK && access(real, F_OK) == 0)
		status = wr_file_read_text(&text, arena, real, MOST_BYTES);
	if (text[strspn(text, " \t\r\n")] == '\0')
		text = "{}";
	if (status == WR_OK)
		status = wr_json_parse(&settings, arena, text, strlen(text));
	if (status == WR_OK)
		status = merge(settings, arena, host, command);
	return status == WR_OK ? replace(arena, real, settings)
			       : wr_fail_within(status, "%s", path);
}
