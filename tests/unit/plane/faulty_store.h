/* A scratch store whose back end fails on one chosen call. */
#ifndef WR_TESTS_PLANE_FAULTY_STORE_H
#define WR_TESTS_PLANE_FAULTY_STORE_H

#include "unit.h"

#include "store/store.h"

enum fault {
	FAILS_ONCE,
	FAILS_FROM_THEN_ON,
	LOSES_THE_TRANSACTION, /* as SQLite does when the disk is full */
	FAULT_COUNT,
};

static struct faults {
	enum fault kind;
	int countdown; /* the call that fails, counted from 1; 0 for none */
	bool struck;
} faults;

static const struct wr_store_backend *real;

static inline int strike(struct wr_store *store)
{
	bool is_due = faults.countdown > 0 && --faults.countdown == 0;

	if (!is_due && !(faults.struck && faults.kind == FAILS_FROM_THEN_ON))
		return WR_OK;
	faults.struck = true;
	if (faults.kind == LOSES_THE_TRANSACTION)
		real->rollback(store);
	return wr_fail(WR_UNAVAILABLE, "an injected fault");
}

static inline int faulty_begin(struct wr_store *store, enum wr_access access)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->begin(store, access);
}

static inline int faulty_commit(struct wr_store *store)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->commit(store);
}

static inline int faulty_head_get(const char **out, struct wr_store *store, struct wr_arena *memory)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->head_get(out, store, memory);
}

static inline int faulty_head_put(struct wr_store *store, const char *note)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->head_put(store, note);
}

static inline int faulty_row_append(struct wr_store *store, const struct wr_row *row)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->row_append(store, row);
}

static inline int faulty_row_get(struct wr_row *out, struct wr_store *store,
				 struct wr_arena *memory, int64_t index)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->row_get(out, store, memory, index);
}

static inline int faulty_node_get(struct wr_hash *out, struct wr_store *store, int64_t index,
				  int level)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->node_get(out, store, index, level);
}

static inline int faulty_row_scan(struct wr_store *store, int64_t first,
				  enum wr_direction direction, wr_row_visitor *visit, void *context)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE
				      : real->row_scan(store, first, direction, visit, context);
}

static inline int faulty_payload_erase(struct wr_store *store, int64_t index)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->payload_erase(store, index);
}

static inline int faulty_state_get(const char **out, struct wr_store *store,
				   struct wr_arena *memory, const char *space, const char *key)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE
				      : real->state_get(out, store, memory, space, key);
}

static inline int faulty_state_put(struct wr_store *store, const char *space, const char *key,
				   const char *value)
{
	return strike(store) != WR_OK ? WR_UNAVAILABLE : real->state_put(store, space, key, value);
}

static inline int faulty_state_seek(struct wr_pair *out, struct wr_store *store,
				    struct wr_arena *memory, const char *space, const char *from,
				    enum wr_direction direction)
{
	return strike(store) != WR_OK
		       ? WR_UNAVAILABLE
		       : real->state_seek(out, store, memory, space, from, direction);
}

static inline struct wr_store *faulty_open(void)
{
	static struct wr_store_backend faulty;
	struct wr_store *store = NULL;

	assert_ok(wr_sqlite_open_scratch(&store));
	real = store->backend;
	faulty = *real;
	faulty.begin = faulty_begin;
	faulty.commit = faulty_commit;
	faulty.head_get = faulty_head_get;
	faulty.head_put = faulty_head_put;
	faulty.row_append = faulty_row_append;
	faulty.row_get = faulty_row_get;
	faulty.node_get = faulty_node_get;
	faulty.row_scan = faulty_row_scan;
	faulty.payload_erase = faulty_payload_erase;
	faulty.state_get = faulty_state_get;
	faulty.state_put = faulty_state_put;
	faulty.state_seek = faulty_state_seek;
	store->backend = &faulty;
	return store;
}

#endif
