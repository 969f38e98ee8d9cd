#include "ledger/rotation.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "ledger/read.h"
#include "tlog/verifiers.h"

#define SPACE "rotation" /* by the entry's index: the new key's number */

void wr_rotation_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	wr_tables_put_number(tables, SPACE, wr_tables_index_key(tables, entry->index),
			     entry->key_number);
}

int wr_rotation_claimed_key(int64_t *out, struct wr_ledger *ledger)
{
	struct wr_tables tables = {ledger->store, &ledger->scratch};
	struct wr_pair last = wr_tables_seek(&tables, SPACE, "", WR_KEY_END, WR_BACKWARD);

	*out = last.key == NULL ? WR_FIRST_KEY : wr_tables_number(&tables, SPACE, last.value);
	if (*out < WR_FIRST_KEY || *out > WR_MOST_VERIFIERS)
		wr_tables_damaged(&tables, SPACE);
	return tables.status;
}

int wr_rotation_prepare(struct wr_entry *entry, struct wr_ledger *ledger, struct wr_arena *arena,
			int64_t overlap)
{
	struct wr_signer next;

	if (ledger->head.key_number == WR_MOST_VERIFIERS)
		return wr_fail(WR_REFUSED, "a ledger has at most %d signing keys",
			       WR_MOST_VERIFIERS);
	entry->kind = WR_KIND_ROTATION;
	entry->key_number = ledger->head.key_number + 1;
	entry->overlap_ends = overlap > 0 ? ledger->now + overlap : 0;

	int status = wr_ledger_signer(&next, ledger, entry->key_number);

	if (status == WR_OK)
		status = wr_verifier_format(&entry->verifier, arena, &next.verifier);
	if (status == WR_OK)
		status = wr_handover_sign(&entry->handover, arena, &ledger->keyring.signer, &next,
					  ledger->head.tree.size);
	return status;
}

static int append_repeat(struct wr_ledger *ledger, int64_t overlap)
{
	struct wr_buffer payload = {.arena = &ledger->scratch};
	struct wr_record record = {0};
	int status = wr_rotation_prepare(&record.entry, ledger, &ledger->scratch, overlap);

	if (status == WR_OK)
		status = wr_payload_start(&payload);
	wr_json_put_text(&payload, "note", "It was in the ledger that a restore replaced.");
	return status == WR_OK ? wr_ledger_append(&record, ledger, &payload) : status;
}

int wr_rotation_repeat(int64_t *count, struct wr_ledger *ledger, const struct wr_entry *lost)
{
	struct wr_signer signer;
	const char *key = NULL;

	*count = 0;
	if (lost->key_number <= ledger->head.key_number)
		return WR_OK;

	int status = wr_ledger_signer(&signer, ledger, lost->key_number);

	if (status == WR_OK)
		status = wr_verifier_format(&key, &ledger->scratch, &signer.verifier);
	if (status != WR_OK || !wr_text_equal(key, lost->verifier))
		return status;
	for (; status == WR_OK && ledger->head.key_number < lost->key_number; ++*count) {
		bool overlaps = ledger->head.key_number + 1 == lost->key_number &&
				lost->overlap_ends > ledger->now;

		status = append_repeat(ledger, overlaps ? lost->overlap_ends - ledger->now : 0);
	}
	return status;
}

static int misplaced(void)
{
	return wr_fail(WR_DAMAGED, "the state table misplaces a rotation of the signing key");
}

int wr_rotation_in_force(struct wr_entry *out, struct wr_ledger *ledger, int64_t size)
{
	struct wr_tables tables = {ledger->store, &ledger->scratch};
	struct wr_record record;

	*out = (struct wr_entry){.key_number = WR_FIRST_KEY};
	if (size == 0)
		return WR_OK;

	const char *last = wr_tables_index_key(&tables, size - 1);
	struct wr_pair row = wr_tables_seek(&tables, SPACE, "", last, WR_BACKWARD);

	if (row.key == NULL)
		return tables.status;

	int status = wr_ledger_read_proven(&record, ledger, &ledger->scratch,
					   strtoll(row.key, NULL, 10));

	if (status == WR_NOT_FOUND || (status == WR_OK && (record.entry.kind != WR_KIND_ROTATION ||
							   record.entry.index >= size)))
		return misplaced();
	if (status == WR_OK)
		*out = record.entry;
	return status;
}

int wr_rotation_follow(struct wr_ledger *ledger)
{
	struct wr_head *head = &ledger->head;
	struct wr_entry rotation;

	if (head->key_number == ledger->keyring.signer_number)
		return WR_OK;

	int status = wr_rotation_in_force(&rotation, ledger, head->tree.size);

	if (status != WR_OK)
		return status;
	if (rotation.key_number != ledger->keyring.signer_number)
		return misplaced();
	head->key_number = rotation.key_number;
	head->overlap_ends = rotation.overlap_ends;
	return WR_OK;
}

int wr_rotation_sign_again(const char **out, struct wr_ledger *ledger,
			   const struct wr_frontier *tree, int64_t time)
{
	struct wr_signer signer = ledger->keyring.signer;
	struct wr_entry rotation;

	if (ledger->head.key_number == WR_FIRST_KEY)
		return wr_checkpoint_sign(out, &ledger->scratch, &signer, tree);

	int status = wr_rotation_in_force(&rotation, ledger, tree->size);

	if (status == WR_OK)
		status = wr_ledger_signer(&signer, ledger, rotation.key_number);
	if (status == WR_OK)
		status = wr_checkpoint_sign(out, &ledger->scratch, &signer, tree);
	if (status != WR_OK || time >= rotation.overlap_ends)
		return status;
	status = wr_ledger_signer(&signer, ledger, rotation.key_number - 1);
	return status == WR_OK ? wr_note_cosign(out, &ledger->scratch, &signer, *out) : status;
}

int wr_rotation_read_all(const struct wr_entry **out, struct wr_ledger *ledger)
{
	int64_t count = ledger->head.key_number - WR_FIRST_KEY;
	int64_t size = ledger->head.tree.size;
	struct wr_entry *entries =
		wr_arena_array(&ledger->scratch, (size_t)count + 1, sizeof(*entries));
	int status = entries == NULL ? wr_no_memory() : WR_OK;

	for (int64_t i = count - 1; status == WR_OK && i >= 0; i--) {
		status = wr_rotation_in_force(&entries[i], ledger, size);
		if (status == WR_OK && entries[i].key_number != WR_FIRST_KEY + i + 1)
			status = misplaced();
		size = entries[i].index;
	}
	*out = entries;
	return status;
}

int wr_rotation_put_handovers(struct wr_buffer *out, struct wr_ledger *ledger)
{
	const struct wr_entry *rotations = NULL;
	int64_t count = ledger->head.key_number - WR_FIRST_KEY;
	int status = wr_rotation_read_all(&rotations, ledger);

	if (status != WR_OK || count == 0)
		return status;
	wr_json_open(out, "handovers", '[');
	for (int64_t i = 0; i < count; i++) {
		wr_json_next(out);
		wr_json_write_string(out, rotations[i].handover);
	}
	wr_buffer_char(out, ']');
	return WR_OK;
}
