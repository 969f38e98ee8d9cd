#include "hook/memo.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/crypto.h"
#include "base/file.h"
#include "base/file_write.h"
#include "base/json_write.h"
#include "base/time.h"

#define MOST_BYTES (2 * 1024 * 1024)

/* Without an id from the host, the arguments tell one use from another. */
static char *locate(struct wr_arena *arena, const char *folder, const struct wr_event *event)
{
	json_t *key = wr_json_keep(arena, json_pack("[i, s?, s, s?, O?]", (int)event->host,
						    event->session, event->tool, event->call,
						    event->call == NULL ? event->args : NULL));
	char digest[WR_HASH_HEX_SIZE];
	const char *text = NULL;

	if (key == NULL || wr_json_canonical(&text, arena, key) != WR_OK)
		return NULL;
	return wr_arena_printf(arena, "%s/%s", folder, wr_sha256_hex(digest, text));
}

/* A tool that never ran leaves its memo behind. */
static void sweep(const char *folder)
{
	int64_t oldest = (wr_time_now() - 2 * WR_DAY) / WR_SECOND;
	DIR *listing = opendir(folder);
	struct stat about;

	if (listing == NULL)
		return;
	for (const struct dirent *file; (file = readdir(listing)) != NULL;) {
		if (strlen(file->d_name) == 2 * WR_HASH_SIZE &&
		    fstatat(dirfd(listing), file->d_name, &about, 0) == 0 &&
		    about.st_mtime < oldest)
			unlinkat(dirfd(listing), file->d_name, 0);
	}
	closedir(listing);
}

int wr_memo_save(struct wr_arena *arena, const char *folder, const struct wr_event *event,
		 const json_t *memo)
{
	char *path = locate(arena, folder, event);
	const char *text = NULL;

	if (path == NULL || memo == NULL || wr_json_canonical(&text, arena, memo) != WR_OK)
		return wr_no_memory();
	if (access(folder, F_OK) != 0 && wr_folder_make_above(path, 0700) != WR_OK)
		return WR_UNAVAILABLE;

	/* A sweep looks at every memo, so only one save in sixteen pays for it. */
	if (path[strlen(path) - 1] == '0')
		sweep(folder);

	int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
	bool saved = descriptor >= 0 && dprintf(descriptor, "%s", text) >= 0;

	if (descriptor >= 0 && close(descriptor) != 0)
		saved = false;
	return saved ? WR_OK : wr_fail_on_path(folder);
}

int wr_memo_take(json_t **out, struct wr_arena *arena, const char *folder,
		 const struct wr_event *event)
{
	const char *path = locate(arena, folder, event);
	const char *text = NULL;

	*out = NULL;
	if (path == NULL)
		return wr_no_memory();
	if (access(path, F_OK) != 0)
		return WR_OK;

	int status = wr_file_read_text(&text, arena, path, MOST_BYTES);

	/* Of two processes with the same event, the one that removes the memo has it. */
	if (status != WR_OK || unlink(path) != 0)
		return status;
	return wr_json_parse(out, arena, text, strlen(text));
}
