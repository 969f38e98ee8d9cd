#include "proxy/path.h"

#include <string.h>
#include <strings.h>

#include "base/json_make.h"
#include "net/http_client.h"
#include "proxy/form.h"
#include "proxy/headers.h"

#define MOST_SEGMENTS 64
#define LITERAL_CHARACTERS WR_PROXY_NAME_CHARACTERS ".~:@$,=()!+'"

/* The segments of a path that starts with a slash. */
static int split(struct wr_texts *out, struct wr_arena *arena, const char *path)
{
	int status = WR_OK;

	while (status == WR_OK && *path == '/') {
		size_t length = strcspn(path + 1, "/");

		if (out->count == MOST_SEGMENTS)
			return wr_fail(WR_INVALID, "a path has at most %d segments", MOST_SEGMENTS);
		if (length == 0 && path[1] != '\0')
			return wr_fail(WR_INVALID, "a path may not hold //");
		status = wr_texts_add(out, arena, wr_arena_copy(arena, path + 1, length));
		path += length + 1;
	}
	return status;
}

/* Some servers trim spaces, or drop a `;parameter`, before they look for dots. */
static bool is_dots(const char *segment)
{
	size_t length = strspn(segment, ". ");

	return length > 0 && (segment[length] == '\0' || segment[length] == ';');
}

/* Escaping would not do: many servers unescape a path, some twice, before they route it. */
static int check_stays_in_segment(const char *text)
{
	static const char *const escapes[] = {"%2e", "%2f", "%5c", "%25"};
	bool escapes_it = is_dots(text) || strpbrk(text, "/\\") != NULL;

	for (const char *next = text; *next != '\0'; next++) {
		escapes_it = escapes_it || (unsigned char)*next < ' ' || *next == '\x7f';
		for (size_t i = 0; *next == '%' && i < WR_COUNT(escapes); i++)
			escapes_it = escapes_it || strncasecmp(next, escapes[i], 3) == 0;
	}
	if (!escapes_it)
		return WR_OK;
	return wr_fail(WR_INVALID, "a segment of the path may not be dots, or hold a slash, a "
				   "backslash or a control character, however it is escaped");
}

static int compile_segment(struct wr_proxy_segment *out, struct wr_arena *arena, const char *text)
{
	size_t before = strspn(text, LITERAL_CHARACTERS);

	*out = (struct wr_proxy_segment){text, NULL, ""};
	if (text[before] == '\0')
		return check_stays_in_segment(text);

	const char *name = text + before + 1;
	size_t length = strspn(name, WR_PROXY_NAME_CHARACTERS);

	if (text[before] != '{' || length == 0 || name[length] != '}' ||
	    name[length + 1 + strspn(name + length + 1, LITERAL_CHARACTERS)] != '\0')
		return wr_fail(WR_INVALID,
			       "\"%.80s\": a segment is plain text with at most one {parameter}; "
			       "a path has no wildcard, escape or query",
			       text);
	out->before = wr_arena_copy(arena, text, before);
	out->parameter = wr_arena_copy(arena, name, length);
	out->after = name + length + 1;
	return out->before != NULL && out->parameter != NULL ? WR_OK : wr_no_memory();
}

int wr_proxy_path_compile(struct wr_proxy_route *route, struct wr_arena *arena, const char *path)
{
	struct wr_texts texts = {0};
	int status = split(&texts, arena, path);

	if (status != WR_OK)
		return status;
	route->segments = wr_arena_array(arena, texts.count, sizeof(*route->segments));
	if (route->segments == NULL)
		return wr_no_memory();

	for (size_t i = 0; status == WR_OK && i < texts.count; i++) {
		struct wr_proxy_segment *segment = &route->segments[route->segment_count++];

		status = compile_segment(segment, arena, texts.items[i]);
		if (status != WR_OK || segment->parameter == NULL)
			continue;
		if (wr_proxy_has_name(&route->parameters, segment->parameter))
			return wr_fail(WR_INVALID, "{%s} is in the path twice", segment->parameter);
		status = wr_texts_add(&route->parameters, arena, segment->parameter);
	}
	return status;
}

bool wr_proxy_path_repeats(const struct wr_proxy_route *left, const struct wr_proxy_route *right)
{
	bool same = wr_text_equal(left->method, right->method) &&
		    left->segment_count == right->segment_count;

	for (size_t i = 0; same && i < left->segment_count; i++) {
		const struct wr_proxy_segment *one = &left->segments[i];
		const struct wr_proxy_segment *other = &right->segments[i];

		same = (one->parameter == NULL) == (other->parameter == NULL) &&
		       wr_text_equal_folded(one->before, other->before) &&
		       wr_text_equal_folded(one->after, other->after);
	}
	return same;
}

/* Whether an upstream might ignore the rest of a segment, as it might `.json` or `;x`. */
static bool is_ending(const char *rest)
{
	return rest[0] == '\0' || strchr(".; ", rest[0]) != NULL;
}

/* The least that the parameter can take, with letter case and an ending ignored; 0 for none. */
static size_t parameter_length(const struct wr_proxy_segment *segment, const char *text)
{
	const char *rest = wr_text_after_caseless(text, segment->before);

	if (rest == NULL || segment->parameter == NULL)
		return 0;
	if (segment->after[0] == '\0' || rest[0] == '\0')
		return strlen(rest);
	for (size_t length = 1; rest[length] != '\0'; length++) {
		const char *ending = wr_text_after_caseless(rest + length, segment->after);

		if (ending != NULL && is_ending(ending))
			return length;
	}
	return 0;
}

/* As an upstream might see it that ignores letter case, or an ending. */
static bool fits_loosely(const struct wr_proxy_segment *segment, const char *text)
{
	if (segment->parameter != NULL)
		return parameter_length(segment, text) > 0;

	const char *rest = wr_text_after_caseless(text, segment->before);

	return rest != NULL && (rest == text ? rest[0] == '\0' : is_ending(rest));
}

/* 1:go;2:go does not fit `{id}:go`, since an upstream might end the parameter at either. */
static bool fits_exactly(const struct wr_proxy_segment *segment, const char *text)
{
	if (segment->parameter == NULL)
		return strcmp(text, segment->before) == 0;

	const char *rest = wr_text_after(text, segment->before);
	size_t length = parameter_length(segment, text);

	return rest != NULL && length > 0 && strcmp(rest + length, segment->after) == 0;
}

static bool fits(const struct wr_proxy_route *route, const struct wr_texts *texts,
		 bool (*segment_fits)(const struct wr_proxy_segment *, const char *))
{
	bool same = route->segment_count == texts->count;

	for (size_t i = 0; same && i < texts->count; i++)
		same = segment_fits(&route->segments[i], texts->items[i]);
	return same;
}

static size_t weight(const struct wr_proxy_segment *segment)
{
	return strlen(segment->before) + strlen(segment->after);
}

/*
 * Positive if `one` is closer to the text, and negative if `other` is. The closer leaves less to a
 * parameter, so `all` beats `{id}.json` for all.json, and `{id}:go` beats it for 1:go.json.
 */
static int compare_segments(const struct wr_proxy_segment *one,
			    const struct wr_proxy_segment *other, const char *text)
{
	size_t one_takes = parameter_length(one, text);
	size_t other_takes = parameter_length(other, text);

	if (one_takes != other_takes)
		return one_takes < other_takes ? 1 : -1;
	if (weight(one) != weight(other))
		return weight(one) > weight(other) ? 1 : -1;
	return 0;
}

/* The first segment in which one route is closer decides. */
static int compare_routes(const struct wr_proxy_route *one, const struct wr_proxy_route *other,
			  const struct wr_texts *texts)
{
	int order = 0;

	for (size_t i = 0; order == 0 && i < texts->count; i++)
		order = compare_segments(&one->segments[i], &other->segments[i], texts->items[i]);
	return order;
}

/*
 * An upstream may take /orders/PURGE or /orders/purge.json for /orders/purge, so neither may pass
 * as /orders/{id}. The closest route is chosen loosely, and must then have no equal and fit
 * exactly.
 */
static const struct wr_proxy_route *choose(const struct wr_proxy_routes *routes, const char *method,
					   const struct wr_texts *texts)
{
	const struct wr_proxy_route *best = NULL;
	bool is_tied = false;

	for (size_t i = 0; i < routes->route_count; i++) {
		const struct wr_proxy_route *route = &routes->routes[i];

		if (strcmp(route->method, method) != 0 || !fits(route, texts, fits_loosely))
			continue;

		int order = best == NULL ? 1 : compare_routes(route, best, texts);

		if (order > 0)
			best = route;
		if (order >= 0)
			is_tied = order == 0;
	}
	return best != NULL && !is_tied && fits(best, texts, fits_exactly) ? best : NULL;
}

static int add_parameter(json_t *args, const struct wr_proxy_segment *segment, const char *text)
{
	size_t before = strlen(segment->before);
	json_t *value = json_stringn(text + before, strlen(text) - before - strlen(segment->after));

	return wr_json_set(args, segment->parameter, value);
}

int wr_proxy_path_match(const struct wr_proxy_route **out, json_t *args, struct wr_arena *arena,
			const struct wr_proxy_routes *routes, const char *method, const char *path)
{
	struct wr_texts texts = {0};
	int status = path[0] == '/' ? split(&texts, arena, path)
				    : wr_fail(WR_INVALID, "the request's target must be a path");

	for (size_t i = 0; status == WR_OK && i < texts.count; i++) {
		const char *escaped = texts.items[i];

		status = wr_proxy_unescape(&texts.items[i], arena, escaped, strlen(escaped), false);
		if (status == WR_OK)
			status = check_stays_in_segment(texts.items[i]);
	}
	if (status != WR_OK)
		return status;

	*out = choose(routes, method, &texts);
	if (*out == NULL)
		return wr_fail(WR_NOT_FOUND, "%.16s %.200s is not one of this proxy's routes",
			       method, path);
	for (size_t i = 0; status == WR_OK && i < texts.count; i++) {
		if ((*out)->segments[i].parameter != NULL)
			status = add_parameter(args, &(*out)->segments[i], texts.items[i]);
	}
	return status;
}

int wr_proxy_path_write(struct wr_buffer *out, const struct wr_proxy_route *route,
			const json_t *args)
{
	for (size_t i = 0; i < route->segment_count; i++) {
		const struct wr_proxy_segment *segment = &route->segments[i];
		const char *value = "";
		int status = segment->parameter == NULL
				     ? WR_OK
				     : wr_proxy_scalar_text(&value, out->arena, segment->parameter,
							    wr_json_get(args, segment->parameter));

		if (status != WR_OK)
			return status;
		wr_buffer_printf(out, "/%s", segment->before);
		wr_url_add(out, value);
		wr_buffer_text(out, segment->after);
	}
	return wr_buffer_finish(NULL, out);
}
