/* Reading a Guardian policy. */
#include <string.h>

#include "cli/files.h"
#include "cli/import.h"
#include "cli/output.h"

static int take_rule(void *policy, struct wr_arena *scratch, const json_t *rule,
		     const struct wr_json_stream *stream)
{
	const char *ignored = NULL;
	int status = wr_guardian_policy_add(&ignored, policy, rule);

	(void)scratch;
	if (status == WR_OK && ignored != NULL) {
		cli_warn("%s:%zu: \"%.80s\" has no effect in Guardian, and is left out",
			 stream->file->name, stream->line, ignored);
	}
	return status;
}

int cli_load_guardian_policy(struct wr_guardian_policy *out, struct cli *cli, const char *path)
{
	struct wr_file *file = NULL;
	int status = wr_file_open(&file, &cli->arena, path);

	if (status != WR_OK)
		return status;
	*out = (struct wr_guardian_policy){.arena = &cli->arena};

	/* `[]` denies everything on purpose. An empty file is more likely a mistake. */
	bool has_list = strchr(file->bytes.data, '[') != NULL;

	status = cli_each_object_in(file, take_rule, out);
	if (status == WR_OK && out->count == 0 && !has_list)
		return wr_fail(WR_INVALID, "%s:1: there is no list of rules in it", file->name);
	return status;
}
