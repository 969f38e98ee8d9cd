/* Which head may be built on. Start-up reads one path of the tree, however long the ledger is. */
#include "ledger/head.h"

#include <stdio.h>
#include <string.h>

#include "base/time.h"
#include "ledger/read.h"
#include "ledger/rotation.h"
#include "store/clock.h"
#include "store/retirement.h"

static void hash_note(struct wr_hash *out, const char *note)
{
	wr_sha256(out, NULL, 0, note, strlen(note));
}

void wr_head_trust(struct wr_ledger *ledger)
{
	struct wr_hash hash;

	ledger->trusted = ledger->head;
	hash_note(&hash, ledger->head.note);
	ledger->recent[hash.bytes[0] % WR_RECENT_HEADS] = hash;
}

int wr_ledger_open_checkpoint(struct wr_checkpoint *out, struct wr_ledger *ledger,
			      struct wr_arena *arena, const char *note)
{
	const struct wr_verifier *verifier = &ledger->keyring.signer.verifier;
	struct wr_hash hash;

	hash_note(&hash, note);
	if (wr_hash_equal(&hash, &ledger->recent[hash.bytes[0] % WR_RECENT_HEADS]))
		return wr_checkpoint_read(out, arena, verifier->name, note);

	int status = wr_checkpoint_open(out, arena, verifier, note);

	if (status != WR_REFUSED || ledger->head.key_number == WR_FIRST_KEY)
		return status;

	struct wr_entry rotation;
	struct wr_signer earlier;

	status = wr_checkpoint_read(out, arena, verifier->name, note);
	if (status == WR_OK)
		status = wr_rotation_in_force(&rotation, ledger, out->size);
	if (status == WR_OK)
		status = wr_ledger_signer(&earlier, ledger, rotation.key_number);
	return status == WR_OK ? wr_checkpoint_open(out, arena, &earlier.verifier, note) : status;
}

int wr_ledger_signer(struct wr_signer *out, struct wr_ledger *ledger, int64_t number)
{
	return wr_keyring_signer(out, &ledger->keyring, &ledger->scratch, &ledger->secret, number);
}

int wr_ledger_open_head(struct wr_checkpoint *out, struct wr_ledger *ledger, const char *note)
{
	int64_t number = 0;
	int status = wr_rotation_claimed_key(&number, ledger);

	if (status == WR_OK)
		status = wr_keyring_select(&ledger->keyring, &ledger->secret, number);
	if (status != WR_OK)
		return status;
	return wr_checkpoint_open(out, &ledger->scratch, &ledger->keyring.signer.verifier, note);
}

static int read_node(struct wr_hash *out, void *context, int64_t last, int level)
{
	struct wr_ledger *ledger = context;
	const struct wr_frontier *trusted = &ledger->trusted.tree;

	if (last >= trusted->size && ledger->fresh != NULL) {
		*out = ledger->fresh[last - trusted->size][level];
		return WR_OK;
	}

	/* With `fresh`, the trusted peaks cover a new entry's proof, so it reads nothing. */
	int64_t subtrees = trusted->size >> level;

	if (subtrees % 2 == 1 && last + 1 == subtrees << level) {
		*out = trusted->peaks[level];
		return WR_OK;
	}
	return ledger->store->backend->node_get(out, ledger->store, last, level);
}

struct wr_nodes wr_ledger_nodes(struct wr_ledger *ledger)
{
	return (struct wr_nodes){read_node, ledger};
}

static int refuse_row(void *context, const struct wr_row *row)
{
	(void)context;
	(void)row;
	return wr_fail(WR_DAMAGED, "the ledger has entries but no checkpoint");
}

int wr_head_require_no_entries(struct wr_store *store)
{
	return store->backend->row_scan(store, INT64_MIN, WR_FORWARD, refuse_row, NULL);
}

int wr_ledger_read_head(const char **out, struct wr_ledger *ledger)
{
	int status = ledger->store->backend->head_get(out, ledger->store, &ledger->scratch);

	if (status == WR_OK)
		status = wr_retirement_check(*out);
	if (status != WR_OK)
		return status;
	if (*out == NULL || strlen(*out) >= WR_HEAD_SIZE)
		return wr_fail(WR_DAMAGED, "the ledger's checkpoint is missing or malformed");
	if (ledger->has_keyring)
		return WR_OK;

	const char *origin = wr_arena_copy(&ledger->scratch, *out, strcspn(*out, "\n"));

	if (origin == NULL)
		return wr_no_memory();
	status = wr_keyring_derive(&ledger->keyring, &ledger->arena, &ledger->secret, origin);
	ledger->has_keyring = status == WR_OK;
	return status;
}

static int read_last_entry(struct wr_ledger *ledger)
{
	struct wr_head *head = &ledger->head;
	struct wr_record last;
	int status = wr_ledger_read_proven(&last, ledger, &ledger->scratch, head->tree.size - 1);

	if (status != WR_OK)
		return status;
	wr_merkle_leaf(&head->last_leaf, last.text, strlen(last.text));
	head->time = last.entry.time;
	return WR_OK;
}

static int adopt(struct wr_ledger *ledger, const char *note)
{
	struct wr_nodes nodes = wr_ledger_nodes(ledger);
	struct wr_checkpoint checkpoint;
	int status = wr_ledger_open_head(&checkpoint, ledger, note);

	if (status == WR_REFUSED) {
		return wr_fail(WR_DAMAGED, "its checkpoint was changed, or the secret is another "
					   "state folder's");
	}
	if (status != WR_OK)
		return status;
	if (checkpoint.size < ledger->trusted.tree.size) {
		return wr_fail(WR_DAMAGED, "it was rolled back from %lld entries to %lld",
			       (long long)ledger->trusted.tree.size, (long long)checkpoint.size);
	}
	if (ledger->keyring.signer_number < ledger->trusted.key_number)
		return wr_fail(WR_DAMAGED, "its checkpoint is signed by a retired key");

	status = wr_frontier_extend(&ledger->head.tree, &nodes, checkpoint.size);
	if (status == WR_OK && !wr_checkpoint_matches(&checkpoint, &ledger->head.tree))
		status = wr_fail(WR_DAMAGED, "its entries do not match its checkpoint");
	if (status == WR_OK)
		status = read_last_entry(ledger);
	if (status == WR_OK)
		status = wr_rotation_follow(ledger);
	if (status != WR_OK)
		return status;

	snprintf(ledger->head.note, sizeof(ledger->head.note), "%s", note);
	wr_head_trust(ledger);
	ledger->generation++;
	return WR_OK;
}

int64_t wr_ledger_clock(const struct wr_ledger *ledger)
{
	return ledger->generated_time != 0 ? ledger->generated_time : wr_time_now();
}

int wr_ledger_load_head(struct wr_ledger *ledger)
{
	const char *note = NULL;
	int status = wr_ledger_read_head(&note, ledger);

	if (status == WR_OK &&
	    (ledger->trusted.tree.size == 0 || strcmp(note, ledger->trusted.note) != 0))
		status = adopt(ledger, note);

	/* The keyring may be left from a rotation that was not committed, or a refused head. */
	if (status == WR_OK)
		status = wr_keyring_select(&ledger->keyring, &ledger->secret,
					   ledger->head.key_number);
	if (status == WR_DAMAGED)
		return wr_fail(status, "the ledger is damaged: %s; run `warrant verify`",
			       wr_error_message());
	if (status != WR_OK)
		return status;

	int64_t clock = wr_ledger_clock(ledger);

	if (ledger->writes)
		clock = wr_clock_correct(ledger->clock, clock, ledger->head.time);
	ledger->now = clock > ledger->head.time ? clock : ledger->head.time + 1;
	return WR_OK;
}
