#include "ledger/restore.h"

#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/time.h"
#include "ledger/backup.h"
#include "ledger/restore_mark.h"
#include "store/retirement.h"

struct job {
	const struct wr_restore *asked;
	struct wr_buffer *report;
	struct wr_arena *arena;
	struct wr_hash secret;
	struct wr_ledger *backup;
	struct wr_ledger *target; /* null in a trial with no ledger to replace */
	struct wr_loss loss;
};

static int read_secret(struct job *job)
{
	const char *path = wr_arena_printf(job->arena, "%s/secret", job->asked->site.folder);

	if (path == NULL)
		return wr_no_memory();
	if (access(path, F_OK) != 0)
		return wr_fail(WR_UNAVAILABLE,
			       "%s is missing, and no backup holds it; put your copy of the "
			       "ledger's secret there, with mode 0600",
			       path);
	return wr_folder_read_secret(&job->secret, job->asked->site.folder);
}

/* Null if the tenant's ledger cannot be read. */
static const char *head_of(struct job *job, const char *tenant)
{
	struct wr_store *store = NULL;
	const char *note = NULL;

	if (wr_site_open_store(&store, &job->asked->site, tenant, false) != WR_OK)
		return NULL;
	if (store->backend->begin(store, WR_READ) != WR_OK ||
	    store->backend->head_get(&note, store, job->arena) != WR_OK)
		note = NULL;
	store->backend->rollback(store);
	store->backend->close(store);
	return note;
}

/* Two tenants with one origin would sign two histories under one key. */
static int check_owner(struct job *job)
{
	const char *note = job->backup->head.note;
	struct wr_texts tenants = {0};
	int status = wr_site_tenants(&tenants, job->arena, &job->asked->site);

	for (size_t i = 0; status == WR_OK && i < tenants.count; i++) {
		const char *name = tenants.items[i];
		const char *other = strcmp(name, job->asked->tenant) ? head_of(job, name) : NULL;

		if (other != NULL && strncmp(other, note, strcspn(note, "\n") + 1) == 0)
			return wr_fail(WR_REFUSED,
				       "%s is a backup of the tenant \"%s\"; add --tenant %s",
				       job->asked->file, name, name);
	}
	return status;
}

static int open_target(struct job *job, bool create)
{
	const struct wr_restore *asked = job->asked;
	struct wr_store *store = NULL;
	struct wr_site site = asked->site;

	site.unhurried = true;

	int status = wr_site_open_store(&store, &site, asked->tenant, create);

	if (status == WR_OK)
		status = wr_ledger_open(&job->target, store, &job->secret);
	if (status == WR_OK)
		status = wr_ledger_begin(job->target, asked->is_trial ? WR_READ : WR_WRITE);
	return status;
}

/* The ledger may be in use where it went, and this copy knows nothing of what happened there. */
static int refuse_retired(struct job *job)
{
	struct wr_store *store = job->target->store;
	const char *head = NULL;
	int status = store->backend->head_get(&head, store, job->arena);

	if (status != WR_OK || wr_retirement_check(head) == WR_OK)
		return status;
	return wr_fail(WR_REFUSED,
		       "%s; if that store is lost, run `warrant migrate --revive` first",
		       wr_error_message());
}

static int set_aside(struct job *job)
{
	char time[WR_TIME_SIZE];
	const char *draft = NULL;

	wr_time_format(time, wr_time_now());
	for (char *colon = time; (colon = strchr(colon, ':')) != NULL;)
		*colon = '-';

	const char *path = wr_arena_printf(job->arena, "%s/%s.replaced-%s.backup",
					   job->asked->site.folder, job->asked->tenant, time);
	int status = path == NULL ? wr_no_memory()
				  : wr_backup_draft(&draft, job->arena, job->target->store, path);

	wr_json_put_text(job->report, "replaced", path);
	return status == WR_OK ? wr_backup_publish(draft, path) : status;
}

static int make_room(struct job *job)
{
	const struct wr_restore *asked = job->asked;
	int status = open_target(job, !asked->is_trial);

	if (status == WR_NOT_FOUND && asked->is_trial)
		return WR_OK;
	if (status == WR_OK)
		status = refuse_retired(job);
	if (status == WR_OK)
		status = wr_loss_find(&job->loss, job->arena, job->target->store, job->backup);
	if (status != WR_OK)
		return status;

	bool is_occupied = job->loss.shared + job->loss.entries > 0;

	if (is_occupied)
		wr_loss_put(job->report, &job->loss);
	if (asked->is_trial)
		return WR_OK;
	if (is_occupied && !asked->replaces)
		return wr_fail(WR_REFUSED,
			       "the tenant \"%s\" has a ledger, and the backup lacks %lld of its "
			       "entries; --dry-run says which, and --replace sets it aside",
			       asked->tenant, (long long)job->loss.entries);
	if (is_occupied)
		status = set_aside(job);
	return status == WR_OK ? job->target->store->backend->clear(job->target->store) : status;
}

static int explain_damage(const struct job *job)
{
	const struct wr_restore *asked = job->asked;

	if (asked->site.database != NULL)
		return wr_fail(WR_DAMAGED, "%s; restore into a new database", wr_error_message());
	return wr_fail(
		WR_DAMAGED,
		"%s; it cannot be set aside, so stop every server, move %s/%s.db* to another "
		"folder, and restore again",
		wr_error_message(), asked->site.folder, asked->tenant);
}

static void put_head(struct wr_buffer *report, const struct wr_ledger *ledger)
{
	wr_json_put_text(report, "origin", ledger->keyring.signer.verifier.name);
	wr_json_put_integer(report, "entries", ledger->head.tree.size);
	wr_json_put_time(report, "lastEntryAt", ledger->head.time);
}

static int mark_and_commit(struct job *job)
{
	struct wr_ledger *ledger = job->target;
	int status = wr_ledger_load_head(ledger);

	if (status != WR_OK)
		return status;
	put_head(job->report, ledger);
	status = wr_restore_mark(job->report, ledger, &job->loss, job->asked->revokes_all_keys);
	if (status == WR_OK)
		status = wr_ledger_seal(ledger);
	if (status == WR_OK)
		status = wr_ledger_commit(ledger);
	wr_json_put_text(job->report, "checkpoint", ledger->head.note);
	return status;
}

static int restore_file(struct job *job)
{
	const struct wr_restore *asked = job->asked;
	int status = wr_backup_open(&job->backup, asked->file, &job->secret, &asked->progress);

	if (status != WR_OK)
		return wr_fail_within(status, "%s", asked->file);
	status = check_owner(job);
	if (status == WR_OK)
		status = make_room(job);
	if (status != WR_OK)
		return status == WR_DAMAGED ? explain_damage(job) : status;
	if (asked->is_trial) {
		put_head(job->report, job->backup);
		return WR_OK;
	}
	status = wr_backup_copy(job->target->store, job->backup->store);
	return status == WR_OK ? mark_and_commit(job) : status;
}

static int mark_in_place(struct job *job)
{
	int status = open_target(job, false);

	return status == WR_OK ? mark_and_commit(job) : status;
}

int wr_restore(struct wr_buffer *report, const struct wr_restore *restore)
{
	struct job job = {restore, report, report->arena};
	int status = wr_tenant_check(restore->tenant);

	wr_buffer_char(report, '{');
	if (status == WR_OK)
		status = read_secret(&job);
	if (status == WR_OK)
		status = restore->file != NULL ? restore_file(&job) : mark_in_place(&job);
	wr_buffer_char(report, '}');

	if (job.target != NULL)
		wr_ledger_end(job.target);
	wr_ledger_close(job.target);
	wr_ledger_close(job.backup);
	wr_wipe(&job.secret, sizeof(job.secret));
	return status == WR_OK ? wr_buffer_finish(NULL, report) : status;
}
