#include "ledger/readahead.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BATCHES 8
#define BATCH_ROWS 256
#define BATCH_BYTES ((size_t)192 * 1024)

struct batch {
	struct wr_arena arena;
	struct wr_examined_row rows[BATCH_ROWS];
	size_t count;
	size_t bytes;
};

struct wr_readahead {
	struct wr_store source;
	struct wr_store *store;

	/* A ring. The reader owns the batch that it fills, and the caller those that are filled. */
	struct batch batches[BATCHES];

	/* The caller's. */
	pthread_t reader;
	struct batch *current;
	size_t position;

	/* The reader's, and the caller's once they are done. */
	int64_t next_index;
	struct wr_state_digest digest;
	int status; /* of reading the rows */
	char message[WR_ERROR_SIZE];

	/* These change only under the lock. The atomic ones may be read without it. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	atomic_size_t filled;
	atomic_size_t used;
	atomic_bool caller_wants_store;
	atomic_bool is_stopped;
	bool reader_has_store;
	bool has_all_rows;
};

static size_t filled_count(const struct wr_readahead *readahead)
{
	return readahead->filled - readahead->used;
}

static struct batch *batch_to_fill(struct wr_readahead *readahead)
{
	return &readahead->batches[readahead->filled % BATCHES];
}

static void unlock_after_change(struct wr_readahead *readahead)
{
	pthread_mutex_unlock(&readahead->lock);
	pthread_cond_signal(&readahead->changed);
}

/* Leaves the store to the caller until it has no use for it, and at most `most` batches wait. */
static int give_way(struct wr_readahead *readahead, size_t most)
{
	if (!readahead->caller_wants_store && filled_count(readahead) <= most)
		return readahead->is_stopped ? WR_STOP : WR_OK;

	pthread_mutex_lock(&readahead->lock);
	readahead->reader_has_store = false;
	pthread_cond_signal(&readahead->changed);
	while (!readahead->is_stopped &&
	       (readahead->caller_wants_store || filled_count(readahead) > most))
		pthread_cond_wait(&readahead->changed, &readahead->lock);
	readahead->reader_has_store = true;
	pthread_mutex_unlock(&readahead->lock);
	return readahead->is_stopped ? WR_STOP : WR_OK;
}

static int examine(struct batch *batch, const struct wr_row *row)
{
	struct wr_examined_row *out = &batch->rows[batch->count];
	size_t length = strlen(row->entry);
	size_t size = row->hash_count * WR_HASH_SIZE;

	out->row = (struct wr_row){
		.index = row->index,
		.entry = wr_arena_copy(&batch->arena, row->entry, length),
		.hashes = (const void *)wr_arena_copy(&batch->arena, row->hashes, size),
		.hash_count = row->hash_count,
	};
	if (out->row.entry == NULL || out->row.hashes == NULL)
		return wr_no_memory();
	wr_audit_examine(&out->examined, &batch->arena, out->row.entry, row->payload);
	batch->count++;
	batch->bytes += length + size;
	return WR_OK;
}

static void hand_over(struct wr_readahead *readahead, bool is_last)
{
	pthread_mutex_lock(&readahead->lock);
	readahead->filled++;
	readahead->has_all_rows = is_last;
	unlock_after_change(readahead);
}

struct scan {
	struct wr_readahead *readahead;
	bool is_cut_short;
};

/* A visitor may read the store, so during a visit the caller's thread may too. */
static int visit_row(void *context, const struct wr_row *row)
{
	struct scan *scan = context;
	struct wr_readahead *readahead = scan->readahead;

	readahead->next_index = row->index;
	scan->is_cut_short =
		filled_count(readahead) == BATCHES || give_way(readahead, BATCHES) == WR_STOP;
	if (scan->is_cut_short)
		return WR_STOP;

	struct batch *batch = batch_to_fill(readahead);
	int status = examine(batch, row);

	if (status == WR_OK && (batch->count == BATCH_ROWS || batch->bytes >= BATCH_BYTES))
		hand_over(readahead, false);
	return status;
}

/* Until the ring is full or the rows end. */
static void fill_ring(struct wr_readahead *readahead)
{
	struct wr_store *store = readahead->store;
	struct scan scan = {readahead};
	int status = store->backend->row_scan(store, readahead->next_index, WR_FORWARD, visit_row,
					      &scan);

	if (scan.is_cut_short && status == WR_OK)
		return;
	readahead->status = status;
	snprintf(readahead->message, sizeof(readahead->message), "%s", wr_error_message());
	give_way(readahead, BATCHES - 1);
	hand_over(readahead, true);
}

static int keep_ahead(void *context)
{
	struct wr_readahead *readahead = context;

	if (!readahead->has_all_rows && filled_count(readahead) <= BATCHES / 2)
		fill_ring(readahead);
	return give_way(readahead, BATCHES);
}

static void *read_store(void *context)
{
	struct wr_readahead *readahead = context;

	wr_state_digest(&readahead->digest, readahead->store, keep_ahead, readahead);
	while (!readahead->has_all_rows && give_way(readahead, BATCHES / 2) == WR_OK)
		fill_ring(readahead);

	pthread_mutex_lock(&readahead->lock);
	readahead->reader_has_store = false;
	unlock_after_change(readahead);
	return NULL;
}

/* The caller keeps the store until its next row, since one entry may look back at very many. */
static int row_get(struct wr_row *out, struct wr_store *source, struct wr_arena *arena,
		   int64_t index)
{
	struct wr_readahead *readahead = (struct wr_readahead *)source;

	pthread_mutex_lock(&readahead->lock);
	readahead->caller_wants_store = true;
	while (readahead->reader_has_store)
		pthread_cond_wait(&readahead->changed, &readahead->lock);
	pthread_mutex_unlock(&readahead->lock);
	return readahead->store->backend->row_get(out, readahead->store, arena, index);
}

static void give_store_back(struct wr_readahead *readahead)
{
	if (!readahead->caller_wants_store)
		return;
	pthread_mutex_lock(&readahead->lock);
	readahead->caller_wants_store = false;
	unlock_after_change(readahead);
}

int wr_readahead_start(struct wr_readahead **out, struct wr_store *store)
{
	static const struct wr_store_backend only_rows = {.row_get = row_get};
	struct wr_readahead *readahead = calloc(1, sizeof(*readahead));

	if (readahead == NULL)
		return wr_no_memory();
	readahead->source.backend = &only_rows;
	readahead->store = store;
	readahead->next_index = INT64_MIN;
	readahead->reader_has_store = true;
	readahead->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	readahead->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;

	int error = pthread_create(&readahead->reader, NULL, read_store, readahead);

	if (error != 0) {
		free(readahead);
		return wr_fail(WR_UNAVAILABLE, "cannot start a thread: %s", strerror(error));
	}
	*out = readahead;
	return WR_OK;
}

struct wr_store *wr_readahead_source(struct wr_readahead *readahead)
{
	return &readahead->source;
}

/* Gives the last batch back empty, and waits for another. False if there will be none. */
static bool take_batch(struct wr_readahead *readahead)
{
	struct batch *last = readahead->current;

	if (last != NULL) {
		wr_arena_reset(&last->arena);
		last->count = 0;
		last->bytes = 0;
	}
	pthread_mutex_lock(&readahead->lock);
	readahead->used += last != NULL;
	pthread_cond_signal(&readahead->changed);
	while (filled_count(readahead) == 0 && !readahead->has_all_rows)
		pthread_cond_wait(&readahead->changed, &readahead->lock);

	bool has_more = filled_count(readahead) > 0;

	pthread_mutex_unlock(&readahead->lock);
	readahead->current = has_more ? &readahead->batches[readahead->used % BATCHES] : NULL;
	readahead->position = 0;
	return has_more;
}

int wr_readahead_next(const struct wr_examined_row **out, struct wr_readahead *readahead)
{
	*out = NULL;
	give_store_back(readahead);
	while (readahead->current == NULL || readahead->position == readahead->current->count) {
		if (take_batch(readahead))
			continue;
		return readahead->status == WR_OK
			       ? WR_OK
			       : wr_fail(readahead->status, "%s", readahead->message);
	}
	*out = &readahead->current->rows[readahead->position++];
	return WR_OK;
}

void wr_readahead_end(struct wr_state_digest *out, struct wr_readahead *readahead)
{
	pthread_mutex_lock(&readahead->lock);
	readahead->is_stopped = out == NULL;
	readahead->caller_wants_store = false;
	unlock_after_change(readahead);
	pthread_join(readahead->reader, NULL);

	if (out != NULL)
		*out = readahead->digest;
	for (size_t i = 0; i < BATCHES; i++)
		wr_arena_free(&readahead->batches[i].arena);
	free(readahead);
}
