/* Transactions and appending. head.c decides which head may be built on. */
#include "ledger/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "ledger/head.h"
#include "store/cached.h"
#include "store/clock.h"

#define NONCE_SIZE 16
#define LEDGER_ID_SIZE 12
#define MOST_STATE_BYTES ((size_t)1024 * 1024)

int wr_ledger_open(struct wr_ledger **out, struct wr_store *store, const struct wr_hash *secret)
{
	int status = wr_cached_open(&store, store, MOST_STATE_BYTES);

	if (status != WR_OK)
		return status;

	struct wr_ledger *ledger = calloc(1, sizeof(*ledger));

	if (ledger == NULL) {
		store->backend->close(store);
		return wr_no_memory();
	}
	ledger->store = store;
	ledger->fold = (struct wr_fold){store, store};
	ledger->secret = *secret;
	*out = ledger;
	return WR_OK;
}

void wr_ledger_close(struct wr_ledger *ledger)
{
	if (ledger == NULL)
		return;
	ledger->store->backend->close(ledger->store);
	wr_fold_free(&ledger->fold);
	wr_keyring_free(&ledger->keyring);
	wr_arena_free(&ledger->scratch);
	wr_arena_free(&ledger->arena);
	wr_wipe(&ledger->secret, sizeof(ledger->secret));
	free(ledger);
}

int wr_ledger_begin(struct wr_ledger *ledger, enum wr_access access)
{
	ledger->head = ledger->trusted;
	ledger->fresh = NULL;
	ledger->writes = access == WR_WRITE;
	ledger->broken = false;
	return ledger->store->backend->begin(ledger->store, access);
}

static size_t fresh_count(const struct wr_ledger *ledger)
{
	return (size_t)(ledger->head.tree.size - ledger->trusted.tree.size);
}

int wr_payload_start(struct wr_buffer *payload)
{
	unsigned char nonce[NONCE_SIZE];
	char hex[2 * NONCE_SIZE + 1];
	int status = wr_random(nonce, sizeof(nonce));

	if (status != WR_OK)
		return status;
	wr_buffer_char(payload, '{');
	wr_json_put_text(payload, "nonce", wr_hex_encode(hex, nonce, sizeof(nonce)));
	return WR_OK;
}

static int complete_record(struct wr_record *record, const struct wr_ledger *ledger,
			   struct wr_buffer *payload)
{
	struct wr_entry *entry = &record->entry;
	char *digest = wr_arena_alloc(payload->arena, WR_HASH_HEX_SIZE);
	char *link = wr_arena_alloc(payload->arena, 2 * WR_LINK_SIZE + 1);

	wr_buffer_char(payload, '}');
	if (digest == NULL || link == NULL || payload->failed)
		return wr_no_memory();

	record->payload = payload->data;
	entry->index = ledger->head.tree.size;
	entry->time = ledger->now;
	entry->payload = wr_sha256_hex(digest, record->payload);
	entry->previous = wr_hex_encode(link, ledger->head.last_leaf.bytes, WR_LINK_SIZE);
	return wr_entry_encode(&record->text, payload->arena, entry);
}

static int store_record(struct wr_ledger *ledger, const struct wr_record *record)
{
	struct wr_head *head = &ledger->head;
	struct wr_completed completed;
	size_t position = fresh_count(ledger);

	wr_merkle_leaf(&head->last_leaf, record->text, strlen(record->text));
	wr_leaves_add(&ledger->leaves, ledger->generation, head->tree.size, &head->last_leaf);
	wr_frontier_append(&completed, &head->tree, &head->last_leaf);
	head->time = ledger->now;

	size_t size = completed.count * sizeof(struct wr_hash);
	const struct wr_hash *hashes =
		wr_arena_resize(&ledger->scratch, completed.hashes, size, size);
	const struct wr_hash **fresh =
		wr_arena_extend(&ledger->scratch, ledger->fresh, position, sizeof(void *));
	struct wr_row row = {record->entry.index, record->text, record->payload, hashes,
			     completed.count};

	if (hashes == NULL || fresh == NULL)
		return wr_no_memory();
	fresh[position] = hashes;
	ledger->fresh = fresh;
	return ledger->store->backend->row_append(ledger->store, &row);
}

static int fold_record(struct wr_ledger *ledger, struct wr_arena *arena,
		       const struct wr_record *record)
{
	const struct wr_entry stored = wr_entry_as_stored(&record->entry);

	if (ledger->fold_generation != ledger->generation) {
		ledger->fold.has_plan = false;
		wr_block_forget(&ledger->fold.block);
	}
	ledger->fold_generation = ledger->generation;
	return wr_fold_entry(&ledger->fold, arena, &stored);
}

static bool changes_what_is_cached(const struct wr_entry *entry)
{
	enum wr_kind kind = entry->kind;

	return wr_entry_changes_policy(entry) || kind == WR_KIND_KEY ||
	       kind == WR_KIND_REVOCATION || kind == WR_KIND_HOLD || kind == WR_KIND_RELEASE ||
	       kind == WR_KIND_REISSUE || kind == WR_KIND_TENANCY;
}

/* The new key signs every tree that holds the rotation, so this transaction's too. */
static int take_up_key(struct wr_ledger *ledger, int64_t number, int64_t overlap_ends)
{
	ledger->head.key_number = number;
	ledger->head.overlap_ends = overlap_ends;
	return wr_keyring_select(&ledger->keyring, &ledger->secret, number);
}

int wr_ledger_append(struct wr_record *record, struct wr_ledger *ledger, struct wr_buffer *payload)
{
	enum wr_kind kind = record->entry.kind;
	int status = complete_record(record, ledger, payload);

	if (status == WR_OK)
		status = store_record(ledger, record);
	if (status == WR_OK)
		status = fold_record(ledger, payload->arena, record);
	if (status == WR_OK && kind == WR_KIND_ERASURE)
		status =
			ledger->store->backend->payload_erase(ledger->store, record->entry.subject);
	if (status == WR_OK && kind == WR_KIND_ROTATION)
		status = take_up_key(ledger, record->entry.key_number, record->entry.overlap_ends);

	if (changes_what_is_cached(&record->entry))
		ledger->generation++;
	if (status != WR_OK)
		ledger->broken = true;
	return status;
}

int wr_ledger_seal(struct wr_ledger *ledger)
{
	const char *note;

	if (ledger->broken)
		return wr_fail(WR_UNAVAILABLE, "an entry could not be written");
	if (fresh_count(ledger) == 0)
		return WR_OK;

	int status = wr_checkpoint_sign(&note, &ledger->scratch, &ledger->keyring.signer,
					&ledger->head.tree);

	if (status == WR_OK && ledger->head.time < ledger->head.overlap_ends)
		status =
			wr_note_cosign(&note, &ledger->scratch, &ledger->keyring.predecessor, note);
	if (status != WR_OK)
		return status;
	snprintf(ledger->head.note, sizeof(ledger->head.note), "%s", note);
	return ledger->store->backend->head_put(ledger->store, note);
}

int wr_ledger_commit(struct wr_ledger *ledger)
{
	int status = ledger->store->backend->commit(ledger->store);

	if (status == WR_OK && fresh_count(ledger) > 0)
		wr_clock_note_commit(ledger->clock, ledger->head.time);
	if (status == WR_OK)
		wr_head_trust(ledger);
	return status;
}

void wr_ledger_end(struct wr_ledger *ledger)
{
	if (fresh_count(ledger) > 0)
		ledger->generation++;
	ledger->store->backend->rollback(ledger->store);
	wr_arena_reset(&ledger->scratch);
}

static int write_first_entry(struct wr_ledger *ledger)
{
	struct wr_record record = {.entry = {.kind = WR_KIND_LEDGER, .format = WR_FORMAT_VERSION}};
	struct wr_buffer payload = {.arena = &ledger->scratch};
	unsigned char id[LEDGER_ID_SIZE];
	char origin[sizeof("warrant/") + 2 * LEDGER_ID_SIZE] = "warrant/";
	int status = wr_head_require_no_entries(ledger->store);

	if (status == WR_OK)
		status = wr_random(id, sizeof(id));
	if (status != WR_OK)
		return status;
	wr_hex_encode(origin + strlen(origin), id, sizeof(id));
	ledger->now = wr_ledger_clock(ledger);
	record.entry.generated = ledger->generated_time != 0;

	status = wr_keyring_derive(&ledger->keyring, &ledger->arena, &ledger->secret, origin);
	if (status == WR_OK)
		status = take_up_key(ledger, WR_FIRST_KEY, 0);
	if (status == WR_OK) {
		status = wr_verifier_format(&record.entry.verifier, &ledger->scratch,
					    &ledger->keyring.signer.verifier);
	}
	if (status == WR_OK)
		status = wr_payload_start(&payload);
	if (status == WR_OK)
		status = wr_ledger_append(&record, ledger, &payload);
	if (status == WR_OK)
		status = wr_ledger_seal(ledger);
	if (status == WR_OK)
		status = wr_ledger_commit(ledger);
	ledger->has_keyring = status == WR_OK;
	return status;
}

int wr_ledger_create(struct wr_ledger *ledger)
{
	const char *note = NULL;
	int status = wr_ledger_begin(ledger, WR_WRITE);

	if (status == WR_OK)
		status = ledger->store->backend->head_get(&note, ledger->store, &ledger->scratch);
	if (status == WR_OK && note == NULL)
		status = write_first_entry(ledger);
	wr_ledger_end(ledger);
	return status;
}
