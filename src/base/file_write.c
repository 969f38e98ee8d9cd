#include "base/file_write.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int wr_fail_on_path(const char *path)
{
	return wr_fail(WR_UNAVAILABLE, "%s: %s", path, strerror(errno));
}

int wr_folder_make_above(char *path, mode_t mode)
{
	int status = WR_OK;

	for (char *slash = path; status == WR_OK && (slash = strchr(slash + 1, '/')) != NULL;) {
		*slash = '\0';
		if (mkdir(path, mode) != 0 && errno != EEXIST)
			status = wr_fail_on_path(path);
		*slash = '/';
	}
	return status;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
	(void)facts;
	(void)type;
	(void)place;
	remove(path);
	return 0;
}

void wr_folder_remove(const char *folder)
{
	nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int wr_folder_sync(const char *folder)
{
	int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int status = descriptor >= 0 && fsync(descriptor) == 0 ? WR_OK : wr_fail_on_path(folder);

	if (descriptor >= 0)
		close(descriptor);
	return status;
}

static int write_in_place(const char *path, const char *text)
{
	int descriptor = open(path, O_WRONLY | O_CLOEXEC);

	if (descriptor < 0)
		return wr_fail_on_path(path);

	int status = dprintf(descriptor, "%s", text) < 0 ? wr_fail_on_path(path) : WR_OK;

	close(descriptor);
	return status;
}

static int write_beside(struct wr_arena *arena, const char *path, const char *text, mode_t mode)
{
	char *draft = wr_arena_printf(arena, "%s.XXXXXX", path);

	if (draft == NULL)
		return wr_no_memory();

	int descriptor = mkostemp(draft, O_CLOEXEC);
	int status = WR_OK;

	if (descriptor < 0)
		return wr_fail_on_path(path);
	if (dprintf(descriptor, "%s", text) < 0 || fchmod(descriptor, mode) != 0 ||
	    fsync(descriptor) != 0 || rename(draft, path) != 0) {
		status = wr_fail_on_path(path);
		unlink(draft);
	}
	close(descriptor);
	return status;
}

int wr_file_replace(struct wr_arena *arena, const char *path, const char *text, mode_t mode)
{
	char real[PATH_MAX];
	struct stat about;

	if (stat(path, &about) != 0)
		return write_beside(arena, path, text, mode);
	if (!S_ISREG(about.st_mode))
		return write_in_place(path, text);
	if (realpath(path, real) == NULL)
		return wr_fail_on_path(path);
	return write_beside(arena, real, text, about.st_mode & 0777);
}
