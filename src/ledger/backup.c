#include "ledger/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_write.h"
#include "ledger/verify.h"
#include "store/copy.h"
#include "store/sqlite_files.h"

int wr_backup_check_place(struct wr_arena *arena, const char *path, const char *state_folder)
{
	char *copy = wr_arena_string(arena, path);
	struct stat folder;
	struct stat state;

	if (copy == NULL)
		return wr_no_memory();
	if (stat(dirname(copy), &folder) == 0 && stat(state_folder, &state) == 0 &&
	    folder.st_dev == state.st_dev && folder.st_ino == state.st_ino)
		return wr_fail(WR_INVALID,
			       "%s is in the state folder, beside the secret; name another place",
			       path);
	return WR_OK;
}

int wr_backup_copy(struct wr_store *to, struct wr_store *from)
{
	struct wr_arena arena = {0};
	const char *note = NULL;
	int status = from->backend->head_get(&note, from, &arena);

	if (status == WR_OK && note != NULL)
		status = to->backend->head_put(to, note);
	if (status == WR_OK)
		status = wr_store_copy(to, from, 0);
	wr_arena_free(&arena);
	return status;
}

/* By its full path, which SQLite cannot take for a URI or for ":memory:". */
static int open_store(struct wr_store **out, const char *path, bool create)
{
	char full[PATH_MAX];
	struct stat file;

	if (realpath(path, full) == NULL || stat(full, &file) != 0 || access(full, R_OK) != 0)
		return wr_fail(WR_INVALID, "%s", strerror(errno));
	if (!S_ISREG(file.st_mode))
		return wr_fail(WR_INVALID, "a backup must be a regular file");
	return wr_sqlite_open_backup(out, full, create);
}

static int fill(const char *draft, struct wr_store *from)
{
	struct wr_store *to = NULL;
	int status = open_store(&to, draft, true);

	if (status != WR_OK)
		return status;
	status = to->backend->begin(to, WR_WRITE);
	if (status == WR_OK)
		status = wr_backup_copy(to, from);
	if (status == WR_OK)
		status = to->backend->commit(to);
	to->backend->close(to);
	return status;
}

int wr_backup_draft(const char **draft, struct wr_arena *arena, struct wr_store *from,
		    const char *path)
{
	char *name = wr_arena_printf(arena, "%s.partial-XXXXXX", path);

	if (name == NULL)
		return wr_no_memory();

	int descriptor = mkostemp(name, O_CLOEXEC);

	if (descriptor < 0)
		return wr_fail_on_path(path);
	close(descriptor);

	int status = fill(name, from);

	if (status != WR_OK) {
		unlink(name);
		return wr_fail_within(status, "copying the ledger to %s", path);
	}
	*draft = name;
	return WR_OK;
}

int wr_backup_publish(const char *draft, const char *path)
{
	char copy[PATH_MAX];

	if (rename(draft, path) != 0)
		return wr_fail_on_path(path);
	snprintf(copy, sizeof(copy), "%s", path);
	return wr_folder_sync(dirname(copy));
}

static int verify(struct wr_ledger *ledger, const struct wr_progress *progress)
{
	struct wr_buffer report = {.arena = &ledger->scratch};
	json_t *result = NULL;
	int status = wr_ledger_load_head(ledger);

	if (status == WR_DAMAGED)
		return wr_fail(status, "its checkpoint does not hold: it is damaged, or was made "
				       "under another secret than this state folder's");
	if (status == WR_OK)
		status = wr_ledger_verify(&report, ledger, NULL, progress);
	if (status == WR_OK)
		status = wr_json_parse(&result, &ledger->scratch, report.data, report.length);
	if (status == WR_OK && !wr_json_is_true(result, "ok"))
		return wr_fail(WR_DAMAGED, "it does not verify: %s",
			       wr_json_text(result, "problem"));
	return status;
}

int wr_backup_open(struct wr_ledger **out, const char *path, const struct wr_hash *secret,
		   const struct wr_progress *progress)
{
	struct wr_store *store = NULL;
	struct wr_ledger *ledger = NULL;
	int status = open_store(&store, path, false);

	if (status == WR_OK)
		status = wr_ledger_open(&ledger, store, secret);
	if (status == WR_OK)
		status = wr_ledger_begin(ledger, WR_READ);
	if (status == WR_OK)
		status = verify(ledger, progress);
	if (status != WR_OK) {
		wr_ledger_close(ledger);
		return status;
	}
	*out = ledger;
	return WR_OK;
}
