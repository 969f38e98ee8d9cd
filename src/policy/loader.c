#include "policy/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/json_shape.h"
#include "base/time.h"

#define MOST_NAMES 10000
#define MOST_PATHS 1000

WR_PRINTF(3, 0)
static void set_fault(struct wr_loader *loader, struct wr_origin origin, const char *format,
		      va_list arguments)
{
	char problem[WR_ERROR_SIZE];

	if (loader->status != WR_OK)
		return;
	vsnprintf(problem, sizeof(problem), format, arguments);
	loader->status = wr_fail(WR_INVALID, "%s:%zu: %s", origin.file, origin.line, problem);
}

void wr_load_fail(struct wr_loader *loader, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set_fault(loader, (struct wr_origin){loader->file, line}, format, arguments);
	va_end(arguments);
}

void wr_load_fail_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set_fault(loader, origin, format, arguments);
	va_end(arguments);
}

WR_PRINTF(3, 0)
static void add_warning(struct wr_loader *loader, struct wr_origin origin, const char *format,
			va_list arguments)
{
	char problem[4 * WR_ERROR_SIZE];

	if (loader->status != WR_OK)
		return;
	vsnprintf(problem, sizeof(problem), format, arguments);

	char *warning =
		wr_arena_printf(loader->arena, "%s:%zu: %.*s", origin.file, origin.line,
				(int)wr_text_valid_length(problem, strlen(problem)), problem);

	loader->status = wr_texts_add(&loader->policy->warnings, loader->arena, warning);
}

void wr_load_warn(struct wr_loader *loader, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_warning(loader, (struct wr_origin){loader->file, line}, format, arguments);
	va_end(arguments);
}

void wr_load_warn_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_warning(loader, origin, format, arguments);
	va_end(arguments);
}

void wr_load_note(struct wr_loader *loader, size_t line, int status)
{
	if (loader->status == WR_OK && status != WR_OK)
		loader->status = wr_fail_within(status, "%s:%zu", loader->file, line);
}

int wr_load_keep_file(struct wr_loader *loader, const char *name, const char *text)
{
	loader->size += strlen(text);
	if (loader->size > WR_POLICY_MAX_SIZE)
		return wr_fail(WR_TOO_LARGE, "a policy with its other files may be at most 8 MiB");
	if (loader->files == NULL)
		loader->files = wr_json_keep(loader->arena, json_object());
	if (json_object_set_new(loader->files, name, json_string(text)) != 0)
		return wr_no_memory();
	loader->policy->source.files = loader->files;
	return WR_OK;
}

void *wr_load_array(struct wr_loader *loader, size_t count, size_t size)
{
	if (loader->status != WR_OK)
		return NULL;

	void *array = wr_arena_array(loader->arena, count, size);

	if (array == NULL)
		loader->status = wr_no_memory();
	return array;
}

struct wr_origin wr_load_origin(const struct wr_loader *loader, const struct wr_yaml *node)
{
	return (struct wr_origin){loader->file, node == NULL ? 0 : node->line};
}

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

	/* Taken as a plain name, a wildcard would match nothing, and `redact` would keep a secret.
	 */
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
