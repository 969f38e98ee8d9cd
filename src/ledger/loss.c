#include "ledger/loss.h"

#include <string.h>

#include "base/json_make.h"
#include "base/json_write.h"

static int add_index(struct wr_indexes *list, struct wr_arena *arena, int64_t index)
{
	list->items = wr_arena_extend(arena, list->items, list->count, sizeof(index));
	if (list->items == NULL)
		return wr_no_memory();
	list->items[list->count++] = index;
	return WR_OK;
}

static int note_grant(struct wr_loss *loss, struct wr_arena *arena, const struct wr_entry *decision)
{
	const char *text = decision->granted_amount ? decision->granted_amount : decision->amount;
	struct wr_decimal amount;
	struct wr_decimal total = {0};

	loss->grants++;
	if (text == NULL || decision->currency == NULL || !wr_decimal_parse(&amount, text))
		return WR_OK;
	wr_json_to_decimal(&total, wr_json_get(loss->amounts, decision->currency));
	if (!wr_decimal_add(&total, &total, &amount))
		return WR_OK;
	return wr_json_set(loss->amounts, decision->currency,
			   json_string(wr_decimal_text(arena, &total)));
}

/* The scan goes backwards, so a hold's release has been seen by now. */
static int note_hold(struct wr_loss *loss, const struct wr_entry *entry)
{
	for (size_t i = 0; i < loss->lifted.count; i++) {
		if (loss->lifted.items[i] == entry->index)
			return WR_OK;
	}

	struct wr_hold hold = {
		entry->index,
		wr_arena_string(loss->arena, entry->actors),
		wr_arena_string(loss->arena, entry->tools),
		wr_arena_string(loss->arena, entry->targets),
	};

	loss->holds = wr_arena_extend(loss->arena, loss->holds, loss->hold_count, sizeof(hold));
	if (loss->holds == NULL || hold.actor == NULL || hold.tool == NULL || hold.target == NULL)
		return wr_no_memory();
	loss->holds[loss->hold_count++] = hold;
	return WR_OK;
}

static int note_rotation(struct wr_loss *loss, const struct wr_entry *entry)
{
	if (loss->rotation.verifier != NULL)
		return WR_OK;
	loss->rotation.key_number = entry->key_number;
	loss->rotation.overlap_ends = entry->overlap_ends;
	loss->rotation.verifier = wr_arena_string(loss->arena, entry->verifier);
	return loss->rotation.verifier != NULL ? WR_OK : wr_no_memory();
}

static int note_entry(struct wr_loss *loss, struct wr_arena *arena, const struct wr_entry *entry)
{
	switch (entry->kind) {
	case WR_KIND_DECISION:
		return entry->grant != NULL ? note_grant(loss, arena, entry) : WR_OK;
	case WR_KIND_ERASURE:
		return add_index(&loss->erased, loss->arena, entry->subject);
	case WR_KIND_REVOCATION:
		return wr_texts_add(&loss->revoked, loss->arena,
				    wr_arena_string(loss->arena, entry->digest));
	case WR_KIND_REISSUE:
		/* The backup has only the secret that was replaced, perhaps because it leaked. */
		return wr_texts_add(&loss->revoked, loss->arena,
				    wr_arena_string(loss->arena, entry->replaces));
	case WR_KIND_ROTATION:
		return note_rotation(loss, entry);
	case WR_KIND_HOLD:
		return note_hold(loss, entry);
	case WR_KIND_RELEASE:
		return add_index(&loss->lifted, loss->arena, entry->subject);
	default:
		return WR_OK;
	}
}

static int note_row(struct wr_loss *loss, struct wr_arena *arena, const struct wr_row *row)
{
	struct wr_entry entry;
	int decoded = wr_entry_decode(&entry, arena, row->entry);

	if (decoded == WR_NO_MEMORY)
		return decoded;

	const char *kind = decoded == WR_OK ? wr_kind_names[entry.kind] : "unreadable";
	int status = wr_json_set(loss->kinds, kind,
				 json_integer(wr_json_integer(loss->kinds, kind, 0) + 1));

	loss->entries++;
	return status == WR_OK && decoded == WR_OK ? note_entry(loss, arena, &entry) : status;
}

struct scan {
	struct wr_loss *loss;
	struct wr_ledger *backup;
	struct wr_arena arena;
};

/* An entry repeats the hash of the one before, so two ledgers that agree here agree up to here. */
static int visit(void *context, const struct wr_row *row)
{
	struct scan *scan = context;
	struct wr_store *backup = scan->backup->store;
	struct wr_row kept = {.entry = ""};
	int status = WR_OK;

	wr_arena_reset(&scan->arena);
	if (row->index >= 0 && row->index < scan->backup->head.tree.size)
		status = backup->backend->row_get(&kept, backup, &scan->arena, row->index);
	if (status != WR_OK)
		return status;
	if (kept.entry[0] == '\0' || strcmp(kept.entry, row->entry) != 0)
		return note_row(scan->loss, &scan->arena, row);
	scan->loss->shared = row->index + 1;
	return WR_STOP;
}

int wr_loss_find(struct wr_loss *out, struct wr_arena *arena, struct wr_store *replaced,
		 struct wr_ledger *backup)
{
	struct scan scan = {out, backup};

	*out = (struct wr_loss){arena};
	out->kinds = wr_json_keep(arena, json_object());
	out->amounts = wr_json_keep(arena, json_object());
	if (out->kinds == NULL || out->amounts == NULL)
		return wr_no_memory();

	int status = replaced->backend->row_scan(replaced, INT64_MAX, WR_BACKWARD, visit, &scan);

	wr_arena_free(&scan.arena);
	return status;
}

void wr_loss_put(struct wr_buffer *out, const struct wr_loss *loss)
{
	wr_json_open(out, "lost", '{');
	wr_json_put_integer(out, "from", loss->shared);
	wr_json_put_integer(out, "entries", loss->entries);
	wr_json_put(out, "kinds", loss->kinds);
	wr_json_put_integer(out, "grants", loss->grants);
	wr_json_put(out, "amounts", loss->amounts);
	wr_buffer_char(out, '}');
}
