/* A host program can lose SQLite's locks, by fork() or by closing a descriptor of the files. */
#include "unit.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/sqlite.h"

/* Where SQLite marks an index as in use. */
#define IN_USE_BYTE 128

/* A user whom a file's mode binds, as it does not bind root. */
#define NOBODY 65534

static struct wr_arena arena;
static const char *folder;
static const char *path;

struct child {
	pid_t id;
	int gate;
};

static const char *beside(const char *suffix)
{
	return wr_arena_printf(&arena, "%s%s", path, suffix);
}

static struct wr_store *connect_to_ledger(void)
{
	struct wr_store *store = NULL;

	assert_ok(wr_sqlite_open(&store, path, true));
	return store;
}

static int set_up(UNUSED void **state)
{
	folder = mkdtemp(wr_arena_string(&arena, "/tmp/warrant-pins-XXXXXX"));
	path = wr_arena_printf(&arena, "%s/a.db", folder);
	wr_sqlite_close(connect_to_ledger());
	return 0;
}

static int tear_down(UNUSED void **state)
{
	unlink(path);
	unlink(beside("-lock"));
	unlink(beside("-wal"));
	unlink(beside("-shm"));

	int result = rmdir(folder);

	wr_arena_free(&arena);
	return result;
}

/* As a redemption does, it succeeds only the first time. */
static bool spend(struct wr_store *store, const char *key)
{
	const char *value = NULL;
	bool is_spent = store->backend->begin(store, WR_WRITE) == WR_OK &&
			store->backend->state_get(&value, store, &arena, "spent", key) == WR_OK &&
			value == NULL &&
			store->backend->state_put(store, "spent", key, "yes") == WR_OK &&
			store->backend->commit(store) == WR_OK;

	store->backend->rollback(store);
	return is_spent;
}

static bool open_spend_and_close(const char *key)
{
	struct wr_store *store = NULL;

	if (wr_sqlite_open(&store, path, false) != WR_OK)
		return false;

	bool is_spent = spend(store, key);

	wr_sqlite_close(store);
	return is_spent;
}

static bool is_index_in_use(const char *name)
{
	struct flock lock = {.l_type = F_WRLCK, .l_start = IN_USE_BYTE, .l_len = 1};

	return fcntl(open(name, O_RDONLY), F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK;
}

/* The child inherits what is open now, and does its work in finish(). */
static struct child start(bool (*work)(const char *), const char *argument)
{
	int ends[2];
	char byte;

	assert_int_equal(pipe(ends), 0);

	pid_t id = fork();

	if (id == 0) {
		close(ends[1]);
		_exit(read(ends[0], &byte, 1) == 1 && work(argument) ? 0 : 1);
	}
	assert_true(id > 0);
	close(ends[0]);
	return (struct child){id, ends[1]};
}

static bool finish(struct child child)
{
	int status = 0;

	assert_int_equal(write(child.gate, "", 1), 1);
	close(child.gate);
	assert_int_equal(waitpid(child.id, &status, 0), child.id);
	assert_true(WIFEXITED(status));
	return WEXITSTATUS(status) == 0;
}

static void test_a_host_that_reads_the_files_still_shares_one_ledger(UNUSED void **state)
{
	struct child first = start(open_spend_and_close, "a");
	struct child second = start(open_spend_and_close, "b");
	struct child third = start(open_spend_and_close, "c");
	struct wr_store *store = connect_to_ledger();

	close(open(path, O_RDONLY));
	assert_true(finish(first));
	assert_true(finish(second));
	assert_false(spend(store, "b"));
	assert_true(spend(store, "c"));
	assert_false(finish(third));
	wr_sqlite_close(store);
}

/* Otherwise the next process to open the ledger truncates the index under this one. */
static void test_a_host_that_reads_the_index_is_still_seen_to_use_it(UNUSED void **state)
{
	struct child other = start(is_index_in_use, beside("-shm"));
	struct wr_store *store = connect_to_ledger();

	wr_sqlite_close(connect_to_ledger());
	close(open(beside("-shm"), O_RDONLY));
	assert_true(finish(other));
	wr_sqlite_close(store);
}

static void test_a_child_that_outlives_its_parents_connection_shares_one_ledger(UNUSED void **state)
{
	struct wr_store *store = connect_to_ledger();
	struct child child = start(open_spend_and_close, "a");

	wr_sqlite_close(store);
	store = connect_to_ledger();
	assert_true(finish(child));
	assert_false(spend(store, "a"));
	wr_sqlite_close(store);
}

static bool is_database_locked(const char *name)
{
	struct flock lock = {.l_type = F_WRLCK};

	return fcntl(open(name, O_RDONLY), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static void test_closing_leaves_the_locks_of_the_hosts_own_connection(UNUSED void **state)
{
	struct child other = start(is_database_locked, path);
	sqlite3 *own = NULL;

	assert_int_equal(sqlite3_open(path, &own), SQLITE_OK);
	assert_int_equal(sqlite3_exec(own, "SELECT * FROM head", NULL, NULL, NULL), SQLITE_OK);
	assert_true(open_spend_and_close("a"));
	assert_true(finish(other));
	sqlite3_close(own);
	assert_int_not_equal(access(beside("-wal"), F_OK), 0);

	/* That index is gone, and its successor must be pinned in its turn. */
	other = start(is_index_in_use, beside("-shm"));

	struct wr_store *store = connect_to_ledger();

	close(open(beside("-shm"), O_RDONLY));
	assert_true(finish(other));
	wr_sqlite_close(store);
}

/* The index is never synced, so after a power cut it can be older than the log. */
static bool spend_and_lose_power(const char *key)
{
	struct wr_store *store = NULL;
	char header[IN_USE_BYTE];

	if (wr_sqlite_open(&store, path, false) != WR_OK || !spend(store, "earlier"))
		return false;

	int index = open(beside("-shm"), O_RDWR);

	return pread(index, header, sizeof(header), 0) > 0 && spend(store, key) &&
	       pwrite(index, header, sizeof(header), 0) > 0;
}

static bool is_spent_for_a_mere_reader(const char *key)
{
	struct wr_store *store = NULL;
	const char *value = NULL;

	return (getuid() != 0 || setuid(NOBODY) == 0) &&
	       wr_sqlite_open(&store, path, false) == WR_OK &&
	       store->backend->begin(store, WR_READ) == WR_OK &&
	       store->backend->state_get(&value, store, &arena, "spent", key) == WR_OK &&
	       value != NULL;
}

static void test_read_only_files_give_all_that_their_log_holds(UNUSED void **state)
{
	static const char *const suffixes[] = {"", "-lock", "-wal", "-shm"};

	assert_true(finish(start(spend_and_lose_power, "a")));
	assert_int_equal(chmod(folder, 0755), 0);
	for (size_t i = 0; i < WR_COUNT(suffixes); i++)
		assert_int_equal(chmod(beside(suffixes[i]), 0444), 0);
	assert_true(finish(start(is_spent_for_a_mere_reader, "a")));
}

static int count_descriptors(void)
{
	DIR *listing = opendir("/proc/self/fd");
	int count = 0;

	assert_non_null(listing);
	while (listing != NULL && readdir(listing) != NULL)
		count++;
	if (listing != NULL)
		closedir(listing);
	return count;
}

static void test_the_last_to_close_leaves_no_log_and_no_descriptor(UNUSED void **state)
{
	int before = count_descriptors();
	struct wr_store *store = connect_to_ledger();

	assert_true(open_spend_and_close("a"));
	wr_sqlite_close(store);
	assert_int_not_equal(access(beside("-wal"), F_OK), 0);
	assert_int_equal(count_descriptors(), before);
}

static bool leaves_no_descriptor(const char *key)
{
	int before = count_descriptors();

	return open_spend_and_close(key) && count_descriptors() == before;
}

/* As when a command goes through all the tenants of a running server. */
static void test_closing_leaves_no_descriptor_while_another_process_is_open(UNUSED void **state)
{
	struct child command = start(leaves_no_descriptor, "a");
	struct wr_store *store = connect_to_ledger();

	assert_true(finish(command));
	wr_sqlite_close(store);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_the_last_to_close_leaves_no_log_and_no_descriptor),
		TEST(test_closing_leaves_no_descriptor_while_another_process_is_open),
		TEST(test_a_host_that_reads_the_files_still_shares_one_ledger),
		TEST(test_a_host_that_reads_the_index_is_still_seen_to_use_it),
		TEST(test_a_child_that_outlives_its_parents_connection_shares_one_ledger),
		TEST(test_closing_leaves_the_locks_of_the_hosts_own_connection),
		TEST(test_read_only_files_give_all_that_their_log_holds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
