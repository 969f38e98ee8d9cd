#include "ledger/state_compare.h"

#include <pthread.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

#define CHUNK_SIZE ((size_t)16 * 1024)

struct lookup {
	struct wr_store *store;
	struct wr_arena arena;
};

static int look_up(void *context, const char *space, const char *key, const char *value)
{
	struct lookup *lookup = context;
	struct wr_store *store = lookup->store;
	const char *counterpart = NULL;

	wr_arena_reset(&lookup->arena);

	int status = store->backend->state_get(&counterpart, store, &lookup->arena, space, key);

	if (status == WR_OK && !wr_text_equal(value, counterpart)) {
		return wr_fail(WR_DAMAGED,
			       "the state table does not follow from the entries, at %s/%s", space,
			       key);
	}
	return status;
}

static int look_up_all(struct wr_store *from, struct wr_store *in)
{
	struct lookup lookup = {in};
	int status = from->backend->state_scan(from, NULL, look_up, &lookup);

	wr_arena_free(&lookup.arena);
	return status;
}

/* A chain of hashes over all of a store's rows, in order. */
struct digest {
	struct wr_store *store;
	struct lookup *lookup; /* each row must also be found there, unless it is null */
	struct wr_buffer chunk;
	struct wr_hash hash;
	int status;
};

static int hash_chunk(struct digest *digest)
{
	const struct wr_hash before = digest->hash;
	int status = wr_buffer_finish(NULL, &digest->chunk);

	wr_sha256(&digest->hash, &before, sizeof(before), digest->chunk.data, digest->chunk.length);
	wr_buffer_truncate(&digest->chunk, 0);
	return status;
}

static int add_row(void *context, const char *space, const char *key, const char *value)
{
	struct digest *digest = context;

	wr_buffer_add(&digest->chunk, space, strlen(space) + 1);
	wr_buffer_add(&digest->chunk, key, strlen(key) + 1);
	wr_buffer_add(&digest->chunk, value, strlen(value) + 1);

	int status = digest->chunk.length >= CHUNK_SIZE ? hash_chunk(digest) : WR_OK;

	if (status != WR_OK || digest->lookup == NULL)
		return status;
	return look_up(digest->lookup, space, key, value);
}

static void *compute(void *context)
{
	struct digest *digest = context;
	struct wr_arena arena = {0};

	digest->chunk.arena = &arena;
	digest->status = digest->store->backend->state_scan(digest->store, NULL, add_row, digest);
	if (digest->status == WR_OK)
		digest->status = hash_chunk(digest);
	digest->chunk = (struct wr_buffer){0};
	wr_arena_free(&arena);
	return NULL;
}

/*
 * Reads both at once. A scan alone would not do for the stored state: a row can be changed so that
 * a scan shows it as before and a decision no longer finds it, as by making its key a blob.
 */
static bool have_equal_digests(struct wr_store *stored, struct wr_store *refolded)
{
	struct lookup lookup = {stored};
	struct digest left = {stored, &lookup};
	struct digest right = {refolded};
	pthread_t helper;

	if (pthread_create(&helper, NULL, compute, &right) != 0)
		return false;
	compute(&left);
	pthread_join(helper, NULL);
	wr_arena_free(&lookup.arena);
	return left.status == WR_OK && right.status == WR_OK &&
	       wr_hash_equal(&left.hash, &right.hash);
}

int wr_state_compare(struct wr_store *stored, struct wr_store *refolded)
{
	if (have_equal_digests(stored, refolded))
		return WR_OK;

	int status = look_up_all(stored, refolded);

	return status == WR_OK ? look_up_all(refolded, stored) : status;
}
