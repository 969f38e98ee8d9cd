/* An erased payload leaves no copy in the unused space of a page that it was once on. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "store/store.h"

/* With SQLite 3.40, erasing these rows in this order rebuilds a page around the last of them. */
static const struct size {
	size_t entry;
	size_t payload;
} sizes[] = {
	{600, 400},  {900, 1900}, {700, 4600},  {700, 700}, {1000, 700}, {1000, 200},
	{900, 400},  {700, 400},  {1400, 2800}, {500, 200}, {300, 4700}, {200, 400},
	{1400, 400}, {1500, 400}, {300, 2700},  {800, 400}, {700, 800},  {400, 200},
};
static const int order[] = {16, 4, 1, 17, 3, 2, 7, 14, 13, 15, 5, 12, 11, 0, 8, 9};

static struct wr_arena arena;

static const char *repeated(int letter, size_t count)
{
	char *text = wr_arena_alloc(&arena, count + 1);

	assert_non_null(text);
	return memset(text, letter, count);
}

static bool holds_payload(const char *path, int index)
{
	static char bytes[1 << 18];
	FILE *file = fopen(path, "rb");

	assert_non_null(file);

	size_t length = fread(bytes, 1, sizeof(bytes), file);

	assert_true(feof(file));
	fclose(file);
	return memmem(bytes, length, repeated('A' + index, 16), 16) != NULL;
}

static void append_rows(struct wr_store *store)
{
	static const struct wr_hash hash;

	assert_ok(store->backend->begin(store, WR_WRITE));
	for (size_t i = 0; i < WR_COUNT(sizes); i++) {
		struct wr_row row = {(int64_t)i, repeated('e', sizes[i].entry),
				     repeated('A' + (int)i, sizes[i].payload), &hash, 1};

		assert_ok(store->backend->row_append(store, &row));
	}
	assert_ok(store->backend->commit(store));
}

static void test_a_row_that_moved_leaves_no_copy_behind(UNUSED void **state)
{
	const char *folder = mkdtemp(wr_arena_string(&arena, "/tmp/warrant-scrub-XXXXXX"));
	const char *path = wr_arena_printf(&arena, "%s/a.db", folder);
	const char *log = wr_arena_printf(&arena, "%s-wal", path);
	struct wr_store *store = NULL;

	assert_ok(wr_sqlite_open(&store, path, true));
	append_rows(store);
	for (size_t i = 0; i < WR_COUNT(order); i++) {
		assert_true(holds_payload(path, order[i]) || holds_payload(log, order[i]));
		assert_ok(store->backend->begin(store, WR_WRITE));
		assert_ok(store->backend->payload_erase(store, order[i]));
		assert_ok(store->backend->commit(store));
		assert_false(holds_payload(path, order[i]) || holds_payload(log, order[i]));
	}
	store->backend->close(store);
	unlink(path);
	unlink(wr_arena_printf(&arena, "%s-lock", path));
	assert_int_equal(rmdir(folder), 0);
	wr_arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_row_that_moved_leaves_no_copy_behind),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
