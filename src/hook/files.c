#include "hook/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "hook/project.h"
#include "inspect/shell.h"

/* In the project and in the home folder, since the hosts read both. */
static const char *const settings[] = {
	"warrant.yaml",          ".warrant",
	".claude/settings.json", ".claude/settings.local.json",
	".codex/hooks.json",     ".codex/config.toml",
	".cursor/hooks.json",
};

struct survey {
	struct wr_arena *arena;
	const char *cwd;
	json_t *found;
	struct wr_texts present;
	bool failed;
};

/* What is unclear is left out, and the gate holds the action for that. */
static void find(struct survey *survey, const char *pattern)
{
	struct wr_texts paths = {0};

	if (pattern == NULL || json_object_get(survey->found, pattern) != NULL ||
	    !wr_files_expand(&paths, survey->arena, survey->cwd, pattern))
		return;
	if (json_object_set_new(survey->found, pattern, wr_json_from_texts(&paths)) != 0)
		survey->failed = true;
}

static bool exists(const struct survey *survey, const char *pattern)
{
	const json_t *paths = json_object_get(survey->found, pattern);
	struct stat status;

	for (size_t i = 0; i < json_array_size(paths); i++) {
		if (lstat(json_string_value(json_array_get(paths, i)), &status) == 0)
			return true;
	}
	return false;
}

/* If the line copies or moves files, what is missing now may be there when it is needed. */
static void check_presence(struct survey *survey, const struct wr_shell_file *file, bool files_move)
{
	const char *pattern = file->pattern;

	if (file->or_branch && (files_move || exists(survey, pattern)) &&
	    wr_texts_add(&survey->present, survey->arena, pattern) != WR_OK)
		survey->failed = true;
	if (files_move && file->access == WR_ACCESS_READ && wr_pattern_has_wildcard(pattern) &&
	    strchr(pattern, '/') != NULL && !exists(survey, pattern))
		json_object_del(survey->found, pattern);
}

static void find_in_line(struct survey *survey, const char *line)
{
	const struct wr_shell *shell = NULL;

	if (wr_shell_inspect(&shell, survey->arena, line) != WR_OK) {
		survey->failed = true;
		return;
	}
	for (size_t i = 0; i < shell->count; i++) {
		for (size_t j = 0; j < shell->commands[i]->file_count; j++)
			find(survey, shell->commands[i]->files[j].pattern);
	}
	for (size_t i = 0; i < shell->count; i++) {
		for (size_t j = 0; j < shell->commands[i]->file_count; j++)
			check_presence(survey, &shell->commands[i]->files[j],
				       shell->moves_files && shell->count > 1);
	}
}

static void add_own(struct survey *survey, struct wr_texts *own, const char *folder,
		    const char *name)
{
	if (folder == NULL)
		return;

	const char *path = wr_arena_printf(survey->arena, "%s/%s", folder, name);

	if (wr_texts_add(own, survey->arena, wr_files_resolve(survey->arena, path)) != WR_OK)
		survey->failed = true;
}

static json_t *list_own(struct survey *survey, const struct wr_workplace *site, const char *home)
{
	struct wr_texts own = {0};
	char path[PATH_MAX];

	for (size_t i = 0; i < WR_COUNT(settings); i++) {
		add_own(survey, &own, site->root, settings[i]);
		add_own(survey, &own, home, settings[i]);
	}
	if (site->state != NULL)
		add_own(survey, &own, realpath(site->state, path), "");
	if (wr_user_state(path, ""))
		add_own(survey, &own, path, "");
	add_own(survey, &own, realpath("/proc/self/exe", path), "");
	return wr_json_from_texts(&own);
}

int wr_files_observe(json_t **out, struct wr_arena *arena, const struct wr_workplace *site,
		     const char *tool, const json_t *args)
{
	struct survey survey = {arena, site->cwd, wr_json_keep(arena, json_object())};
	json_t *named = wr_json_keep(arena, wr_files_named(arena, tool, args));
	const char *home = wr_files_resolve(arena, getenv("HOME"));
	const char *line = wr_json_text(args, "command");

	for (size_t i = 0; i < json_array_size(named); i++)
		find(&survey, wr_json_text(json_array_get(named, i), "path"));
	if (line != NULL && json_array_size(named) == 0)
		find_in_line(&survey, line);

	*out = wr_json_keep(arena, json_pack("{s:s, s:s*, s:o, s:O, s:O, s:o}", "root",
					     wr_files_resolve(arena, site->root), "home", home,
					     "own", list_own(&survey, site, home), "named", named,
					     "found", survey.found, "present",
					     wr_json_from_texts(&survey.present)));
	if (*out == NULL || survey.failed)
		return wr_fail(WR_UNAVAILABLE, "the project's paths could not be resolved");
	return WR_OK;
}
