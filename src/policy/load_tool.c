/* One entry under `tools`. */
#include <string.h>

#include "policy/guard.h"

/* Checks compare a tool's lists with each other, so their length is bounded. */
#define MOST_ITEMS 1000

static size_t count_items(struct wr_loader *loader, const struct wr_yaml *node, const char *what)
{
	if (node != NULL && node->count > MOST_ITEMS)
		wr_load_fail(loader, node->line, "%s has more than %d items", what, MOST_ITEMS);
	return loader->status == WR_OK ? wr_load_count(node) : 0;
}

static void load_evidence(struct wr_tool *tool, struct wr_loader *loader,
			  const struct wr_yaml *node)
{
	size_t count = count_items(loader, node, "evidence");

	tool->evidence_origin = wr_load_origin(loader, node);
	for (size_t i = 0; i < count; i++) {
		const struct wr_yaml *item = wr_load_item(node, i);
		const char *kind = wr_load_name(loader, item, "a kind of evidence");

		if (kind == NULL)
			return;
		if (kind[strlen(kind) - 1] == ':' || strchr(kind, '*') != NULL)
			wr_load_fail(loader, item->line,
				     "write the kind alone: `order` needs \"order:...\"");
		else
			wr_load_note(loader, item->line,
				     wr_texts_add(&tool->evidence, loader->arena, kind));
	}
}

static void load_arguments(struct wr_tool *tool, struct wr_loader *loader,
			   const struct wr_yaml *node)
{
	if (!wr_load_map(loader, node, "args", NULL) || count_items(loader, node, "args") == 0)
		return;
	tool->argument_count = node->count;
	tool->arguments = wr_load_array(loader, node->count, sizeof(*tool->arguments));

	for (size_t i = 0; loader->status == WR_OK && i < node->count; i++) {
		struct wr_argument *argument = &tool->arguments[i];
		const struct wr_yaml *type = node->items[i].value;

		wr_load_path(&argument->path, loader, node->items[i].key, "an argument's name");
		argument->type =
			(enum wr_type)wr_load_word(loader, type, "a type", wr_type_names, 0);
	}
}

/* `currency: USD` fixes the currency. No API has an argument called USD. */
static bool names_a_currency(const struct wr_policy *policy, const char *text)
{
	char code[WR_CURRENCY_SIZE];

	return wr_currency_read(code, text) && strcmp(code, text) == 0 &&
	       (wr_currency_is_listed(code) || wr_policy_places(policy, code) >= 0);
}

static void load_fields(struct wr_fields *fields, struct wr_loader *loader,
			const struct wr_yaml *node)
{
	static const char *const keys[] = {"amount", "currency", "unit", "recipient", NULL};
	static const char *const units[] = {"major", "minor", NULL};

	if (!wr_load_map(loader, node, "fields", keys))
		return;

	const struct wr_yaml *currency = wr_yaml_get(node, "currency");
	const struct wr_yaml *unit = wr_yaml_get(node, "unit");
	const char *currency_text = wr_load_text(loader, currency, "currency");

	wr_load_path(&fields->amount, loader, wr_yaml_get(node, "amount"), "amount");
	wr_load_recipients(fields, loader, wr_yaml_get(node, "recipient"));
	fields->minor_unit = wr_load_word(loader, unit, "unit", units, 0) == 1;

	if (currency_text != NULL && names_a_currency(loader->policy, currency_text))
		wr_currency_read(fields->fixed_currency, currency_text);
	else
		wr_load_path(&fields->currency, loader, currency, "currency");

	if (fields->amount.text == NULL && (currency != NULL || unit != NULL))
		wr_load_fail(loader, node->line, "`currency` and `unit` need `amount` beside them");
}

static void load_limit(struct wr_limit *limit, struct wr_loader *loader, const struct wr_yaml *node)
{
	static const char *const keys[] = {"amount", "arg", "max", "over", NULL};

	if (!wr_load_map(loader, node, "a limit", keys))
		return;

	const struct wr_yaml *amount = wr_yaml_get(node, "amount");
	const struct wr_yaml *arg = wr_yaml_get(node, "arg");
	const struct wr_yaml *max = wr_yaml_get(node, "max");

	limit->origin = wr_load_origin(loader, node);
	limit->over = wr_load_over(loader, wr_yaml_get(node, "over"));

	if (amount != NULL && arg == NULL && max == NULL) {
		wr_load_sums(&limit->sums, &limit->sum_count, loader, amount);
	} else if (amount == NULL && arg != NULL && max != NULL) {
		wr_load_path(&limit->arg, loader, arg, "arg");
		wr_load_number(&limit->max, loader, max, "max");
	} else {
		wr_load_fail(loader, node->line,
			     "a limit takes either `amount`, or `arg` and `max`");
	}
}

static void load_limits(struct wr_tool *tool, struct wr_loader *loader, const struct wr_yaml *node)
{
	tool->limit_count = count_items(loader, node, "limits");
	tool->limits = wr_load_array(loader, tool->limit_count, sizeof(*tool->limits));
	for (size_t i = 0; loader->status == WR_OK && i < tool->limit_count; i++)
		load_limit(&tool->limits[i], loader, wr_load_item(node, i));
}

static void load_redactions(struct wr_tool *tool, struct wr_loader *loader,
			    const struct wr_yaml *node)
{
	struct wr_paths paths = {0};

	wr_load_paths(&paths, loader, node, "redact");
	tool->redactions = paths.items;
	tool->redaction_count = paths.count;
}

void wr_load_tool(struct wr_tool *out, struct wr_loader *loader, const struct wr_yaml_item *item)
{
	static const char *const keys[] = {
		"args",
		"category",
		"data_class",
		"description",
		"evidence",
		"fields",
		"limits",
		"mode",
		"redact",
		"risk",
		"pack",
		"guards",
		"reviewers",
		"approvals",
		"returns",
		"surface",
		"trusted_recipients",
		"trust_user_named",
		"shell",
		NULL,
	};
	const struct wr_yaml *node = item->value;

	*out = loader->policy->unlisted;
	out->name = wr_load_name(loader, item->key, "a tool's name");
	out->origin = wr_load_origin(loader, item->key);
	if (!wr_load_map(loader, node, "a tool", keys))
		return;

	const char *category = wr_load_name(loader, wr_yaml_get(node, "category"), "category");
	const struct wr_yaml *risk = wr_yaml_get(node, "risk");

	out->category = category != NULL ? category : out->name;
	out->data_class = wr_load_name(loader, wr_yaml_get(node, "data_class"), "data_class");
	out->mode = (enum wr_mode)wr_load_word(loader, wr_yaml_get(node, "mode"), "mode",
					       wr_mode_names, (int)loader->policy->mode);
	out->risk = (enum wr_risk)wr_load_word(loader, risk, "risk", wr_risk_names, WR_RISK_LOW);
	out->risk_origin = wr_load_origin(loader, risk);
	wr_load_text(loader, wr_yaml_get(node, "description"), "description");

	load_evidence(out, loader, wr_yaml_get(node, "evidence"));
	load_arguments(out, loader, wr_yaml_get(node, "args"));
	load_fields(&out->fields, loader, wr_yaml_get(node, "fields"));
	wr_load_path(&out->shell, loader, wr_yaml_get(node, "shell"), "shell");
	load_limits(out, loader, wr_yaml_get(node, "limits"));
	load_redactions(out, loader, wr_yaml_get(node, "redact"));
	wr_load_packs(out, loader, wr_yaml_get(node, "pack"));
	wr_load_guards(&out->guards, loader, wr_yaml_get(node, "guards"));
	wr_load_reviewing(&out->reviewing, loader, node);
	wr_load_flow(out, loader, node);
}
