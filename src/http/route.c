/* From a method, a path, a query and a body to an operation and its input. */
#include <string.h>

#include "api/operations.h"
#include "http/internal.h"

/*
 * libmicrohttpd would decode the target before it is matched, and then %2F could pick another route
 * and %00 cut a value short. So it is told to leave escapes alone, and each value is decoded here.
 */
size_t wr_route_keep_escapes(void *context, struct MHD_Connection *connection, char *text)
{
	(void)context;
	(void)connection;
	return strlen(text);
}

static int decode(const char **out, struct wr_arena *arena, const char *escaped)
{
	char *text = wr_arena_string(arena, escaped);

	if (text == NULL)
		return wr_no_memory();

	size_t length = MHD_http_unescape(text);

	*out = text;
	return length == strlen(text) ? WR_OK : wr_fail(WR_INVALID, "the URL may not hold %%00");
}

/* If the route has a {member}, `*value` and `*length` give the segment that stands for it. */
static bool path_matches(const char **value, size_t *length, const char *route, const char *path)
{
	size_t before = strcspn(route, "{");

	*value = NULL;
	if (route[before] == '\0')
		return strcmp(route, path) == 0;
	if (strncmp(route, path, before) != 0)
		return false;
	*value = path + before;
	*length = strcspn(*value, "/");
	return *length > 0 && strcmp(strchr(route, '}') + 1, *value + *length) == 0;
}

static bool flag_is_set(const struct wr_exchange *exchange, const char *flag)
{
	const char *value =
		MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, flag);

	return value != NULL && wr_text_equal_folded(value, "true");
}

static void note_allowed(struct wr_exchange *exchange, const char *method)
{
	char *allowed = exchange->allowed_methods;
	size_t used = strlen(allowed);

	if (strstr(allowed, method) == NULL)
		snprintf(allowed + used, sizeof(exchange->allowed_methods) - used, "%s%s",
			 used ? ", " : "", method);
}

int wr_route_refuse_method(struct wr_exchange *exchange, const char *allowed)
{
	note_allowed(exchange, allowed);
	return wr_fail(WR_INVALID, "this route takes %s", allowed);
}

int wr_route_find(struct wr_exchange *exchange, const char *method, const char *path)
{
	const char *route = wr_text_after(path, WR_API_PREFIX);
	struct wr_call *call = exchange->call;

	for (const struct wr_operation *row = wr_operations; route != NULL && row->name != NULL;
	     row++) {
		const char *value;
		size_t length;

		if (!path_matches(&value, &length, row->route, route))
			continue;
		if (strcmp(row->method, method) != 0) {
			note_allowed(exchange, row->method);
			continue;
		}
		if (row->flag != NULL && !flag_is_set(exchange, row->flag))
			continue;

		call->operation = row;
		exchange->allowed_methods[0] = '\0';
		exchange->route_value =
			value == NULL ? NULL : wr_arena_copy(&call->arena, value, length);
		return value != NULL && exchange->route_value == NULL ? wr_no_memory() : WR_OK;
	}
	if (exchange->allowed_methods[0] != '\0')
		return wr_fail(WR_INVALID, "this route takes %s", exchange->allowed_methods);
	return wr_fail(WR_NOT_FOUND, "there is no route %.200s; the API is under " WR_API_PREFIX,
		       path);
}

static int set_once(struct wr_call *call, const char *escaped_name, const char *escaped_value)
{
	const char *name = NULL;
	const char *value = NULL;
	int status = decode(&name, &call->arena, escaped_name);

	if (status == WR_OK)
		status = decode(&value, &call->arena, escaped_value);
	if (status != WR_OK)
		return status;
	if (json_object_get(call->input, name) != NULL)
		return wr_fail(WR_INVALID, "\"%.80s\" is given twice", name);
	return wr_call_set(call, name, value);
}

static bool is_flag_of(const char *route, const char *name)
{
	for (const struct wr_operation *row = wr_operations; row->name != NULL; row++) {
		if (strcmp(row->route, route) == 0 && wr_text_equal(row->flag, name))
			return true;
	}
	return false;
}

struct query {
	struct wr_call *call;
	bool has_flag;
	int status;
};

/* A mistyped `?redeem=` must not quietly leave the warrant unspent. */
static int read_flag(struct query *query, const char *name, const char *value)
{
	static const char *const truths[] = {"true", "false", NULL};

	if (!is_flag_of(query->call->operation->route, name))
		return wr_fail(WR_INVALID, "this route has no query parameter \"%.80s\"", name);
	if (query->has_flag || wr_text_find(truths, value) < 0)
		return wr_fail(WR_INVALID, "\"%s\" must be given once, as true or false", name);
	query->has_flag = true;
	return WR_OK;
}

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name,
				      const char *value)
{
	struct query *query = context;

	(void)kind;
	if (strcmp(query->call->operation->method, "GET") == 0)
		query->status = set_once(query->call, name, value != NULL ? value : "");
	else
		query->status = read_flag(query, name, value != NULL ? value : "");
	return query->status == WR_OK ? MHD_YES : MHD_NO;
}

int wr_route_read_input(struct wr_exchange *exchange)
{
	struct wr_call *call = exchange->call;
	struct query query = {call};

	if (exchange->body.length > 0)
		query.status = wr_call_read_input(call, exchange->body.data, exchange->body.length);
	wr_memory_drop_body(exchange);
	if (query.status == WR_OK)
		MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND,
					  read_parameter, &query);
	if (query.status != WR_OK || exchange->route_value == NULL)
		return query.status;

	const char *start = strchr(call->operation->route, '{') + 1;
	const char *name = wr_arena_copy(&call->arena, start, strcspn(start, "}"));

	return name == NULL ? wr_no_memory() : set_once(call, name, exchange->route_value);
}
