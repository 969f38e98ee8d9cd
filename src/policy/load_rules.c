/* `rules` and `rule_files`: finding the text, parsing it, and placing each rule in its file. */
#include "base/json_shape.h"
#include "policy/rule_loader.h"

#define MOST_FILES 1000

struct collection {
	struct wr_loader *loader;
	struct wr_rules *rules;
	json_t *ids; /* the position of the rule that has each name */
};

static size_t indent_of_line(const char *text, size_t line)
{
	text = wr_text_line(text, line);
	return text == NULL ? 0 : strspn(text, " ");
}

struct wr_origin wr_rule_text_origin(const struct wr_rule_text *text,
				     struct wr_cedar_position position)
{
	return (struct wr_origin){text->file, text->line + (text->exact ? position.line - 1 : 0)};
}

void wr_load_note_in_rules(struct wr_loader *loader, const struct wr_rule_text *text,
			   struct wr_cedar_position position, int status)
{
	const struct wr_policy_source *source = &loader->policy->source;
	size_t line = wr_rule_text_origin(text, position).line;
	size_t column = position.column;

	if (loader->status != WR_OK || status == WR_OK)
		return;
	if (!text->exact) {
		loader->status = wr_fail_within(status, "%s:%zu: line %u, column %u of the rules",
						text->file, line, position.line, position.column);
		return;
	}

	/* YAML took the block's own indent off each line. */
	if (text->file == source->name)
		column += indent_of_line(source->text, line) -
			  indent_of_line(text->text, position.line);
	loader->status = wr_fail_within(status, "%s:%zu:%zu", text->file, line, column);
}

/* An approval clears a rule by its name, so no two may share one. */
static int name_rule(struct wr_rule *rule, struct collection *collection)
{
	const struct wr_cedar_annotation *id = wr_cedar_rule_annotation(rule->cedar, "id");
	struct wr_arena *arena = collection->loader->arena;

	if (id == NULL)
		rule->origin.rule = wr_arena_printf(arena, "#%zu", collection->rules->count);
	else if (id->value.length == 0 || id->value.length > WR_NAME_MAX)
		return wr_fail(WR_INVALID, "@id takes a name of 1 to %d bytes", WR_NAME_MAX);
	else
		rule->origin.rule = id->value.bytes;
	if (rule->origin.rule == NULL)
		return wr_no_memory();

	int64_t earlier = wr_json_integer(collection->ids, rule->origin.rule, -1);

	if (earlier >= 0) {
		struct wr_origin origin = collection->rules->all[earlier].origin;

		return wr_fail(WR_INVALID, "the rule at %s:%zu has the id \"%s\" too", origin.file,
			       origin.line, rule->origin.rule);
	}

	json_t *place = json_integer(rule - collection->rules->all);

	if (json_object_set_new(collection->ids, rule->origin.rule, place) != 0)
		return wr_no_memory();
	return WR_OK;
}

static int add_rule(struct collection *collection, const struct wr_rule_text *text,
		    const struct wr_cedar_rule *cedar)
{
	struct wr_rules *rules = collection->rules;

	rules->all = wr_arena_extend(collection->loader->arena, rules->all, rules->count,
				     sizeof(*rules->all));
	if (rules->all == NULL)
		return wr_no_memory();

	struct wr_rule *rule = &rules->all[rules->count++];

	*rule = (struct wr_rule){cedar, text, wr_rule_text_origin(text, cedar->position)};
	return name_rule(rule, collection);
}

static void add_text(struct collection *collection, struct wr_rule_text written)
{
	struct wr_loader *loader = collection->loader;
	struct wr_rule_text *text = wr_load_array(loader, 1, sizeof(*text));
	struct wr_cedar_position where = {1, 1};
	struct wr_cedar_rules parsed = {0};

	if (text == NULL)
		return;
	*text = written;

	int status = wr_cedar_parse(&parsed, &where, loader->arena, text->text, strlen(text->text));

	for (size_t i = 0; status == WR_OK && i < parsed.count; i++) {
		where = parsed.items[i].position;
		status = add_rule(collection, text, &parsed.items[i]);
	}
	wr_load_note_in_rules(loader, text, where, status);
	if (parsed.count == 0)
		wr_load_warn_at(loader, wr_rule_text_origin(text, where), "there is no rule here");
}

static void add_value(struct collection *collection, const struct wr_yaml *node)
{
	static const char advice[] = "YAML joins these lines, so a // comment would hide the rules "
				     "after it; write `rules: |`";
	struct wr_loader *loader = collection->loader;
	const char *text = wr_load_text(loader, node, "rules");
	bool literal = node->layout == WR_YAML_LITERAL;

	if (text == NULL)
		return;
	if (node->layout == WR_YAML_FOLDED && strstr(text, "//") != NULL)
		wr_load_fail(loader, node->line, "%s", advice);
	if (node->layout == WR_YAML_QUOTED_LINES && strstr(text, "//") != NULL)
		wr_load_warn(loader, node->line, "%s", advice);
	add_text(collection, (struct wr_rule_text){loader->policy->source.name, text,
						   node->line + (literal ? 1 : 0), literal});
}

static int keep_file(struct wr_loader *loader, const char *name)
{
	const struct wr_policy_source *source = loader->source;
	const char *text = wr_json_text(source->files, name);
	int status = WR_OK;

	if (json_object_get(loader->files, name) != NULL)
		return wr_fail(WR_INVALID, "\"%s\" is listed twice", name);
	if (text == NULL && source->find_file == NULL)
		return wr_fail(WR_INVALID, "the text of \"%s\" is not among the policy's `files`",
			       name);
	if (text == NULL)
		status = source->find_file(&text, source->context, name);
	return status == WR_OK ? wr_load_keep_file(loader, name, text) : status;
}

static void add_file(struct collection *collection, const struct wr_yaml *node)
{
	struct wr_loader *loader = collection->loader;
	const char *name = wr_load_name(loader, node, "a rule file's name");

	if (name != NULL)
		wr_load_note(loader, node->line, keep_file(loader, name));
	if (loader->status != WR_OK)
		return;
	add_text(collection,
		 (struct wr_rule_text){name, wr_json_text(loader->files, name), 1, true});
}

void wr_load_rules(struct wr_loader *loader, const struct wr_yaml *root)
{
	const struct wr_yaml *values = wr_yaml_get(root, "rules");
	const struct wr_yaml *files = wr_yaml_get(root, "rule_files");

	/* Without rules every listed tool is permitted. An emptied `rules` must not mean that. */
	if (values != NULL && wr_load_count(values) == 0)
		wr_load_fail(loader, values->line,
			     "`rules` is empty; write a rule or remove the key");
	if (files != NULL && values == NULL && wr_load_count(files) == 0)
		wr_load_fail(loader, files->line,
			     "`rule_files` is empty; name a file or remove the key");
	if (files != NULL && wr_load_count(files) > MOST_FILES)
		wr_load_fail(loader, files->line, "more than %d rule files", MOST_FILES);
	if (values == NULL && wr_load_count(files) == 0)
		return;

	struct collection collection = {
		.loader = loader,
		.rules = wr_load_array(loader, 1, sizeof(struct wr_rules)),
		.ids = wr_json_keep(loader->arena, json_object()),
	};

	for (size_t i = 0; loader->status == WR_OK && i < wr_load_count(values); i++)
		add_value(&collection, wr_load_item(values, i));
	for (size_t i = 0; loader->status == WR_OK && i < wr_load_count(files); i++)
		add_file(&collection, wr_load_item(files, i));
	if (loader->status == WR_OK)
		wr_check_all_rules(loader, collection.rules);
	if (loader->status == WR_OK)
		loader->status = wr_rules_index(collection.rules, loader->arena);
	if (loader->status == WR_OK)
		wr_check_permits(loader, collection.rules);
	loader->policy->rules = collection.rules;
}
