#include "policy/yaml.h"

#include <string.h>
#include <utf8proc.h>
#include <yaml.h>

#include "base/json.h"
#include "base/text.h"

#define LONGEST_KEY 1024

struct reader {
	yaml_parser_t parser;
	yaml_event_t event; /* the one being read */
	struct wr_arena *arena;
	const char *file;
	const char *text;
	size_t weight;
	struct wr_yaml anchored; /* a list of the nodes that have an anchor */
	json_t *anchors;         /* each anchor's position in that list */
};

static int read_node(const struct wr_yaml **out, struct reader *reader, int depth);

static int complain(const struct reader *reader, size_t line, const char *problem)
{
	return wr_fail(WR_INVALID, "%s:%zu: %s", reader->file, line, problem);
}

static int explain_syntax(const struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	size_t line = parser->problem_mark.line + 1;
	size_t offset = parser->problem_offset;
	const char *text = wr_text_line(reader->text, line);
	const char *odd_space = strstr(reader->text, ":\xC2\xA0");
	const char *advice = "";

	if (parser->error == YAML_MEMORY_ERROR)
		return wr_no_memory();
	if (text == NULL)
		text = reader->text + strlen(reader->text);
	if (odd_space != NULL && odd_space > text + strcspn(text, "\n"))
		odd_space = NULL;
	if (parser->error == YAML_READER_ERROR)
		line = wr_text_line_at(reader->text, strnlen(reader->text, offset));
	else if (wr_text_after(text, "```") != NULL)
		advice = "; this is a Markdown code fence, so remove its lines";
	else if (odd_space != NULL)
		return complain(
			reader, wr_text_line_at(reader->text, (size_t)(odd_space - reader->text)),
			"invalid YAML: a no-break space follows a colon; type a plain space");
	else if (strstr(parser->problem, "cannot start any token") != NULL)
		advice = "; indent with spaces, not tabs, and quote text that starts with @ or %";
	else if (strstr(parser->problem, "alphabetic or numeric") != NULL)
		advice = "; quote a pattern that starts with *";
	return wr_fail(WR_INVALID, "%s:%zu: invalid YAML: %s%s", reader->file, line,
		       parser->problem, advice);
}

static int advance(struct reader *reader)
{
	yaml_event_delete(&reader->event);
	return yaml_parser_parse(&reader->parser, &reader->event) ? WR_OK : explain_syntax(reader);
}

static int add_item(struct reader *reader, struct wr_yaml *node, struct wr_yaml_item item)
{
	node->items = wr_arena_extend(reader->arena, node->items, node->count, sizeof(item));
	if (node->items == NULL)
		return wr_no_memory();
	node->items[node->count++] = item;
	return WR_OK;
}

static enum wr_yaml_layout layout_of(const yaml_event_t *scalar)
{
	yaml_scalar_style_t style = scalar->data.scalar.style;

	if (style == YAML_LITERAL_SCALAR_STYLE)
		return WR_YAML_LITERAL;
	if (scalar->start_mark.line == scalar->end_mark.line)
		return WR_YAML_ONE_LINE;
	if (style == YAML_FOLDED_SCALAR_STYLE || style == YAML_PLAIN_SCALAR_STYLE)
		return WR_YAML_FOLDED;
	return WR_YAML_QUOTED_LINES;
}

static bool is_invisible(utf8proc_int32_t code)
{
	return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ||
	       utf8proc_category(code) == UTF8PROC_CATEGORY_CF;
}

static bool is_curly_quote(utf8proc_int32_t code)
{
	return code >= 0x2018 && code <= 0x201F;
}

/* Pasted from a document, these become part of a name, which then matches nothing. */
static int check_edges(const struct reader *reader, size_t line, const char *text)
{
	const char *end = text + strlen(text);
	utf8proc_int32_t first = 0;
	utf8proc_int32_t last = 0;

	while (end > text && ((unsigned char)*--end & 0xC0) == 0x80)
		continue;
	utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &first);
	utf8proc_iterate((const utf8proc_uint8_t *)end, -1, &last);

	if (is_curly_quote(first) && is_curly_quote(last))
		return complain(reader, line, "curly quotes do not quote; use straight ones");
	if (is_invisible(first) || is_invisible(last)) {
		return wr_fail(WR_INVALID, "%s:%zu: remove the invisible character U+%04X",
			       reader->file, line, (unsigned)(is_invisible(first) ? first : last));
	}
	return WR_OK;
}

static int read_scalar(struct wr_yaml *node, struct reader *reader)
{
	static const char *const nulls[] = {"", "~", "null", NULL};
	const char *text = (const char *)reader->event.data.scalar.value;
	bool plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

	if (strlen(text) != reader->event.data.scalar.length)
		return complain(reader, node->line, "text may not hold the character U+0000");
	node->kind = plain && wr_text_find(nulls, text) >= 0 ? WR_YAML_NULL : WR_YAML_SCALAR;
	node->layout = layout_of(&reader->event);
	node->text = wr_arena_string(reader->arena, text);
	if (node->text == NULL)
		return wr_no_memory();
	return plain ? check_edges(reader, node->line, text) : WR_OK;
}

static int read_list(struct wr_yaml *node, struct reader *reader, int depth)
{
	int status = advance(reader);

	node->kind = WR_YAML_LIST;
	while (status == WR_OK && reader->event.type != YAML_SEQUENCE_END_EVENT) {
		struct wr_yaml_item item = {0};

		status = read_node(&item.value, reader, depth + 1);
		if (status == WR_OK)
			status = add_item(reader, node, item);
	}
	return status;
}

/* `seen` maps each key so far to its line. */
static int add_pair(struct reader *reader, struct wr_yaml *map, json_t *seen,
		    struct wr_yaml_item pair)
{
	const json_t *earlier = json_object_get(seen, pair.key->text);

	if (earlier != NULL) {
		return wr_fail(
			WR_INVALID, "%s:%zu: duplicate key \"%.80s\"; it is also on line %lld",
			reader->file, pair.key->line, pair.key->text, json_integer_value(earlier));
	}
	if (json_object_set_new(seen, pair.key->text, json_integer((json_int_t)pair.key->line)) !=
	    0)
		return wr_no_memory();
	return add_item(reader, map, pair);
}

/* Adds the keys that `map` does not set itself, from one map or a list of them. */
static int merge(struct reader *reader, struct wr_yaml *map, json_t *seen,
		 const struct wr_yaml *source, bool nested)
{
	int status = WR_OK;

	if (source->kind != WR_YAML_MAP && (nested || source->kind != WR_YAML_LIST))
		return complain(reader, source->line, "<< takes a map or a list of maps");
	for (size_t i = 0; status == WR_OK && i < source->count; i++) {
		struct wr_yaml_item item = source->items[i];

		if (item.key == NULL)
			status = merge(reader, map, seen, item.value, true);
		else if (json_object_get(seen, item.key->text) == NULL)
			status = add_pair(reader, map, seen, item);
	}
	return status;
}

static int read_pair(struct wr_yaml_item *out, struct reader *reader, int depth)
{
	int status = read_node(&out->key, reader, depth);

	if (status != WR_OK)
		return status;
	if (out->key->kind != WR_YAML_SCALAR)
		return complain(reader, out->key->line, "a key must be text");
	if (strlen(out->key->text) > LONGEST_KEY)
		return complain(reader, out->key->line, "a key is longer than 1024 bytes");
	return read_node(&out->value, reader, depth);
}

static int read_map(struct wr_yaml *node, struct reader *reader, int depth)
{
	const struct wr_yaml *merged = NULL;
	json_t *seen = json_object();
	int status = seen == NULL ? wr_no_memory() : advance(reader);

	node->kind = WR_YAML_MAP;
	while (status == WR_OK && reader->event.type != YAML_MAPPING_END_EVENT) {
		struct wr_yaml_item pair;

		status = read_pair(&pair, reader, depth + 1);
		if (status != WR_OK)
			break;
		if (strcmp(pair.key->text, "<<") != 0)
			status = add_pair(reader, node, seen, pair);
		else if (merged != NULL)
			status = complain(reader, pair.key->line, "duplicate key \"<<\"");
		else
			merged = pair.value;
	}
	if (status == WR_OK && merged != NULL)
		status = merge(reader, node, seen, merged, false);
	json_decref(seen);
	return status;
}

static int read_alias(const struct wr_yaml **out, struct reader *reader)
{
	const char *name = (const char *)reader->event.data.alias.anchor;
	int64_t position = wr_json_integer(reader->anchors, name, -1);

	if (position < 0) {
		return wr_fail(WR_INVALID,
			       "%s:%zu: *%.80s names no anchor; if it is a pattern, quote it",
			       reader->file, reader->event.start_mark.line + 1, name);
	}
	*out = reader->anchored.items[position].value;
	reader->weight += (*out)->weight;
	return WR_OK;
}

static const char *anchor_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return (const char *)event->data.scalar.anchor;
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return (const char *)event->data.sequence_start.anchor;
	return (const char *)event->data.mapping_start.anchor;
}

static const char *tag_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return (const char *)event->data.scalar.tag;
	if (event->type == YAML_SEQUENCE_START_EVENT)
		return (const char *)event->data.sequence_start.tag;
	return (const char *)event->data.mapping_start.tag;
}

/* With its tag ignored, `!include secrets.yaml` would be the text "secrets.yaml". */
static int check_tag(const struct reader *reader, size_t line)
{
	static const char *const harmless[] = {
		YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_SEQ_TAG, YAML_MAP_TAG, NULL,
	};
	const char *tag = tag_of(&reader->event);

	if (tag == NULL || wr_text_find(harmless, tag) >= 0)
		return WR_OK;
	return wr_fail(WR_INVALID, "%s:%zu: the tag %.80s has no meaning here", reader->file, line,
		       tag);
}

static int remember(struct reader *reader, const char *anchor, const struct wr_yaml *node)
{
	json_t *position = json_integer((json_int_t)reader->anchored.count);

	if (json_object_set_new(reader->anchors, anchor, position) != 0)
		return wr_no_memory();
	return add_item(reader, &reader->anchored, (struct wr_yaml_item){.value = node});
}

static int read_new_node(const struct wr_yaml **out, struct reader *reader, int depth)
{
	struct wr_yaml *node = wr_arena_alloc(reader->arena, sizeof(*node));
	const char *typed = anchor_of(&reader->event);
	const char *anchor = typed == NULL ? NULL : wr_arena_string(reader->arena, typed);
	size_t weight_before = reader->weight++;
	int status = check_tag(reader, reader->event.start_mark.line + 1);

	if (status != WR_OK)
		return status;
	if (node == NULL || (typed != NULL && anchor == NULL))
		return wr_no_memory();
	node->line = reader->event.start_mark.line + 1;

	if (reader->event.type == YAML_SCALAR_EVENT)
		status = read_scalar(node, reader);
	else if (reader->event.type == YAML_SEQUENCE_START_EVENT)
		status = read_list(node, reader, depth);
	else
		status = read_map(node, reader, depth);

	node->weight = reader->weight - weight_before;
	*out = node;

	/* An anchor counts only once its node is whole, so no node can contain itself. */
	return status == WR_OK && anchor != NULL ? remember(reader, anchor, node) : status;
}

/* Reads the node that starts at the present event, and moves past it. */
static int read_node(const struct wr_yaml **out, struct reader *reader, int depth)
{
	size_t line = reader->event.start_mark.line + 1;

	if (depth > WR_YAML_MAX_DEPTH)
		return complain(reader, line, "nested more than 32 deep");

	int status = reader->event.type == YAML_ALIAS_EVENT ? read_alias(out, reader)
							    : read_new_node(out, reader, depth);

	if (status != WR_OK)
		return status;
	if (reader->weight > WR_YAML_MAX_NODES)
		return complain(reader, line,
				"more than 1,000,000 values, counting each alias in full");
	return advance(reader);
}

static bool is_between_documents(const yaml_event_t *event)
{
	return event->type == YAML_NO_EVENT || event->type == YAML_STREAM_START_EVENT ||
	       event->type == YAML_DOCUMENT_START_EVENT || event->type == YAML_DOCUMENT_END_EVENT;
}

static int read_stream(const struct wr_yaml **out, struct reader *reader)
{
	int status = WR_OK;

	*out = NULL;
	while (status == WR_OK && reader->event.type != YAML_STREAM_END_EVENT) {
		const struct wr_yaml *document = NULL;

		status = is_between_documents(&reader->event) ? advance(reader)
							      : read_node(&document, reader, 1);
		if (status != WR_OK || document == NULL || document->kind == WR_YAML_NULL)
			continue;
		if (*out != NULL)
			return complain(reader, document->line,
					"a second document; keep one per file");
		*out = document;
	}
	return status == WR_OK && *out == NULL ? complain(reader, 1, "the file is empty") : status;
}

/* YAML 1.1 ends a line at these and most editors do not, so a comment could hide a setting. */
static int check_line_ends(const char *file, const char *text)
{
	static const struct {
		const char *bytes;
		const char *name;
	} ends[] = {{"\xC2\x85", "U+0085"}, {"\xE2\x80\xA8", "U+2028"}, {"\xE2\x80\xA9", "U+2029"}};

	for (size_t i = 0; i < WR_COUNT(ends); i++) {
		const char *found = strstr(text, ends[i].bytes);

		if (found != NULL) {
			return wr_fail(WR_INVALID, "%s:%zu: remove the hidden line break %s", file,
				       wr_text_line_at(text, (size_t)(found - text)), ends[i].name);
		}
	}
	return WR_OK;
}

int wr_yaml_parse(const struct wr_yaml **out, struct wr_arena *arena, const char *file,
		  const char *text)
{
	struct reader reader = {.arena = arena, .file = file, .text = text};

	reader.anchors = wr_json_keep(arena, json_object());
	if (reader.anchors == NULL || !yaml_parser_initialize(&reader.parser))
		return wr_no_memory();
	yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));

	int status = check_line_ends(file, text);

	if (status == WR_OK)
		status = read_stream(out, &reader);
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return status;
}

const struct wr_yaml *wr_yaml_get(const struct wr_yaml *map, const char *key)
{
	for (size_t i = 0; map->kind == WR_YAML_MAP && i < map->count; i++) {
		if (strcmp(map->items[i].key->text, key) == 0)
			return map->items[i].value;
	}
	return NULL;
}
