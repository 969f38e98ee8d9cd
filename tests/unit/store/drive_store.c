/*
 * Makes random calls on an empty store and prints what each gives, to compare back ends.
 *
 *   drive_store sqlite FILE SEED
 *   drive_store postgres URL SEED
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/postgres.h"

#define STEPS 6000

static struct wr_arena arena;
static struct wr_store *store;
static unsigned seed;
static int64_t size;
static int64_t committed_size;

static int pick(int count)
{
	return rand_r(&seed) % count;
}

static const char *shown(const char *text)
{
	return text != NULL ? text : "(none)";
}

static const char *any_space(void)
{
	return (const char *[]){"a", "ab", "b"}[pick(3)];
}

/* Few enough to collide often, with prefixes of each other and bytes that a collation reorders. */
static const char *any_key(void)
{
	static const char *const parts[] = {"", "a", "B", "\xC3\xA9", "\xFF", " ", "'\\"};
	const char *first = parts[pick(WR_COUNT(parts))];

	return wr_arena_printf(&arena, "%s%s", first, parts[pick(WR_COUNT(parts))]);
}

static enum wr_direction any_direction(void)
{
	return pick(2) ? WR_FORWARD : WR_BACKWARD;
}

static void print_bytes(const char *text)
{
	for (text = shown(text); *text != '\0'; text++)
		printf(*text & 0x80 ? "%%%02X" : "%c", (unsigned char)*text);
	putchar('|');
}

static int print_state(void *left, const char *space, const char *key, const char *value)
{
	print_bytes(space);
	print_bytes(key);
	print_bytes(value);
	return --*(int *)left > 0 ? WR_OK : WR_STOP;
}

static int print_row(void *left, const struct wr_row *row)
{
	printf("%lld %s %s %zu|", (long long)row->index, row->entry, shown(row->payload),
	       row->hash_count);
	return --*(int *)left > 0 ? WR_OK : WR_STOP;
}

static int use_state(int step)
{
	const struct wr_store_backend *backend = store->backend;
	const char *space = any_space();
	const char *key = any_key();
	enum wr_direction direction = any_direction();
	struct wr_pair found = {0};
	int left = 1 + pick(100);
	int choice = pick(200);
	int status = WR_OK;

	if (choice < 50)
		return backend->state_put(store, space, key, wr_arena_printf(&arena, "%d", step));
	if (choice < 80)
		return backend->state_put(store, space, key, choice < 76 ? NULL : "");
	if (choice < 81)
		return backend->state_clear(store, space);
	if (choice < 84)
		return backend->state_scan(store, pick(2) ? space : NULL, print_state, &left);
	if (choice < 90)
		return backend->state_range(store, space, key, direction, print_state, &left);
	if (choice < 120)
		status = backend->state_get(&found.value, store, &arena, space, key);
	else
		status = backend->state_seek(&found, store, &arena, space, key, direction);
	print_bytes(found.key);
	print_bytes(found.value);
	return status;
}

static int append(int step)
{
	struct wr_hash hashes[] = {{{(unsigned char)step}}, {{(unsigned char)size}}};
	const char *text = wr_arena_printf(&arena, "%d", step);
	struct wr_row row = {size++, text, "payload", hashes, 1 + (size_t)pick(2)};
	int status = store->backend->row_append(store, &row);

	return status == WR_OK ? store->backend->head_put(store, text) : status;
}

static int use_rows(int step)
{
	const struct wr_store_backend *backend = store->backend;
	int64_t index = pick((int)size + 2);
	struct wr_row row = {0};
	struct wr_hash node = {0};
	int left = 1 + pick(100);
	int choice = pick(8);
	int status = WR_OK;

	if (pick(200) == 0) {
		size = 0;
		return backend->clear(store);
	}
	if (choice < 3)
		return append(step);
	if (choice == 3)
		return backend->payload_erase(store, index);
	if (choice == 4)
		return backend->row_scan(store, index, any_direction(), print_row, &left);
	if (choice == 5)
		status = backend->head_get(&row.entry, store, &arena);
	else if (choice == 6)
		status = backend->row_get(&row, store, &arena, index);
	else
		status = backend->node_get(&node, store, index, pick(3));
	printf("%s %s %d|", shown(row.entry), shown(row.payload), node.bytes[0]);
	return status;
}

static int start_anew(void)
{
	int status = WR_OK;

	if (pick(3) > 0) {
		status = store->backend->commit(store);
		committed_size = size;
	} else {
		store->backend->rollback(store);
		size = committed_size;
	}
	return status == WR_OK ? store->backend->begin(store, WR_WRITE) : status;
}

static int open_store(const char *kind, const char *place)
{
	if (strcmp(kind, "sqlite") == 0)
		return wr_sqlite_open(&store, place, true);

	int status = wr_postgres_open(&store, place, "default", true);

	return status == WR_OK ? wr_postgres_install(store, &(struct wr_hash){0}) : status;
}

int main(int count, char **words)
{
	if (count != 4 || open_store(words[1], words[2]) != WR_OK ||
	    store->backend->begin(store, WR_WRITE) != WR_OK)
		return EXIT_FAILURE;
	seed = (unsigned)strtoul(words[3], NULL, 10);
	for (int step = 0; step < STEPS; step++) {
		int choice = pick(200);
		int status = choice == 0   ? start_anew()
			     : choice < 40 ? use_rows(step)
					   : use_state(step);

		printf("%d\n", status);
	}
	store->backend->close(store);
	wr_arena_free(&arena);
	return EXIT_SUCCESS;
}
