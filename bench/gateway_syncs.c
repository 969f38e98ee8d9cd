/*
 * Preloaded into the gateway by gateway.py. Every sync still happens; this adds up their number and
 * their time in the file that SYNC_TALLY names.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static struct tally {
	_Atomic int64_t count;
	_Atomic int64_t nanoseconds;
} * tally;

__attribute__((constructor)) static void share_tally(void)
{
	const char *path = getenv("SYNC_TALLY");
	int file = path != NULL ? open(path, O_RDWR) : -1;

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
}

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int timed(long call, int file)
{
	int64_t start = now();
	long result = syscall(call, file);

	tally->nanoseconds += now() - start;
	tally->count++;
	return (int)result;
}

int fsync(int fd)
{
	return timed(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
	return timed(SYS_fdatasync, fildes);
}
