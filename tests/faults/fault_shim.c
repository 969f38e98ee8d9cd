/*
 * Preloaded into the server, this fails one chosen allocation or statement. The test shares the
 * file that FAULT_FILE names, in which it sets what is to fail and reads whether that happened.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <postgresql/libpq-fe.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* faulty.py repeats these two. */
enum fault {
	NONE,
	ALLOCATION,
	STATEMENT,
	STATEMENT_RESULT, /* it is carried out, and then reported as failed */
};

static struct plan {
	atomic_int fault;
	atomic_int first; /* the calls that fail, counted from 1 */
	atomic_int last;
	atomic_int seen;
} * plan;

static int (*plain_getattr)(pthread_t, pthread_attr_t *);
static _Thread_local bool is_excused __attribute__((tls_model("initial-exec")));

__attribute__((constructor)) static void share_plan(void)
{
	const char *path = getenv("FAULT_FILE");

	plain_getattr = dlsym(RTLD_NEXT, "pthread_getattr_np");
	if (path == NULL)
		return;

	int file = open(path, O_RDWR | O_CLOEXEC);

	plan = mmap(NULL, sizeof(*plan), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
}

static bool strikes(enum fault fault)
{
	if (plan == NULL || is_excused || plan->fault != (int)fault)
		return false;

	int number = ++plan->seen;

	return number >= plan->first && number <= plan->last;
}

static void *no_memory(void)
{
	errno = ENOMEM;
	return NULL;
}

/*
 * libmicrohttpd allocates for poll() on each turn of its loop. That belongs to no request, and
 * while it fails the server can neither answer nor hang up.
 */
static bool is_for_event_loop(const void *caller, size_t size)
{
	Dl_info place;

	return size == sizeof(struct pollfd) && dladdr(caller, &place) != 0 &&
	       strstr(place.dli_fname, "libmicrohttpd") != NULL;
}

/* AddressSanitizer's own. Finding them with dlsym() would allocate. */
void *sanitized_malloc(size_t size) __asm__("__interceptor_malloc");
void *sanitized_calloc(size_t count, size_t size) __asm__("__interceptor_calloc");
void *sanitized_realloc(void *memory, size_t size) __asm__("__interceptor_realloc");

/* LeakSanitizer leaves out the dynamic linker's memory only if that calls it directly. */
const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");

const char *leak_suppressions(void)
{
	return "leak:ld-linux";
}

/* These keep the parameter names of their headers. */
void *malloc(size_t size)
{
	return strikes(ALLOCATION) ? no_memory() : sanitized_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	bool fails = !is_for_event_loop(__builtin_return_address(0), size) && strikes(ALLOCATION);

	return fails ? no_memory() : sanitized_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return strikes(ALLOCATION) ? no_memory() : sanitized_realloc(ptr, size);
}

/* AddressSanitizer calls this as each thread starts, and aborts if it cannot allocate. */
int pthread_getattr_np(pthread_t th, pthread_attr_t *attr)
{
	is_excused = true;

	int result = plain_getattr(th, attr);

	is_excused = false;
	return result;
}

int sqlite3_step(sqlite3_stmt *statement)
{
	int (*step)(sqlite3_stmt *) = dlsym(RTLD_NEXT, "sqlite3_step");

	if (strikes(STATEMENT))
		return SQLITE_IOERR;

	int result = step(statement);

	return strikes(STATEMENT_RESULT) ? SQLITE_IOERR : result;
}

int PQsendQueryPrepared(PGconn *conn, const char *stmtName, int nParams,
			const char *const *paramValues, const int *paramLengths,
			const int *paramFormats, int resultFormat)
{
	__typeof__(PQsendQueryPrepared) *send = dlsym(RTLD_NEXT, "PQsendQueryPrepared");

	return !strikes(STATEMENT) &&
	       send(conn, stmtName, nParams, paramValues, paramLengths, paramFormats, resultFormat);
}

ExecStatusType PQresultStatus(const PGresult *res)
{
	__typeof__(PQresultStatus) *status = dlsym(RTLD_NEXT, "PQresultStatus");

	return strikes(STATEMENT_RESULT) ? PGRES_FATAL_ERROR : status(res);
}
