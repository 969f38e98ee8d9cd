/* A paged state answers as SQLite does, however little of it fits in memory. */
#include "answers.h"

#include "store/page.h"
#include "store/paged.h"

#define STEPS 12000

static struct wr_store *paged;
static struct wr_store *plain;

static void put_in_both(const char *space, const char *key, const char *value)
{
	assert_ok(paged->backend->state_put(paged, space, key, value));
	assert_ok(plain->backend->state_put(plain, space, key, value));
}

/* Mostly short, so that a page runs out of rows; some fill one, and a few are far larger. */
static const char *some_value(uint64_t *seed)
{
	uint64_t choice = next_random(seed) % 1000;
	size_t most = choice < 2 ? 20 * WR_PAGE_SIZE : choice < 30 ? WR_PAGE_SIZE : 30;
	size_t length = next_random(seed) % most;
	char *value = wr_arena_alloc(&arena, length + 1);

	return memset(value, 'a' + (int)(choice % 26), length);
}

/* One space has keys that rise, one keys that fall, and the others keys at random. */
static const char *some_key(uint64_t *seed, const char *space, int step)
{
	int number = (int)(next_random(seed) % 2000);

	if (strcmp(space, "rising") == 0)
		number = step + number % 20;
	if (strcmp(space, "falling") == 0)
		number = STEPS - step + number % 20;
	return number == 0 ? "" : wr_arena_printf(&arena, "%06d", number);
}

static void delete_run(const char *space, const char *from)
{
	struct wr_pair pair = {from};

	for (int i = 0; i < 200 && pair.key != NULL; i++) {
		put_in_both(space, pair.key, NULL);
		assert_ok(
			plain->backend->state_seek(&pair, plain, &arena, space, from, WR_FORWARD));
	}
}

static void take_step(uint64_t *seed, int step)
{
	static const char *const spaces[] = {"rising", "falling", "\xC3\xA9", "any", ""};
	const char *space = spaces[next_random(seed) % WR_COUNT(spaces)];
	const char *key = some_key(seed, space, step);
	enum wr_direction direction = next_random(seed) % 2 == 0 ? WR_FORWARD : WR_BACKWARD;
	uint64_t choice = next_random(seed) % 1000;

	if (choice < 600)
		put_in_both(space, key, choice < 550 ? some_value(seed) : NULL);
	else if (choice < 700)
		assert_string_equal(get(paged, space, key), get(plain, space, key));
	else if (choice < 998)
		assert_string_equal(seek(paged, space, key, direction),
				    seek(plain, space, key, direction));
	else
		delete_run(space, key);
}

static void any_run_of_calls_gives_what_sqlite_gives(UNUSED void **state)
{
	static const size_t bounds[] = {0, 20 * WR_PAGE_SIZE, SIZE_MAX};
	uint64_t seed = 1972;

	for (size_t i = 0; i < WR_COUNT(bounds); i++) {
		assert_ok(wr_paged_open(&paged, bounds[i]));
		assert_ok(wr_sqlite_open_scratch(&plain));
		assert_ok(plain->backend->begin(plain, WR_WRITE));
		for (int step = 0; step < STEPS; step++) {
			take_step(&seed, step);
			if (step == STEPS / 2) {
				assert_string_equal(listed(paged, NULL), listed(plain, NULL));
				assert_ok(paged->backend->state_clear(paged, "any"));
				assert_ok(plain->backend->state_clear(plain, "any"));
			}
			wr_arena_reset(&arena);
		}
		assert_string_equal(listed(paged, NULL), listed(plain, NULL));
		paged->backend->close(paged);
		plain->backend->close(plain);
	}
	wr_arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_run_of_calls_gives_what_sqlite_gives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
