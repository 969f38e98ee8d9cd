#include "ledger/cache.h"

#include <stdio.h>
#include <string.h>

#include "ledger/payload.h"
#include "ledger/read.h"

#define KEY_SLOTS 64

struct cached_key {
	uint64_t generation;
	char digest[WR_HASH_HEX_SIZE];
	struct wr_principal principal;
};

struct cached_policy {
	struct wr_arena arena;
	const struct wr_policy *policy;
	int64_t index;
	uint64_t asked; /* when, by the count of questions */
};

struct wr_cache {
	struct wr_arena rollout_arena;
	struct wr_rollout rollout;
	uint64_t rollout_generation;

	struct cached_policy policies[WR_CACHED_POLICIES];
	uint64_t asked;

	struct wr_arena holds_arena;
	struct wr_holds holds;
	bool has_holds;
	uint64_t holds_generation;

	struct wr_tenancy tenancy;
	bool has_tenancy;
	uint64_t tenancy_generation;

	struct cached_key keys[KEY_SLOTS];
};

static void release(void *resource)
{
	struct wr_cache *cache = resource;

	for (size_t i = 0; i < WR_CACHED_POLICIES; i++)
		wr_arena_free(&cache->policies[i].arena);
	wr_arena_free(&cache->rollout_arena);
	wr_arena_free(&cache->holds_arena);
}

static struct wr_cache *cache_of(struct wr_ledger *ledger)
{
	if (ledger->cache == NULL) {
		struct wr_cache *cache = wr_arena_alloc(&ledger->arena, sizeof(*cache));

		if (cache != NULL && wr_arena_defer(&ledger->arena, release, cache))
			ledger->cache = cache;
	}
	return ledger->cache;
}

static int load_policy(struct cached_policy *slot, struct wr_ledger *ledger,
		       struct wr_arena *scratch, int64_t index)
{
	struct wr_policy_source source;
	struct wr_record record;
	int status = wr_ledger_read_proven(&record, ledger, scratch, index);

	if (status == WR_NOT_FOUND || (status == WR_OK && !wr_entry_holds_policy(&record.entry)))
		return wr_fail(WR_DAMAGED, "entry %lld is not a policy", (long long)index);
	if (status == WR_OK)
		status = wr_policy_payload_read(&source, scratch, &record);
	if (status == WR_OK)
		status = wr_policy_load(&slot->policy, &slot->arena, &source, wr_guard_families);
	if (status == WR_INVALID)
		return wr_fail_within(WR_UNAVAILABLE,
				      "this version cannot load the ledger's policy");
	for (size_t i = 0; status == WR_OK && i < slot->policy->ladder_count; i++)
		slot->policy->ladders[i].is_aside = record.entry.kind == WR_KIND_CANDIDATE;
	return status;
}

/* The slot that holds the policy, or else the one that was asked for longest ago. */
static struct cached_policy *slot_for(struct wr_cache *cache, int64_t index)
{
	struct cached_policy *oldest = &cache->policies[0];

	for (size_t i = 0; i < WR_CACHED_POLICIES; i++) {
		struct cached_policy *slot = &cache->policies[i];

		if (slot->policy != NULL && slot->index == index)
			return slot;
		if (slot->asked < oldest->asked)
			oldest = slot;
	}
	return oldest;
}

int wr_ledger_policy(const struct wr_policy **out, struct wr_ledger *ledger, int64_t index)
{
	struct wr_cache *cache = cache_of(ledger);
	struct wr_arena scratch = {0};

	if (cache == NULL)
		return wr_no_memory();

	struct cached_policy *slot = slot_for(cache, index);

	slot->asked = ++cache->asked;
	if (slot->policy != NULL && slot->index == index) {
		*out = slot->policy;
		return WR_OK;
	}

	wr_arena_reset(&slot->arena);
	slot->policy = NULL;

	int status = load_policy(slot, ledger, &scratch, index);

	wr_arena_free(&scratch);

	/* An entry that is not yet committed may be rolled back, and its index used for another. */
	slot->index = index < ledger->trusted.tree.size ? index : -1;
	*out = slot->policy;
	return status;
}

int wr_ledger_rollout(const struct wr_rollout **out, struct wr_ledger *ledger)
{
	struct wr_cache *cache = cache_of(ledger);

	if (cache == NULL)
		return wr_no_memory();
	if (cache->rollout.active == 0 || cache->rollout_generation != ledger->generation) {
		struct wr_tables tables = {ledger->store, &cache->rollout_arena};

		wr_arena_reset(&cache->rollout_arena);
		cache->rollout = wr_rollout_read(&tables);
		cache->rollout_generation = ledger->generation;
		if (tables.status != WR_OK) {
			cache->rollout.active = 0;
			return tables.status;
		}
	}
	if (cache->rollout.active == 0)
		return wr_fail(WR_UNAVAILABLE,
			       "there is no policy; run `warrant policy apply FILE`");
	*out = &cache->rollout;
	return WR_OK;
}

int wr_ledger_active_policy(int64_t *out, struct wr_ledger *ledger)
{
	const struct wr_rollout *rollout = NULL;
	int status = wr_ledger_rollout(&rollout, ledger);

	if (status == WR_OK)
		*out = rollout->active;
	return status;
}

int wr_ledger_policy_for(const struct wr_policy **out, struct wr_ledger *ledger, const char *actor)
{
	const struct wr_rollout *rollout = NULL;
	int status = wr_ledger_rollout(&rollout, ledger);

	return status == WR_OK ? wr_ledger_policy(out, ledger, wr_rollout_decider(rollout, actor))
			       : status;
}

int wr_ledger_policy_in_force(const struct wr_policy **out, struct wr_ledger *ledger)
{
	int64_t index = 0;
	int status = wr_ledger_active_policy(&index, ledger);

	return status == WR_OK ? wr_ledger_policy(out, ledger, index) : status;
}

int wr_ledger_holds(const struct wr_holds **out, struct wr_ledger *ledger)
{
	struct wr_cache *cache = cache_of(ledger);

	if (cache == NULL)
		return wr_no_memory();

	struct wr_tables tables = {ledger->store, &cache->holds_arena};

	if (!cache->has_holds || cache->holds_generation != ledger->generation) {
		wr_arena_reset(&cache->holds_arena);
		cache->holds = wr_holds_read(&tables);
		cache->has_holds = tables.status == WR_OK;
		cache->holds_generation = ledger->generation;
	}
	*out = &cache->holds;
	return tables.status;
}

int wr_ledger_find_hold(int64_t *out, struct wr_ledger *ledger, const struct wr_action *action)
{
	const struct wr_holds *holds = NULL;
	int status = wr_ledger_holds(&holds, ledger);

	*out = status == WR_OK ? wr_holds_find(holds, action) : 0;
	return status;
}

int wr_ledger_tenancy(struct wr_tenancy *out, struct wr_ledger *ledger)
{
	struct wr_cache *cache = cache_of(ledger);
	int status = WR_OK;

	if (cache == NULL)
		return wr_no_memory();
	if (!cache->has_tenancy || cache->tenancy_generation != ledger->generation) {
		status = wr_tenancy_read(&cache->tenancy, ledger, ledger->head.tree.size);
		cache->has_tenancy = status == WR_OK;
		cache->tenancy_generation = ledger->generation;
	}
	*out = cache->tenancy;
	return status;
}

int wr_ledger_principal(struct wr_principal *out, struct wr_ledger *ledger, const char *digest)
{
	struct wr_cache *cache = cache_of(ledger);

	if (cache == NULL)
		return wr_no_memory();

	struct cached_key *slot = &cache->keys[(unsigned)(digest[0] * 16 + digest[1]) % KEY_SLOTS];

	if (slot->generation != ledger->generation || strcmp(slot->digest, digest) != 0) {
		int status = wr_keys_find_holder(&slot->principal, ledger, digest);

		if (status != WR_OK)
			return status;
		slot->generation = ledger->generation;
		snprintf(slot->digest, sizeof(slot->digest), "%s", digest);
	}
	*out = slot->principal;
	return wr_principal_check_time(out, ledger);
}
