#include <stdio.h>
#include <string.h>

#include "proxy/form.h"
#include "proxy/headers.h"

#define MOST_FIELDS 2000
#define MOST_STEPS 16

static int hex_digit(char character)
{
	char upper = wr_text_upper(character);

	if (wr_text_is_digit(upper))
		return upper - '0';
	return upper >= 'A' && upper <= 'F' ? upper - 'A' + 10 : -1;
}

int wr_proxy_unescape(const char **out, struct wr_arena *arena, const char *text, size_t length,
		      bool is_form)
{
	char *plain = wr_arena_alloc(arena, length + 1);
	size_t used = 0;

	if (plain == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < length; i++) {
		if (text[i] != '%') {
			plain[used++] = (char)(is_form && text[i] == '+' ? ' ' : text[i]);
			continue;
		}
		if (length - i < 3 || hex_digit(text[i + 1]) < 0 || hex_digit(text[i + 2]) < 0)
			return wr_fail(WR_INVALID, "a %% must be followed by two hex digits");
		plain[used++] = (char)(16 * hex_digit(text[i + 1]) + hex_digit(text[i + 2]));
		i += 2;
	}
	if (wr_text_valid_length(plain, used) < used)
		return wr_fail(WR_INVALID, "a path, query or form must be UTF-8, with no NUL");
	*out = plain;
	return WR_OK;
}

/*
 * PHP reads `a.b` and `a b` as `a_b`, and other servers read `a.b` as `a[b]`, so such a name could
 * stand in for an argument that the policy checks.
 */
static bool is_plain_name(const char *name)
{
	return name[0] != '\0' && name[strspn(name, WR_PROXY_NAME_CHARACTERS "$<>")] == '\0';
}

/* `a[b][]` is the steps "a", "b" and "". Only the last may be empty. */
static int split_name(struct wr_texts *steps, struct wr_arena *arena, const char *name)
{
	size_t length = strcspn(name, "[");
	const char *rest = name + length;
	int status = wr_texts_add(steps, arena, wr_arena_copy(arena, name, length));

	while (status == WR_OK && *rest != '\0') {
		length = strcspn(rest + 1, "[]");
		if (rest[0] != '[' || rest[length + 1] != ']' || (length == 0 && rest[2] != '\0'))
			return wr_fail(WR_INVALID,
				       "\"%.80s\" is not a name such as a, a[b], a[0][b] or a[]",
				       name);
		if (steps->count == MOST_STEPS)
			return wr_fail(WR_INVALID, "a name may be nested at most %d deep",
				       MOST_STEPS);
		status = wr_texts_add(steps, arena, wr_arena_copy(arena, rest + 1, length));
		rest += length + 2;
	}
	return status;
}

static int given_twice(const char *name)
{
	return wr_fail(WR_INVALID, "\"%.80s\" is given twice, or in two shapes", name);
}

static int put(json_t *parent, const struct wr_texts *steps, const char *name, const char *value)
{
	const char *last = steps->items[steps->count - 1];

	for (size_t i = 0; i + 1 < steps->count; i++) {
		bool is_list = steps->items[i + 1][0] == '\0';
		json_t *child = json_object_get(parent, steps->items[i]);

		if (child == NULL) {
			child = is_list ? json_array() : json_object();
			if (json_object_set_new(parent, steps->items[i], child) != 0)
				return wr_no_memory();
		}
		if (is_list ? !json_is_array(child) : !json_is_object(child))
			return given_twice(name);
		parent = child;
	}
	if (json_object_get(parent, last) != NULL)
		return given_twice(name);

	int failed = json_is_array(parent) ? json_array_append_new(parent, json_string(value))
					   : json_object_set_new(parent, last, json_string(value));

	return failed ? wr_no_memory() : WR_OK;
}

static int add_field(json_t *form, struct wr_arena *arena, const struct wr_proxy_route *route,
		     const char *name, const char *value)
{
	struct wr_texts steps = {0};
	int status = split_name(&steps, arena, name);

	if (status != WR_OK)
		return status;
	if (!is_plain_name(steps.items[0]) && !wr_texts_contain(&route->query, steps.items[0]))
		return wr_fail(WR_INVALID, "\"%.80s\": a name is letters, digits and _-$<>", name);
	if (!wr_texts_contain(&route->lists, steps.items[0]))
		return put(form, &steps, name, value);
	if (steps.count > 1)
		return wr_fail(WR_INVALID, "\"%.80s\": repeat this name, with no brackets", name);
	status = wr_texts_add(&steps, arena, "");
	return status == WR_OK ? put(form, &steps, name, value) : status;
}

static int read_field(json_t *form, struct wr_arena *arena, const struct wr_proxy_route *route,
		      const char *text, size_t length)
{
	const char *equals = memchr(text, '=', length);
	size_t name_length = equals != NULL ? (size_t)(equals - text) : length;
	const char *name = NULL;
	const char *value = "";
	int status = wr_proxy_unescape(&name, arena, text, name_length, true);

	if (status == WR_OK && equals != NULL)
		status = wr_proxy_unescape(&value, arena, equals + 1, length - name_length - 1,
					   true);
	return status == WR_OK ? add_field(form, arena, route, name, value) : status;
}

static json_t *member_at(const json_t *object, size_t index)
{
	char name[24];

	snprintf(name, sizeof(name), "%zu", index);
	return json_object_get(object, name);
}

static bool is_numbered(const json_t *object)
{
	for (size_t i = 0; i < json_object_size(object); i++) {
		if (member_at(object, i) == NULL)
			return false;
	}
	return json_is_object(object);
}

/* Turns each object inside `parent` whose names are 0, 1, 2 and so on into a list. */
static int make_lists(json_t *parent)
{
	for (void *at = json_object_iter(parent); at != NULL;
	     at = json_object_iter_next(parent, at)) {
		json_t *child = json_object_iter_value(at);

		if (make_lists(child) != WR_OK)
			return WR_NO_MEMORY;
		if (!is_numbered(child))
			continue;

		json_t *list = json_array();

		for (size_t i = 0; i < json_object_size(child); i++)
			json_array_append(list, member_at(child, i));

		bool is_whole = json_array_size(list) == json_object_size(child);

		if (json_object_iter_set_new(parent, at, list) != 0 || !is_whole)
			return wr_no_memory();
	}
	return WR_OK;
}

int wr_proxy_form_read(json_t **out, struct wr_arena *arena, const struct wr_proxy_route *route,
		       const char *text, size_t length)
{
	*out = wr_json_keep(arena, json_object());

	int status = *out == NULL ? wr_no_memory() : WR_OK;

	for (size_t start = 0, count = 0; status == WR_OK && start < length; count++) {
		const char *end = memchr(text + start, '&', length - start);
		size_t size = end != NULL ? (size_t)(end - text) - start : length - start;

		if (count == MOST_FIELDS)
			return wr_fail(WR_TOO_LARGE, "a query or form has at most %d fields",
				       MOST_FIELDS);
		if (size > 0)
			status = read_field(*out, arena, route, text + start, size);
		start += size + 1;
	}
	return status == WR_OK ? make_lists(*out) : status;
}
