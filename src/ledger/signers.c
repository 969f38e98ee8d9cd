#include "ledger/signers.h"

#include <string.h>

#include "base/time.h"
#include "ledger/state.h"

#define SIGNERS "signers"
#define SPACE_LATEST "latest-bundle" /* by signer */

struct wr_texts wr_signers_read(struct wr_tables *tables)
{
	const json_t *row = wr_tables_get_json(tables, WR_SPACE_POLICY, SIGNERS);
	struct wr_texts signers = {0};

	wr_tables_note(tables, wr_json_to_texts(&signers, tables->arena, row));
	if (row != NULL && signers.count == 0)
		wr_tables_damaged(tables, WR_SPACE_POLICY);
	return signers;
}

/* Whether a policy with this `bundle`, which may be null, is one that the tenant accepts. */
static bool accepts(struct wr_tables *tables, const json_t *bundle)
{
	struct wr_texts signers = wr_signers_read(tables);
	const char *signer = wr_json_text(bundle, "signer");

	return signers.count == 0 || (signer != NULL && wr_texts_contain(&signers, signer));
}

/* It sorts by the approving entry first, so a clock that is wrong cannot favour an old policy. */
static const char *rank_of(struct wr_tables *tables, const json_t *bundle)
{
	const char *text = wr_json_text(bundle, "issued");
	int64_t issued = 0;

	if (text == NULL || !wr_time_parse(&issued, text))
		wr_tables_damaged(tables, SPACE_LATEST);
	return wr_tables_key(tables, WR_KEY_TIME "/" WR_KEY_TIME,
			     (long long)wr_json_integer(bundle, "index", 0), (long long)issued);
}

static const char *key_of(struct wr_tables *tables, const json_t *bundle)
{
	return wr_tables_quote(tables, wr_json_text(bundle, "signer"));
}

/* Whether it was made after every bundle that the tenant has taken from the same signer. */
static bool is_newer(struct wr_tables *tables, const json_t *bundle)
{
	const char *latest = wr_tables_get(tables, SPACE_LATEST, key_of(tables, bundle));

	return latest == NULL || strcmp(rank_of(tables, bundle), latest) > 0;
}

const char *wr_signers_objection(struct wr_tables *tables, const struct wr_entry *entry)
{
	bool is_new_policy = entry->kind == WR_KIND_CANDIDATE || entry->stage == WR_STAGE_NONE;
	bool only_withdraws = entry->kind == WR_KIND_ROLLOUT && entry->back;

	if (entry->kind == WR_KIND_SIGNERS && entry->role != WR_ROLE_OPERATOR &&
	    wr_signers_read(tables).count > 0)
		return "only the operator may change or lift the requirement of a signature";
	if (!wr_entry_changes_policy(entry) || only_withdraws)
		return NULL;
	if (!accepts(tables, entry->bundle))
		return "the policy did not come in a bundle from a signer that this tenant trusts";
	if (is_new_policy && entry->bundle != NULL && !is_newer(tables, entry->bundle))
		return "this bundle, or a later one from its signer, was taken already";
	return NULL;
}

void wr_signers_fold(struct wr_tables *tables, const struct wr_entry *entry)
{
	if (entry->kind == WR_KIND_SIGNERS && entry->verifiers.count == 0)
		wr_tables_put(tables, WR_SPACE_POLICY, SIGNERS, NULL);
	else if (entry->kind == WR_KIND_SIGNERS)
		wr_tables_put_json(tables, WR_SPACE_POLICY, SIGNERS,
				   wr_json_from_texts(&entry->verifiers));
	else if (entry->bundle != NULL && is_newer(tables, entry->bundle))
		wr_tables_put(tables, SPACE_LATEST, key_of(tables, entry->bundle),
			      rank_of(tables, entry->bundle));
}
