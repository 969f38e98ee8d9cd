#include "ledger/restore_mark.h"

#include "base/json_write.h"
#include "ledger/read.h"
#include "ledger/rotation.h"
#include "ledger/state.h"

/* The payload gets one text, unless that is null. */
static int append(struct wr_ledger *ledger, struct wr_entry entry, const char *name,
		  const char *text)
{
	struct wr_arena arena = {0};
	struct wr_buffer payload = {.arena = &arena};
	struct wr_record record = {.entry = entry};
	int status = wr_payload_start(&payload);

	wr_json_put_text(&payload, name, text);
	if (status == WR_OK)
		status = wr_ledger_append(&record, ledger, &payload);
	wr_arena_free(&arena);
	return status;
}

static int place_hold(struct wr_ledger *ledger, const struct wr_hold *hold, const char *note)
{
	struct wr_entry entry = {
		.kind = WR_KIND_HOLD,
		.actors = hold->actor,
		.tools = hold->tool,
		.targets = hold->target,
	};

	return append(ledger, entry, "note", note);
}

static int void_and_hold(struct wr_buffer *report, struct wr_ledger *ledger)
{
	int64_t index = ledger->head.tree.size;
	char id[WR_ID_SIZE];
	int status = append(ledger, (struct wr_entry){.kind = WR_KIND_RESTORATION}, "checkpoint",
			    ledger->head.note);

	wr_json_put_text(report, "id", wr_id_format(id, WR_KIND_RESTORATION, index));
	wr_json_put_text(report, "hold", wr_id_format(id, WR_KIND_HOLD, index + 1));
	if (status != WR_OK)
		return status;
	return place_hold(ledger, &(struct wr_hold){0, "*", "*", "*"},
			  "The ledger was restored from a backup.");
}

static int repeat_holds(struct wr_buffer *report, struct wr_ledger *ledger,
			const struct wr_loss *loss)
{
	int status = WR_OK;

	for (size_t i = loss->hold_count; status == WR_OK && i > 0; i--)
		status = place_hold(ledger, &loss->holds[i - 1],
				    "It was in force in the ledger that a restore replaced.");
	wr_json_put_integer(report, "holdsRepeated", (int64_t)loss->hold_count);
	return status;
}

static int repeat_revocations(struct wr_buffer *report, struct wr_ledger *ledger,
			      const struct wr_loss *loss, bool all)
{
	struct wr_tables tables = {ledger->store, report->arena};
	struct wr_pair pair = {""};
	struct wr_texts revoked = {0};
	struct wr_texts live = {0};

	while ((pair = wr_tables_next(&tables, WR_SPACE_KEY, "", pair.key)).key != NULL) {
		int64_t index = wr_tables_number(&tables, WR_SPACE_KEY, pair.value);
		struct wr_record key;

		wr_tables_note(&tables, wr_ledger_read(&key, ledger, tables.arena, index));
		if (tables.status != WR_OK)
			break;

		struct wr_entry revocation = {
			.kind = WR_KIND_REVOCATION, .name = pair.key, .digest = key.entry.digest};
		bool ends = all || wr_texts_contain(&loss->revoked, key.entry.digest);

		tables.status = wr_texts_add(ends ? &revoked : &live, tables.arena, pair.key);
		if (tables.status == WR_OK && ends)
			tables.status = append(ledger, revocation, NULL, NULL);
	}
	wr_json_put_texts(report, "revokedKeys", &revoked);
	wr_json_put_texts(report, "liveKeys", &live);
	return tables.status;
}

static int erase_if_there(int64_t *count, struct wr_ledger *ledger, int64_t index)
{
	struct wr_arena arena = {0};
	struct wr_entry erasure = {.kind = WR_KIND_ERASURE, .subject = index};
	struct wr_record subject;
	int status = wr_ledger_read(&subject, ledger, &arena, index);

	if (status == WR_OK && subject.payload != NULL && wr_entry_is_erasable(&subject.entry)) {
		status = append(ledger, erasure, NULL, NULL);
		++*count;
	}
	wr_arena_free(&arena);
	return status;
}

/* Beyond the entries that both ledgers have, an index does not mean the same entry. */
static int repeat_erasures(struct wr_buffer *report, struct wr_ledger *ledger,
			   const struct wr_loss *loss)
{
	int64_t count = 0;
	int status = WR_OK;

	for (size_t i = loss->erased.count; status == WR_OK && i > 0; i--) {
		if (loss->erased.items[i - 1] < loss->shared)
			status = erase_if_there(&count, ledger, loss->erased.items[i - 1]);
	}
	wr_json_put_integer(report, "erasuresRepeated", count);
	return status;
}

int wr_restore_mark(struct wr_buffer *report, struct wr_ledger *ledger, const struct wr_loss *loss,
		    bool revokes_all_keys)
{
	int64_t rotations = 0;
	int status = void_and_hold(report, ledger);

	if (status == WR_OK)
		status = wr_rotation_repeat(&rotations, ledger, &loss->rotation);
	wr_json_put_integer(report, "rotationsRepeated", rotations);
	if (status == WR_OK)
		status = repeat_holds(report, ledger, loss);
	if (status == WR_OK)
		status = repeat_revocations(report, ledger, loss, revokes_all_keys);
	return status == WR_OK ? repeat_erasures(report, ledger, loss) : status;
}
