#include "store/clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/times.h>
#include <unistd.h>

#include "base/time.h"

/* A wall clock that is no further behind the reckoning, or the last entry, is believed. */
#define RECKONING_TOLERANCE WR_MINUTE
#define ENTRY_TOLERANCE WR_SECOND

/* While it is further behind, time passes at this percentage, so that the two meet again. */
#define PACE 99

/*
 * A count may be this many ticks too high, by when each end of it was read. Machines take up each
 * other's times, so if one could count too much, together they would run ahead without limit.
 */
#define UNSURE_TICKS 2

#define BOOT_ID_FILE "/proc/sys/kernel/random/boot_id"
#define BOOT_ID_SIZE 40

/* The file's bytes. There is no sync, since ticks mean nothing once the machine has gone down. */
struct mark {
	char boot[BOOT_ID_SIZE]; /* ticks compare only within one run of one kernel */
	int64_t commit;          /* the ledger's time at a commit by this machine */
	int64_t ticks;           /* at that moment */
};

struct wr_clock {
	int file;
	char boot[BOOT_ID_SIZE];
	struct mark mark; /* as this transaction found it */
	bool is_behind;   /* the wall clock is, by that mark */
};

/* The kernel's own count. CLOCK_MONOTONIC can differ between containers that share the file. */
static int64_t read_ticks(void)
{
	struct tms unused;

	return times(&unused);
}

static int64_t reckon(const struct mark *mark, int64_t ticks)
{
	int64_t elapsed = ticks > mark->ticks ? ticks - mark->ticks : 0;

	return mark->commit + elapsed * (WR_SECOND / sysconf(_SC_CLK_TCK)) / 100 * PACE;
}

static void release(void *clock)
{
	close(((struct wr_clock *)clock)->file);
}

static bool read_boot(char out[BOOT_ID_SIZE])
{
	int file = open(BOOT_ID_FILE, O_RDONLY | O_CLOEXEC);

	if (file < 0)
		return false;

	ssize_t length = read(file, out, BOOT_ID_SIZE - 1);

	close(file);
	return length > 0;
}

struct wr_clock *wr_clock_open(struct wr_arena *arena, const char *folder, const char *tenant)
{
	const char *path = wr_arena_printf(arena, "%s/%s.clock", folder, tenant);
	struct wr_clock *clock = wr_arena_alloc(arena, sizeof(*clock));

	if (path == NULL || clock == NULL || !read_boot(clock->boot))
		return NULL;
	clock->file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	return clock->file >= 0 && wr_arena_defer(arena, release, clock) ? clock : NULL;
}

static bool read_mark(struct mark *out, const struct wr_clock *clock)
{
	flock(clock->file, LOCK_SH);

	bool is_whole = pread(clock->file, out, sizeof(*out), 0) == sizeof(*out);

	flock(clock->file, LOCK_UN);
	return is_whole && memcmp(clock->boot, out->boot, BOOT_ID_SIZE) == 0;
}

int64_t wr_clock_correct(struct wr_clock *clock, int64_t wall, int64_t head)
{
	if (clock == NULL)
		return wall;
	clock->is_behind = false;
	if (!read_mark(&clock->mark, clock))
		return wall;

	const struct mark *mark = &clock->mark;
	int64_t ticks = read_ticks();

	/* The first tells of entries that a restore has dropped, and the others of damage. */
	if (mark->commit > head || mark->commit < 0 || mark->ticks > ticks || mark->ticks < 0)
		return wall;

	int64_t reckoned = reckon(mark, ticks - UNSURE_TICKS);

	clock->is_behind = reckoned - wall > RECKONING_TOLERANCE || head - wall > ENTRY_TOLERANCE;
	return clock->is_behind && reckoned > wall ? reckoned : wall;
}

void wr_clock_note_commit(struct wr_clock *clock, int64_t time)
{
	if (clock == NULL)
		return;

	struct mark mark = {.commit = time, .ticks = read_ticks()};

	/* Starting the count again would drop the unsure ticks, and the time that this write took.
	 */
	if (clock->is_behind && time <= reckon(&clock->mark, mark.ticks))
		return;
	memcpy(mark.boot, clock->boot, BOOT_ID_SIZE);
	flock(clock->file, LOCK_EX);

	/* An earlier mark is as true as this one, so a failed write does no harm. */
	(void)!pwrite(clock->file, &mark, sizeof(mark), 0);
	flock(clock->file, LOCK_UN);
}
