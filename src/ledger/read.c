#include "ledger/read.h"

#include <string.h>

#include "ledger/rotation.h"

#define PROGRESS_STEP 4096

static int decode(struct wr_record *out, struct wr_arena *arena, const struct wr_row *row)
{
	int status = wr_entry_decode(&out->entry, arena, row->entry);

	if (status == WR_OK && out->entry.index != row->index)
		status = wr_fail(WR_DAMAGED, "it is out of place");
	if (status != WR_OK)
		return wr_fail_within(status, "entry %lld", (long long)row->index);
	out->text = row->entry;
	out->payload = row->payload;
	return WR_OK;
}

int wr_ledger_read(struct wr_record *out, struct wr_ledger *ledger, struct wr_arena *arena,
		   int64_t index)
{
	struct wr_row row;

	if (index < 0 || index >= ledger->head.tree.size)
		return wr_fail(WR_NOT_FOUND, "there is no entry %lld", (long long)index);

	int status = ledger->store->backend->row_get(&row, ledger->store, arena, index);

	return status == WR_OK ? decode(out, arena, &row) : status;
}

static int check_in_tree(struct wr_ledger *ledger, int64_t index, const struct wr_hash *leaf)
{
	const struct wr_hash *own = wr_leaves_find(&ledger->leaves, ledger->generation, index);
	const struct wr_frontier *tree = &ledger->head.tree;
	struct wr_nodes nodes = wr_ledger_nodes(ledger);
	struct wr_inclusion inclusion;
	struct wr_hash root;

	if (own != NULL && wr_hash_equal(own, leaf))
		return WR_OK;

	int status = wr_inclusion_prove(&inclusion, tree, &nodes, index);

	if (status != WR_OK)
		return status;
	wr_frontier_root(&root, tree);
	if (!wr_inclusion_holds(&inclusion, leaf, tree->size, &root))
		return wr_fail(WR_DAMAGED, "entry %lld does not match the checkpoint",
			       (long long)index);
	return WR_OK;
}

int wr_ledger_read_proven(struct wr_record *out, struct wr_ledger *ledger, struct wr_arena *arena,
			  int64_t index)
{
	struct wr_hash leaf;
	int status = wr_ledger_read(out, ledger, arena, index);

	if (status != WR_OK)
		return status;
	wr_merkle_leaf(&leaf, out->text, strlen(out->text));
	return check_in_tree(ledger, index, &leaf);
}

int wr_ledger_find(struct wr_record *out, struct wr_ledger *ledger, struct wr_arena *arena,
		   const char *id)
{
	static const char *const prefixes[] = {"d_", "r_", "h_", "e_", "entry:", ""};
	const char *digits = NULL;
	int64_t index;

	for (size_t i = 0; digits == NULL; i++)
		digits = wr_text_after(id, prefixes[i]);

	int status = wr_text_to_count(&index, digits)
			     ? wr_ledger_read_proven(out, ledger, arena, index)
			     : WR_NOT_FOUND;

	if (status == WR_OK && (id[0] == 'd' || id[0] == 'r') &&
	    out->entry.kind != WR_KIND_DECISION)
		status = WR_NOT_FOUND;
	if (status == WR_OK && id[0] == 'h' && out->entry.kind != WR_KIND_HOLD)
		status = WR_NOT_FOUND;
	if (status == WR_NOT_FOUND)
		return wr_fail(status, "nothing in the ledger has the id \"%.80s\"", id);
	return status;
}

int wr_record_payload(json_t **out, struct wr_arena *arena, const struct wr_record *record)
{
	char digest[WR_HASH_HEX_SIZE];

	*out = NULL;
	if (record->payload == NULL && wr_entry_is_erasable(&record->entry))
		return WR_OK;
	if (record->payload == NULL ||
	    strcmp(wr_sha256_hex(digest, record->payload), record->entry.payload) != 0) {
		return wr_fail(WR_DAMAGED, "the payload of entry %lld was changed or removed",
			       (long long)record->entry.index);
	}
	return wr_json_parse(out, arena, record->payload, strlen(record->payload));
}

void wr_progress_note(const struct wr_progress *progress, int64_t done, int64_t total)
{
	if (progress->report != NULL && done > 0 && done % PROGRESS_STEP == 0)
		progress->report(progress->context, done, total);
}

struct scan {
	struct wr_arena arena;
	int64_t size;
	wr_record_visitor *visit;
	void *context;
};

static int visit_row(void *context, const struct wr_row *row)
{
	struct scan *scan = context;
	struct wr_record record;

	if (row->index >= scan->size)
		return wr_fail(WR_DAMAGED, "entry %lld is not signed", (long long)row->index);
	wr_arena_reset(&scan->arena);

	int status = decode(&record, &scan->arena, row);

	return status == WR_OK ? scan->visit(scan->context, &scan->arena, &record) : status;
}

int wr_ledger_scan(struct wr_ledger *ledger, int64_t first, enum wr_direction direction,
		   wr_record_visitor *visit, void *context)
{
	struct scan scan = {.size = ledger->head.tree.size, .visit = visit, .context = context};
	int status =
		ledger->store->backend->row_scan(ledger->store, first, direction, visit_row, &scan);

	wr_arena_free(&scan.arena);
	return status;
}

struct proven_scan {
	struct wr_frontier tree;
	wr_record_visitor *visit;
	void *context;
};

static int not_as_signed(void)
{
	return wr_fail(WR_DAMAGED,
		       "the entries do not match the ledger's checkpoint; run `warrant verify`");
}

static int hash_and_visit(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct proven_scan *scan = context;
	struct wr_completed unused;
	struct wr_hash leaf;

	if (record->entry.index != scan->tree.size)
		return not_as_signed();
	wr_merkle_leaf(&leaf, record->text, strlen(record->text));
	wr_frontier_append(&unused, &scan->tree, &leaf);
	return scan->visit(scan->context, arena, record);
}

int wr_ledger_scan_proven(struct wr_ledger *ledger, wr_record_visitor *visit, void *context)
{
	struct proven_scan scan = {.visit = visit, .context = context};
	struct wr_checkpoint head = {ledger->head.tree.size};
	int status = wr_ledger_scan(ledger, 0, WR_FORWARD, hash_and_visit, &scan);

	if (status != WR_OK)
		return status;
	wr_frontier_root(&head.root, &ledger->head.tree);
	return wr_checkpoint_matches(&head, &scan.tree) ? WR_OK : not_as_signed();
}

int wr_ledger_prove(struct wr_proof *out, struct wr_ledger *ledger, int64_t index)
{
	struct wr_nodes nodes = wr_ledger_nodes(ledger);

	out->note = ledger->head.note;
	return wr_inclusion_prove(&out->inclusion, &ledger->head.tree, &nodes, index);
}

struct batch {
	int64_t time;
	int64_t end;
};

static int find_batch_end(void *context, struct wr_arena *arena, const struct wr_record *record)
{
	struct batch *batch = context;

	(void)arena;
	if (record->entry.time != batch->time)
		return WR_STOP;
	batch->end = record->entry.index + 1;
	return WR_OK;
}

/* The stored nodes are not trusted: the tree that they give must grow into the signed one. */
static int load_earlier_tree(struct wr_frontier *out, struct wr_ledger *ledger, int64_t size)
{
	struct wr_nodes nodes = wr_ledger_nodes(ledger);
	struct wr_checkpoint present = {ledger->head.tree.size};
	struct wr_frontier grown = {0};
	int status = wr_frontier_extend(&grown, &nodes, size);

	*out = grown;
	if (status == WR_OK)
		status = wr_frontier_extend(&grown, &nodes, present.size);
	wr_frontier_root(&present.root, &ledger->head.tree);
	if (status == WR_OK && !wr_checkpoint_matches(&present, &grown))
		return wr_fail(WR_DAMAGED,
			       "the ledger's stored hashes do not match its checkpoint");
	return status;
}

int wr_ledger_prove_as_issued(struct wr_proof *out, struct wr_ledger *ledger,
			      const struct wr_entry *entry)
{
	struct wr_nodes nodes = wr_ledger_nodes(ledger);
	struct batch batch = {entry->time, entry->index + 1};
	struct wr_frontier tree;

	if (entry->time == ledger->head.time)
		return wr_ledger_prove(out, ledger, entry->index);

	int status = wr_ledger_scan(ledger, batch.end, WR_FORWARD, find_batch_end, &batch);

	if (status == WR_OK)
		status = load_earlier_tree(&tree, ledger, batch.end);
	if (status == WR_OK)
		status = wr_rotation_sign_again(&out->note, ledger, &tree, entry->time);
	if (status == WR_OK)
		status = wr_inclusion_prove(&out->inclusion, &tree, &nodes, entry->index);
	return status;
}
