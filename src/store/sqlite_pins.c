/*
 * SQLite tells that a ledger is in use by POSIX locks. A process loses those when it closes any
 * descriptor of the file, and a child of fork() believes that it has its parent's. The next process
 * to close the ledger then deletes a log that is still being written, and there are two histories
 * in which to spend each warrant.
 *
 * A pin holds the same bytes with locks of an open file description, which survive both. Closing
 * its own descriptors would drop POSIX locks too, so a process has one pin for each ledger.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/sqlite.h"

/* The database's shared range, and the byte that says that the log's index is in use. */
#define SHARED_START 0x40000002
#define SHARED_LENGTH 510
#define IN_USE_BYTE 128

struct wr_sqlite_pin {
	struct wr_sqlite_pin *next;
	dev_t device;
	ino_t inode;
	size_t users;
	bool is_inherited; /* a parent or a child may depend on these very locks */
	int database;
	int index;
};

static pthread_mutex_t pins_lock = PTHREAD_MUTEX_INITIALIZER;
static struct wr_sqlite_pin *pins;

static void before_fork(void)
{
	pthread_mutex_lock(&pins_lock);
	for (struct wr_sqlite_pin *pin = pins; pin != NULL; pin = pin->next)
		pin->is_inherited = true;
}

static void after_fork(void)
{
	pthread_mutex_unlock(&pins_lock);
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork, after_fork);
}

static struct wr_sqlite_pin *pin_of(const struct stat *file)
{
	struct wr_sqlite_pin *pin = pins;

	while (pin != NULL && (pin->device != file->st_dev || pin->inode != file->st_ino))
		pin = pin->next;
	if (pin != NULL)
		return pin;

	pin = malloc(sizeof(*pin));
	if (pin == NULL)
		return NULL;
	*pin = (struct wr_sqlite_pin){pins, file->st_dev, file->st_ino, .database = -1,
				      .index = -1};
	pins = pin;
	return pin;
}

int wr_sqlite_join_pin(struct wr_sqlite *sqlite)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct stat file;

	if (stat(sqlite3_db_filename(sqlite->database, "main"), &file) != 0)
		return wr_sqlite_cannot_lock(errno);
	pthread_once(&once, watch_forks);
	pthread_mutex_lock(&pins_lock);
	sqlite->pin = pin_of(&file);
	if (sqlite->pin != NULL)
		sqlite->pin->users++;
	pthread_mutex_unlock(&pins_lock);
	return sqlite->pin != NULL ? WR_OK : wr_no_memory();
}

static bool set_locks(const struct wr_sqlite_pin *pin, short type)
{
	struct flock shared = {.l_type = type, .l_start = SHARED_START, .l_len = SHARED_LENGTH};
	struct flock in_use = {.l_type = type, .l_start = IN_USE_BYTE, .l_len = 1};

	return fcntl(pin->database, F_OFD_SETLK, &shared) == 0 &&
	       fcntl(pin->index, F_OFD_SETLK, &in_use) == 0;
}

/* An idle pin can outlast the index, which the last connection anywhere deletes. */
static bool keep_open(int *descriptor, const char *database, const char *suffix)
{
	char path[PATH_MAX];
	struct stat file;

	if (*descriptor >= 0 && (fstat(*descriptor, &file) != 0 || file.st_nlink > 0))
		return true;
	if (*descriptor >= 0)
		close(*descriptor);
	snprintf(path, sizeof(path), "%s%s", database, suffix);
	*descriptor = open(path, O_RDONLY | O_CLOEXEC);
	return *descriptor >= 0;
}

int wr_sqlite_hold_pin(struct wr_sqlite *sqlite)
{
	const char *path = sqlite3_db_filename(sqlite->database, "main");
	struct wr_sqlite_pin *pin = sqlite->pin;
	sqlite3_file *log = NULL;
	int status = WR_OK;

	/* Another tool may have turned the log off, and then a shared lock stops every commit. */
	sqlite3_file_control(sqlite->database, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &log);
	if (log == NULL || log->pMethods == NULL)
		return WR_OK;

	/* A mere reader cannot rebuild a stale index, and trusts any that seems to be in use. */
	if (sqlite3_db_readonly(sqlite->database, "main"))
		return WR_OK;

	pthread_mutex_lock(&pins_lock);
	if (!keep_open(&pin->database, path, "") || !keep_open(&pin->index, path, "-shm") ||
	    !set_locks(pin, F_RDLCK))
		status = wr_sqlite_cannot_lock(errno);
	pthread_mutex_unlock(&pins_lock);
	return status;
}

void wr_sqlite_leave_pin(struct wr_sqlite *sqlite)
{
	struct wr_sqlite_pin *pin = sqlite->pin;

	if (pin == NULL)
		return;
	pthread_mutex_lock(&pins_lock);
	if (--pin->users == 0 && !pin->is_inherited && pin->index >= 0)
		set_locks(pin, F_UNLCK);
	pthread_mutex_unlock(&pins_lock);
}

static bool may_have_other_descriptor(const struct wr_sqlite_pin *pin)
{
	DIR *listing = opendir("/proc/self/fd");
	bool found = false;

	if (listing == NULL)
		return true;
	for (const struct dirent *entry; !found && (entry = readdir(listing)) != NULL;) {
		int descriptor = (int)strtol(entry->d_name, NULL, 10);
		struct stat file;

		found = descriptor != pin->database && fstat(descriptor, &file) == 0 &&
			file.st_dev == pin->device && file.st_ino == pin->inode;
	}
	closedir(listing);
	return found;
}

/* Any other lock on the file may be that of the host's own connection, if it has the file open. */
static bool is_needed(const struct wr_sqlite_pin *pin)
{
	struct flock any = {.l_type = F_WRLCK};

	return pin->users > 0 ||
	       (pin->database >= 0 && fcntl(pin->database, F_OFD_GETLK, &any) == 0 &&
		any.l_type != F_UNLCK && may_have_other_descriptor(pin));
}

void wr_sqlite_sweep_pins(void)
{
	pthread_mutex_lock(&pins_lock);
	for (struct wr_sqlite_pin **place = &pins; *place != NULL;) {
		struct wr_sqlite_pin *pin = *place;

		if (is_needed(pin)) {
			place = &pin->next;
			continue;
		}
		*place = pin->next;
		if (pin->database >= 0)
			close(pin->database);
		if (pin->index >= 0)
			close(pin->index);
		free(pin);
	}
	pthread_mutex_unlock(&pins_lock);
}
