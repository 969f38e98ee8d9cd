/* A request's way through the door: propose, redeem, dispatch once, and record the receipt. */
#include <poll.h>
#include <string.h>

#include "door/door.h"
#include "proxy/form.h"
#include "proxy/internal.h"

/* Further held requests are answered at once, so that waiting cannot use up the connections. */
#define MOST_WAITING 128
#define LONGEST_NARROWED_HEADER 1024

static void log_error(const struct wr_relay *relay, const char *id, const char *what)
{
	char line[WR_ERROR_SIZE + 256];

	snprintf(line, sizeof(line), "%.80s: %s: %s", id, what, wr_error_message());
	relay->proxy->options.log(line);
}

static bool has_hung_up(const struct wr_relay *relay)
{
	const union MHD_ConnectionInfo *info =
		MHD_get_connection_info(relay->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
	struct pollfd socket = {.fd = info->connect_fd, .events = POLLRDHUP};

	return poll(&socket, 1, 0) > 0;
}

static bool keep_waiting(void *context, const json_t *decision)
{
	struct wr_relay *relay = context;

	(void)decision;
	if (!relay->is_waiting) {
		relay->is_waiting = true;
		if (++relay->proxy->waiting > MOST_WAITING)
			return false;
	}
	return !relay->proxy->front.stopping && !has_hung_up(relay);
}

/* `failed` gives the amount back to the budgets, so it is only for what is certain. */
static enum wr_receipt_status judge(const struct wr_proxy_route *route,
				    const struct wr_once_response *response, bool is_whole)
{
	char status[24];

	if (!is_whole)
		return response->may_have_arrived ? WR_UNKNOWN : WR_FAILED;
	if (response->status == MHD_HTTP_ACCEPTED || response->status == MHD_HTTP_MULTI_STATUS)
		return WR_UNKNOWN;
	if (response->status < MHD_HTTP_MULTIPLE_CHOICES)
		return WR_SUCCEEDED;
	snprintf(status, sizeof(status), "%ld", response->status);
	return wr_texts_contain(&route->no_effect, status) ? WR_FAILED : WR_UNKNOWN;
}

/* The action has run by now, so its caller gets the answer even if this cannot be recorded. */
static void report(struct wr_relay *relay, const char *id, enum wr_receipt_status outcome,
		   const char *note)
{
	const char *word = wr_receipt_status_names[outcome];

	if (wr_door_report(relay->proxy->options.client, id, outcome, note) != WR_OK) {
		wr_error_prefix("%s", word);
		log_error(relay, id, "the receipt was not recorded");
		word = "unrecorded";
	}
	wr_relay_add_header(relay, "Warrant-Receipt", word);
}

static void dispatch(struct wr_relay *relay, const char *id, const json_t *granted)
{
	struct wr_once_request request;
	struct wr_once_response response = {0};
	int status = wr_relay_make_request(&request, relay, id, granted);
	const char *note = NULL;

	if (status == WR_OK)
		status = wr_http_send_once(&response, &relay->arena, &request);
	if (status == WR_OK) {
		note = wr_arena_printf(&relay->arena, "HTTP %ld", response.status);
		wr_relay_adopt(relay, &response);
	} else {
		note = wr_arena_string(&relay->arena, wr_error_message());
		log_error(relay, id, response.may_have_arrived ? "outcome unknown" : "not sent");
		wr_relay_fail_upstream(relay, id, &response);
	}
	report(relay, id, judge(relay->route, &response, status == WR_OK), note);
}

/* The arguments that narrowing changed, as a query; or "true" if that cannot be said briefly. */
static const char *describe_narrowing(struct wr_relay *relay, const json_t *granted)
{
	json_t *changed = wr_json_keep(&relay->arena, json_object());
	json_t *args = wr_json_get(granted, "args");
	const char *text = NULL;
	const char *name;
	json_t *value;

	json_object_foreach (args, name, value) {
		if (!json_equal(value, json_object_get(relay->args, name)))
			json_object_set(changed, name, value);
	}
	if (wr_proxy_form_write(&text, &relay->arena, relay->route, changed) != WR_OK ||
	    text[0] == '\0' || strlen(text) > LONGEST_NARROWED_HEADER)
		return "true";
	return text;
}

/* The cause may name the operator's files or keys, so only a fault of the request's is repeated. */
static void refuse_undecided(struct wr_relay *relay, int status)
{
	if (wr_door_limit(status) != NULL) {
		log_error(relay, relay->actor, "no decision");
		wr_error_set("warrant sent nothing: %s", wr_door_limit(status));

		/* A 401 would blame the caller's token. */
		if (status == WR_UNAUTHENTICATED)
			status = WR_UNAVAILABLE;
	} else if (status != WR_INVALID && status != WR_TOO_LARGE) {
		log_error(relay, relay->actor, "no decision");
		status = wr_fail(WR_UNAVAILABLE, "warrant cannot decide now, so nothing was sent; "
						 "the proxy's log says more");
	}
	wr_relay_refuse(relay, status);
}

void wr_relay_pass(struct wr_relay *relay)
{
	json_t *proposal = NULL;
	int status = wr_relay_make_proposal(&proposal, relay);
	struct wr_passage passage = {
		.client = relay->proxy->options.client,
		.arena = &relay->arena,
		.proposal = proposal,
		.patience = relay->proxy->options.patience,
		.keep_waiting = keep_waiting,
		.context = relay,
	};

	if (status == WR_OK)
		status = wr_door_admit(&passage);
	if (relay->is_waiting)
		relay->proxy->waiting--;
	if (status != WR_OK) {
		relay->retry_after = passage.retry_after;
		refuse_undecided(relay, status);
		return;
	}

	const char *id = wr_json_text(passage.decision, "id");

	wr_relay_add_header(relay, "Warrant-Decision", id);
	wr_relay_add_header(relay, "Warrant-Review", wr_json_text(passage.decision, "reviewId"));
	if (passage.granted == NULL) {
		wr_relay_refuse_decided(relay, passage.decision, wr_door_explain(&passage));
		return;
	}
	if (wr_door_was_narrowed(&passage)) {
		wr_relay_add_header(relay, "Warrant-Narrowed",
				    describe_narrowing(relay, passage.granted));
		wr_relay_add_header(relay, "Warrant-Notice", wr_door_explain(&passage));
	}
	dispatch(relay, id, passage.granted);
}
