/* When and how a webhook, or Slack, is told of an alarm or of silence. */
#include "base/json_write.h"
#include "base/time.h"
#include "witness/witness.h"

#define ATTEMPTS 3
#define PAUSE WR_SECOND

struct news {
	const struct wr_notify_options *options;
	const struct wr_witness_memory *memory;
	const char *type;
	const char *detail;
};

static void write_event(struct wr_buffer *out, const struct news *news)
{
	const struct wr_witness_memory *memory = news->memory;
	const struct wr_alarm *alarm = &memory->alarm;

	wr_buffer_printf(out, "{\"type\":\"witness.%s\"", news->type);
	wr_json_put_time(out, "timestamp", alarm->kind != NULL ? alarm->time : wr_time_now());
	wr_json_open(out, "data", '{');
	wr_json_put_text(out, "tenant", news->options->tenant);
	wr_json_put_text(out, "kind", alarm->kind);
	wr_json_put_text(out, "detail", news->detail);
	wr_json_put_time(out, "heard", memory->heard);
	wr_json_put_text(out, "kept", memory->checkpoint);
	wr_json_put_text(out, "offered", alarm->checkpoint);
	wr_buffer_text(out, "}}");
}

/* Slack reads markup in any text, so it gets none that came from the server. */
static void write_for_slack(struct wr_buffer *out, const struct news *news)
{
	const char *kind = news->memory->alarm.kind;

	wr_buffer_char(out, '{');
	wr_json_put_text(out, "text",
			 wr_arena_printf(out->arena, "warrant witness, tenant `%s`: %s%s.",
					 news->options->tenant, kind != NULL ? "ALARM, " : "",
					 kind != NULL ? kind : "the server gives no checkpoint"));
	wr_buffer_char(out, '}');
}

/* The same for each attempt, so that a receiver can drop repeats. */
static const char *message_id(const struct news *news)
{
	const struct wr_witness_memory *memory = news->memory;
	int64_t time = memory->alarm.kind != NULL ? memory->alarm.time : memory->heard;

	return wr_arena_printf(memory->arena, "msg_%s_%lld", news->type, (long long)time);
}

static bool deliver(const struct news *news, const struct wr_receiver *receiver,
		    struct wr_http_client *http)
{
	struct wr_buffer body = {.arena = news->memory->arena};
	struct wr_notice notice = {.message_id = message_id(news)};

	if (receiver->form == WR_RECEIVER_SLACK)
		write_for_slack(&body, news);
	else
		write_event(&body, news);
	if (notice.message_id == NULL || wr_buffer_finish(&notice.body, &body) != WR_OK)
		return false;

	for (int attempt = 1;; attempt++) {
		int64_t wait = 0;
		enum wr_delivery delivery = wr_receiver_post(&wait, receiver, http, &notice);

		if (delivery != WR_DELIVERY_THROTTLED || attempt == ATTEMPTS || wait > PAUSE)
			return delivery == WR_DELIVERY_DONE;
		wr_time_sleep(PAUSE);
	}
}

/* False, after logging why, if a receiver missed it. */
static bool tell(const struct wr_notify_options *options, const struct wr_witness_memory *memory,
		 const char *type, const char *detail)
{
	const struct news news = {options, memory, type, detail};
	struct wr_http_client *http = NULL;
	bool all_took_it = true;

	if (wr_http_client_new(&http) != WR_OK) {
		options->log(wr_error_message());
		return false;
	}
	for (size_t i = 0; i < options->receiver_count; i++) {
		if (deliver(&news, &options->receivers[i], http))
			continue;
		wr_error_prefix("%s was not told", options->receivers[i].name);
		options->log(wr_error_message());
		all_took_it = false;
	}
	wr_http_client_free(http);
	return all_took_it;
}

void wr_witness_tell_alarm(const struct wr_notify_options *options,
			   struct wr_witness_memory *memory)
{
	struct wr_alarm *alarm = &memory->alarm;

	if (alarm->was_told || options->receiver_count == 0)
		return;
	alarm->was_told = tell(options, memory, "alarm", alarm->detail);
	if (alarm->was_told && wr_witness_memory_save(memory) != WR_OK)
		options->log(wr_error_message());
}

/* A refused key or a damaged ledger does not mend itself, and a rollback can cause either. */
bool wr_witness_is_silence(const struct wr_witness_memory *memory, const struct wr_round *round,
			   int64_t longest)
{
	int64_t elapsed = wr_time_now() - memory->heard;

	return round->fault == WR_UNAUTHENTICATED || round->fault == WR_FORBIDDEN ||
	       round->fault == WR_DAMAGED || elapsed < 0 || elapsed >= longest;
}

int wr_witness_tell_silence(const struct wr_notify_options *options,
			    struct wr_witness_memory *memory, const struct wr_round *round)
{
	if (memory->checkpoint == NULL || memory->silence_was_told || options->receiver_count == 0)
		return WR_OK;
	memory->silence_was_told = tell(options, memory, "silence", round->detail);
	return wr_witness_memory_save(memory);
}
