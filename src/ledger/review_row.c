/* One review as a row of the state. */
#include "ledger/reviews.h"

#define SPACE "review"

const char *const wr_review_status_names[] = {
	"pending", "approved", "rejected", "expired", "used", NULL,
};

#define AT(member) offsetof(struct wr_review, member)

static const struct wr_field members[] = {
	{"action", WR_FIELD_TEXT, AT(action), WR_ALL_KINDS},
	{"actor", WR_FIELD_TEXT, AT(actor), WR_ALL_KINDS},
	{"amount", WR_FIELD_TEXT, AT(amount), 0, WR_ALL_KINDS},
	{"approvers", WR_FIELD_TEXTS, AT(approvers), 0, WR_ALL_KINDS},
	{"careful", WR_FIELD_FLAG, AT(careful), 0, WR_ALL_KINDS},
	{"expires", WR_FIELD_INTEGER, AT(expires), 0, WR_ALL_KINDS},
	{"follows", WR_FIELD_INTEGER, AT(follows), 0, WR_ALL_KINDS},
	{"host", WR_FIELD_TEXT, AT(host), 0, WR_ALL_KINDS},
	{"judged", WR_FIELD_INTEGER, AT(judged), 0, WR_ALL_KINDS},
	{"needed", WR_FIELD_INTEGER, AT(needed), 0, WR_ALL_KINDS},
	{"opened", WR_FIELD_INTEGER, AT(opened), 0, WR_ALL_KINDS},
	{"policy", WR_FIELD_INTEGER, AT(policy), 0, WR_ALL_KINDS},
	{"proposers", WR_FIELD_TEXTS, AT(proposers), 0, WR_ALL_KINDS},
	{"sample", WR_FIELD_FLAG, AT(is_sample), 0, WR_ALL_KINDS},
	{"session", WR_FIELD_TEXT, AT(session), WR_ALL_KINDS},
	{"status", WR_FIELD_WORD, AT(status), WR_ALL_KINDS, 0, wr_review_status_names},
	{"use", WR_FIELD_INTEGER, AT(use), 0, WR_ALL_KINDS},
};

static const struct wr_field_table fields = {members, WR_COUNT(members), sizeof(struct wr_review)};

bool wr_review_get(struct wr_review *out, struct wr_tables *tables, int64_t index)
{
	bool found = wr_tables_get_fields(out, tables, SPACE, wr_tables_index_key(tables, index),
					  &fields);

	out->index = index;
	if (!found)
		out->status = WR_REVIEW_EXPIRED;
	else if (out->follows >= index)
		wr_tables_damaged(tables, SPACE);
	return found && tables->status == WR_OK;
}

void wr_review_put(struct wr_tables *tables, const struct wr_review *review)
{
	wr_tables_put_fields(tables, SPACE, wr_tables_index_key(tables, review->index), &fields,
			     review);
}

int64_t wr_review_needs(const struct wr_review *review, bool hasty)
{
	return hasty && review->needed < 2 ? 2 : review->needed;
}

enum wr_review_status wr_review_status_at(const struct wr_review *review, int64_t now,
					  int64_t policy)
{
	bool is_open = review->status == WR_REVIEW_PENDING ||
		       (review->status == WR_REVIEW_APPROVED && !review->is_sample);
	bool has_lapsed =
		now >= review->expires || (!review->is_sample && review->policy != policy);

	return is_open && has_lapsed ? WR_REVIEW_EXPIRED : review->status;
}
