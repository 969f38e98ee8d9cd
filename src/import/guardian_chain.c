#include "import/guardian_chain.h"

#include <string.h>

#include "import/guardian_policy.h"

static const char *const entry_members[] = {
	"timestamp", "actor", "action", "target", "decision", "previous_hash", "hash", NULL,
};

const char *wr_guardian_chain_head(const struct wr_guardian_chain *chain)
{
	return chain->length == 0 ? "0" : chain->head;
}

int wr_guardian_entry_check(const json_t *entry)
{
	return wr_guardian_require(entry, entry_members, "a ledger entry");
}

static bool formula_covers(enum wr_guardian_formula formula, const char *member)
{
	for (const char *const *name = entry_members; *name != NULL; name++) {
		if (strcmp(*name, member) == 0)
			return true;
	}
	if (strcmp(member, "decision_hash") == 0)
		return formula != WR_GUARDIAN_SIX_FIELDS;
	return formula == WR_GUARDIAN_EVERY_MEMBER;
}

static int try_formula(bool *fits, struct wr_arena *scratch, const json_t *entry,
		       enum wr_guardian_formula formula)
{
	json_t *hashed = wr_json_keep(scratch, json_object());
	char hash[WR_HASH_HEX_SIZE];
	const char *name;
	json_t *value;

	if (hashed == NULL)
		return wr_no_memory();
	json_object_foreach ((json_t *)entry, name, value) {
		bool included = formula_covers(formula, name) && strcmp(name, "hash") != 0;

		if (included && json_object_set(hashed, name, value) != 0)
			return wr_no_memory();
	}

	int status = wr_guardian_hash(hash, scratch, hashed);

	*fits = status == WR_OK && strcmp(hash, wr_json_text(entry, "hash")) == 0;
	return status;
}

/* Sets `fits` for each formula that is still in question and gives the entry's hash. */
static int try_formulas(bool fits[WR_GUARDIAN_FORMULAS], const struct wr_guardian_chain *chain,
			struct wr_arena *scratch, const json_t *entry)
{
	/* With no member beyond the seven, all formulas hash the same text. */
	bool all_alike = json_object_size(entry) == WR_COUNT(entry_members) - 1;
	bool fit = false;
	int status = WR_OK;

	for (enum wr_guardian_formula formula = 0;
	     status == WR_OK && formula < WR_GUARDIAN_FORMULAS; formula++) {
		if (formula == 0 || !all_alike)
			status = try_formula(&fit, scratch, entry, formula);
		fits[formula] = fit && !chain->ruled_out[formula];
	}
	return status;
}

int wr_guardian_chain_add(struct wr_guardian_chain *chain, struct wr_arena *scratch,
			  const json_t *entry)
{
	bool fits[WR_GUARDIAN_FORMULAS] = {false};
	bool any_fits = false;

	if (strcmp(wr_json_text(entry, "previous_hash"), wr_guardian_chain_head(chain)) != 0) {
		return wr_fail(WR_DAMAGED,
			       "\"previous_hash\" is not %s; an entry is missing, "
			       "added or moved",
			       chain->length == 0 ? "\"0\"" : "the hash of the entry before");
	}

	int status = try_formulas(fits, chain, scratch, entry);

	if (status != WR_OK)
		return status;
	for (int formula = 0; formula < WR_GUARDIAN_FORMULAS; formula++)
		any_fits = any_fits || fits[formula];
	if (!any_fits)
		return wr_fail(WR_DAMAGED, "\"hash\" does not match the entry, so it was changed");

	for (int formula = 0; formula < WR_GUARDIAN_FORMULAS; formula++)
		chain->ruled_out[formula] = !fits[formula];
	memcpy(chain->head, wr_json_text(entry, "hash"), sizeof(chain->head));
	chain->length++;
	return WR_OK;
}

bool wr_guardian_chain_covers(const struct wr_guardian_chain *chain, const char *member)
{
	for (enum wr_guardian_formula formula = 0; formula < WR_GUARDIAN_FORMULAS; formula++) {
		if (!chain->ruled_out[formula] && formula_covers(formula, member))
			return true;
	}
	return false;
}

void wr_guardian_end_follow(struct wr_guardian_end *end, const struct wr_guardian_chain *chain)
{
	if (wr_text_equal(end->head, chain->head))
		end->head_at = chain->length;
}

int wr_guardian_end_check(const struct wr_guardian_end *end, const struct wr_guardian_chain *chain)
{
	long long length = chain->length;

	if (end->length >= 0 && length != end->length)
		return wr_fail(WR_DAMAGED, "its length is %lld, not %lld", length,
			       (long long)end->length);
	if (end->head != NULL && end->head_at == 0)
		return wr_fail(WR_DAMAGED,
			       "no entry has the expected head, so its end was cut or rewritten");
	if (end->head != NULL && end->head_at != length)
		return wr_fail(WR_DAMAGED,
			       "the expected head is entry %lld, and its length is %lld",
			       (long long)end->head_at, length);
	if (length == 0 && end->length != 0)
		return wr_fail(WR_DAMAGED, "it has no entries; pass --length 0 if that is right");
	return WR_OK;
}
