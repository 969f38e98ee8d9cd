/*
 * Reading and writing the state. Start one as `{store, arena}`.
 *
 * It keeps its first fault, and once there is one, writes do nothing and reads find nothing. So a
 * fold reads as a list of steps, and its caller checks `status` once. Nothing may rest on a read
 * until that check.
 */
#ifndef WR_LEDGER_TABLES_H
#define WR_LEDGER_TABLES_H

#include "base/json.h"
#include "ledger/fields.h"
#include "store/store.h"

/* In keys, so that they sort as numbers do. */
#define WR_KEY_INDEX "%012lld"
#define WR_KEY_TIME "%018lld"

/* Sorts after whatever follows a prefix in any key. */
#define WR_KEY_END "~"

struct wr_tables {
	struct wr_store *store;
	struct wr_arena *arena;
	int status;
};

/* Keeps the failure of a call that has set its own message. */
void wr_tables_note(struct wr_tables *tables, int status);
void wr_tables_damaged(struct wr_tables *tables, const char *space);

/* These never give null. A quoted text is never the prefix of another. */
const char *wr_tables_key(struct wr_tables *tables, const char *format, ...) WR_PRINTF(2, 3);
const char *wr_tables_quote(struct wr_tables *tables, const char *text);
const char *wr_tables_index_key(struct wr_tables *tables, int64_t index);
const char *wr_tables_time_key(struct wr_tables *tables, int64_t time);

/* One text after another, for the keys that every decision needs: printf() is far slower. */
#define wr_tables_join(tables, ...)                                                                \
	wr_tables_join_all(tables, (const char *const[]){__VA_ARGS__, NULL})
const char *wr_tables_join_all(struct wr_tables *tables, const char *const *parts);

/* The text that a key starts with, which wr_tables_quote() wrote, and the length of that part. */
const char *wr_tables_unquote(size_t *length, struct wr_tables *tables, const char *key);

/* A missing key gives null, or 0. */
const char *wr_tables_get(struct wr_tables *tables, const char *space, const char *key);
json_t *wr_tables_get_json(struct wr_tables *tables, const char *space, const char *key);
int64_t wr_tables_get_number(struct wr_tables *tables, const char *space, const char *key);

/* False, with `out` zeroed, if the key is missing or there is a fault. */
bool wr_tables_get_fields(void *out, struct wr_tables *tables, const char *space, const char *key,
			  const struct wr_field_table *fields);

json_t *wr_tables_parse(struct wr_tables *tables, const char *space, const char *value);
int64_t wr_tables_number(struct wr_tables *tables, const char *space, const char *value);
struct wr_decimal wr_tables_decimal(struct wr_tables *tables, const char *space, const char *value);

/* A null `value` deletes the key. */
void wr_tables_put(struct wr_tables *tables, const char *space, const char *key, const char *value);
void wr_tables_put_number(struct wr_tables *tables, const char *space, const char *key,
			  int64_t value);
void wr_tables_put_fields(struct wr_tables *tables, const char *space, const char *key,
			  const struct wr_field_table *fields, const void *record);

/* Takes over the reference. A null `value` is taken as a failed allocation. */
void wr_tables_put_json(struct wr_tables *tables, const char *space, const char *key,
			json_t *value);

/* The first key with `prefix`, going in that direction from `prefix` followed by `from`. */
struct wr_pair wr_tables_seek(struct wr_tables *tables, const char *space, const char *prefix,
			      const char *from, enum wr_direction direction);

/* The key with `prefix` that follows `key`. */
struct wr_pair wr_tables_next(struct wr_tables *tables, const char *space, const char *prefix,
			      const char *key);

void wr_tables_clear(struct wr_tables *tables, const char *space);

#endif
