/* A client's request, from its arrival to its response. */
#include <stdlib.h>

#include "mcp/internal.h"

#define MOST_CALLS WR_MCP_CREW_SIZE

static pthread_mutex_t *lock_of(const struct wr_mcp_call *call)
{
	return &call->session->gateway->lock;
}

/* A modern client cancels by closing its stream. A legacy one has to say so. */
bool wr_mcp_call_is_wanted(struct wr_mcp_call *call)
{
	pthread_mutex_lock(lock_of(call));
	if (call->session->modern && call->outlet != NULL && wr_mcp_mailbox_is_closed(call->outlet))
		call->cancelled = true;
	pthread_mutex_unlock(lock_of(call));
	return !call->cancelled && !call->session->ended;
}

bool wr_mcp_call_is_heard(struct wr_mcp_call *call)
{
	pthread_mutex_lock(lock_of(call));

	bool is_open = !wr_mcp_mailbox_is_closed(call->outlet);

	pthread_mutex_unlock(lock_of(call));
	return is_open && call->session->gateway->input_ended == 0 && wr_mcp_call_is_wanted(call);
}

void wr_mcp_call_send(struct wr_mcp_call *call, json_t *message)
{
	pthread_mutex_lock(lock_of(call));
	wr_mcp_mailbox_put(call->cancelled ? NULL : call->outlet, message);
	pthread_mutex_unlock(lock_of(call));
}

static void make_modern(const struct wr_mcp_call *call, json_t *response)
{
	json_t *result = wr_json_get(response, "result");

	if (wr_mcp_error_code(response) == WR_MCP_LEGACY_NO_RESOURCE)
		json_object_set_new(wr_json_get(response, "error"), "code",
				    json_integer(WR_MCP_INVALID_PARAMS));
	if (wr_text_equal(wr_json_text(result, "resultType"), "input_required"))
		return;
	json_object_set_new(result, "resultType", json_string("complete"));
	if ((call->method->traits & WR_MCP_CACHEABLE) != 0)
		json_object_update_missing_new(
			result, json_pack("{s:i, s:s}", "ttlMs", 0, "cacheScope", "private"));
}

static void make_legacy(json_t *response)
{
	json_t *result = wr_json_get(response, "result");

	json_object_del(result, "resultType");
	json_object_del(result, "ttlMs");
	json_object_del(result, "cacheScope");
}

void wr_mcp_call_answer(struct wr_mcp_call *call, json_t *response)
{
	if (call->session->modern)
		make_modern(call, response);
	else
		make_legacy(response);

	pthread_mutex_lock(lock_of(call));
	wr_mcp_mailbox_put(call->cancelled ? NULL : call->outlet,
			   wr_mcp_address(response, call->id));
	if (call->session->gateway->options.listen != NULL)
		wr_mcp_mailbox_close(call->outlet);
	wr_mcp_mailbox_drop(call->outlet);
	json_decref(call->id);
	call->outlet = NULL;
	call->id = NULL;
	pthread_mutex_unlock(lock_of(call));
}

static struct wr_mcp_call *find(const struct wr_mcp_session *session, const json_t *id)
{
	struct wr_mcp_call *call = session->calls;

	while (call != NULL && !json_equal(call->id, id))
		call = call->next;
	return call;
}

void wr_mcp_call_cancel(struct wr_mcp_session *session, const json_t *id)
{
	pthread_mutex_lock(&session->gateway->lock);

	struct wr_mcp_call *call = find(session, id);

	if (call != NULL)
		call->cancelled = true;
	pthread_mutex_unlock(&session->gateway->lock);
}

static void free_call(struct wr_mcp_call *call)
{
	json_decref(call->id);
	json_decref(call->params);
	json_decref(call->headers);
	wr_mcp_mailbox_drop(call->outlet);
	wr_mcp_mailbox_drop(call->inbox);
	wr_arena_free(&call->arena);
	free(call);
}

static void retire(struct wr_mcp_call *call)
{
	struct wr_mcp_session *session = call->session;
	struct wr_mcp_call **place = &session->calls;

	pthread_mutex_lock(lock_of(call));
	while (*place != call)
		place = &(*place)->next;
	*place = call->next;
	pthread_mutex_unlock(lock_of(call));
	free_call(call);
	session->gateway->call_count--;
	wr_mcp_session_release(session);
}

static void run(void *context)
{
	struct wr_mcp_call *call = context;
	json_t *response = call->method->handle(call);

	if (response == NULL)
		response = wr_mcp_error(WR_MCP_INTERNAL_ERROR,
					"warrant: the request was cut short, and may have run");
	wr_mcp_call_answer(call, response);
	retire(call);
}

static int enrol(struct wr_mcp_call *call)
{
	struct wr_mcp_session *session = call->session;
	struct wr_mcp_gateway *gateway = session->gateway;
	bool ids_are_shared = session->modern && gateway->options.listen != NULL;
	int status = WR_OK;

	pthread_mutex_lock(&gateway->lock);
	if (!ids_are_shared && find(session, call->id) != NULL) {
		status = wr_fail(WR_INVALID, "another request in flight has this id");
	} else if (gateway->call_count >= MOST_CALLS) {
		status = wr_fail(WR_UNAVAILABLE, "%d requests are in flight; try again later",
				 MOST_CALLS);
	} else {
		gateway->call_count++;
		session->users++;
		call->next = session->calls;
		session->calls = call;
	}
	pthread_mutex_unlock(&gateway->lock);
	return status;
}

json_t *wr_mcp_call_start(struct wr_mcp_session *session, const struct wr_mcp_method *method,
			  const json_t *request, json_t *headers, struct wr_mcp_mailbox *outlet)
{
	struct wr_mcp_call *call = calloc(1, sizeof(*call));

	if (call == NULL)
		return wr_mcp_error(WR_MCP_INTERNAL_ERROR, "warrant: out of memory");
	call->job = (struct wr_mcp_job){run, call};
	call->session = session;
	call->method = method;
	call->serial = ++session->gateway->last_serial;
	call->id = json_incref(wr_json_get(request, "id"));
	call->params = json_incref(wr_json_get(request, "params"));
	call->meta = wr_mcp_meta(call->params);
	call->headers = json_incref(headers);
	call->outlet = wr_mcp_mailbox_hold(outlet);
	call->inbox = wr_mcp_mailbox_new();

	int status = call->inbox == NULL ? wr_no_memory() : enrol(call);

	if (status != WR_OK) {
		free_call(call);
		return wr_mcp_error(status == WR_INVALID ? WR_MCP_INVALID_REQUEST
							 : WR_MCP_INTERNAL_ERROR,
				    "warrant: %s", wr_error_message());
	}
	if (!wr_mcp_crew_start(&session->gateway->crew, &call->job)) {
		retire(call);
		return wr_mcp_error(WR_MCP_INTERNAL_ERROR, "warrant: cannot start a thread");
	}
	return NULL;
}
