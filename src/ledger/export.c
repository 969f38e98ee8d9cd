#include "ledger/export.h"

#include <string.h>

#include "base/json_write.h"
#include "ledger/audit.h"

struct export
{
	struct wr_arena arena;
	const struct wr_sink *sink;
	const struct wr_progress *progress;
	int64_t size;
};

static int write_row(void *context, const struct wr_row *row)
{
	struct export *export = context;
	struct wr_buffer line = {.arena = &export->arena};

	wr_arena_reset(&export->arena);
	wr_progress_note(export->progress, row->index, export->size);

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "entry", row->entry);
	if (row->payload != NULL)
		wr_json_put_text(&line, "payload", row->payload);
	else
		wr_json_put_raw(&line, "payload", "null");
	return wr_sink_send(export->sink, &line);
}

int wr_ledger_export(struct wr_ledger *ledger, const struct wr_sink *sink,
		     const struct wr_progress *progress)
{
	struct export export = {.sink = sink, .progress = progress};
	struct wr_buffer line = {.arena = &ledger->scratch};
	struct wr_checkpoint claimed = {0};
	const char *note = NULL;
	int status = wr_ledger_read_head(&note, ledger);

	if (status != WR_OK)
		return status;
	wr_checkpoint_read(&claimed, &ledger->scratch, ledger->keyring.signer.verifier.name, note);
	export.size = claimed.size;

	status = ledger->store->backend->row_scan(ledger->store, INT64_MIN, WR_FORWARD, write_row,
						  &export);
	wr_arena_free(&export.arena);
	if (status != WR_OK)
		return status;

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "checkpoint", note);
	return wr_sink_send(sink, &line);
}

/* A member beyond these would be content that no signature covers. */
static int check_line(bool *finished, struct wr_audit *audit, struct wr_arena *arena,
		      const char *line, size_t length)
{
	json_t *json = NULL;

	if (wr_json_parse(&json, arena, line, length) == WR_NO_MEMORY)
		return WR_NO_MEMORY;

	const char *note = wr_json_text(json, "checkpoint");
	const char *entry = wr_json_text(json, "entry");
	const json_t *payload = json_object_get(json, "payload");

	if (*finished)
		return wr_audit_blame(audit, audit->tree.size,
				      "a line was added after the checkpoint");
	if (note != NULL && json_object_size(json) == 1) {
		*finished = true;
		return wr_audit_finish(audit, note);
	}
	if (entry == NULL || json_object_size(json) != 2 ||
	    !(json_is_string(payload) || json_is_null(payload)))
		return wr_audit_blame(audit, audit->tree.size, "its line is not part of an export");
	return wr_audit_entry(audit, entry, json_string_value(payload));
}

static int check_lines(struct wr_audit *audit, struct wr_arena *arena, struct wr_file *file,
		       const struct wr_progress *progress)
{
	bool finished = false;

	for (;;) {
		const char *line = NULL;
		size_t length = 0;
		int status = wr_file_next_line(&line, &length, file, WR_EXPORT_MAX_LINE);

		if (status != WR_OK)
			return status;
		if (line == NULL)
			break;
		if (strspn(line, " \t\r") >= length)
			continue;

		wr_arena_reset(arena);
		wr_progress_note(progress, audit->tree.size, 0);
		status = check_line(&finished, audit, arena, line, length);
		if (status != WR_OK)
			return status;
	}
	if (!finished)
		return wr_audit_blame(audit, audit->tree.size,
				      "the export ends here, with no checkpoint");
	return WR_OK;
}

int wr_export_verify(struct wr_buffer *report, struct wr_file *file, const char *verifier_key,
		     const char *saved, const struct wr_progress *progress)
{
	struct wr_audit audit = {0};
	struct wr_arena arena = {0};
	int status = wr_verifiers_parse(&audit.lineage.trusted, &audit.lineage.arena, verifier_key);

	if (status == WR_OK && saved != NULL)
		status = wr_audit_expect(&audit, saved);
	if (status == WR_OK)
		status = check_lines(&audit, &arena, file, progress);
	wr_arena_free(&arena);
	return wr_audit_report(report, &audit, status);
}
