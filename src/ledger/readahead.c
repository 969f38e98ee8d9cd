#include "ledger/readahead.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BATCHES 4
#define BATCH_ROWS 256
#define BATCH_BYTES ((size_t)256 * 1024)

struct batch {
	struct wr_arena arena;
	struct wr_examined_row rows[BATCH_ROWS];
	size_t count;
	size_t bytes;
};

struct wr_readahead {
	struct wr_store source;
	struct wr_store *store;
	pthread_mutex_t store_lock;
	pthread_t reader;

	/* A ring. The reader owns the batch that it fills, and the caller those that are filled. */
	struct batch batches[BATCHES];
	struct batch *current; /* the caller's, or null */
	size_t position;

	pthread_mutex_t lock; /* guards what follows */
	pthread_cond_t changed;
	size_t filled;
	size_t used;
	bool is_stopped;
	bool has_ended;
	int status; /* of the scan */
	char message[WR_ERROR_SIZE];
};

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

/* Waits until the next batch is free, and empties it. */
static int hand_over(struct wr_readahead *readahead)
{
	pthread_mutex_lock(&readahead->lock);
	readahead->filled++;
	pthread_cond_signal(&readahead->changed);
	while (readahead->filled - readahead->used == BATCHES && !readahead->is_stopped)
		pthread_cond_wait(&readahead->changed, &readahead->lock);

	bool is_stopped = readahead->is_stopped;

	pthread_mutex_unlock(&readahead->lock);
	if (is_stopped)
		return WR_STOP;

	struct batch *next = &readahead->batches[readahead->filled % BATCHES];

	wr_arena_reset(&next->arena);
	next->count = 0;
	next->bytes = 0;
	return WR_OK;
}

/* A visitor may read the store, so during a visit the caller's thread may too. */
static int visit_row(void *context, const struct wr_row *row)
{
	struct wr_readahead *readahead = context;
	struct batch *batch = &readahead->batches[readahead->filled % BATCHES];

	pthread_mutex_unlock(&readahead->store_lock);

	int status = examine(batch, row);

	if (status == WR_OK && (batch->count == BATCH_ROWS || batch->bytes >= BATCH_BYTES))
		status = hand_over(readahead);
	pthread_mutex_lock(&readahead->store_lock);
	return status;
}

static void *read_rows(void *context)
{
	struct wr_readahead *readahead = context;
	struct wr_store *store = readahead->store;

	pthread_mutex_lock(&readahead->store_lock);

	int status = store->backend->row_scan(store, INT64_MIN, WR_FORWARD, visit_row, readahead);

	pthread_mutex_unlock(&readahead->store_lock);

	pthread_mutex_lock(&readahead->lock);
	readahead->filled++;
	readahead->has_ended = true;
	readahead->status = status;
	snprintf(readahead->message, sizeof(readahead->message), "%s", wr_error_message());
	pthread_cond_signal(&readahead->changed);
	pthread_mutex_unlock(&readahead->lock);
	return NULL;
}

static int row_get(struct wr_row *out, struct wr_store *source, struct wr_arena *arena,
		   int64_t index)
{
	struct wr_readahead *readahead = (struct wr_readahead *)source;

	pthread_mutex_lock(&readahead->store_lock);

	int status = readahead->store->backend->row_get(out, readahead->store, arena, index);

	pthread_mutex_unlock(&readahead->store_lock);
	return status;
}

int wr_readahead_start(struct wr_readahead **out, struct wr_store *store)
{
	static const struct wr_store_backend only_rows = {.row_get = row_get};
	struct wr_readahead *readahead = calloc(1, sizeof(*readahead));

	if (readahead == NULL)
		return wr_no_memory();
	readahead->source.backend = &only_rows;
	readahead->store = store;
	readahead->store_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	readahead->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	readahead->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;

	int error = pthread_create(&readahead->reader, NULL, read_rows, readahead);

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

/* Gives the last batch back, and waits for another. False if there will be none. */
static bool take_batch(struct wr_readahead *readahead)
{
	pthread_mutex_lock(&readahead->lock);
	if (readahead->current != NULL)
		readahead->used++;
	pthread_cond_signal(&readahead->changed);
	while (readahead->used == readahead->filled && !readahead->has_ended)
		pthread_cond_wait(&readahead->changed, &readahead->lock);

	bool has_more = readahead->used < readahead->filled;

	pthread_mutex_unlock(&readahead->lock);
	readahead->current = has_more ? &readahead->batches[readahead->used % BATCHES] : NULL;
	readahead->position = 0;
	return has_more;
}

int wr_readahead_next(const struct wr_examined_row **out, struct wr_readahead *readahead)
{
	*out = NULL;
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

void wr_readahead_stop(struct wr_readahead *readahead)
{
	pthread_mutex_lock(&readahead->lock);
	readahead->is_stopped = true;
	pthread_cond_signal(&readahead->changed);
	pthread_mutex_unlock(&readahead->lock);
	pthread_join(readahead->reader, NULL);

	for (size_t i = 0; i < BATCHES; i++)
		wr_arena_free(&readahead->batches[i].arena);
	free(readahead);
}
