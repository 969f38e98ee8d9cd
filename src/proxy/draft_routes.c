#include "proxy/draft_routes.h"

#include <string.h>

#include "base/json_shape.h"
#include "proxy/headers.h"
#include "proxy/load.h"
#include "proxy/path.h"

/* RFC 2606 keeps this name from resolving, so the credential goes nowhere. */
#define NO_UPSTREAM "https://upstream.invalid"

struct line {
	const struct wr_proposed *tool;
	struct wr_proxy_route route;
	const char *obstacle; /* why it has no route */
};

struct writer {
	struct wr_buffer out;
	struct wr_offers *offers;
	const struct wr_source *source; /* the first that has an HTTP operation */
	const char *upstream;
	const char *credential_header;
	struct line *lines;
	size_t count;
};

static void add(struct writer *writer, struct wr_texts *texts, const char *text)
{
	if (wr_texts_add(texts, writer->out.arena, text) != WR_OK)
		writer->out.failed = true;
}

static bool is_free_header(const char *name)
{
	return wr_proxy_is_header_name(name) && !wr_proxy_is_own_header(name) &&
	       !wr_text_equal_folded(name, "User-Agent");
}

/* A description's own http:// address would show the credential to the network. */
static void choose_upstream(struct writer *writer)
{
	const char *server = writer->source->server != NULL ? writer->source->server : "";
	const char *plain = wr_text_after(server, "http://");
	struct wr_arena *arena = writer->out.arena;
	bool on_loopback = false;

	if (wr_proxy_read_url(&on_loopback, server)) {
		writer->upstream = plain != NULL && !on_loopback
					   ? wr_arena_printf(arena, "https://%s", plain)
					   : server;
		return;
	}
	writer->upstream = wr_arena_printf(arena, NO_UPSTREAM "%s", server[0] == '/' ? server : "");
	if (writer->upstream == NULL || !wr_proxy_read_url(&on_loopback, writer->upstream))
		writer->upstream = NO_UPSTREAM;
	add(writer, &writer->offers->warnings,
	    "the description gives no whole URL for its server; set `upstream` in the routes file, "
	    "or use --upstream");
}

static void write_head(struct writer *writer)
{
	const char *header = writer->source->credential_header;
	struct wr_buffer *out = &writer->out;
	bool on_loopback = false;

	wr_buffer_text(out, "# Routes for `warrant proxy`, drafted by `warrant foundry draft`.\n"
			    "version: 1\nupstream: ");
	wr_draft_scalar(out, writer->upstream);
	wr_buffer_text(out, "  # check this: the credential is sent there\n");
	wr_proxy_read_url(&on_loopback, writer->upstream);
	if (!on_loopback && wr_text_after(writer->upstream, "http://") != NULL)
		wr_buffer_text(out, "plain_http: true  # the network can read the credential\n");

	writer->credential_header = header && is_free_header(header) ? header : "Authorization";
	wr_buffer_text(out, "credential: {env: API_KEY");
	if (writer->credential_header == header) {
		wr_buffer_text(out, ", header: ");
		wr_draft_scalar(out, header);
	}
	wr_buffer_text(out, writer->source->wants_basic ? ", scheme: Basic}\n" : "}\n");
	wr_buffer_text(out, "callers:  # each agent, with the variable that holds its token\n"
			    "  agent-1: {env: AGENT_TOKEN}\n"
			    "headers: {User-Agent: warrant}\n\nroutes:\n");
}

static const char *find_obstacle(struct writer *writer, struct line *line)
{
	const struct wr_offer *offer = line->tool->offer;

	line->route.method = offer->method;
	if (!wr_text_equal(offer->server, writer->source->server) ||
	    (offer->server == NULL && offer->source != writer->source))
		return "it is on another server";
	if (strcmp(offer->method, "OPTIONS") == 0 || strcmp(offer->method, "TRACE") == 0)
		return "the proxy does not carry this method";
	if (strlen(offer->method) + 1 + strlen(writer->upstream) + strlen(offer->path) >
	    WR_NAME_MAX)
		return "it is too long";
	if (wr_proxy_path_compile(&line->route, writer->out.arena, offer->path) != WR_OK)
		return "a route cannot spell this path";
	return NULL;
}

/* Of two operations that match the same requests, the riskier tool keeps the route. */
static void settle_repeat(struct writer *writer, struct line *line)
{
	for (struct line *other = writer->lines; other < line; other++) {
		if (other->obstacle != NULL || !wr_proxy_path_repeats(&line->route, &other->route))
			continue;

		struct line *loser = line->tool->risk > other->tool->risk ? other : line;

		loser->obstacle = "another route matches the same requests";
		return;
	}
}

static const char *body_of(const struct wr_offer *offer)
{
	if (wr_proxy_method_only_reads(offer->method))
		return "none";
	if (offer->body == WR_BODY_JSON)
		return "json";
	return offer->body == WR_BODY_FORM ? "form" : "none";
}

/* Lists each parameter of that place once, unless the name is taken or cannot be written. */
static void collect(struct wr_texts *out, struct writer *writer, struct line *line,
		    enum wr_place place)
{
	static const char *const ignored[] = {"Accept", "Authorization", NULL};
	const struct wr_offer *offer = line->tool->offer;
	struct wr_texts *taken = &line->route.parameters;

	for (size_t i = 0; i < offer->input_count; i++) {
		const char *name = offer->inputs[i].outer;

		if (name == NULL || offer->inputs[i].place != place || name[0] == '\0' ||
		    strpbrk(name, "[],; \t\r\n") != NULL || wr_proxy_has_name(taken, name))
			continue;
		if (place == WR_PLACE_HEADER &&
		    (!is_free_header(name) || wr_text_find(ignored, name) >= 0 ||
		     wr_text_equal_folded(name, writer->credential_header)))
			continue;

		const struct wr_input *first = wr_offer_input(offer, name);

		if (first != NULL && first->place == WR_PLACE_BODY)
			continue;
		add(writer, out, name);
		add(writer, taken, name);
	}
}

/* With no `value`, each name maps to itself. */
static void write_map(struct wr_buffer *out, const char *key, const struct wr_texts *names,
		      const char *value)
{
	for (size_t i = 0; i < names->count; i++) {
		if (i == 0)
			wr_buffer_printf(out, "    %s: {", key);
		wr_draft_scalar(out, names->items[i]);
		wr_buffer_text(out, ": ");
		wr_draft_scalar(out, value != NULL ? value : names->items[i]);
		wr_buffer_text(out, i + 1 < names->count ? ", " : "}\n");
	}
}

static void write_arguments(struct writer *writer, struct line *line)
{
	const struct wr_offer *offer = line->tool->offer;
	bool lists_query = strcmp(body_of(offer), "none") != 0;
	struct wr_texts query = {0};
	struct wr_texts headers = {0};
	struct wr_texts lists = {0};

	collect(&query, writer, line, WR_PLACE_QUERY);
	collect(&headers, writer, line, WR_PLACE_HEADER);
	for (size_t i = 0; i < offer->input_count; i++) {
		const struct wr_input *input = &offer->inputs[i];

		if (input->repeats && wr_proxy_is_header_name(input->path) &&
		    wr_offer_input(offer, input->path) == input)
			add(writer, &lists, input->path);
	}

	/* With no body, every plain name goes in the query without being listed. */
	for (size_t i = 0; i < query.count; i++)
		lists_query = lists_query || !wr_proxy_is_header_name(query.items[i]);
	if (lists_query && query.count > 0) {
		wr_buffer_text(&writer->out, "    query: ");
		wr_draft_list(&writer->out, &query);
		wr_buffer_char(&writer->out, '\n');
	}
	write_map(&writer->out, "header_args", &headers, NULL);
	write_map(&writer->out, "types", &lists, "list");
}

/* The path as far as its last parameter. A target is stored, so it may hold no secret. */
static void write_target(struct wr_buffer *out, const struct line *line)
{
	const char *path = line->tool->offer->path;
	const char *end = strrchr(path, '}');
	const struct wr_texts *parameters = &line->route.parameters;

	for (size_t i = 0; i < parameters->count; i++) {
		if (wr_texts_contain(&line->tool->redactions, parameters->items[i]))
			return;
	}
	if (end != NULL)
		wr_buffer_printf(out, "    target: \"%.*s\"\n", (int)(end - path), path + 1);
}

static void write_line(struct writer *writer, struct line *line)
{
	const struct wr_offer *offer = line->tool->offer;
	struct wr_buffer *out = &writer->out;

	if (line->obstacle != NULL) {
		wr_buffer_printf(out, "  # No route for %s ", offer->method);
		wr_draft_scalar(out, offer->path);
		wr_buffer_printf(out, ": %s.\n", line->obstacle);
		return;
	}

	/* The path has compiled, so it holds no quote, backslash or control character. */
	wr_buffer_printf(out, "  \"%s %s\":%s\n    tool: ", offer->method, offer->path,
			 line->tool->handles_credentials
				 ? "  # remove this route if it hands the agent a key"
				 : "");
	wr_draft_scalar(out, offer->name);
	wr_buffer_char(out, '\n');
	write_target(out, line);

	/* It keeps its route even so, or a route with a parameter might take its requests. */
	if (!wr_proxy_method_only_reads(offer->method))
		wr_buffer_printf(out, "    body: %s%s\n", body_of(offer),
				 offer->body == WR_BODY_OTHER
					 ? "  # the proxy cannot carry this kind of body"
					 : "");
	write_arguments(writer, line);
}

static int write_lines(struct writer *writer)
{
	size_t unrouted = 0;
	size_t bodiless = 0;

	for (size_t i = 0; i < writer->count; i++) {
		struct line *line = &writer->lines[i];

		line->obstacle = find_obstacle(writer, line);
		if (line->obstacle == NULL)
			settle_repeat(writer, line);
	}
	for (size_t i = 0; i < writer->count && writer->out.length <= WR_PROXY_LARGEST_FILE; i++) {
		struct line *line = &writer->lines[i];

		write_line(writer, line);
		unrouted += line->obstacle != NULL;
		bodiless += line->obstacle == NULL && line->tool->offer->body == WR_BODY_OTHER;
	}
	if (unrouted == writer->count)
		return wr_fail(WR_INVALID, "no operation can have a route; for the first, %s",
			       writer->lines[0].obstacle);
	if (writer->out.length > WR_PROXY_LARGEST_FILE)
		return wr_fail(WR_TOO_LARGE, "the routes are larger than the proxy's 4 MiB");
	if (unrouted + bodiless > 0)
		add(writer, &writer->offers->warnings,
		    wr_arena_printf(writer->out.arena,
				    "the proxy cannot carry %zu of the %zu operations; comments in "
				    "the routes file say why",
				    unrouted + bodiless, writer->count));
	return WR_OK;
}

int wr_proxy_draft_routes(const char **out, const struct wr_draft *draft, const char *upstream)
{
	struct wr_offers *offers = draft->offers;
	struct writer writer = {{.arena = offers->arena}, offers, .upstream = upstream};
	bool on_loopback = false;

	*out = NULL;
	writer.lines = wr_arena_array(offers->arena, offers->count, sizeof(*writer.lines));
	if (writer.lines == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < offers->count; i++) {
		if (offers->items[i].method != NULL)
			writer.lines[writer.count++].tool = &draft->tools[i];
	}
	if (writer.count == 0)
		return WR_OK;
	if (writer.count > WR_PROXY_MOST_ROUTES)
		return wr_fail(WR_TOO_LARGE, "a proxy takes at most 5,000 routes, and this is %zu",
			       writer.count);
	if (upstream != NULL && !wr_proxy_read_url(&on_loopback, upstream))
		return wr_fail(WR_INVALID,
			       "--upstream takes a URL such as https://api.example.com, "
			       "with no user or query");

	writer.source = writer.lines[0].tool->offer->source;
	if (upstream == NULL)
		choose_upstream(&writer);
	if (writer.upstream == NULL)
		return wr_no_memory();
	write_head(&writer);

	int status = write_lines(&writer);

	return status == WR_OK ? wr_buffer_finish(out, &writer.out) : status;
}
