#include "store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file_write.h"
#include "base/text.h"

#define SECRET_FILE "secret"
#define SECRET_LENGTH (2 * WR_HASH_SIZE)

int wr_tenant_check(const char *name)
{
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	if (length > 0 && length < WR_TENANT_SIZE && name[length] == '\0')
		return WR_OK;
	return wr_fail(
		WR_INVALID,
		"a tenant's name is 1 to 63 lower-case letters, digits, dashes and underscores, "
		"not \"%.80s\"",
		name);
}

/* Leaves room for the suffixes that SQLite adds. "./" keeps it from reading a name as a URI. */
static int locate(char out[PATH_MAX], const char *folder, const char *name, const char *suffix)
{
	const char *start = strncmp(folder, "file:", strlen("file:")) == 0 ? "./" : "";

	if (folder[0] == '\0')
		return wr_fail(WR_INVALID, "the state folder's name is empty");
	if (snprintf(out, PATH_MAX, "%s%s/%s%s", start, folder, name, suffix) > PATH_MAX - 16)
		return wr_fail(WR_INVALID, "the state folder's path is too long");
	return WR_OK;
}

static int make_folders(const char *folder)
{
	char path[PATH_MAX];
	int status = locate(path, folder, "", "");

	return status == WR_OK ? wr_folder_make_above(path, 0700) : status;
}

/* The file appears whole or not at all, and one that another process made first is kept. */
static int write_once(const char *folder, const char *name, const char *text)
{
	char draft[PATH_MAX];
	char path[PATH_MAX];
	int status = locate(draft, folder, name, ".XXXXXX");

	if (status == WR_OK)
		status = locate(path, folder, name, "");
	if (status != WR_OK || access(path, F_OK) == 0)
		return status;

	int descriptor = mkostemp(draft, O_CLOEXEC);

	if (descriptor < 0)
		return wr_fail_on_path(folder);
	if (dprintf(descriptor, "%s\n", text) < 0 || fsync(descriptor) != 0 ||
	    (link(draft, path) != 0 && errno != EEXIST))
		status = wr_fail_on_path(path);
	close(descriptor);
	unlink(draft);
	return status == WR_OK ? wr_folder_sync(folder) : status;
}

static bool holds_a_ledger(const char *folder)
{
	DIR *listing = opendir(folder);
	bool found = false;

	if (listing == NULL)
		return false;
	for (const struct dirent *file; !found && (file = readdir(listing)) != NULL;)
		found = wr_text_matches("*.db", file->d_name);
	closedir(listing);
	return found;
}

int wr_folder_create(const char *folder)
{
	struct wr_hash secret;
	char text[SECRET_LENGTH + 1];
	int status = make_folders(folder);

	/* A new secret beside old ledgers would only hide the fact that theirs is lost. */
	if (status != WR_OK || holds_a_ledger(folder))
		return status;

	status = write_once(folder, ".gitignore", "*");
	if (status == WR_OK)
		status = wr_random(&secret, sizeof(secret));
	if (status == WR_OK)
		status = write_once(folder, SECRET_FILE,
				    wr_hex_encode(text, &secret, sizeof(secret)));
	wr_wipe(&secret, sizeof(secret));
	wr_wipe(text, sizeof(text));
	return status;
}

static int read_secret(struct wr_hash *out, int descriptor, const char *path)
{
	char text[SECRET_LENGTH + 4] = {0};
	struct stat file;

	if (fstat(descriptor, &file) != 0)
		return wr_fail_on_path(path);
	if ((file.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
		return wr_fail(WR_UNAVAILABLE,
			       "other users can reach the secret; run: chmod 600 %s", path);
	}
	if (read(descriptor, text, sizeof(text) - 1) < 0)
		return wr_fail_on_path(path);
	text[strcspn(text, "\r\n")] = '\0';

	bool sound = wr_hex_decode(out, sizeof(*out), text);

	wr_wipe(text, sizeof(text));
	return sound ? WR_OK : wr_fail(WR_DAMAGED, "%s: a secret is 64 hex digits", path);
}

int wr_folder_read_secret(struct wr_hash *out, const char *folder)
{
	char path[PATH_MAX];
	int status = locate(path, folder, SECRET_FILE, "");

	if (status != WR_OK)
		return status;

	int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0 && errno != ENOENT)
		return wr_fail_on_path(path);
	if (descriptor < 0 && holds_a_ledger(folder))
		return wr_fail(WR_UNAVAILABLE, "%s is missing; restore it from your own copy",
			       path);
	if (descriptor < 0) {
		return wr_fail(
			WR_UNAVAILABLE,
			"there is no state in %s; run `warrant init`, or name it with --state",
			folder);
	}
	status = read_secret(out, descriptor, path);
	close(descriptor);
	return status;
}

int wr_folder_open_store(struct wr_store **out, const char *folder, const char *tenant, bool create)
{
	char path[PATH_MAX];
	int status = wr_tenant_check(tenant);

	if (status == WR_OK)
		status = locate(path, folder, tenant, ".db");
	if (status != WR_OK)
		return status;
	status = wr_sqlite_open(out, path, create);
	if (status == WR_NOT_FOUND) {
		return wr_fail(status,
			       "%s has no ledger for the tenant \"%s\"; `warrant init` or "
			       "`warrant policy apply` makes one",
			       folder, tenant);
	}
	return status == WR_OK ? WR_OK : wr_fail_within(status, "%s", path);
}

int wr_folder_tenants(struct wr_texts *out, struct wr_arena *arena, const char *folder)
{
	DIR *listing = opendir(folder);
	int status = WR_OK;

	if (listing == NULL)
		return wr_fail_on_path(folder);
	for (const struct dirent *file; status == WR_OK && (file = readdir(listing)) != NULL;) {
		size_t length = strcspn(file->d_name, ".");

		if (strcmp(file->d_name + length, ".db") != 0)
			continue;

		const char *name = wr_arena_copy(arena, file->d_name, length);

		if (name == NULL || wr_tenant_check(name) == WR_OK)
			status = wr_texts_add(out, arena, name);
	}
	closedir(listing);
	return status;
}
