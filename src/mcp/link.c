/* Sending requests upstream, and finding whom each message that comes back is for. */
#include "mcp/link.h"

#include "mcp/wire.h"

const json_t *wr_mcp_link_greeting(struct wr_mcp_link *link, struct wr_arena *arena)
{
	pthread_mutex_lock(&link->lock);

	json_t *greeting = json_incref(link->greeting);

	pthread_mutex_unlock(&link->lock);
	return wr_json_keep(arena, greeting);
}

bool wr_mcp_link_offers(struct wr_mcp_link *link, const char *capability)
{
	pthread_mutex_lock(&link->lock);

	bool offers = wr_json_get(wr_json_get(link->greeting, "capabilities"), capability) != NULL;

	pthread_mutex_unlock(&link->lock);
	return offers;
}

const char *wr_mcp_link_name(const struct wr_mcp_link *link)
{
	return link->server->name != NULL ? link->server->name : "the upstream server";
}

static void transmit(struct wr_mcp_link *link, json_t *message, const json_t *mirrored,
		     struct wr_mcp_mailbox *inbox)
{
	if (message == NULL)
		wr_mcp_report_loss(inbox, "out of memory", true);
	else if (link->server->url != NULL)
		wr_mcp_http_send(link, message, mirrored, inbox);
	else
		wr_mcp_stdio_send(link, message, inbox);
	json_decref(message);
}

void wr_mcp_link_tell(struct wr_mcp_link *link, json_t *message)
{
	transmit(link, message, NULL, NULL);
}

static json_t *make_request(struct wr_mcp_link *link, int64_t id, const char *method,
			    json_t *params)
{
	if (params == NULL)
		return NULL;
	if (wr_json_get(wr_mcp_meta(params), "progressToken") != NULL)
		json_object_set_new(wr_mcp_meta(params), "progressToken", json_integer(id));
	if (link->modern)
		json_object_update_missing_new(wr_mcp_ensure_meta(params),
					       json_pack("{s:s, s:O, s:O}", WR_MCP_META_REVISION,
							 WR_MCP_MODERN, WR_MCP_META_CAPABILITIES,
							 wr_json_get(link->hello, "capabilities"),
							 WR_MCP_META_CLIENT,
							 wr_json_get(link->hello, "clientInfo")));
	return json_pack("{s:s, s:I, s:s, s:o}", "jsonrpc", "2.0", "id", (json_int_t)id, "method",
			 method, "params", params);
}

void wr_mcp_exchange_begin(struct wr_mcp_exchange *exchange, const char *method, json_t *params,
			   const json_t *mirrored)
{
	struct wr_mcp_link *link = exchange->link;

	exchange->id = ++link->last_id;
	exchange->inbox = wr_mcp_mailbox_new();
	if (exchange->inbox == NULL) {
		json_decref(params);
		return;
	}
	pthread_mutex_lock(&link->lock);
	exchange->next = link->exchanges;
	link->exchanges = exchange;
	pthread_mutex_unlock(&link->lock);
	transmit(link, make_request(link, exchange->id, method, params), mirrored, exchange->inbox);
}

static void route_to_call(struct wr_mcp_link *link, struct wr_mcp_mailbox *origin, json_t *message);

/* A request that was left unread may be for another call, which would wait for ever. */
static void hand_on_strays(struct wr_mcp_exchange *exchange)
{
	json_t *message;

	while ((message = wr_mcp_mailbox_take(exchange->inbox, 0)) != NULL) {
		if (wr_mcp_is_request(message))
			route_to_call(exchange->link, NULL, message);
		else
			json_decref(message);
	}
}

void wr_mcp_exchange_end(struct wr_mcp_exchange *exchange, bool cancel)
{
	struct wr_mcp_link *link = exchange->link;
	struct wr_mcp_exchange **place = &link->exchanges;

	pthread_mutex_lock(&link->lock);
	while (*place != NULL && *place != exchange)
		place = &(*place)->next;
	if (*place != NULL)
		*place = exchange->next;
	pthread_mutex_unlock(&link->lock);

	/* Over modern HTTP, closing the inbox closes the stream, and that is the cancellation. */
	if (cancel && !(link->modern && link->server->url != NULL))
		wr_mcp_link_tell(link, wr_mcp_request(NULL, "notifications/cancelled",
						      json_pack("{s:I}", "requestId",
								(json_int_t)exchange->id)));
	wr_mcp_mailbox_close(exchange->inbox);
	if (exchange->takes_strays && link->server->url == NULL)
		hand_on_strays(exchange);
	wr_mcp_mailbox_drop(exchange->inbox);
}

static json_t *await_response(struct wr_mcp_exchange *exchange, int64_t patience)
{
	int64_t deadline = wr_time_steady() + patience;
	struct wr_mcp_link *link = exchange->link;

	while (exchange->inbox != NULL && !*link->ended && wr_time_steady() < deadline) {
		json_t *message = wr_mcp_mailbox_take(exchange->inbox, WR_MCP_MOMENT);

		if (wr_json_text(message, "method") != NULL)
			link->hear(link, message);
		else if (message != NULL)
			return message;
	}
	return NULL;
}

int wr_mcp_link_ask(json_t **result, struct wr_mcp_link *link, struct wr_arena *arena,
		    const char *method, json_t *params, int64_t patience)
{
	struct wr_mcp_exchange exchange = {link};

	wr_mcp_exchange_begin(&exchange, method, params, NULL);

	const json_t *response = wr_json_keep(arena, await_response(&exchange, patience));
	const char *refusal = wr_json_text(wr_json_get(response, "error"), "message");
	const char *loss = wr_json_text(response, "lost");

	wr_mcp_exchange_end(&exchange, false);
	*result = wr_json_get(response, "result");
	if (*result != NULL)
		return WR_OK;
	if (wr_json_get(response, "error") != NULL)
		return wr_fail(WR_REFUSED, "%s refused %s: %.300s", wr_mcp_link_name(link), method,
			       refusal != NULL ? refusal : "no reason was given");
	return wr_fail(WR_UNAVAILABLE, "%s did not answer %s: %s", wr_mcp_link_name(link), method,
		       loss != NULL ? loss : "time ran out");
}

void wr_mcp_link_listen(struct wr_mcp_link *link, json_t *filter)
{
	wr_mcp_link_tell(link, make_request(link, ++link->last_id, "subscriptions/listen",
					    json_pack("{s:o}", "notifications", filter)));
}

void wr_mcp_report_loss(struct wr_mcp_mailbox *inbox, const char *why, bool unsent)
{
	wr_mcp_mailbox_put(inbox, json_pack("{s:s, s:b}", "lost", why, "unsent", unsent));
}

void wr_mcp_link_lose(struct wr_mcp_link *link, const char *why)
{
	link->connected = false;
	link->tools_version++;
	pthread_mutex_lock(&link->lock);
	for (struct wr_mcp_exchange *each = link->exchanges; each != NULL; each = each->next)
		wr_mcp_report_loss(each->inbox, why, false);
	pthread_mutex_unlock(&link->lock);
}

/* The inbox of the exchange with this id, or with a null id the newest that takes strays. Held. */
static struct wr_mcp_mailbox *find_inbox(struct wr_mcp_link *link, const json_t *id)
{
	struct wr_mcp_mailbox *inbox = NULL;

	pthread_mutex_lock(&link->lock);
	for (struct wr_mcp_exchange *each = link->exchanges; each != NULL && inbox == NULL;
	     each = each->next) {
		if (id != NULL ? json_number_value(id) == (double)each->id : each->takes_strays)
			inbox = wr_mcp_mailbox_hold(each->inbox);
	}
	pthread_mutex_unlock(&link->lock);
	return inbox;
}

static void deliver(struct wr_mcp_link *link, const json_t *id, json_t *message)
{
	struct wr_mcp_mailbox *inbox = id != NULL ? find_inbox(link, id) : NULL;

	wr_mcp_mailbox_put(inbox, message);
	wr_mcp_mailbox_drop(inbox);
}

static void route_to_call(struct wr_mcp_link *link, struct wr_mcp_mailbox *origin, json_t *message)
{
	struct wr_mcp_mailbox *inbox =
		origin != NULL ? wr_mcp_mailbox_hold(origin) : find_inbox(link, NULL);

	if (wr_mcp_mailbox_is_closed(inbox))
		link->hear(link, message);
	else
		wr_mcp_mailbox_put(inbox, message);
	wr_mcp_mailbox_drop(inbox);
}

static void route(struct wr_mcp_link *link, struct wr_mcp_mailbox *origin, const json_t *received)
{
	const char *method = wr_json_text(received, "method");
	const json_t *id = wr_json_get(received, "id");
	json_t *params = wr_json_get(received, "params");

	if (wr_text_equal(method, "ping") && id != NULL) {
		wr_mcp_link_tell(link, wr_mcp_address(wr_mcp_result(json_object()), id));
		return;
	}

	json_t *message = wr_mcp_request(id, method, json_incref(params));

	if (wr_text_equal(method, "notifications/tools/list_changed"))
		link->tools_version++;
	if (id == NULL && wr_text_equal(method, "notifications/progress"))
		deliver(link, wr_json_get(params, "progressToken"), message);
	else if (id != NULL || wr_text_equal(method, "notifications/message"))
		route_to_call(link, origin, message);
	else
		link->hear(link, message);
}

void wr_mcp_link_receive(struct wr_mcp_link *link, struct wr_mcp_mailbox *origin, const char *text,
			 size_t length)
{
	json_t *message = wr_mcp_read_loosely(text, length);
	const json_t *id = wr_json_get(message, "id");

	if (wr_json_text(message, "method") != NULL)
		route(link, origin, message);
	else if (id != NULL)
		deliver(link, id, wr_mcp_copy_response(message));
	else if (json_is_object(wr_json_get(message, "error")))
		wr_mcp_mailbox_put(origin, wr_mcp_copy_response(message));
	json_decref(message);
}
