/*
 * From a request to `args`. The route gives each name one place, so no two parts of a request can
 * disagree, and outgoing.c can put every argument back from its name alone.
 */
#include <string.h>

#include "base/json_make.h"
#include "proxy/form.h"
#include "proxy/headers.h"
#include "proxy/internal.h"

/* Frameworks take these as an order to change the method, or every other argument. */
static bool is_reserved(const char *name)
{
	static const char *const names[] = {
		"_method", "_HttpMethod", "$httpMethod", "__proto__", NULL,
	};

	return wr_text_find(names, name) >= 0 || wr_proxy_is_override_header(name);
}

static int check_place(const struct wr_proxy_route *route, const char *name, bool in_query)
{
	if (is_reserved(name))
		return wr_fail(WR_INVALID, "an argument may not be named \"%s\"", name);
	if (wr_proxy_has_name(&route->parameters, name))
		return wr_fail(WR_INVALID, "\"%.80s\" belongs in the path, and only there", name);
	if (wr_proxy_has_name(&route->header_arguments, name))
		return wr_fail(WR_INVALID, "\"%.80s\" belongs in a header, and only there", name);
	if (!in_query && wr_proxy_has_name(&route->query, name))
		return wr_fail(WR_INVALID, "\"%.80s\" belongs in the query, and only there", name);
	if (in_query && route->body != WR_PROXY_NO_BODY && !wr_texts_contain(&route->query, name))
		return wr_fail(WR_INVALID, "\"%.80s\" belongs in the body, and not in the query",
			       name);
	return WR_OK;
}

static int add_members(struct wr_relay *relay, json_t *members, bool in_query)
{
	const char *name;
	json_t *value;

	json_object_foreach (members, name, value) {
		int status = check_place(relay->route, name, in_query);

		if (status != WR_OK)
			return status;
		if (json_object_set(relay->args, name, value) != 0)
			return wr_no_memory();
	}
	return WR_OK;
}

static int add_form(struct wr_relay *relay, const char *text, size_t length, bool in_query)
{
	json_t *form = NULL;
	int status = wr_proxy_form_read(&form, &relay->arena, relay->route, text, length);

	return status == WR_OK ? add_members(relay, form, in_query) : status;
}

static int add_json(struct wr_relay *relay)
{
	json_t *body = NULL;
	int status = wr_json_parse(&body, &relay->arena, relay->body.data, relay->body.length);

	if (status != WR_OK)
		return wr_fail_within(status, "the body");
	if (!json_is_object(body))
		return wr_fail(WR_INVALID, "the body must be one JSON object");
	return add_members(relay, body, false);
}

static int add_headers(struct wr_relay *relay)
{
	const struct wr_proxy_route *route = relay->route;

	for (size_t i = 0; i < route->header_names.count; i++) {
		const char *header = route->header_names.items[i];
		const char *value = wr_relay_header(relay, header);

		if (value == NULL)
			continue;
		if (!wr_proxy_is_header_value(value))
			return wr_fail(WR_INVALID, "the header %s must be printable ASCII", header);
		if (json_object_set_new(relay->args, route->header_arguments.items[i],
					json_string(value)) != 0)
			return wr_no_memory();
	}
	return WR_OK;
}

/* Null unless a JSON number holds the value exactly. */
static json_t *to_number(const char *text)
{
	struct wr_decimal number;
	json_t *exact = NULL;

	if (text == NULL || !wr_decimal_parse(&number, text))
		return NULL;
	return wr_json_exact_number(&exact, &number) ? exact : NULL;
}

static json_t *to_boolean(const char *text)
{
	static const char *const words[] = {"false", "true", NULL};
	int position = text != NULL ? wr_text_find(words, text) : -1;

	return position < 0 ? NULL : json_boolean(position);
}

static int convert(json_t *args, const struct wr_proxy_conversion *conversion)
{
	const struct wr_texts *steps = &conversion->path.steps;
	const char *name = steps->items[steps->count - 1];
	bool is_number = conversion->type == WR_TYPE_NUMBER;
	json_t *parent = args;

	for (size_t i = 0; i + 1 < steps->count; i++)
		parent = json_object_get(parent, steps->items[i]);
	if (json_object_get(parent, name) == NULL)
		return WR_OK;

	const char *text = wr_json_text(parent, name);
	json_t *value = is_number ? to_number(text) : to_boolean(text);

	if (value == NULL)
		return wr_fail(WR_INVALID, "\"%s\" must be %s", conversion->path.text,
			       is_number ? "a plain number that JSON holds exactly"
					 : "true or false");
	return wr_json_set(parent, name, value);
}

int wr_relay_read_arguments(struct wr_relay *relay)
{
	const struct wr_proxy_route *route = relay->route;
	int status = wr_buffer_finish(NULL, &relay->body);

	if (status == WR_OK)
		status = add_headers(relay);
	if (status == WR_OK)
		status = add_form(relay, relay->query, strlen(relay->query), true);
	if (status == WR_OK && route->body == WR_PROXY_FORM)
		status = add_form(relay, relay->body.data, relay->body.length, false);
	for (size_t i = 0; status == WR_OK && i < route->conversion_count; i++)
		status = convert(relay->args, &route->conversions[i]);

	/* Last, because JSON has types of its own. */
	if (status == WR_OK && route->body == WR_PROXY_JSON && relay->body.length > 0)
		status = add_json(relay);
	return status;
}
