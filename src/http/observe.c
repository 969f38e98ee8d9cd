/*
 * What the operator is told of each request. Of all that a caller sends, only a well-formed request
 * id gets into the log: no path, query, other header, body or problem's detail does.
 */
#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "base/time.h"
#include "console/links.h"
#include "http/authzen.h"
#include "http/metrics.h"
#include "plane/handlers.h"
#include "plane/problem.h"

#define LONGEST_ID 128
#define ID_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:/+=@"

/* What nginx logs for a caller that left before it had an answer. */
#define CALLER_LEFT 499

/* A credential in the wrong header is not one. */
static bool is_request_id(const char *text)
{
	char tenant[WR_TENANT_SIZE];
	size_t length = text != NULL ? strspn(text, ID_CHARACTERS) : 0;

	return length > 0 && length <= LONGEST_ID && text[length] == '\0' &&
	       wr_key_tenant(tenant, text) != WR_OK && strstr(text, WR_LINK_PREFIX) == NULL;
}

/* A made id is random, since a counter would tell one tenant how busy the others are. */
int wr_observe_start(struct wr_exchange *exchange)
{
	const char *given = wr_request_header(exchange, WR_REQUEST_ID_HEADER);
	unsigned char random[12];
	char made[2 * sizeof(random) + 1];

	exchange->started = wr_time_steady();
	if (!is_request_id(given)) {
		int status = wr_random(random, sizeof(random));

		if (status != WR_OK)
			return status;
		wr_hex_encode(made, random, sizeof(random));
		given = made;
	}
	exchange->request_id = wr_arena_string(&exchange->call->arena, given);
	return exchange->request_id != NULL ? WR_OK : wr_no_memory();
}

const char *wr_observe_operation(const struct wr_exchange *exchange)
{
	if (exchange->call->operation != NULL)
		return exchange->call->operation->name;
	if (exchange->probe != NULL)
		return exchange->probe;
	return exchange->is_console ? "console" : "unknown";
}

unsigned wr_observe_status(const struct wr_exchange *exchange)
{
	return exchange->responded ? exchange->http_status : CALLER_LEFT;
}

const struct wr_entry *wr_observe_entry(const struct wr_call *call)
{
	const struct wr_entry *entry = &call->record.entry;
	bool stands = call->status == WR_OK ||
		      (call->status == WR_REFUSED && entry->kind == WR_KIND_REFUSAL);

	return stands && entry->index != 0 && call->operation->handler->access == WR_WRITE ? entry
											   : NULL;
}

static void put_decision(struct wr_buffer *out, const struct wr_entry *entry)
{
	char id[WR_ID_SIZE];

	switch (entry->kind) {
	case WR_KIND_DECISION:
		wr_json_put_text(out, "decision", wr_id_format(id, WR_KIND_DECISION, entry->index));
		wr_json_put_text(out, "verdict", wr_verdict_names[entry->outcome.effect]);
		break;
	case WR_KIND_REDEMPTION:
	case WR_KIND_REFUSAL:
	case WR_KIND_CANCELLATION:
	case WR_KIND_RECEIPT:
	case WR_KIND_APPROVAL:
	case WR_KIND_REJECTION:
		wr_json_put_text(out, "decision",
				 wr_id_format(id, WR_KIND_DECISION, entry->subject));
		break;
	default:
		wr_json_put_text(out, "entry", wr_id_format(id, entry->kind, entry->index));
	}
}

static void put_outcome(struct wr_buffer *out, const struct wr_call *call)
{
	size_t count = 0;
	struct wr_call *const *evaluations = wr_authzen_evaluations(&count, call);
	const struct wr_entry *entry = wr_observe_entry(count > 0 ? evaluations[0] : call);

	wr_json_put_text(out, "code", wr_problem_code(call->status));
	if (entry != NULL)
		put_decision(out, entry);
	if (count > 1)
		wr_json_put_integer(out, "evaluations", (int64_t)count);
	if (call->replayed)
		wr_json_put_bool(out, "replayed", true);
}

static void log_request(const struct wr_exchange *exchange, int64_t duration)
{
	struct wr_call *call = exchange->call;
	struct wr_buffer line = {.arena = &call->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_time(&line, "time", wr_time_now());
	wr_json_put_text(&line, "event", "request");
	wr_json_put_text(&line, "requestId", exchange->request_id);
	wr_json_put_text(&line, "operation", wr_observe_operation(exchange));
	wr_json_put_integer(&line, "status", wr_observe_status(exchange));
	wr_json_key(&line, "durationMs");
	wr_buffer_printf(&line, "%lld.%03lld", (long long)(duration / WR_MILLISECOND),
			 (long long)(duration % WR_MILLISECOND));
	wr_json_put_text(&line, "tenant", exchange->tenant[0] != '\0' ? exchange->tenant : NULL);
	wr_json_put_text(&line, "key",
			 call->principal.name[0] != '\0' ? call->principal.name : NULL);
	put_outcome(&line, call);
	wr_buffer_char(&line, '}');
	if (!line.failed)
		exchange->server->options.log_request(line.data, line.length);
}

void wr_observe_end(const struct wr_exchange *exchange)
{
	int64_t duration = wr_time_steady() - exchange->started;

	wr_metrics_count_request(exchange, duration);
	if (exchange->server->options.log_request != NULL)
		log_request(exchange, duration);
}
