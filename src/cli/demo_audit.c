/* The last scene: an auditor checks the export. */
#include <string.h>

#include "base/file_write.h"
#include "cli/demo.h"
#include "cli/output.h"
#include "ledger/export.h"

static int save(const char **path, const struct demo *demo, const char *export)
{
	*path = wr_arena_printf(demo->arena, "%s/export.jsonl", demo->folder);
	return *path == NULL ? wr_no_memory()
			     : wr_file_replace(demo->arena, *path, export, WR_OWNER_ONLY);
}

static int audit(struct demo *demo, const char *story, const char *export, const char *key,
		 const char *expected)
{
	struct wr_buffer text = {.arena = demo->arena};
	const struct wr_progress silent = {0};
	struct wr_file *file = NULL;
	const char *path = NULL;
	json_t *report = NULL;
	int status = save(&path, demo, export);

	if (status == WR_OK)
		status = wr_file_open(&file, demo->arena, path);
	if (status == WR_OK)
		status = wr_export_verify(&text, file, key, NULL, &silent);
	if (status == WR_OK)
		status = wr_json_parse(&report, demo->arena, text.data, text.length);
	if (status != WR_OK)
		return status;

	bool sound = json_is_true(wr_json_get(report, "ok"));

	if (sound)
		cli_say("   %-46s ->  verified, %lld entries", story,
			cli_integer(report, "entries"));
	else
		cli_say("   %-46s ->  caught: %s", story, cli_text(report, "problem"));
	return demo_expect(sound ? "verified" : "caught", expected);
}

int demo_show_audit(struct demo *demo)
{
	static const char verdict[] = "\\\"decision\\\":\\\"block";
	char *export = NULL;
	char *key = NULL;
	int status = demo_call_for_text(&export, demo, "export", json_object());

	cli_say_text("\n6. An auditor checks the exported ledger, with only the public key.\n\n");
	if (status == WR_OK)
		status = demo_call_for_text(&key, demo, "pubkey", json_object());
	if (status != WR_OK)
		return status;
	key[strcspn(key, "\n")] = '\0';
	status = audit(demo, "as exported", export, key, "verified");

	char *place = strstr(export, verdict);
	char story[64];

	if (status != WR_OK || place == NULL)
		return status != WR_OK ? status : demo_expect("no block in the export", "a block");
	memcpy(place + strlen(verdict) - strlen("block"), (char[]){'a', 'd', 'm', 'i', 't'},
	       strlen("block"));
	snprintf(story, sizeof(story), "tampered: %s changed from block to admit",
		 cli_text(demo->blocked, "id"));
	return audit(demo, story, export, key, "caught");
}
