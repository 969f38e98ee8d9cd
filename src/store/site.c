#include "store/site.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "store/postgres.h"
#include "store/retirement.h"

#define MARK_FILE "uses-postgresql"
#define SECRET_FILE "secret"

static bool is_missing(const char *folder, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* A folder that cannot take the mark cannot take a SQLite file either, so failure is harmless. */
void wr_site_mark(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" MARK_FILE, folder);

	int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (descriptor >= 0)
		close(descriptor);
}

/* Passes on an open store, or closes it after a failure. */
static int hand_over(struct wr_store **out, struct wr_store *store, int status)
{
	if (status == WR_OK)
		*out = store;
	else if (store != NULL)
		store->backend->close(store);
	return status;
}

/* WR_NOT_FOUND for a store with no head, and WR_REFUSED for one whose ledger has moved away. */
static int check_is_live(bool *is_leaving, struct wr_store *store)
{
	struct wr_arena arena = {0};
	struct wr_retirement retirement = {WR_LIVE};
	const char *head = NULL;
	int status = store->backend->begin(store, WR_READ);

	if (status == WR_OK)
		status = store->backend->head_get(&head, store, &arena);
	if (status == WR_OK && head == NULL)
		status = wr_fail(WR_NOT_FOUND, "there is no ledger");
	if (status == WR_OK)
		status = wr_retirement_read(&retirement, &arena, head);
	if (status == WR_OK && wr_retirement_check(head) != WR_OK)
		status = WR_REFUSED;
	if (is_leaving != NULL)
		*is_leaving = retirement.residence == WR_LEAVING;
	store->backend->rollback(store);
	wr_arena_free(&arena);
	return status;
}

static int open_file(struct wr_store **out, const struct wr_site *site, const char *tenant,
		     bool create)
{
	struct wr_store *store = NULL;

	if (site->migrating || is_missing(site->folder, MARK_FILE))
		return wr_folder_open_store(out, site->folder, tenant, create);

	int status = wr_folder_open_store(&store, site->folder, tenant, false);

	if (status == WR_OK)
		status = check_is_live(NULL, store);
	if (status == WR_REFUSED)
		status = WR_UNAVAILABLE;
	if (status == WR_NOT_FOUND) {
		wr_error_set(
			"%s belongs to a PostgreSQL database, and has no ledger of its own for "
			"the tenant \"%s\"; give --database, or set WARRANT_DATABASE",
			site->folder, tenant);
	}
	return hand_over(out, store, status);
}

static int require_ledger(struct wr_store *store)
{
	bool exists = false;
	int status = wr_postgres_has_ledger(&exists, store);

	return status == WR_OK && !exists ? WR_NOT_FOUND : status;
}

/* A new ledger would have fresh budgets, and the old one would go on beside it, or be stranded. */
static int refuse_twin_of_file(struct wr_store *database, const struct wr_site *site,
			       const char *tenant)
{
	struct wr_store *file = NULL;
	bool is_leaving = false;
	int status = wr_folder_open_store(&file, site->folder, tenant, false);

	if (status == WR_OK) {
		status = check_is_live(&is_leaving, file);
		file->backend->close(file);
	}
	if (status == WR_OK) {
		return wr_fail(WR_REFUSED,
			       "%s has the ledger of the tenant \"%s\" in SQLite; `warrant migrate "
			       "--to URL` moves it to the database",
			       site->folder, tenant);
	}
	if (!is_leaving)
		return status == WR_NOT_FOUND || status == WR_REFUSED ? WR_OK : status;

	status = require_ledger(database);
	if (status != WR_NOT_FOUND)
		return status;
	return wr_fail(
		WR_REFUSED,
		"the ledger of the tenant \"%s\" is moving to a database from %s; if `warrant "
		"migrate` was interrupted, run it again",
		tenant, site->folder);
}

static void take_fingerprint(struct wr_hash *out, const struct wr_hash *secret)
{
	wr_derive_key(out, secret, "warrant/site", "fingerprint");
}

static int install(struct wr_store *store, struct wr_hash *secret, const char *folder)
{
	struct wr_hash fingerprint;
	int status = wr_folder_create(folder);

	if (status == WR_OK)
		status = wr_folder_read_secret(secret, folder);
	if (status != WR_OK)
		return status;
	take_fingerprint(&fingerprint, secret);
	return wr_postgres_install(store, &fingerprint);
}

static int refuse_secret(const char *folder, const char *problem)
{
	return wr_fail(WR_UNAVAILABLE,
		       "%s/" SECRET_FILE " %s; copy the file `" SECRET_FILE "` from the state "
		       "folder that first used this database, or restore it from your own "
		       "copy, with mode 600",
		       folder, problem);
}

static int read_matching_secret(struct wr_hash *out, const char *folder,
				const struct wr_hash *expected)
{
	struct wr_hash fingerprint;

	if (is_missing(folder, SECRET_FILE))
		return refuse_secret(folder, "is missing, and the database has a secret already");

	int status = wr_folder_read_secret(out, folder);

	if (status != WR_OK)
		return status;
	take_fingerprint(&fingerprint, out);
	if (!wr_hash_equal(&fingerprint, expected))
		return refuse_secret(folder, "is not the secret of this database's ledgers");
	return WR_OK;
}

/* Makes sure that the database and the folder belong together. */
static int join(struct wr_store *store, struct wr_hash *secret, const char *folder, bool create)
{
	struct wr_hash expected;
	int status = wr_postgres_fingerprint(&expected, store);

	if (status == WR_NOT_FOUND && create) {
		status = install(store, secret, folder);
		if (status == WR_OK)
			status = wr_postgres_fingerprint(&expected, store);
	}
	return status == WR_OK ? read_matching_secret(secret, folder, &expected) : status;
}

/* A URL that was left set after a move does not tie the folder to the database again. */
static void mark_unless_moved_out(struct wr_store *store, const char *folder)
{
	if (is_missing(folder, MARK_FILE) && check_is_live(NULL, store) != WR_REFUSED)
		wr_site_mark(folder);
}

/* With no `secret`, the caller has joined the database before. */
static int open_database(struct wr_store **out, struct wr_hash *secret, const struct wr_site *site,
			 const char *tenant, bool create)
{
	struct wr_store *store = NULL;
	int status = wr_postgres_open(&store, site->database, tenant, site->unhurried);

	if (status == WR_OK && create && !site->migrating)
		status = refuse_twin_of_file(store, site, tenant);
	if (status == WR_OK && secret != NULL)
		status = join(store, secret, site->folder, create);
	if (status == WR_OK && !create)
		status = require_ledger(store);
	if (status == WR_OK && secret != NULL && !site->migrating)
		mark_unless_moved_out(store, site->folder);
	if (status == WR_NOT_FOUND) {
		wr_error_set("the database has no ledger for the tenant \"%s\"; `warrant init` or "
			     "`warrant policy apply` makes one, and `warrant migrate` moves one in",
			     tenant);
	}
	return hand_over(out, store, status);
}

int wr_site_open(struct wr_store **out, struct wr_hash *secret, const struct wr_site *site,
		 const char *tenant, bool create)
{
	int status = wr_tenant_check(tenant);

	if (status == WR_OK && site->folder[0] == '\0')
		status = wr_fail(WR_INVALID, "the state folder's name is empty");
	if (status == WR_OK && site->database != NULL)
		return open_database(out, secret, site, tenant, create);
	if (status == WR_OK && create && is_missing(site->folder, MARK_FILE))
		status = wr_folder_create(site->folder);
	if (status == WR_OK)
		status = wr_folder_read_secret(secret, site->folder);
	return status == WR_OK ? open_file(out, site, tenant, create) : status;
}

int wr_site_open_store(struct wr_store **out, const struct wr_site *site, const char *tenant,
		       bool create)
{
	struct wr_hash secret;

	if (site->database == NULL)
		return open_file(out, site, tenant, create);

	int status = open_database(out, create ? &secret : NULL, site, tenant, create);

	wr_wipe(&secret, sizeof(secret));
	return status;
}

static int list_database(struct wr_texts *out, struct wr_arena *arena, const char *url)
{
	struct wr_store *store = NULL;
	struct wr_hash fingerprint;
	int status = wr_postgres_open(&store, url, WR_DEFAULT_TENANT, false);

	if (status != WR_OK)
		return status;
	status = wr_postgres_fingerprint(&fingerprint, store);
	if (status == WR_OK)
		status = wr_postgres_tenants(out, arena, store);
	store->backend->close(store);
	return status == WR_NOT_FOUND ? WR_OK : status;
}

int wr_site_tenants(struct wr_texts *out, struct wr_arena *arena, const struct wr_site *site)
{
	int status = site->database != NULL ? list_database(out, arena, site->database)
					    : wr_folder_tenants(out, arena, site->folder);

	wr_texts_sort(out);
	return status;
}

static bool has_moved_out(const struct wr_site *site, const char *tenant)
{
	struct wr_store *store = NULL;

	if (wr_postgres_open(&store, site->database, tenant, false) != WR_OK)
		return false;

	int status = check_is_live(NULL, store);

	store->backend->close(store);
	return status == WR_REFUSED;
}

void wr_site_unmark_if_vacated(const struct wr_site *site)
{
	struct wr_arena arena = {0};
	struct wr_texts tenants = {0};
	char path[PATH_MAX];
	bool is_vacated = wr_site_tenants(&tenants, &arena, site) == WR_OK;

	for (size_t i = 0; is_vacated && i < tenants.count; i++)
		is_vacated = has_moved_out(site, tenants.items[i]);
	wr_arena_free(&arena);
	snprintf(path, sizeof(path), "%s/" MARK_FILE, site->folder);
	if (is_vacated)
		unlink(path);
}
