#include "ledger/state.h"

#define SPACE_STANDING "standing"

#define AT(member) offsetof(struct wr_standing, member)

static const struct wr_field members[] = {
	{"cancellation", WR_FIELD_INTEGER, AT(cancellation), 0, WR_ALL_KINDS},
	{"corrections", WR_FIELD_INTEGER, AT(corrections), 0, WR_ALL_KINDS},
	{"erasure", WR_FIELD_INTEGER, AT(erasure), 0, WR_ALL_KINDS},
	{"failure", WR_FIELD_INTEGER, AT(failure), 0, WR_ALL_KINDS},
	{"fault", WR_FIELD_INTEGER, AT(fault), 0, WR_ALL_KINDS},
	{"receipt", WR_FIELD_INTEGER, AT(receipt), 0, WR_ALL_KINDS},
	{"redemption", WR_FIELD_INTEGER, AT(redemption), 0, WR_ALL_KINDS},
	{"returned", WR_FIELD_INTEGER, AT(returned), 0, WR_ALL_KINDS},
	{"selfReport", WR_FIELD_INTEGER, AT(self_report), 0, WR_ALL_KINDS},
	{"verdict", WR_FIELD_INTEGER, AT(verdict), 0, WR_ALL_KINDS},
};

static const struct wr_field_table fields = {members, WR_COUNT(members),
					     sizeof(struct wr_standing)};

int wr_state_index(int64_t *out, struct wr_store *store, struct wr_arena *arena, const char *space,
		   const char *key)
{
	struct wr_tables tables = {store, arena};

	*out = wr_tables_get_number(&tables, space, key);
	return tables.status;
}

struct wr_standing wr_standing_get(struct wr_tables *tables, int64_t index)
{
	struct wr_standing standing;

	wr_tables_get_fields(&standing, tables, SPACE_STANDING, wr_tables_index_key(tables, index),
			     &fields);
	return standing;
}

int wr_standing_read(struct wr_standing *out, struct wr_store *store, struct wr_arena *arena,
		     int64_t index)
{
	struct wr_tables tables = {store, arena};

	*out = wr_standing_get(&tables, index);
	return tables.status;
}

void wr_standing_put(struct wr_tables *tables, int64_t index, const struct wr_standing *standing)
{
	wr_tables_put_fields(tables, SPACE_STANDING, wr_tables_index_key(tables, index), &fields,
			     standing);
}

static void note_first(int64_t *first, const struct wr_entry *entry)
{
	if (*first == 0)
		*first = entry->index;
}

/* What an agent says of itself gives nothing back, but it may own up to a mistake. */
static void note_receipt(struct wr_standing *standing, const struct wr_entry *receipt)
{
	bool self_reported = receipt->role == WR_ROLE_AGENT;

	*(self_reported ? &standing->self_report : &standing->receipt) = receipt->index;
	if (receipt->status == WR_FAILED)
		note_first(&standing->failure, receipt);
	if (receipt->status == WR_REVERSED)
		note_first(&standing->fault, receipt);

	/* If anyone says that it may have run after all, it is charged after all. */
	if (receipt->status != WR_FAILED)
		standing->returned = 0;
	else if (!self_reported)
		note_first(&standing->returned, receipt);
}

struct wr_standing wr_standing_after(struct wr_standing standing, const struct wr_entry *follow_up)
{
	enum wr_kind kind = follow_up->kind;

	if (kind == WR_KIND_REDEMPTION)
		standing.redemption = follow_up->index;
	if (kind == WR_KIND_CANCELLATION)
		standing.cancellation = follow_up->index;
	if (kind == WR_KIND_CANCELLATION && follow_up->role != WR_ROLE_AGENT)
		note_first(&standing.returned, follow_up);
	if (kind == WR_KIND_RECEIPT)
		note_receipt(&standing, follow_up);
	if (kind == WR_KIND_ERASURE)
		standing.erasure = follow_up->index;
	if (kind == WR_KIND_APPROVAL || kind == WR_KIND_REJECTION)
		standing.verdict = follow_up->index;
	if (kind == WR_KIND_REJECTION)
		note_first(&standing.fault, follow_up);
	return standing;
}

bool wr_standing_is_void(const struct wr_standing *standing)
{
	return standing->cancellation != 0 || standing->failure != 0;
}

/* An action that was checked offline leaves a receipt but no redemption. */
bool wr_standing_is_used(const struct wr_standing *standing)
{
	bool reported = standing->receipt != 0 || standing->self_report != 0;

	return standing->redemption != 0 || (reported && !wr_standing_is_void(standing));
}
