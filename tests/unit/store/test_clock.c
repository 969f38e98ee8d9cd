/* While the wall clock is behind, a ledger's time keeps pace with the ticks, and never outruns
 * them. */
#include "unit.h"

#include <stdlib.h>
#include <sys/times.h>
#include <unistd.h>

#include "base/time.h"
#include "store/clock.h"

#define MOST_MACHINES 3
#define START (20000 * WR_DAY)
#define RUN (20 * WR_SECOND)

static int64_t true_time;
static int64_t phase; /* of the ticks of the machine that is asking */

static int64_t tick(void)
{
	return WR_SECOND / sysconf(_SC_CLK_TCK);
}

clock_t times(struct tms *buffer UNUSED)
{
	return (true_time + phase) / tick();
}

/* One write, as the ledger makes it. Gives the new time of its last entry. */
static int64_t write_once(struct wr_clock *clock, int64_t head, int64_t behind, int64_t duration)
{
	int64_t now = wr_clock_correct(clock, true_time - behind, head);

	now = now > head ? now : head + 1;
	true_time += duration;
	wr_clock_note_commit(clock, now);
	return now;
}

/* The machines write in turn, with clocks that are an hour behind. Gives the ledger's time taken.
 */
static int64_t run(int machines, int64_t duration, int64_t pause)
{
	static const char *const names[MOST_MACHINES] = {"a", "b", "c"};
	struct wr_clock *clocks[MOST_MACHINES];
	struct wr_arena arena = {0};
	char folder[] = "/tmp/warrant-clock-XXXXXX";
	int64_t head = START;

	assert_non_null(mkdtemp(folder));
	for (int i = 0; i < machines; i++) {
		clocks[i] = wr_clock_open(&arena, folder, names[i]);
		assert_non_null(clocks[i]);
		unlink(wr_arena_printf(&arena, "%s/%s.clock", folder, names[i]));
	}
	rmdir(folder);

	true_time = START;
	for (int turn = 0; true_time < START + RUN; turn = (turn + 1) % machines) {
		phase = turn * tick() / machines;
		head = write_once(clocks[turn], head, WR_HOUR, duration);
		assert_in_range(head, START, true_time);
		true_time += pause;
	}
	wr_arena_free(&arena);
	return head - START;
}

static void time_passes_on_a_machine_that_is_always_writing(void **state UNUSED)
{
	assert_in_range(run(1, 3 * WR_MILLISECOND, 0), RUN / 100 * 98, RUN);
}

static void time_passes_on_a_machine_that_writes_now_and_then(void **state UNUSED)
{
	assert_in_range(run(1, WR_MILLISECOND, 97 * WR_MILLISECOND), RUN / 100 * 98, RUN);
}

static void machines_do_not_add_their_ticks_together(void **state UNUSED)
{
	for (int machines = 2; machines <= MOST_MACHINES; machines++)
		assert_in_range(run(machines, WR_MILLISECOND / 3, WR_MILLISECOND), RUN / 100 * 98,
				RUN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(time_passes_on_a_machine_that_is_always_writing),
		cmocka_unit_test(time_passes_on_a_machine_that_writes_now_and_then),
		cmocka_unit_test(machines_do_not_add_their_ticks_together),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
