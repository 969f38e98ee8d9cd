#include "policy/policy.h"

#include <string.h>

#include "base/crypto.h"
#include "base/encoding.h"
#include "base/json_write.h"

const char *const wr_verdict_names[] = {"admit", "narrow", "review", "block", NULL};
const char *const wr_mode_names[] = {"observe", "warn", "review", "enforce", NULL};
const char *const wr_risk_names[] = {"low", "medium", "high", NULL};
const char *const wr_type_names[] = {"string", "number", "boolean", "list", "record", NULL};
const char *const wr_surface_names[] = {"internal", "external", NULL};

bool wr_mode_is_shadow(enum wr_mode mode)
{
	return mode == WR_MODE_OBSERVE || mode == WR_MODE_WARN;
}

int wr_path_parse(struct wr_path *out, struct wr_arena *arena, const char *text)
{
	*out = (struct wr_path){.text = text};
	for (const char *step = text;; step++) {
		size_t length = strcspn(step, ".");

		if (length == 0)
			return wr_fail(WR_INVALID, "\"%.80s\" has a dot with no name beside it",
				       text);

		int status = wr_texts_add(&out->steps, arena, wr_arena_copy(arena, step, length));

		step += length;
		if (status != WR_OK || *step == '\0')
			return status;
	}
}

const struct wr_sum *wr_sum_find(const struct wr_sum *sums, size_t count, const char *currency)
{
	for (size_t i = 0; i < count; i++) {
		if (strcmp(sums[i].currency, currency) == 0)
			return &sums[i];
	}
	return NULL;
}

int wr_policy_digest(const char **out, struct wr_arena *arena,
		     const struct wr_policy_source *source)
{
	char hex[WR_HASH_HEX_SIZE];
	struct wr_buffer files = {.arena = arena};
	struct wr_hash digest;

	/* Without other files it is the digest of the policy's file, as sha256sum prints it. */
	if (json_object_size(source->files) > 0) {
		wr_buffer_char(&files, '\0');
		wr_json_write(&files, source->files);
	}
	if (wr_buffer_finish(NULL, &files) != WR_OK)
		return WR_NO_MEMORY;
	wr_sha256(&digest, source->text, strlen(source->text), files.data, files.length);
	*out = wr_arena_string(arena, wr_hex_encode(hex, digest.bytes, sizeof(digest.bytes)));
	return *out == NULL ? wr_no_memory() : WR_OK;
}

const struct wr_tool *wr_policy_find_tool(const struct wr_policy *policy, const char *action)
{
	const struct wr_matcher_item *match = wr_matcher_first(&policy->tool_names, action);
	size_t first = policy->tool_count;

	for (; match != NULL; match = wr_matcher_next(match, action)) {
		if (match->owner < first)
			first = match->owner;
	}
	return first < policy->tool_count ? &policy->tools[first] : NULL;
}

const struct wr_tool *wr_policy_tool_for(const struct wr_policy *policy, const char *action)
{
	const struct wr_tool *tool = wr_policy_find_tool(policy, action);

	return tool != NULL ? tool : &policy->unlisted;
}

bool wr_policy_names_a_tool(const struct wr_policy *policy, const char *pattern)
{
	if (wr_text_equal(pattern, "*") || wr_matcher_first(&policy->tool_names, pattern) != NULL)
		return true;
	for (size_t i = 0; i < policy->tool_count; i++) {
		if (wr_text_matches(pattern, policy->tools[i].name))
			return true;
	}
	return false;
}

const struct wr_group *wr_policy_find_group(struct wr_suggestion *suggestion,
					    const struct wr_policy *policy, const char *name)
{
	int64_t position = wr_json_integer(policy->group_positions, name, -1);

	if (position >= 0)
		return &policy->groups[position];
	for (size_t i = 0; i < policy->group_count; i++)
		wr_suggestion_consider(suggestion, policy->groups[i].name);
	return NULL;
}

bool wr_patterns_match(const struct wr_texts *patterns, const char *text)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (wr_text_matches(patterns->items[i], text))
			return true;
	}
	return false;
}

int wr_policy_places(const struct wr_policy *policy, const char *currency)
{
	for (size_t i = 0; i < policy->currency_count; i++) {
		if (strcmp(policy->currencies[i].code, currency) == 0)
			return policy->currencies[i].places;
	}
	return wr_currency_places(currency);
}
