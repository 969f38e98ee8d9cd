/* Reading a policy from disk, with its rule files or as a bundle. */
#include "cli/policy_file.h"

#include <string.h>

#include "base/file.h"
#include "cli/files.h"
#include "plane/policy_change.h"

struct place {
	struct wr_arena *arena;
	const char *policy_path;
};

static int read_beside(const char **out, void *context, const char *name)
{
	const struct place *place = context;
	const char *slash = strrchr(place->policy_path, '/');
	int length = slash == NULL || name[0] == '/' ? 0 : (int)(slash + 1 - place->policy_path);

	/* To wr_file_open(), a bare dash is standard input. */
	const char *path = wr_arena_printf(place->arena, "%.*s%s", length, place->policy_path,
					   strcmp(name, "-") == 0 ? "./-" : name);
	struct wr_arena file = {0}; /* its own, so that each file is closed before the next opens */
	int status = path == NULL ? wr_no_memory()
				  : wr_file_read_text(out, &file, path, WR_POLICY_MAX_SIZE);

	if (status == WR_OK)
		*out = wr_arena_string(place->arena, *out);
	wr_arena_free(&file);
	return status == WR_OK && *out == NULL ? wr_no_memory() : status;
}

int cli_load_policy(const struct wr_policy **out, struct cli *cli, const char *path)
{
	struct place place = {&cli->arena, path};
	struct wr_policy_source source = {
		.name = cli_file_name(path),
		.find_file = read_beside,
		.context = &place,
	};
	int status = wr_file_read_text(&source.text, &cli->arena, path, WR_POLICY_MAX_SIZE);

	return status == WR_OK ? wr_policy_load(out, &cli->arena, &source, wr_guard_families)
			       : status;
}

/* The ledger keeps the file's name, but not the folders of the machine that applied it. */
static int offer_source(struct wr_call *call, const struct wr_policy_source *source)
{
	const char *slash = strrchr(source->name, '/');
	int status = wr_call_set(call, "name", slash != NULL ? slash + 1 : source->name);

	if (status == WR_OK)
		status = wr_call_set(call, "text", source->text);
	if (status == WR_OK && source->files != NULL &&
	    json_object_set(call->input, "files", (json_t *)source->files) != 0)
		return wr_no_memory();
	return status;
}

static int offer_bundle(const struct wr_policy **out, struct wr_call *call, const char *path)
{
	struct wr_bundle bundle;
	const char *text = NULL;
	json_t *json = NULL;
	int status = wr_file_read_text(&text, &call->arena, path, WR_POLICY_INPUT);

	if (status != WR_OK)
		return status;
	if (wr_json_parse(&json, &call->arena, text, strlen(text)) != WR_OK)
		return wr_fail_within(WR_INVALID, "%s is not a bundle from `warrant policy bundle`",
				      path);
	status = wr_bundle_open(&bundle, &call->arena, json);
	if (status != WR_OK)
		return wr_fail_within(status, "%s", path);
	if (json_object_set(call->input, "bundle", json) != 0)
		return wr_no_memory();
	return wr_policy_load(out, &call->arena, &bundle.source, wr_guard_families);
}

int cli_offer_policy(const struct wr_policy **out, struct wr_call *call, struct cli *cli,
		     const char *path)
{
	if (cli_has(cli, "bundle"))
		return offer_bundle(out, call, path);

	int status = cli_load_policy(out, cli, path);

	return status == WR_OK ? offer_source(call, &(*out)->source) : status;
}
