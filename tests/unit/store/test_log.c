/* Copying SQLite's log into the database, while another connection writes. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/sqlite.h"

#define ROW_BYTES 3000 /* so that each has a page */

static struct wr_arena arena;
static const char *folder;
static const char *path;
static struct wr_sqlite *copier;
static struct wr_sqlite *writer;
static sqlite3_io_methods methods; /* of the copier's file, before a test changed them */
static int64_t row_count;
static int copied_pages;

static struct wr_sqlite *connect_to_ledger(void)
{
	struct wr_store *store = NULL;

	assert_ok(wr_sqlite_open(&store, path, true));
	return (struct wr_sqlite *)store;
}

static int set_up(UNUSED void **state)
{
	folder = mkdtemp(wr_arena_string(&arena, "/tmp/warrant-log-XXXXXX"));
	path = wr_arena_printf(&arena, "%s/a.db", folder);
	copier = connect_to_ledger();
	writer = connect_to_ledger();
	methods = copier->scrubber.methods;
	row_count = 0;
	copied_pages = 0;
	return 0;
}

static void begin_with_rows(struct wr_sqlite *sqlite, int count)
{
	static const struct wr_hash hash;
	char entry[ROW_BYTES + 1] = "";

	memset(entry, 'e', ROW_BYTES);
	assert_ok(wr_sqlite_begin(&sqlite->store, WR_WRITE));
	for (int i = 0; i < count; i++) {
		struct wr_row row = {row_count++, entry, "{}", &hash, 1};

		assert_ok(wr_sqlite_backend.row_append(&sqlite->store, &row));
	}
}

static void commit_rows(struct wr_sqlite *sqlite, int count)
{
	begin_with_rows(sqlite, count);
	assert_ok(wr_sqlite_commit(&sqlite->store));
}

/* With every connection closed, the log is gone and the database stands alone. */
static void assert_no_row_is_lost(void)
{
	struct wr_row row;

	wr_sqlite_close(&copier->store);
	wr_sqlite_close(&writer->store);
	copier = connect_to_ledger();
	writer = connect_to_ledger();
	assert_ok(wr_sqlite_begin(&writer->store, WR_READ));
	for (int64_t index = 0; index < row_count; index++)
		assert_ok(wr_sqlite_backend.row_get(&row, &writer->store, &arena, index));
}

static int tear_down(UNUSED void **state)
{
	wr_sqlite_close(&copier->store);
	wr_sqlite_close(&writer->store);
	unlink(path);
	unlink(wr_arena_printf(&arena, "%s-lock", path));
	unlink(wr_arena_printf(&arena, "%s-purge", path));

	int result = rmdir(folder);

	wr_arena_free(&arena);
	return result;
}

static void commit_if_open(void)
{
	if (!sqlite3_get_autocommit(writer->database))
		assert_ok(wr_sqlite_commit(&writer->store));
}

/* A copy calls this once it has read the log's header, and before it looks at what is copied. */
static int commit_at_the_worst_moment(sqlite3_file *file, sqlite3_int64 offset, void *page)
{
	commit_if_open();
	return methods.xUnfetch(file, offset, page);
}

static void test_a_commit_that_restarts_the_log_during_a_purge_is_kept(UNUSED void **state)
{
	commit_rows(writer, 30);
	assert_int_equal(sqlite3_wal_checkpoint(writer->database, NULL), SQLITE_OK);
	begin_with_rows(writer, 1);

	copier->scrubber.methods.xUnfetch = commit_at_the_worst_moment;
	assert_int_equal(mknod(copier->purge_marker, S_IFREG | 0600, 0), 0);
	wr_sqlite_purge_if_owed(copier);
	commit_if_open();

	commit_rows(writer, 60);
	assert_no_row_is_lost();
}

static int write_with_writers_shut_out(sqlite3_file *file, const void *bytes, int length,
				       sqlite3_int64 offset)
{
	assert_int_not_equal(flock(writer->turnstile, LOCK_EX | LOCK_NB), 0);
	copied_pages++;
	return methods.xWrite(file, bytes, length, offset);
}

static void assert_log_is_under(off_t megabytes)
{
	struct stat log;

	assert_int_equal(stat(wr_arena_printf(&arena, "%s-wal", path), &log), 0);
	assert_in_range(log.st_size, 1, megabytes * 1000 * 1000);
}

static void test_the_log_stays_short_and_no_writer_starts_during_a_copy(UNUSED void **state)
{
	copier->scrubber.methods.xWrite = write_with_writers_shut_out;
	for (int i = 0; i < 35; i++)
		commit_rows(copier, 100);
	copier->scrubber.methods = methods;

	assert_in_range(copied_pages, 2500, 3600);
	assert_log_is_under(7);
	commit_rows(writer, 1);
	assert_no_row_is_lost();
}

static void test_the_log_stays_short_though_no_connection_appends_many_rows(UNUSED void **state)
{
	for (int i = 0; i < 12; i++) {
		struct wr_sqlite *passing = connect_to_ledger();

		commit_rows(passing, 500);
		wr_sqlite_close(&passing->store);
	}
	assert_log_is_under(19);
	assert_no_row_is_lost();
}

static void test_a_copy_that_finds_a_writer_waiting_is_left_to_a_later_commit(UNUSED void **state)
{
	copier->scrubber.methods.xWrite = write_with_writers_shut_out;
	begin_with_rows(copier, 1600);
	assert_int_equal(flock(writer->turnstile, LOCK_EX | LOCK_NB), 0);
	assert_ok(wr_sqlite_commit(&copier->store));
	assert_int_equal(copied_pages, 0);

	assert_int_equal(flock(writer->turnstile, LOCK_UN), 0);
	commit_rows(copier, 1);
	copier->scrubber.methods = methods;
	assert_in_range(copied_pages, 1600, 1700);
	assert_no_row_is_lost();
}

/* As between two busy processes, where each commit finds the other in the turnstile. */
static void commit_with_a_writer_waiting(int count)
{
	begin_with_rows(copier, count);
	assert_int_equal(flock(writer->turnstile, LOCK_EX | LOCK_NB), 0);
	assert_ok(wr_sqlite_commit(&copier->store));
	wr_sqlite_rollback(&copier->store);
	assert_int_equal(flock(writer->turnstile, LOCK_UN), 0);
}

static void test_the_log_stays_short_though_a_writer_is_always_waiting(UNUSED void **state)
{
	copier->scrubber.methods.xWrite = write_with_writers_shut_out;
	for (int i = 0; i < 25; i++)
		commit_with_a_writer_waiting(100);
	copier->scrubber.methods = methods;

	assert_log_is_under(7);
	assert_no_row_is_lost();
}

static void test_an_owed_purge_happens_though_a_writer_is_always_waiting(UNUSED void **state)
{
	assert_int_equal(mknod(copier->purge_marker, S_IFREG | 0600, 0), 0);
	commit_with_a_writer_waiting(1);
	commit_with_a_writer_waiting(1);
	assert_int_not_equal(access(copier->purge_marker, F_OK), 0);
	assert_no_row_is_lost();
}

/* A disk that drops what it was given since the last sync, and reports that only once. */
static int drop_page(sqlite3_file *file, UNUSED const void *bytes, int length, sqlite3_int64 offset)
{
	static const char zeros[4096];

	copied_pages++;
	return methods.xWrite(file, zeros, length, offset);
}

static int fail_sync(UNUSED sqlite3_file *file, UNUSED int flags)
{
	return SQLITE_IOERR_FSYNC;
}

static void test_a_failed_sync_loses_no_page_of_an_earlier_partial_copy(UNUSED void **state)
{
	struct wr_store *reader = &writer->store;
	struct wr_row row;

	commit_rows(copier, 30);
	assert_ok(wr_sqlite_begin(reader, WR_READ));
	assert_ok(wr_sqlite_backend.row_get(&row, reader, &arena, 0));

	copier->scrubber.methods.xWrite = drop_page;
	copier->scrubber.methods.xSync = fail_sync;
	commit_rows(copier, 1600);
	assert_in_range(copied_pages, 30, 60);
	wr_sqlite_rollback(reader);
	assert_false(wr_sqlite_empty_log(copier, 0));

	copier->scrubber.methods = methods;
	assert_true(wr_sqlite_empty_log(copier, 0));
	assert_no_row_is_lost();
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_a_commit_that_restarts_the_log_during_a_purge_is_kept),
		TEST(test_the_log_stays_short_and_no_writer_starts_during_a_copy),
		TEST(test_the_log_stays_short_though_no_connection_appends_many_rows),
		TEST(test_a_copy_that_finds_a_writer_waiting_is_left_to_a_later_commit),
		TEST(test_the_log_stays_short_though_a_writer_is_always_waiting),
		TEST(test_an_owed_purge_happens_though_a_writer_is_always_waiting),
		TEST(test_a_failed_sync_loses_no_page_of_an_earlier_partial_copy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
