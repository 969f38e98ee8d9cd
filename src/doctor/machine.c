/* The disk under the state folder, and the programs that warrant starts. */
#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "browse/page/process.h"
#include "doctor/checkup.h"

#define MEBIBYTE (1024 * 1024)

static const char shared_advice[] =
	"SQLite's locks and syncs need a local disk. Move the folder to one, or use --database";
static const char passing_advice[] =
	"Move the folder to a disk that lasts, and name it with --state";

static const struct file_system {
	uint32_t type;
	enum wr_health health;
	const char *name;
	const char *advice;
} file_systems[] = {
	{NFS_SUPER_MAGIC, WR_FAILING, "NFS", shared_advice},
	{SMB_SUPER_MAGIC, WR_FAILING, "SMB", shared_advice},
	{CIFS_SUPER_MAGIC, WR_FAILING, "SMB", shared_advice},
	{SMB2_SUPER_MAGIC, WR_FAILING, "SMB", shared_advice},
	{CEPH_SUPER_MAGIC, WR_FAILING, "CephFS", shared_advice},
	{AFS_FS_MAGIC, WR_FAILING, "AFS", shared_advice},
	{V9FS_MAGIC, WR_WORRYING, "9P, which may be shared", shared_advice},
	{FUSE_SUPER_MAGIC, WR_WORRYING, "FUSE, which may be remote", shared_advice},
	{TMPFS_MAGIC, WR_WORRYING, "tmpfs, which a restart empties", passing_advice},
	{RAMFS_MAGIC, WR_WORRYING, "ramfs, which a restart empties", passing_advice},
	{OVERLAYFS_SUPER_MAGIC, WR_WORRYING, "an overlay, which goes with its container",
	 passing_advice},
};

void wr_checkup_file_system(struct wr_checkup *checkup, const char *real_path, uint32_t type)
{
	for (size_t i = 0; i < WR_COUNT(file_systems); i++) {
		const struct file_system *known = &file_systems[i];

		if (known->type != type)
			continue;
		wr_checkup_note(checkup, "file-system", known->health, known->advice, "%s is on %s",
				real_path, known->name);
		return;
	}
	if (wr_text_after(real_path, "/tmp/") != NULL ||
	    wr_text_after(real_path, "/var/tmp/") != NULL)
		wr_checkup_note(checkup, "file-system", WR_WORRYING, passing_advice,
				"%s is among temporary files, which the system may remove",
				real_path);
	else
		wr_checkup_note(checkup, "file-system", WR_HEALTHY, NULL,
				"%s is on no network or temporary file system that warrant knows",
				real_path);
}

void wr_checkup_disk(struct wr_checkup *checkup, const char *folder)
{
	char real_path[PATH_MAX];
	struct statfs disk;

	if (realpath(folder, real_path) == NULL || statfs(folder, &disk) != 0) {
		wr_checkup_note(checkup, "disk", WR_UNCHECKED, NULL, "%s: %s", folder,
				strerror(errno));
		return;
	}

	int64_t space = (int64_t)disk.f_bavail * disk.f_frsize;
	enum wr_health health = WR_HEALTHY;

	if (space < checkup->wanted_space)
		health = space < checkup->wanted_space / 10 ? WR_FAILING : WR_WORRYING;
	wr_checkup_note(checkup, "disk", health,
			health == WR_HEALTHY ? NULL
					     : "Make room: with a full disk, nothing is granted",
			"%lld MiB are free", (long long)(space / MEBIBYTE));
	wr_checkup_file_system(checkup, real_path, (uint32_t)disk.f_type);
}

void wr_checkup_browser(struct wr_checkup *checkup, const char *given)
{
	static const char advice[] =
		"Only `warrant browse` needs Chromium: install it, or name it in WARRANT_CHROMIUM";
	const char *path = NULL;

	if (wr_browser_find(&path, checkup->arena, given) != WR_OK)
		wr_checkup_note(checkup, "browser", WR_WORRYING, advice,
				"there is none on the PATH");
	else if (strchr(path, '/') == NULL)
		wr_checkup_note(checkup, "browser", WR_UNCHECKED, NULL, "%s is not a path", path);
	else if (access(path, X_OK) != 0)
		wr_checkup_note(checkup, "browser", WR_WORRYING, advice, "%s: %s", path,
				strerror(errno));
	else
		wr_checkup_note(checkup, "browser", WR_HEALTHY, NULL, "%s", path);
}
