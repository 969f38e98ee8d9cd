/* The `routes` of a routes file. */
#include <string.h>

#include "base/json_shape.h"
#include "proxy/headers.h"
#include "proxy/load.h"
#include "proxy/path.h"

static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", NULL};
static const char *const body_names[] = {"json", "form", "none", NULL};

const char *const wr_proxy_media_types[] = {
	[WR_PROXY_JSON] = "application/json",
	[WR_PROXY_FORM] = "application/x-www-form-urlencoded",
	[WR_PROXY_NO_BODY] = NULL,
};

/* Refusals of the request itself. Others, such as 408, 409 and any 5xx, can follow an effect. */
static const char *usual_no_effect[] = {"400", "401", "403", "404", "405",
					"413", "415", "422", "429"};

static void load_no_effect(struct wr_texts *out, struct wr_loader *loader,
			   const struct wr_yaml *node)
{
	if (node != NULL)
		*out = (struct wr_texts){0};
	for (size_t i = 0; i < wr_load_count(node); i++) {
		const struct wr_yaml *item = wr_load_item(node, i);
		const char *text = wr_load_text(loader, item, "no_effect");
		int64_t status = 0;

		if (text == NULL || !wr_text_to_count(&status, text) || status < 400 ||
		    status > 499)
			wr_load_fail(loader, item->line,
				     "no_effect lists statuses from 400 to 499");
		wr_proxy_load_add(out, loader, text);
	}
}

static void load_heading(struct wr_proxy_route *route, struct wr_loader *loader,
			 const char *upstream, const char *heading)
{
	const char *path = NULL;

	for (size_t i = 0; path == NULL && methods[i] != NULL; i++) {
		const char *rest = wr_text_after(heading, methods[i]);

		route->method = methods[i];
		path = rest != NULL && rest[0] == ' ' ? rest + strspn(rest, " ") : NULL;
	}
	if (path == NULL || path[0] != '/') {
		wr_load_fail(
			loader, route->line,
			"\"%.80s\" is not a route; write GET, HEAD, POST, PUT, PATCH or DELETE "
			"and a path, as in `POST /v1/refunds`",
			heading);
		return;
	}
	wr_load_note(loader, route->line, wr_proxy_path_compile(route, loader->arena, path));

	route->system = wr_arena_printf(loader->arena, "%s %s%s", route->method, upstream, path);
	if (route->system == NULL)
		loader->status = wr_no_memory();
	else if (strlen(route->system) > WR_NAME_MAX)
		wr_load_fail(loader, route->line,
			     "the method, upstream and path may be at most %d bytes in all",
			     WR_NAME_MAX);
}

bool wr_proxy_method_only_reads(const char *method)
{
	return wr_text_equal(method, "GET") || wr_text_equal(method, "HEAD");
}

static void load_body(struct wr_proxy_route *route, struct wr_loader *loader,
		      const struct wr_yaml *node)
{
	bool only_reads = wr_proxy_method_only_reads(route->method);

	if (only_reads || wr_text_equal(route->method, "DELETE"))
		route->body = WR_PROXY_NO_BODY;
	route->body = wr_load_word(loader, node, "body", body_names, (int)route->body);
	if (node != NULL && only_reads && route->body != WR_PROXY_NO_BODY)
		wr_load_fail(loader, node->line, "a %s request has no body", route->method);
}

/* Gives an argument its place, unless it has one. */
static void place(struct wr_texts *list, struct wr_proxy_route *route, struct wr_loader *loader,
		  const struct wr_yaml *node)
{
	const char *name = wr_load_name(loader, node, "an argument");

	if (name == NULL)
		return;
	if (strpbrk(name, "[]") != NULL)
		wr_load_fail(loader, node->line, "\"%s\": name the argument with no brackets",
			     name);
	if (wr_proxy_has_name(&route->parameters, name) || wr_proxy_has_name(&route->query, name) ||
	    wr_proxy_has_name(&route->header_arguments, name))
		wr_load_fail(loader, node->line, "this route already has an argument \"%s\"", name);
	wr_proxy_load_add(list, loader, name);
}

static void load_header_arguments(struct wr_proxy_route *route, struct wr_loader *loader,
				  const struct wr_proxy_routes *routes, const struct wr_yaml *node)
{
	if (!wr_load_map(loader, node, "header_args", NULL))
		return;
	for (size_t i = 0; i < node->count; i++) {
		const struct wr_yaml_item *item = &node->items[i];
		const char *header = wr_proxy_load_header_name(loader, item->value, routes);

		if (header == NULL)
			return;
		if (wr_text_equal_folded(header, "Authorization"))
			wr_load_fail(loader, item->value->line,
				     "Authorization holds a caller's token");
		if (wr_proxy_has_name(&route->header_names, header))
			wr_load_fail(loader, item->value->line, "the header %s is already set",
				     header);
		place(&route->header_arguments, route, loader, item->key);
		wr_proxy_load_add(&route->header_names, loader, header);
	}
}

static void load_type(struct wr_proxy_route *route, struct wr_loader *loader,
		      const struct wr_yaml_item *item)
{
	static const char *const words[] = {"number", "boolean", "list", NULL};
	static const enum wr_type types[] = {WR_TYPE_NUMBER, WR_TYPE_BOOLEAN, WR_TYPE_LIST};
	struct wr_proxy_conversion conversion = {
		.type = types[wr_load_word(loader, item->value, "a type", words, 0)]};
	const char *name = item->key->text;

	wr_load_path(&conversion.path, loader, item->key, "an argument");
	if (conversion.type != WR_TYPE_LIST)
		route->conversions[route->conversion_count++] = conversion;
	else if (wr_texts_contain(&route->parameters, name) ||
		 wr_texts_contain(&route->header_arguments, name))
		wr_load_fail(loader, item->key->line, "only a query or a form can hold a list");
	else
		wr_proxy_load_add(&route->lists, loader, name);
}

static void load_types(struct wr_proxy_route *route, struct wr_loader *loader,
		       const struct wr_yaml *node)
{
	if (!wr_load_map(loader, node, "types", NULL) || node->count == 0)
		return;
	route->conversions = wr_load_array(loader, node->count, sizeof(*route->conversions));
	for (size_t i = 0; loader->status == WR_OK && i < node->count; i++)
		load_type(route, loader, &node->items[i]);
}

static void load_target(struct wr_proxy_route *route, struct wr_loader *loader,
			const struct wr_yaml *node)
{
	route->target = wr_load_text(loader, node, "target");
	for (const char *next = route->target; next != NULL && (next = strpbrk(next, "{}"));) {
		size_t length = strcspn(next + 1, "{}");

		if (next[0] != '{' || length == 0 || next[length + 1] != '}') {
			wr_load_fail(loader, node->line,
				     "a target names arguments in braces, as in \"order:{id}\"");
			return;
		}
		next += length + 2;
	}
}

static void load_settings(struct wr_proxy_route *route, struct wr_loader *loader,
			  const struct wr_proxy_routes *routes, const struct wr_yaml *node)
{
	static const char *const keys[] = {"tool",  "target",      "body",      "query",
					   "types", "header_args", "no_effect", NULL};

	if (!wr_load_map(loader, node, "a route", keys))
		return;

	const struct wr_yaml *query = wr_yaml_get(node, "query");

	route->tool = wr_load_name(loader, wr_yaml_get(node, "tool"), "tool");
	load_target(route, loader, wr_yaml_get(node, "target"));
	load_body(route, loader, wr_yaml_get(node, "body"));
	for (size_t i = 0; i < wr_load_count(query); i++)
		place(&route->query, route, loader, wr_load_item(query, i));
	load_header_arguments(route, loader, routes, wr_yaml_get(node, "header_args"));
	load_types(route, loader, wr_yaml_get(node, "types"));
	load_no_effect(&route->no_effect, loader, wr_yaml_get(node, "no_effect"));
}

static void load_route(struct wr_proxy_route *route, struct wr_loader *loader,
		       const struct wr_proxy_routes *routes, const struct wr_yaml_item *item)
{
	route->line = item->key->line;
	load_heading(route, loader, routes->upstream, item->key->text);
	if (item->value->kind == WR_YAML_SCALAR) {
		route->tool = wr_load_name(loader, item->value, "a route");
		load_body(route, loader, NULL);
	} else {
		load_settings(route, loader, routes, item->value);
	}
	if (route->tool == NULL)
		wr_load_fail(loader, route->line, "a route needs a tool");

	for (const struct wr_proxy_route *other = routes->routes;
	     loader->status == WR_OK && other < route; other++) {
		if (wr_proxy_path_repeats(route, other))
			wr_load_fail(loader, route->line,
				     "this route matches the same requests as the one on line %zu",
				     other->line);
	}
}

void wr_proxy_load_routes(struct wr_proxy_routes *routes, struct wr_loader *loader,
			  const struct wr_yaml *root)
{
	const struct wr_yaml *node = wr_yaml_get(root, "routes");
	struct wr_proxy_route defaults = {
		.body = wr_load_word(loader, wr_yaml_get(root, "body"), "body", body_names,
				     WR_PROXY_JSON),
		.no_effect = {usual_no_effect, WR_COUNT(usual_no_effect)},
	};

	load_no_effect(&defaults.no_effect, loader, wr_yaml_get(root, "no_effect"));
	if (!wr_load_map(loader, node, "routes", NULL))
		return;
	if (node->count == 0 || node->count > WR_PROXY_MOST_ROUTES)
		wr_load_fail(loader, node->line,
			     "routes needs 1 to %d lines such as `POST /v1/refunds: issue_refund`",
			     WR_PROXY_MOST_ROUTES);

	routes->routes = wr_load_array(loader, node->count, sizeof(*routes->routes));
	for (size_t i = 0; loader->status == WR_OK && i < node->count; i++) {
		routes->routes[routes->route_count++] = defaults;
		load_route(&routes->routes[i], loader, routes, &node->items[i]);
	}
}
