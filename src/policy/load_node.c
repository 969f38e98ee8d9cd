/* Settings that are a map, a list, a name, a word, a path or a duration. */
#include <string.h>

#include "base/json_shape.h"
#include "base/time.h"
#include "policy/loader.h"

#define MOST_NAMES 10000
#define MOST_PATHS 1000

static void refuse_key(struct wr_loader *loader, const struct wr_yaml *key, const char *what,
		       const char *const *keys)
{
	struct wr_suggestion suggestion = {.typed = key->text};
	char choices[512];

	wr_suggestion_consider_all(&suggestion, keys);
	if (suggestion.best != NULL) {
		wr_load_fail(loader, key->line, "unknown key \"%s\"%s", key->text,
			     wr_suggestion_text(&suggestion));
	} else if (wr_text_is_digit(key->text[0])) {
		wr_load_fail(
			loader, key->line,
			"a comma splits a number before \"%.80s\"; write 1000.50, with no comma",
			key->text);
	} else {
		wr_load_fail(loader, key->line, "unknown key \"%.80s\"; %s takes %s", key->text,
			     what, wr_text_choices(choices, sizeof(choices), keys));
	}
}

bool wr_load_map(struct wr_loader *loader, const struct wr_yaml *node, const char *what,
		 const char *const *keys)
{
	if (node == NULL)
		return false;
	if (node->kind != WR_YAML_MAP && node->kind != WR_YAML_NULL)
		wr_load_fail(loader, node->line, "%s must be a map of `key: value` pairs", what);

	for (size_t i = 0; loader->status == WR_OK && keys != NULL && i < node->count; i++) {
		const struct wr_yaml *key = node->items[i].key;
		int position = wr_text_find(keys, key->text);

		if (position < 0 || strcmp(keys[position], key->text) != 0)
			refuse_key(loader, key, what, keys);
	}
	return loader->status == WR_OK;
}

size_t wr_load_count(const struct wr_yaml *node)
{
	if (node == NULL || node->kind == WR_YAML_NULL)
		return 0;
	return node->kind == WR_YAML_LIST ? node->count : 1;
}

const struct wr_yaml *wr_load_item(const struct wr_yaml *node, size_t index)
{
	return node->kind == WR_YAML_LIST ? node->items[index].value : node;
}

const char *wr_load_text(struct wr_loader *loader, const struct wr_yaml *node, const char *what)
{
	if (node == NULL)
		return NULL;
	if (node->kind != WR_YAML_SCALAR || node->text[0] == '\0')
		wr_load_fail(loader, node->line, "%s needs one value", what);
	return loader->status == WR_OK ? node->text : NULL;
}

const char *wr_load_name(struct wr_loader *loader, const struct wr_yaml *node, const char *what)
{
	const char *name = wr_load_text(loader, node, what);

	if (name == NULL)
		return NULL;

	size_t length = strlen(name);

	if (length > WR_NAME_MAX)
		wr_load_fail(loader, node->line, "%s is longer than %d bytes", what, WR_NAME_MAX);
	else if (strpbrk(name, ",;") != NULL)
		wr_load_fail(loader, node->line, "\"%s\" is not one name; write a list as [a, b]",
			     name);
	else if (wr_text_is_space(name[0]) || wr_text_is_space(name[length - 1]))
		wr_load_fail(loader, node->line, "\"%s\" starts or ends with a space", name);
	return loader->status == WR_OK ? name : NULL;
}

void wr_load_names(struct wr_texts *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what)
{
	if (wr_load_count(node) > MOST_NAMES)
		wr_load_fail(loader, node->line, "a list may have at most %d names", MOST_NAMES);
	for (size_t i = 0; loader->status == WR_OK && i < wr_load_count(node); i++) {
		const struct wr_yaml *item = wr_load_item(node, i);
		const char *name = wr_load_name(loader, item, what);

		if (name != NULL)
			wr_load_note(loader, item->line, wr_texts_add(out, loader->arena, name));
	}
}

void wr_load_matches(struct wr_matcher *matcher, struct wr_loader *loader,
		     const struct wr_texts *patterns, size_t owner)
{
	for (size_t i = 0; loader->status == WR_OK && i < patterns->count; i++)
		loader->status = wr_matcher_add(matcher, loader->arena, patterns->items[i], owner);
}

int wr_load_word(struct wr_loader *loader, const struct wr_yaml *node, const char *what,
		 const char *const *words, int otherwise)
{
	const char *word = wr_load_text(loader, node, what);
	struct wr_suggestion suggestion = {.typed = word};
	char choices[256];

	if (word == NULL)
		return otherwise;

	int position = wr_text_find(words, word);

	if (position >= 0)
		return position;
	wr_suggestion_consider_all(&suggestion, words);
	wr_load_fail(loader, node->line, "%s must be %s, not \"%.80s\"%s", what,
		     wr_text_choices(choices, sizeof(choices), words), word,
		     wr_suggestion_text(&suggestion));
	return otherwise;
}

void wr_load_path(struct wr_path *out, struct wr_loader *loader, const struct wr_yaml *node,
		  const char *what)
{
	const char *text = wr_load_name(loader, node, what);

	if (text == NULL)
		return;

	/* As a plain name, a wildcard would match nothing, and `redact` would keep a secret. */
	if (strpbrk(text, "*[]") != NULL) {
		wr_load_fail(loader, node->line,
			     "\"%s\": name an argument as `card.number`, with no wildcard or index",
			     text);
		return;
	}
	wr_load_note(loader, node->line, wr_path_parse(out, loader->arena, text));
	out->origin = wr_load_origin(loader, node);
}

void wr_load_paths(struct wr_paths *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what)
{
	out->count = wr_load_count(node);
	if (out->count > MOST_PATHS)
		wr_load_fail(loader, node->line, "%s has more than %d items", what, MOST_PATHS);
	out->items = wr_load_array(loader, out->count, sizeof(*out->items));
	for (size_t i = 0; loader->status == WR_OK && i < out->count; i++)
		wr_load_path(&out->items[i], loader, wr_load_item(node, i), what);
}

void wr_load_duration(int64_t *out, struct wr_loader *loader, const struct wr_yaml *node,
		      const char *what)
{
	const char *text = wr_load_text(loader, node, what);

	if (text != NULL && !wr_duration_parse(out, text)) {
		wr_load_fail(loader, node->line,
			     "%s must be a duration such as 30s, 5m, 1h30m or 7d, not \"%.80s\"",
			     what, text);
	}
}
