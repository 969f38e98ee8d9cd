#include "browse/agent/priors.h"

#include <string.h>

#include "base/json_write.h"
#include "base/text.h"
#include "browse/agent/evidence.h"

#define MOST_SHOWN 8
#define MOST_SHAPES 8
#define LONGEST_SHAPE 200
#define WARN_FROM 2

extern const char wr_agent_priors_prompt[];

static int add_shape(struct wr_texts *shapes, struct wr_arena *arena, const char *line)
{
	const char *shape = wr_evidence_shape(arena, line);

	if (shape != NULL && (strlen(shape) > LONGEST_SHAPE || wr_texts_contain(shapes, shape)))
		return WR_OK;
	return wr_texts_add(shapes, arena, shape);
}

static int find_shapes(struct wr_texts *out, struct wr_arena *arena,
		       const struct wr_texts *evidence)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < evidence->count; i++)
		status = add_shape(out, arena, evidence->items[i]);
	return status;
}

/* The evidence lists only so many lines, and a prior has to be found among them. */
static int find_confirmed_shapes(struct wr_texts *out, struct wr_arena *arena,
				 const struct wr_browse_step *step)
{
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < step->evidence.count; i++) {
		if (wr_texts_contain(&step->expected, step->evidence.items[i]))
			status = add_shape(out, arena, step->evidence.items[i]);
	}
	return status;
}

static bool all_recur(const json_t *details, const struct wr_texts *shapes)
{
	for (size_t i = 0; i < json_array_size(details); i++) {
		if (!wr_texts_contain(shapes, json_string_value(json_array_get(details, i))))
			return false;
	}
	return true;
}

static int set_misses(struct wr_memory *memory, const char *key, json_t *details, int misses)
{
	return wr_memory_put(memory, WR_MEMORY_PRIORS, key,
			     json_pack("{s:O, s:i}", "details", details, "misses", misses));
}

static int adopt(struct wr_memory *memory, const char *key, const struct wr_texts *shapes)
{
	struct wr_texts kept = {shapes->items,
				shapes->count < MOST_SHAPES ? shapes->count : MOST_SHAPES};

	return set_misses(memory, key, wr_json_keep(memory->arena, wr_json_from_texts(&kept)), 0);
}

static int count_no_effect(struct wr_memory *memory, const char *key)
{
	int64_t count = wr_json_integer(memory->tables[WR_MEMORY_NO_EFFECT], key, 0);

	return wr_memory_put(memory, WR_MEMORY_NO_EFFECT, key,
			     json_integer(count < INT64_MAX ? count + 1 : count));
}

static int revise(enum wr_drift *out, struct wr_memory *memory, const char *key,
		  const struct wr_texts *seen, const struct wr_texts *confirmed)
{
	const json_t *prior = wr_json_get(memory->tables[WR_MEMORY_PRIORS], key);
	json_t *details = wr_json_get(prior, "details");

	if (prior == NULL && confirmed->count > 0)
		return adopt(memory, key, confirmed);
	if (prior == NULL)
		return seen->count > 0 ? WR_OK : count_no_effect(memory, key);
	if (all_recur(details, seen))
		return set_misses(memory, key, details, 0);
	if (wr_json_integer(prior, "misses", 0) == 0)
		return set_misses(memory, key, details, 1);

	*out = confirmed->count > 0 ? WR_DRIFT_ADOPTED : WR_DRIFT_EVICTED;
	return confirmed->count > 0 ? adopt(memory, key, confirmed)
				    : wr_memory_put(memory, WR_MEMORY_PRIORS, key, json_null());
}

int wr_priors_learn(enum wr_drift *out, struct wr_memory *memory, const char *signature,
		    const char *name, const struct wr_browse_step *step)
{
	const char *key = wr_arena_printf(memory->arena, "%s|>%s", signature, name);
	bool is_verified = step->result != WR_STEP_UNVERIFIED;
	struct wr_texts seen = {0};
	struct wr_texts confirmed = {0};
	int status = key == NULL ? wr_no_memory() : WR_OK;

	*out = WR_DRIFT_NONE;
	if (status == WR_OK && is_verified)
		status = wr_memory_put(memory, WR_MEMORY_NO_EFFECT, key, json_null());
	if (status == WR_OK && is_verified)
		status = find_shapes(&seen, memory->arena, &step->evidence);
	if (status == WR_OK && step->result == WR_STEP_CONFIRMED)
		status = find_confirmed_shapes(&confirmed, memory->arena, step);
	if (status != WR_OK || (is_verified && seen.count == 0))
		return status;
	return revise(out, memory, key, &seen, &confirmed);
}

enum standing {
	ACTIVE,
	SUSPECT,
	NO_EFFECT,
};

static bool stands(const json_t *row, enum standing standing)
{
	if (standing == NO_EFFECT)
		return json_integer_value(row) >= WARN_FROM;
	return (wr_json_integer(row, "misses", 0) > 0) == (standing == SUSPECT);
}

static void list(struct wr_buffer *lines, size_t *shown, const struct wr_memory *memory,
		 const char *signature, enum standing standing)
{
	static const char *const remarks[] = {
		[ACTIVE] = "",
		[SUSPECT] = " (it did otherwise last time; check before you rely on it)",
		[NO_EFFECT] = "no effect that could be verified, more than once",
	};
	json_t *table =
		memory->tables[standing == NO_EFFECT ? WR_MEMORY_NO_EFFECT : WR_MEMORY_PRIORS];
	const char *key;
	json_t *row;

	json_object_foreach (table, key, row) {
		const char *rest = wr_text_after(key, signature);
		const char *name = rest != NULL ? wr_text_after(rest, "|>") : NULL;

		if (name == NULL || !stands(row, standing) || *shown == MOST_SHOWN)
			continue;
		(*shown)++;
		wr_buffer_printf(lines, "%s → ", name);
		if (standing != NO_EFFECT)
			wr_json_write(lines, wr_json_get(row, "details"));
		wr_buffer_printf(lines, "%s\n", remarks[standing]);
	}
}

void wr_priors_describe(struct wr_buffer *out, const struct wr_memory *memory,
			const char *signature)
{
	struct wr_buffer lines = {.arena = out->arena};
	size_t shown = 0;

	list(&lines, &shown, memory, signature, ACTIVE);

	bool may_batch = shown > 0;

	list(&lines, &shown, memory, signature, SUSPECT);
	list(&lines, &shown, memory, signature, NO_EFFECT);
	if (shown == 0)
		return;
	wr_buffer_text(out, "\n\nWhat steps did before on this page:\n");
	wr_evidence_quote(out, &lines);
	if (may_batch)
		wr_buffer_printf(out, "\n%s", wr_agent_priors_prompt);
}
