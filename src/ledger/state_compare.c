#include "ledger/state_compare.h"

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

/* A chain of hashes over rows, in order. */
struct chain {
	struct wr_buffer chunk;
	struct wr_hash hash;
};

static int hash_chunk(struct chain *chain)
{
	const struct wr_hash before = chain->hash;
	int status = wr_buffer_finish(NULL, &chain->chunk);

	if (status != WR_OK)
		return status;
	wr_sha256(&chain->hash, &before, sizeof(before), chain->chunk.data, chain->chunk.length);
	wr_buffer_truncate(&chain->chunk, 0);
	return WR_OK;
}

static int add_row(void *context, const char *space, const char *key, const char *value)
{
	struct chain *chain = context;

	wr_buffer_add(&chain->chunk, space, strlen(space) + 1);
	wr_buffer_add(&chain->chunk, key, strlen(key) + 1);
	wr_buffer_add(&chain->chunk, value, strlen(value) + 1);
	return chain->chunk.length >= CHUNK_SIZE ? hash_chunk(chain) : WR_OK;
}

struct survey {
	struct chain chain;
	struct lookup lookup;
	int (*pause)(void *context);
	void *context;
	int status;
};

/*
 * A scan alone would not do for the stored state: a row can be changed so that a scan shows it as
 * before and a decision no longer finds it, as by making its key a blob.
 */
static int survey_row(void *context, const char *space, const char *key, const char *value)
{
	struct survey *survey = context;

	survey->status = add_row(&survey->chain, space, key, value);
	if (survey->status == WR_OK)
		survey->status = look_up(&survey->lookup, space, key, value);
	if (survey->status == WR_OK)
		survey->status = survey->pause(survey->context);
	return survey->status;
}

void wr_state_digest(struct wr_state_digest *out, struct wr_store *stored,
		     int (*pause)(void *context), void *context)
{
	struct wr_arena arena = {0};
	struct survey survey = {{{&arena}}, {stored}, pause, context};

	out->is_whole = stored->backend->state_scan(stored, NULL, survey_row, &survey) == WR_OK &&
			survey.status == WR_OK && hash_chunk(&survey.chain) == WR_OK;
	out->hash = survey.chain.hash;
	wr_arena_free(&survey.lookup.arena);
	wr_arena_free(&arena);
}

static int hash_rows(struct wr_hash *out, struct wr_store *store)
{
	struct wr_arena arena = {0};
	struct chain chain = {{&arena}};
	int status = store->backend->state_scan(store, NULL, add_row, &chain);

	if (status == WR_OK)
		status = hash_chunk(&chain);
	*out = chain.hash;
	wr_arena_free(&arena);
	return status;
}

int wr_state_compare(struct wr_store *stored, const struct wr_state_digest *digest,
		     struct wr_store *refolded)
{
	struct wr_hash hash;
	int status = hash_rows(&hash, refolded);

	if (status != WR_OK || (digest->is_whole && wr_hash_equal(&hash, &digest->hash)))
		return status;
	status = look_up_all(stored, refolded);
	if (status == WR_OK)
		status = look_up_all(refolded, stored);
	if (status != WR_OK || !digest->is_whole)
		return status;
	return wr_fail(WR_DAMAGED, "the state table does not follow from the entries: its rows are "
				   "repeated or out of order");
}
