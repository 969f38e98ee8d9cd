/* A request's path or form. What the proxy would send on must read as what it decided. */
#include "harness.h"
#include "proxy/form.h"
#include "proxy/path.h"

static const char *const paths[] = {
	"/orders/{id}",    "/orders/purge", "/orders/{id}.json",
	"/orders/{id}:go", "/v{n}/{a}/b/",  "/",
};

static void try_path(struct wr_arena *arena, const char *path)
{
	struct wr_proxy_route list[WR_COUNT(paths)] = {0};
	struct wr_proxy_routes routes = {.routes = list, .route_count = WR_COUNT(paths)};
	const struct wr_proxy_route *route = NULL;
	const struct wr_proxy_route *again = NULL;
	json_t *args = wr_json_keep(arena, json_object());
	json_t *sent = wr_json_keep(arena, json_object());
	struct wr_buffer written = {.arena = arena};

	for (size_t i = 0; i < WR_COUNT(paths); i++) {
		list[i].method = "GET";
		REQUIRE(wr_proxy_path_compile(&list[i], arena, paths[i]) == WR_OK);
	}
	if (!fuzz_accepted(wr_proxy_path_match(&route, args, arena, &routes, "GET", path)))
		return;
	REQUIRE(wr_proxy_path_write(&written, route, args) == WR_OK);
	REQUIRE(strpbrk(written.data, "?# \r\n") == NULL);
	REQUIRE(wr_proxy_path_match(&again, sent, arena, &routes, "GET", written.data) == WR_OK);
	REQUIRE(again == route && json_equal(args, sent));
}

static void try_form(const struct fuzz_input *input)
{
	const char *lists[] = {"tag"};
	struct wr_proxy_route route = {.lists = {lists, WR_COUNT(lists)}};
	struct wr_arena *arena = input->arena;
	const char *written = NULL;
	json_t *members = NULL;
	json_t *sent = NULL;

	if (!fuzz_accepted(
		    wr_proxy_form_read(&members, arena, &route, input->bytes, input->length)))
		return;
	REQUIRE(wr_proxy_form_write(&written, arena, &route, members) == WR_OK);
	REQUIRE(wr_proxy_form_read(&sent, arena, &route, written, strlen(written)) == WR_OK);
	REQUIRE(json_equal(members, sent));
}

void fuzz_one(const struct fuzz_input *input)
{
	if (input->bytes[0] == '/')
		try_path(input->arena, input->bytes);
	else
		try_form(input);
}
