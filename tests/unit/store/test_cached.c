/* A cached store answers as the store behind it would, and asks that store little. */
#include "answers.h"

#include "store/cached.h"

#define ROOMY ((size_t)1024 * 1024)

static struct wr_store *behind;
static struct wr_store *cached;
static const struct wr_store_backend *real;

static struct {
	int seeks;
	int puts;
	bool refuses_puts;
} calls;

static int count_seek(struct wr_pair *out, struct wr_store *store, struct wr_arena *memory,
		      const char *space, const char *from, enum wr_direction direction)
{
	calls.seeks++;
	return real->state_seek(out, store, memory, space, from, direction);
}

static int count_put(struct wr_store *store, const char *space, const char *key, const char *value)
{
	calls.puts++;
	if (calls.refuses_puts)
		return wr_fail(WR_UNAVAILABLE, "an injected fault");
	return real->state_put(store, space, key, value);
}

static void begin(struct wr_store *store, enum wr_access access)
{
	const char *head = NULL;

	assert_ok(store->backend->begin(store, access));
	assert_ok(store->backend->head_get(&head, store, &arena));
}

static void commit(struct wr_store *store, const char *head)
{
	assert_ok(store->backend->head_put(store, head));
	assert_ok(store->backend->commit(store));
	store->backend->rollback(store);
}

static void put(struct wr_store *store, const char *key, const char *value)
{
	assert_ok(store->backend->state_put(store, "s", key, value));
}

static void open_with(size_t most_bytes)
{
	static struct wr_store_backend counting;

	assert_ok(wr_sqlite_open_scratch(&behind));
	real = behind->backend;
	counting = *real;
	counting.state_seek = count_seek;
	counting.state_put = count_put;
	behind->backend = &counting;
	assert_ok(wr_cached_open(&cached, behind, most_bytes));
	begin(cached, WR_WRITE);
	commit(cached, "first");
	memset(&calls, 0, sizeof(calls));
}

static int set_up(UNUSED void **state)
{
	open_with(ROOMY);
	return 0;
}

static int tear_down(UNUSED void **state)
{
	cached->backend->close(cached);
	wr_arena_free(&arena);
	return 0;
}

static const char *some_key(uint64_t *seed)
{
	static const char letters[] = "ab~\xC3";
	char key[5] = "";

	for (size_t i = 0, length = next_random(seed) % sizeof(key); i < length; i++)
		key[i] = letters[next_random(seed) % strlen(letters)];
	return wr_arena_string(&arena, key);
}

static void end_transaction(struct wr_store *plain, uint64_t *seed, bool commits)
{
	const char *head = wr_arena_printf(&arena, "%llu", (unsigned long long)next_random(seed));
	struct wr_store *both[] = {plain, cached};

	for (size_t i = 0; i < WR_COUNT(both); i++) {
		if (commits)
			commit(both[i], head);
		else
			both[i]->backend->rollback(both[i]);
		begin(both[i], WR_WRITE);
	}
}

static void take_step(struct wr_store *plain, uint64_t *seed)
{
	const char *space = next_random(seed) % 4 == 0 ? "t" : "s";
	const char *key = some_key(seed);
	const char *value = next_random(seed) % 2 == 0 ? some_key(seed) : NULL;
	enum wr_direction direction = next_random(seed) % 2 == 0 ? WR_FORWARD : WR_BACKWARD;
	uint64_t choice = next_random(seed) % 1000;

	if (choice < 400) {
		assert_ok(plain->backend->state_put(plain, space, key, value));
		assert_ok(cached->backend->state_put(cached, space, key, value));
	} else if (choice < 600) {
		assert_string_equal(get(cached, space, key), get(plain, space, key));
	} else if (choice < 980) {
		assert_string_equal(seek(cached, space, key, direction),
				    seek(plain, space, key, direction));
	} else if (choice < 985) {
		assert_string_equal(listed(cached, value), listed(plain, value));
	} else if (choice < 986) {
		assert_ok(plain->backend->state_clear(plain, space));
		assert_ok(cached->backend->state_clear(cached, space));
	} else {
		end_transaction(plain, seed, choice < 997);
	}
}

static void any_run_of_calls_gives_what_a_plain_store_gives(UNUSED void **state)
{
	static const size_t bounds[] = {0, 2000, 20000, ROOMY};
	uint64_t seed = 1985;

	for (size_t i = 0; i < WR_COUNT(bounds); i++) {
		struct wr_store *plain = NULL;

		open_with(bounds[i]);
		assert_ok(wr_sqlite_open_scratch(&plain));
		begin(plain, WR_WRITE);
		begin(cached, WR_WRITE);
		for (int step = 0; step < 20000; step++) {
			take_step(plain, &seed);
			wr_arena_reset(&arena);
		}
		end_transaction(plain, &seed, true);
		assert_string_equal(listed(behind, NULL), listed(plain, NULL));
		plain->backend->close(plain);
		tear_down(NULL);
	}
}

static void a_row_is_written_once_and_only_if_it_changed(UNUSED void **state)
{
	begin(cached, WR_WRITE);
	put(cached, "k", "1");
	put(cached, "k", "22");
	commit(cached, "second");
	begin(cached, WR_WRITE);
	put(cached, "k", "22");
	commit(cached, "third");
	assert_int_equal(calls.puts, 1);
	begin(behind, WR_READ);
	assert_string_equal(get(behind, "s", "k"), "22");
}

static void a_seek_from_a_moving_place_soon_asks_nothing(UNUSED void **state)
{
	begin(behind, WR_WRITE);
	put(behind, "100", "a");
	put(behind, "900", "b");
	commit(behind, "second");
	for (int edge = 200; edge < 300; edge++) {
		begin(cached, WR_WRITE);
		assert_string_equal(
			seek(cached, "s", wr_arena_printf(&arena, "%d", edge), WR_BACKWARD),
			"100=a");
		commit(cached, wr_arena_printf(&arena, "%d", edge));
	}
	assert_in_range(calls.seeks, 1, 3);
}

static void change_behind_its_back(const char *head)
{
	begin(cached, WR_WRITE);
	put(cached, "k", "ours");
	assert_string_equal(get(cached, "s", "new"), "none");
	commit(cached, "second");
	begin(behind, WR_WRITE);
	put(behind, "k", "theirs");
	put(behind, "new", "theirs");
	commit(behind, head);
}

static void another_writers_head_makes_it_forget(UNUSED void **state)
{
	change_behind_its_back("third");
	begin(cached, WR_READ);
	cached->backend->rollback(cached);
	begin(cached, WR_WRITE);
	assert_string_equal(get(cached, "s", "k"), "theirs");
	assert_string_equal(get(cached, "s", "new"), "theirs");
}

static void it_trusts_nothing_before_the_head_is_read(UNUSED void **state)
{
	change_behind_its_back("third");
	assert_ok(cached->backend->begin(cached, WR_WRITE));
	assert_string_equal(get(cached, "s", "k"), "theirs");
}

static void a_reader_sees_a_row_that_was_edited_under_the_same_head(UNUSED void **state)
{
	change_behind_its_back("second");
	begin(cached, WR_READ);
	assert_string_equal(get(cached, "s", "k"), "theirs");
	assert_string_equal(seek(cached, "s", "l", WR_FORWARD), "new=theirs");
}

static void a_row_that_could_not_be_sent_is_not_lost(UNUSED void **state)
{
	begin(cached, WR_WRITE);
	put(cached, "k", "v");
	calls.refuses_puts = true;
	assert_int_equal(cached->backend->state_clear(cached, "t"), WR_UNAVAILABLE);
	assert_int_equal(cached->backend->state_scan(cached, "t", list_row, NULL), WR_UNAVAILABLE);
	calls.refuses_puts = false;
	commit(cached, "second");
	begin(behind, WR_READ);
	assert_string_equal(get(behind, "s", "k"), "v");
}

static void a_failed_commit_leaves_nothing_in_memory(UNUSED void **state)
{
	begin(cached, WR_WRITE);
	put(cached, "k", "v");
	calls.refuses_puts = true;
	assert_int_equal(cached->backend->commit(cached), WR_UNAVAILABLE);
	cached->backend->rollback(cached);
	begin(cached, WR_WRITE);
	assert_string_equal(get(cached, "s", "k"), "none");
}

#define WITH_A_STORE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_run_of_calls_gives_what_a_plain_store_gives),
		WITH_A_STORE(a_row_is_written_once_and_only_if_it_changed),
		WITH_A_STORE(a_seek_from_a_moving_place_soon_asks_nothing),
		WITH_A_STORE(another_writers_head_makes_it_forget),
		WITH_A_STORE(it_trusts_nothing_before_the_head_is_read),
		WITH_A_STORE(a_reader_sees_a_row_that_was_edited_under_the_same_head),
		WITH_A_STORE(a_row_that_could_not_be_sent_is_not_lost),
		WITH_A_STORE(a_failed_commit_leaves_nothing_in_memory),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
