#include "plane/plane.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_write.h"
#include "base/time.h"
#include "ledger/head.h"
#include "plane/idempotency.h"
#include "plane/problem.h"
#include "plane/queue.h"
#include "plane/transaction.h"
#include "plane/waiting.h"
#include "store/clock.h"

#define READERS 4
#define AUDITORS 2
#define SPARE_LEDGERS 4
#define KNOWN_KEYS 256
#define WAITING_TURN (50 * WR_MILLISECOND)

struct known_key {
	char digest[WR_HASH_HEX_SIZE];
	struct wr_rated_key key;
	int64_t until;
};

struct wr_plane {
	struct wr_arena arena;
	struct wr_site site;
	const char *tenant;
	struct wr_hash secret;

	struct wr_queue writes;
	struct wr_queue reads;
	struct wr_queue audits; /* reads of the whole ledger, which must not hold up the others */
	struct wr_queue waits;  /* reads that wait for a review */
	atomic_bool impatient;
	struct wr_ledger *writer; /* only the thread whose turn it is to write touches it */
	struct wr_rates rates;

	pthread_mutex_t lock;  /* for the rest */
	struct wr_head latest; /* that any of the connections has checked or written */
	struct wr_ledger *spares[SPARE_LEDGERS];
	size_t spare_count;
	struct known_key known_keys[KNOWN_KEYS];
};

/* Takes over the store. */
static int connect_ledger(struct wr_ledger **out, const struct wr_plane *plane,
			  struct wr_store *store)
{
	int status = wr_ledger_open(out, store, &plane->secret);

	if (status == WR_OK)
		(*out)->clock = wr_clock_open(&(*out)->arena, plane->site.folder, plane->tenant);
	return status;
}

static int open_ledger(struct wr_ledger **out, const struct wr_plane *plane)
{
	struct wr_store *store = NULL;
	int status = wr_site_open_store(&store, &plane->site, plane->tenant, false);

	return status == WR_OK ? connect_ledger(out, plane, store) : status;
}

/*
 * A connection refuses a head that does not extend the last one it saw. Passing the latest around,
 * before and after each transaction, makes all of them refuse a rollback that one would.
 */
static void share_head(struct wr_plane *plane, struct wr_ledger *ledger)
{
	pthread_mutex_lock(&plane->lock);

	int64_t lead = ledger->trusted.tree.size - plane->latest.tree.size;

	if (lead > 0)
		plane->latest = ledger->trusted;
	if (lead < 0)
		ledger->head = plane->latest;
	pthread_mutex_unlock(&plane->lock);
	if (lead < 0) {
		wr_head_trust(ledger);
		ledger->generation++;
	}
}

static struct wr_ledger *take_spare(struct wr_plane *plane)
{
	pthread_mutex_lock(&plane->lock);

	struct wr_ledger *spare =
		plane->spare_count > 0 ? plane->spares[--plane->spare_count] : NULL;

	pthread_mutex_unlock(&plane->lock);
	return spare;
}

static int borrow_ledger(struct wr_ledger **out, struct wr_plane *plane)
{
	struct wr_ledger *ledger = take_spare(plane);
	int status = ledger != NULL ? WR_OK : open_ledger(&ledger, plane);

	if (ledger == NULL)
		return status == WR_DAMAGED || status == WR_NO_MEMORY ? status : WR_UNAVAILABLE;
	share_head(plane, ledger);
	*out = ledger;
	return WR_OK;
}

static void return_ledger(struct wr_plane *plane, struct wr_ledger *ledger)
{
	share_head(plane, ledger);
	pthread_mutex_lock(&plane->lock);
	if (plane->spare_count < SPARE_LEDGERS) {
		plane->spares[plane->spare_count++] = ledger;
		ledger = NULL;
	}
	pthread_mutex_unlock(&plane->lock);
	wr_ledger_close(ledger);
}

static void write_batch(void *context, struct wr_call *calls)
{
	struct wr_plane *plane = context;
	int status = plane->writer != NULL ? WR_OK : borrow_ledger(&plane->writer, plane);

	if (status == WR_OK) {
		share_head(plane, plane->writer);
		wr_transaction_write(plane->writer, calls);
		share_head(plane, plane->writer);
	}
	for (struct wr_call *call = calls; status != WR_OK && call != NULL; call = call->next)
		wr_call_fail(call, status);
}

static void read_one(void *context, struct wr_call *call)
{
	struct wr_plane *plane = context;
	struct wr_ledger *ledger;
	int status = borrow_ledger(&ledger, plane);

	if (status != WR_OK) {
		wr_call_fail(call, status);
		return;
	}
	wr_transaction_read(ledger, call);
	return_ledger(plane, ledger);
}

static void wait_a_turn(void *context, struct wr_call *calls)
{
	struct wr_plane *plane = context;
	struct wr_ledger *ledger;

	wr_time_sleep(WAITING_TURN);

	int status = borrow_ledger(&ledger, plane);

	if (status == WR_OK) {
		wr_waiting_take_turn(ledger, calls, !plane->impatient);
		return_ledger(plane, ledger);
	}
	for (struct wr_call *call = calls; status != WR_OK && call != NULL; call = call->next) {
		call->awaited = 0;
		wr_call_fail(call, status);
	}
}

void wr_plane_stop_waiting(struct wr_plane *plane)
{
	plane->impatient = true;
}

static int open_state(struct wr_plane *plane, const struct wr_site *site, const char *tenant,
		      bool create)
{
	struct wr_ledger *ledger = NULL;

	plane->site.folder = wr_arena_string(&plane->arena, site->folder);
	if (site->database != NULL)
		plane->site.database = wr_arena_string(&plane->arena, site->database);
	plane->tenant = wr_arena_string(&plane->arena, tenant);
	if (plane->site.folder == NULL || plane->tenant == NULL ||
	    (site->database != NULL && plane->site.database == NULL))
		return wr_no_memory();

	struct wr_store *store = NULL;
	int status = wr_site_open(&store, &plane->secret, &plane->site, tenant, create);

	if (status == WR_OK)
		status = connect_ledger(&ledger, plane, store);
	if (status != WR_OK)
		return status;

	plane->spares[plane->spare_count++] = ledger;
	return create ? wr_ledger_create(ledger) : WR_OK;
}

int wr_plane_open(struct wr_plane **out, const struct wr_site *site, const char *tenant,
		  bool create)
{
	struct wr_plane *plane = calloc(1, sizeof(*plane));

	if (plane == NULL)
		return wr_no_memory();
	plane->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	plane->rates.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	plane->writes = (struct wr_queue){write_batch, plane, WR_BATCH_SIZE, 1};
	plane->reads = (struct wr_queue){read_one, plane, 1, READERS};
	plane->audits = (struct wr_queue){read_one, plane, 1, AUDITORS};
	plane->waits = (struct wr_queue){wait_a_turn, plane, SIZE_MAX, 1};
	wr_queue_init(&plane->waits);
	wr_queue_init(&plane->writes);
	wr_queue_init(&plane->reads);
	wr_queue_init(&plane->audits);

	int status = open_state(plane, site, tenant, create);

	if (status != WR_OK) {
		wr_plane_close(plane);
		return status;
	}
	*out = plane;
	return WR_OK;
}

void wr_plane_close(struct wr_plane *plane)
{
	wr_plane_stop_waiting(plane);
	wr_queue_close(&plane->waits);
	wr_queue_close(&plane->writes);
	wr_queue_close(&plane->reads);
	wr_queue_close(&plane->audits);
	for (size_t i = 0; i < plane->spare_count; i++)
		wr_ledger_close(plane->spares[i]);
	wr_ledger_close(plane->writer);
	wr_rates_free(&plane->rates);
	wr_wipe(&plane->secret, sizeof(plane->secret));
	wr_arena_free(&plane->arena);
	free(plane);
}

int wr_plane_prepare(struct wr_call *call)
{
	const struct wr_handler *handler = call->operation->handler;
	int status = wr_idempotency_check_key(call->idempotency_key);

	if (status == WR_OK)
		status = handler->parse(call);
	if (status == WR_OK && handler->access == WR_WRITE && call->idempotency_key != NULL)
		status = wr_json_canonical(&call->canonical_input, &call->arena, call->input);
	return status == WR_OK ? WR_OK : wr_call_fail(call, status);
}

int wr_plane_submit(struct wr_plane *plane, struct wr_call *calls)
{
	const struct wr_handler *handler = calls->operation->handler;

	for (struct wr_call *call = calls; call != NULL; call = call->next)
		call->tenant = plane->tenant;
	if (handler->access == WR_WRITE)
		return wr_queue_add(&plane->writes, calls);
	if (calls->patience_ends != 0)
		return wr_queue_add(&plane->waits, calls);
	return wr_queue_add(handler->reads_all ? &plane->audits : &plane->reads, calls);
}

bool wr_plane_write_here(struct wr_plane *plane, struct wr_call *calls)
{
	for (struct wr_call *call = calls; call != NULL; call = call->next)
		call->tenant = plane->tenant;
	return wr_queue_work_here(&plane->writes, calls);
}

/* A head that has not changed is not checked again, so this is what notices lost entries. */
static int read_last_entry(struct wr_ledger *ledger)
{
	struct wr_record last;

	return wr_ledger_read_proven(&last, ledger, &ledger->scratch, ledger->head.tree.size - 1);
}

/* Loads the head on the calling thread, then the key's holder or else the last entry. */
static int look(struct wr_principal *out, struct wr_plane *plane, const char *digest)
{
	struct wr_ledger *ledger;
	int status = borrow_ledger(&ledger, plane);

	if (status != WR_OK)
		return status;
	status = wr_ledger_begin(ledger, WR_READ);
	if (status == WR_OK)
		status = wr_ledger_load_head(ledger);
	if (status == WR_OK)
		status = digest != NULL ? wr_ledger_principal(out, ledger, digest)
					: read_last_entry(ledger);
	wr_ledger_end(ledger);
	if (digest != NULL)
		wr_keys_record_expiry(ledger, out);
	return_ledger(plane, ledger);
	return status;
}

int wr_plane_check(struct wr_plane *plane)
{
	return look(NULL, plane, NULL);
}

static int recognize(struct wr_rated_key *out, struct wr_plane *plane, const char *key)
{
	struct known_key known;

	wr_sha256_hex(known.digest, key);

	size_t position = (size_t)(known.digest[0] * 256 + known.digest[1] * 16 + known.digest[2]);
	struct known_key *slot = &plane->known_keys[position % KNOWN_KEYS];

	pthread_mutex_lock(&plane->lock);

	bool fresh = strcmp(slot->digest, known.digest) == 0 && wr_time_steady() < slot->until;

	*out = slot->key;
	pthread_mutex_unlock(&plane->lock);
	if (fresh)
		return WR_OK;

	struct wr_principal principal = {0};
	int status = look(&principal, plane, known.digest);

	if (status != WR_OK)
		return status;
	known.key = (struct wr_rated_key){principal.key, principal.role, principal.rate};
	known.until = wr_time_steady() + WR_SECOND;
	pthread_mutex_lock(&plane->lock);
	*slot = known;
	pthread_mutex_unlock(&plane->lock);
	*out = known.key;
	return WR_OK;
}

int wr_plane_recognize(enum wr_role *out, struct wr_plane *plane, struct wr_call *call)
{
	struct wr_rated_key key;
	int status = recognize(&key, plane, call->key);

	*out = key.role;
	return status == WR_OK ? wr_rates_count(&plane->rates, &key, call, wr_time_steady())
			       : status;
}
