/* A forbid that compares a closed set of names with a misspelt one would load, and stop nothing. */
#include "policy/rule_loader.h"

/* A suggestion costs far more than a search, so only a search that failed is run again with one. */
struct search {
	const char *text;
	struct wr_suggestion *suggestion; /* may be null */
};

static bool is_at(const struct wr_texts *steps, const char *first, const char *second)
{
	return steps->count == 2 && strcmp(steps->items[0], first) == 0 &&
	       strcmp(steps->items[1], second) == 0;
}

static bool is_or_suggests(const struct search *search, const char *name)
{
	if (name != NULL && search->suggestion != NULL)
		wr_suggestion_consider(search->suggestion, name);
	return wr_text_equal(search->text, name);
}

static bool is_word(const struct search *search, const char *const *words)
{
	while (*words != NULL && !is_or_suggests(search, *words))
		words++;
	return *words != NULL;
}

static bool is_of_a_tool(const struct search *search, const struct wr_policy *policy, size_t offset)
{
	for (size_t i = 0; i < policy->tool_count; i++) {
		const char *const *setting =
			(const void *)((const char *)&policy->tools[i] + offset);

		if (is_or_suggests(search, *setting))
			return true;
	}

	/* An unlisted tool's name and category are empty. */
	return search->text[0] == '\0';
}

static bool is_label(const struct search *search, const struct wr_policy *policy)
{
	if (strcmp(search->text, WR_UNTRUSTED) == 0)
		return true;
	for (size_t i = 0; i < policy->tool_count; i++) {
		const struct wr_texts *labels = &policy->tools[i].returns;

		for (size_t j = 0; j < labels->count; j++) {
			if (is_or_suggests(search, labels->items[j]))
				return true;
		}
	}
	return false;
}

static bool can_equal(const struct search *search, const struct wr_policy *policy,
		      const struct wr_texts *steps)
{
	char code[WR_CURRENCY_SIZE];

	if (is_at(steps, "amount", "currency")) {
		if (search->suggestion != NULL)
			wr_currency_suggest(search->suggestion);
		return wr_currency_read(code, search->text) && strcmp(code, search->text) == 0;
	}
	if (is_at(steps, "tool", "risk"))
		return is_word(search, wr_risk_names);
	if (is_at(steps, "tool", "surface"))
		return is_word(search, wr_surface_names);
	if (is_at(steps, "tool", "name"))
		return is_of_a_tool(search, policy, offsetof(struct wr_tool, name));
	if (is_at(steps, "tool", "category"))
		return is_of_a_tool(search, policy, offsetof(struct wr_tool, category));
	if (is_at(steps, "tool", "data_class"))
		return is_of_a_tool(search, policy, offsetof(struct wr_tool, data_class));
	if (steps->count != 1 || strcmp(steps->items[0], "action") != 0 ||
	    policy->unknown_tools == WR_REVIEW || wr_policy_find_tool(policy, search->text) != NULL)
		return true;
	is_of_a_tool(search, policy, offsetof(struct wr_tool, name));
	return false;
}

static void check_text(struct wr_loader *loader, const struct wr_rule *rule,
		       const struct wr_cedar_read *read, const char *text)
{
	struct wr_suggestion suggestion = {.typed = text};
	const struct search plain = {text};
	const struct search suggesting = {text, &suggestion};

	/* A session may still carry a label from an earlier policy. */
	if (is_at(&read->steps, "session", "labels") && !is_label(&plain, loader->policy)) {
		is_label(&suggesting, loader->policy);
		wr_load_warn_at(loader, wr_rule_text_origin(rule->text, read->position),
				"no tool returns the label \"%.80s\"%s", text,
				wr_suggestion_text(&suggestion));
	} else if (!can_equal(&plain, loader->policy, &read->steps)) {
		can_equal(&suggesting, loader->policy, &read->steps);
		wr_error_set("%s can never be \"%.80s\"%s",
			     read->steps.items[read->steps.count - 1], text,
			     wr_suggestion_text(&suggestion));
		wr_load_note_in_rules(loader, rule->text, read->position, WR_INVALID);
	}
}

void wr_check_rule_texts(struct wr_loader *loader, const struct wr_rule *rule,
			 const struct wr_cedar_reads *reads)
{
	for (size_t i = 0; i < reads->count; i++) {
		const struct wr_cedar_read *read = &reads->items[i];

		for (size_t j = 0; loader->status == WR_OK && j < read->compared.count; j++)
			check_text(loader, rule, read, read->compared.items[j]);
	}
}
