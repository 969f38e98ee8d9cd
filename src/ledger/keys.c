#include "ledger/keys.h"

#include <stdio.h>
#include <string.h>

#include "base/time.h"
#include "ledger/read.h"
#include "ledger/state.h"

/* By a key's name. */
#define SPACE_REPLACED "replaced" /* the digest of its secret before the latest */
#define SPACE_EXPIRES "expires"

static void forget_replaced(struct wr_tables *tables, const char *name)
{
	const char *digest = wr_tables_get(tables, SPACE_REPLACED, name);

	if (digest != NULL)
		wr_tables_put(tables, WR_SPACE_CREDENTIAL, digest, NULL);
}

static const char *number_or_null(struct wr_tables *tables, int64_t number)
{
	return number != 0 ? wr_tables_key(tables, "%lld", (long long)number) : NULL;
}

void wr_keys_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	const char *index =
		number_or_null(tables, entry->kind == WR_KIND_REVOCATION ? 0 : entry->index);

	forget_replaced(tables, entry->name);
	wr_tables_put(tables, SPACE_REPLACED, entry->name, entry->replaces);
	wr_tables_put(tables, SPACE_EXPIRES, entry->name, number_or_null(tables, entry->expires));
	wr_tables_put(tables, WR_SPACE_KEY, entry->name, index);
	wr_tables_put(tables, WR_SPACE_CREDENTIAL, entry->digest, index);
}

const char *wr_keys_breach(struct wr_tables *tables, const struct wr_entry *entry)
{
	if (entry->by == NULL || wr_tables_get_number(tables, WR_SPACE_KEY, entry->by) == 0)
		return "it was made with a key that had been revoked";

	int64_t expires = wr_tables_get_number(tables, SPACE_EXPIRES, entry->by);

	return expires != 0 && entry->time >= expires ? "it was made with a key that had expired"
						      : NULL;
}

static bool makes_secret(const struct wr_entry *entry)
{
	return entry->kind == WR_KIND_KEY || entry->kind == WR_KIND_REISSUE;
}

static int wrong_state(void)
{
	return wr_fail(WR_DAMAGED, "the ledger's key state is wrong; run `warrant verify`");
}

int wr_keys_read(struct wr_record *out, struct wr_ledger *ledger, struct wr_arena *arena,
		 const char *name)
{
	int64_t index = 0;
	int status = wr_state_index(&index, ledger->store, arena, WR_SPACE_KEY, name);

	if (status == WR_OK && index == 0)
		return wr_fail(WR_NOT_FOUND, "no live key is named \"%s\"", name);
	if (status == WR_OK)
		status = wr_ledger_read_proven(out, ledger, arena, index);
	if (status == WR_OK && (!makes_secret(&out->entry) || strcmp(out->entry.name, name) != 0))
		return wrong_state();
	return status;
}

int64_t wr_key_identity(const struct wr_entry *entry)
{
	return entry->kind == WR_KIND_REISSUE ? entry->subject : entry->index;
}

int64_t wr_earlier_expiry(int64_t left, int64_t right)
{
	return left == 0 || (right != 0 && right < left) ? right : left;
}

/* The entry that states the terms of the key whose secret was made by `made`. */
static int read_terms(struct wr_record *out, struct wr_ledger *ledger, const struct wr_record *made)
{
	int64_t latest = 0;
	int status = wr_state_index(&latest, ledger->store, &ledger->scratch, WR_SPACE_KEY,
				    made->entry.name);

	*out = *made;
	if (status != WR_OK || latest == made->entry.index)
		return status;
	status = wr_keys_read(out, ledger, &ledger->scratch, made->entry.name);
	if (status == WR_NOT_FOUND ||
	    (status == WR_OK && !wr_text_equal(out->entry.replaces, made->entry.digest)))
		return wrong_state();
	return status;
}

int wr_keys_find_holder(struct wr_principal *out, struct wr_ledger *ledger, const char *digest)
{
	struct wr_record made;
	struct wr_record latest;
	const struct wr_entry *terms = &latest.entry;
	int64_t index;
	int status = wr_state_index(&index, ledger->store, &ledger->scratch, WR_SPACE_CREDENTIAL,
				    digest);

	if (status == WR_OK && index == 0)
		return wr_fail(WR_UNAUTHENTICATED, "the key is unknown or revoked");
	if (status == WR_OK)
		status = wr_ledger_read_proven(&made, ledger, &ledger->scratch, index);
	if (status != WR_OK)
		return status;
	if (!makes_secret(&made.entry) || strcmp(made.entry.digest, digest) != 0)
		return wr_fail(WR_DAMAGED, "entry %lld did not make this key", (long long)index);
	status = read_terms(&latest, ledger, &made);
	if (status != WR_OK)
		return status;

	*out = (struct wr_principal){
		.role = terms->key_role,
		.key = wr_key_identity(terms),
		.rate = {terms->rate, terms->rate_window},
		.expires = terms->index == index ? terms->expires : terms->overlap_ends,
		.is_replaced = terms->index != index && terms->overlap_ends != terms->expires,
	};
	snprintf(out->name, sizeof(out->name), "%s", terms->name);
	snprintf(out->actors, sizeof(out->actors), "%s", terms->actors);
	return WR_OK;
}

int wr_principal_check_time(struct wr_principal *principal, const struct wr_ledger *ledger)
{
	char time[WR_TIME_SIZE];

	if (principal->expires == 0 || ledger->now < principal->expires)
		return WR_OK;
	principal->has_just_expired = ledger->trusted.time < principal->expires;
	wr_time_format(time, principal->expires);
	if (principal->is_replaced)
		return wr_fail(WR_UNAUTHENTICATED,
			       "the key was rotated, and this secret stopped working at %.19sZ",
			       time);
	return wr_fail(WR_UNAUTHENTICATED, "the key expired at %.19sZ", time);
}

static int commit_expiry(struct wr_ledger *ledger, const struct wr_principal *principal)
{
	struct wr_record record = {.entry = {.kind = WR_KIND_EXPIRY,
					     .name = principal->name,
					     .expires = principal->expires}};
	struct wr_buffer payload = {.arena = &ledger->scratch};
	int status = wr_payload_start(&payload);

	/* The clock may have gone back already. */
	if (ledger->now < principal->expires)
		ledger->now = principal->expires;
	if (status == WR_OK)
		status = wr_ledger_append(&record, ledger, &payload);
	if (status == WR_OK)
		status = wr_ledger_seal(ledger);
	return status == WR_OK ? wr_ledger_commit(ledger) : status;
}

void wr_keys_record_expiry(struct wr_ledger *ledger, const struct wr_principal *principal)
{
	char message[WR_ERROR_SIZE];

	if (!principal->has_just_expired)
		return;
	snprintf(message, sizeof(message), "%s", wr_error_message());
	if (wr_ledger_begin(ledger, WR_WRITE) == WR_OK && wr_ledger_load_head(ledger) == WR_OK &&
	    ledger->head.time < principal->expires)
		commit_expiry(ledger, principal);
	wr_ledger_end(ledger);
	wr_error_set("%s", message);
}
