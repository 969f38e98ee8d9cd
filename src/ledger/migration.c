#include "ledger/migration.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/file_write.h"
#include "base/json.h"
#include "ledger/head.h"
#include "ledger/restore_mark.h"
#include "ledger/verify.h"
#include "store/copy.h"
#include "store/postgres.h"
#include "store/retirement.h"

/* One end of a migration. */
struct end {
	struct wr_ledger *ledger;
	const char *name;
	const char *place;         /* the name, and for SQLite which folder on which machine */
	struct wr_retirement head; /* its note is null if there is no ledger */
	const char *origin;
	struct wr_checkpoint checkpoint;
};

enum task {
	NOTHING,
	FINISH, /* only the last step is left */
	MOVE,
};

static int name_site(const char **out, struct wr_arena *arena, const struct wr_site *site)
{
	struct wr_postgres_address address = {"SQLite"};
	int status = site->database ? wr_postgres_parse_url(&address, site->database) : WR_OK;

	*out = wr_arena_string(arena, address.name);
	return *out == NULL ? wr_no_memory() : status;
}

/* Each node has a "SQLite" of its own, and two of them must not both finish one move. */
static int locate(struct end *end, struct wr_arena *arena, const struct wr_site *site)
{
	struct utsname machine;
	char folder[PATH_MAX];

	end->place = end->name;
	if (site->database != NULL)
		return WR_OK;
	if (uname(&machine) != 0 || realpath(site->folder, folder) == NULL)
		return wr_fail_on_path(site->folder);
	end->place = wr_arena_printf(arena, "%s in %s:%.*s", end->name, machine.nodename,
				     (int)strcspn(folder, "\n"), folder);
	return end->place == NULL ? wr_no_memory() : WR_OK;
}

static bool points_to(const struct wr_retirement *head, const struct end *end)
{
	return wr_text_equal(head->destination, end->place) ||
	       wr_text_equal(head->destination, end->name);
}

static int open_end(struct end *end, struct wr_site site, const char *tenant, bool create)
{
	struct wr_store *store = NULL;
	struct wr_hash secret;

	site.unhurried = true;
	site.migrating = true;

	int status = wr_site_open(&store, &secret, &site, tenant, create);

	if (status == WR_OK)
		status = wr_ledger_open(&end->ledger, store, &secret);
	wr_wipe(&secret, sizeof(secret));
	return status;
}

/* Starts a transaction, after ending any earlier one, and reads the head. */
static int look_at(struct end *end, struct wr_arena *arena, enum wr_access access)
{
	struct wr_store *store = end->ledger->store;
	const char *head = NULL;

	wr_ledger_end(end->ledger);
	end->head = (struct wr_retirement){0};

	int status = wr_ledger_begin(end->ledger, access);

	if (status == WR_OK)
		status = store->backend->head_get(&head, store, arena);
	if (status == WR_OK)
		status = head != NULL ? wr_retirement_read(&end->head, arena, head)
				      : wr_head_require_no_entries(store);
	if (status != WR_OK || head == NULL)
		return status;

	end->origin = wr_arena_copy(arena, end->head.note, strcspn(end->head.note, "\n"));
	if (end->origin == NULL)
		return wr_no_memory();
	status = wr_checkpoint_read(&end->checkpoint, arena, end->origin, end->head.note);
	if (status == WR_REFUSED)
		return wr_fail(WR_DAMAGED, "the checkpoint in %s is malformed", end->name);
	return status;
}

static int choose_task(enum task *out, const struct end *from, const struct end *to)
{
	bool is_leaving = from->head.residence == WR_LEAVING;
	bool is_occupied = to->head.note != NULL;
	bool is_same_ledger = is_occupied && wr_text_equal(from->origin, to->origin);
	bool is_live = is_occupied && to->head.residence == WR_LIVE;

	/* The copy arrived if it is in use, or if it has since gone on to somewhere else. */
	bool has_arrived =
		is_same_ledger && (is_live || (!points_to(&to->head, from) &&
					       to->checkpoint.size >= from->checkpoint.size));

	if (from->head.note == NULL)
		return wr_fail(WR_NOT_FOUND, "%s has no such ledger", from->name);
	if (from->head.residence == WR_LEFT)
		*out = NOTHING;
	else
		*out = is_leaving && has_arrived ? FINISH : MOVE;
	if (*out != MOVE)
		return WR_OK;

	if (is_leaving && !points_to(&from->head, to)) {
		return wr_fail(WR_REFUSED, "a migration to %s was interrupted; run that one again",
			       from->head.destination);
	}
	if (is_live || (is_occupied && !is_same_ledger))
		return wr_fail(WR_REFUSED, "%s has a ledger for this tenant already", to->name);
	return WR_OK;
}

static int assess(enum task *out, struct end *from, struct end *to, struct wr_arena *arena,
		  enum wr_access access)
{
	int status = look_at(from, arena, access);

	if (status == WR_OK)
		status = look_at(to, arena, access);
	return status == WR_OK ? choose_task(out, from, to) : status;
}

static int verify(struct wr_ledger *ledger, const struct wr_progress *progress)
{
	struct wr_buffer text = {.arena = &ledger->scratch};
	json_t *report = NULL;
	int status = wr_ledger_verify(&text, ledger, NULL, progress);

	if (status == WR_OK)
		status = wr_json_parse(&report, &ledger->scratch, text.data, text.length);
	if (status != WR_OK || json_is_true(wr_json_get(report, "ok")))
		return status;
	return wr_fail(WR_DAMAGED, "the copy does not verify, so nothing was moved: %s",
		       wr_json_text(report, "problem"));
}

static int retire(struct end *from, const struct end *to, enum wr_residence residence)
{
	struct wr_store *store = from->ledger->store;
	struct wr_retirement head = {residence, residence == WR_LEAVING ? to->place : to->name,
				     from->head.note};
	int status = wr_retirement_write(store, &from->ledger->scratch, &head);

	return status == WR_OK ? store->backend->commit(store) : status;
}

/* The retired copy at the destination keeps its entries, so the ledger must begin with them. */
static int check_extends(const struct end *from, const struct end *to, int64_t present)
{
	struct wr_arena *arena = &from->ledger->scratch;
	struct wr_store *source = from->ledger->store;
	struct wr_store *copy = to->ledger->store;
	struct wr_row ours = {0};
	struct wr_row theirs;
	int status = copy->backend->row_get(&theirs, copy, arena, present - 1);

	if (status == WR_OK && present <= from->checkpoint.size)
		status = source->backend->row_get(&ours, source, arena, present - 1);
	if (status != WR_OK || wr_text_equal(ours.entry, theirs.entry))
		return status;
	return wr_fail(WR_REFUSED,
		       "the retired copy in %s has entries that this ledger lacks, as after a "
		       "restore; move that copy's files away, or use an empty database or schema",
		       to->place);
}

static int move(struct end *from, struct end *to, const struct wr_progress *progress)
{
	struct wr_store *copy = to->ledger->store;
	int64_t present = to->head.note != NULL ? to->checkpoint.size : 0;
	int status = present > 0 ? check_extends(from, to, present) : WR_OK;

	if (status == WR_OK)
		status = wr_store_copy(copy, from->ledger->store, present);
	if (status == WR_OK)
		status = copy->backend->head_put(copy, from->head.note);
	if (status == WR_OK)
		status = verify(to->ledger, progress);
	if (status != WR_OK)
		return status;

	status = retire(from, to, WR_LEAVING);
	if (status == WR_OK)
		status = copy->backend->commit(copy);
	if (status == WR_OK)
		return WR_OK;

	/* The store's own advice, after a semicolon, is for requests. */
	return wr_fail(status, "%.*s; run this again to finish the move",
		       (int)strcspn(wr_error_message(), ";"), wr_error_message());
}

/* Between two transactions, someone may have revived the source. */
static int finish(struct end *from, const struct end *to, struct wr_arena *arena)
{
	int status = look_at(from, arena, WR_WRITE);

	if (status == WR_OK && from->head.residence == WR_LIVE)
		return wr_fail(WR_REFUSED, "the ledger was revived while it was being moved");
	return status == WR_OK ? retire(from, to, WR_LEFT) : status;
}

static int run(enum task *task, struct end *from, struct end *to, struct wr_arena *arena,
	       const struct wr_migration *migration)
{
	/* First without locks, since two URLs may name one database, whose head is held once. */
	int status = assess(task, from, to, arena, WR_READ);

	if (status == WR_OK && *task == MOVE)
		status = assess(task, from, to, arena, WR_WRITE);
	if (status != WR_OK || *task == NOTHING)
		return status;

	wr_site_mark(migration->from.folder);
	if (*task == MOVE)
		status = move(from, to, &migration->progress);
	return status == WR_OK ? finish(from, to, arena) : status;
}

int wr_migrate(struct wr_migrated *out, struct wr_arena *arena,
	       const struct wr_migration *migration)
{
	struct end from = {0};
	struct end to = {0};
	enum task task = NOTHING;
	int status = name_site(&from.name, arena, &migration->from);

	if (status == WR_OK)
		status = name_site(&to.name, arena, &migration->to);
	if (status == WR_OK)
		status = open_end(&from, migration->from, migration->tenant, false);
	if (status == WR_OK)
		status = open_end(&to, migration->to, migration->tenant, true);
	if (status == WR_OK)
		status = locate(&from, arena, &migration->from);
	if (status == WR_OK)
		status = locate(&to, arena, &migration->to);
	if (status == WR_OK)
		status = run(&task, &from, &to, arena, migration);
	*out = (struct wr_migrated){task == NOTHING,
				    task == NOTHING ? from.head.destination : to.name, from.origin,
				    from.checkpoint};
	wr_ledger_close(from.ledger);
	wr_ledger_close(to.ledger);
	return status;
}

int wr_migration_revive(struct wr_buffer *report, const struct wr_site *site, const char *tenant)
{
	struct wr_arena arena = {0};
	struct end end = {.name = "the retired copy"};
	int status = open_end(&end, *site, tenant, false);

	if (status == WR_OK)
		status = look_at(&end, &arena, WR_WRITE);
	if (status == WR_OK && end.head.residence == WR_LIVE)
		status = wr_fail(WR_REFUSED, "this ledger has not been migrated away");
	end.head.residence = WR_LIVE;
	if (status == WR_OK)
		status = wr_retirement_write(end.ledger->store, &arena, &end.head);
	if (status == WR_OK)
		status = wr_ledger_load_head(end.ledger);
	if (status == WR_OK)
		status = wr_restore_mark(report, end.ledger, &(struct wr_loss){0}, false);
	if (status == WR_OK)
		status = wr_ledger_seal(end.ledger);
	if (status == WR_OK)
		status = wr_ledger_commit(end.ledger);
	wr_ledger_close(end.ledger);
	wr_arena_free(&arena);
	return status;
}
