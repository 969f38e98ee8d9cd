/* Local state: the folder, its secret, and whether each ledger opens under that secret. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/local.h"
#include "doctor/checkup.h"

static const char init_advice[] =
	"Run `warrant init`, or name a ledger with --state, --database or --server";
static const char access_advice[] = "Run `warrant doctor` as the user who owns the state";

static bool check_folder(struct wr_checkup *checkup, const char *folder)
{
	struct stat about;

	if (stat(folder, &about) != 0 || !S_ISDIR(about.st_mode)) {
		wr_checkup_note(checkup, "folder", WR_FAILING, init_advice,
				"there is no state in %s", folder);
		return false;
	}
	if ((about.st_mode & (S_IWGRP | S_IWOTH)) != 0)
		wr_checkup_note(checkup, "folder", WR_FAILING, "Run chmod 700 on it",
				"other users can replace the files in %s", folder);
	else if ((about.st_mode & (S_IRWXG | S_IRWXO)) != 0)
		wr_checkup_note(checkup, "folder", WR_WORRYING, "Run chmod 700 on it",
				"other users can look into %s", folder);
	else
		wr_checkup_note(checkup, "folder", WR_HEALTHY, NULL, "only its owner can reach %s",
				folder);
	return true;
}

static bool check_secret(struct wr_hash *out, struct wr_checkup *checkup, const char *folder)
{
	const char *path = wr_arena_printf(checkup->arena, "%s/secret", folder);
	int status = path != NULL && access(path, F_OK) != 0 && errno == ENOENT
			     ? wr_fail(WR_UNAVAILABLE, "%s is missing", path)
			     : wr_folder_read_secret(out, folder);

	if (status == WR_OK)
		wr_checkup_note(checkup, "secret", WR_HEALTHY, NULL, "only its owner can read it");
	else
		wr_checkup_note(
			checkup, "secret", WR_FAILING,
			"It must be the ledger's own secret, or your copy of that, with mode 0600",
			"%s", wr_error_message());
	return status == WR_OK;
}

static int read_beginning(struct wr_entry *first, const char **derived, struct wr_ledger *ledger)
{
	struct wr_store *store = ledger->store;
	const char *note = NULL;
	struct wr_signer signer;
	struct wr_row row;
	int status = wr_ledger_read_head(&note, ledger);

	if (status == WR_OK)
		status = store->backend->row_get(&row, store, &ledger->scratch, 0);
	if (status == WR_OK)
		status = wr_entry_decode(first, &ledger->scratch, row.entry);
	if (status == WR_OK)
		status = wr_ledger_signer(&signer, ledger, WR_FIRST_KEY);
	return status == WR_OK ? wr_verifier_format(derived, &ledger->scratch, &signer.verifier)
			       : status;
}

static bool check_signatures(struct wr_checkup *checkup, struct wr_ledger *ledger)
{
	const char *derived = NULL;
	struct wr_entry first;
	int status = wr_ledger_begin(ledger, WR_READ);

	if (status == WR_OK)
		status = read_beginning(&first, &derived, ledger);
	if (status == WR_OK && !wr_text_equal(first.verifier, derived)) {
		wr_checkup_note(
			checkup, "ownership", WR_FAILING,
			"Use the secret that the ledger was made with; a new one cannot replace it",
			"the secret does not give the ledger's first key");
		return false;
	}
	if (status == WR_OK) {
		wr_checkup_note(checkup, "ownership", WR_HEALTHY, NULL, "the secret is that of %s",
				ledger->keyring.signer.verifier.name);
		status = wr_ledger_load_head(ledger);
	}
	if (status == WR_OK)
		wr_checkup_note(
			checkup, "head", WR_HEALTHY, NULL, "key %lld signs a tree of size %lld",
			(long long)ledger->head.key_number, (long long)ledger->head.tree.size);
	else
		wr_checkup_note(
			checkup, "head", WR_FAILING,
			"`warrant verify` finds the damage. Then `warrant restore` a backup", "%s",
			wr_error_message());
	return status == WR_OK;
}

static bool check_stored(struct wr_checkup *checkup, const struct wr_site *site,
			 const struct wr_hash *secret)
{
	struct wr_ledger *ledger = NULL;
	struct wr_store *store = NULL;
	int status = wr_site_open_store(&store, site, checkup->tenant, false);

	if (status == WR_OK)
		status = wr_ledger_open(&ledger, store, secret);
	if (status == WR_NOT_FOUND)
		wr_checkup_note(checkup, "ledger", WR_FAILING, init_advice, "%s",
				wr_error_message());
	else if (status != WR_OK)
		wr_checkup_note(checkup, "store", WR_FAILING,
				"Use the version of warrant that wrote it and the place where it "
				"now is, or `warrant restore`",
				"%s", wr_error_message());
	if (status != WR_OK)
		return false;
	wr_checkup_note(checkup, "store", WR_HEALTHY, NULL, "it opens, and has format %d",
			WR_FORMAT_VERSION);
	if (site->database == NULL)
		wr_checkup_sqlite(checkup, site->folder);

	bool is_sound = check_signatures(checkup, ledger);

	wr_ledger_end(ledger);
	wr_ledger_close(ledger);
	return is_sound;
}

static void check_tenant(struct wr_checkup *checkup, const struct wr_site *site,
			 const struct wr_hash *secret)
{
	struct wr_client *client = NULL;

	if (!check_stored(checkup, site, secret))
		return;
	if (wr_open_local(&client, site, checkup->tenant, false) == WR_OK)
		wr_checkup_ledger(checkup, client);
	else
		wr_checkup_note(checkup, "ledger", WR_FAILING, access_advice, "%s",
				wr_error_message());
	wr_close(client);
}

static void check_tenants(struct wr_checkup *checkup, const struct wr_site *site, const char *only,
			  const struct wr_hash *secret)
{
	struct wr_texts tenants = {0};
	int status = only != NULL ? wr_texts_add(&tenants, checkup->arena, only)
				  : wr_site_tenants(&tenants, checkup->arena, site);

	/* Opening a tenant says why there is none, as when the folder serves a database. */
	if (status == WR_OK && tenants.count == 0 && site->database == NULL)
		status = wr_texts_add(&tenants, checkup->arena, WR_DEFAULT_TENANT);
	if (status != WR_OK)
		wr_checkup_note(checkup, "ledger", WR_FAILING, access_advice, "%s",
				wr_error_message());
	else if (tenants.count == 0)
		wr_checkup_note(checkup, "ledger", WR_FAILING, init_advice,
				"the database has no ledger yet");
	for (size_t i = 0; status == WR_OK && i < tenants.count; i++) {
		checkup->tenant = tenants.items[i];
		check_tenant(checkup, site, secret);
	}
	checkup->tenant = NULL;
}

void wr_checkup_site(struct wr_checkup *checkup, const struct wr_site *site, const char *tenant)
{
	struct wr_hash secret;

	if (!check_folder(checkup, site->folder))
		return;

	bool has_secret = check_secret(&secret, checkup, site->folder);
	bool has_store = site->database == NULL || wr_checkup_postgres(checkup, site->database);

	if (site->database == NULL)
		wr_checkup_disk(checkup, site->folder);
	if (has_secret && has_store)
		check_tenants(checkup, site, tenant, &secret);
	wr_wipe(&secret, sizeof(secret));
}
