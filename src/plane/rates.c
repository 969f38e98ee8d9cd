#include "plane/rates.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "plane/handlers.h"
#include "plane/limits.h"

#define MOST_REQUESTS 1000000000

/* Each is counted apart, so that a key past its rate can still report, and stop things. */
enum lane {
	REQUESTS,
	REPORTS,
	WAITS,
	STOPS,
};

static const char *const lane_names[] = {"requests", "reports", "waits", "stops"};

struct wr_window {
	struct wr_window *next;
	int64_t identity;
	enum lane lane;
	int64_t length;
	int64_t ends;
	int64_t used;
};

/* Signing in to the console has no operation. */
static enum lane lane_of(const struct wr_operation *operation)
{
	if (operation == NULL)
		return REQUESTS;

	const struct wr_handler *handler = operation->handler;

	if (handler == &wr_review_show_handler)
		return WAITS;
	if (handler == &wr_hold_add_handler || handler == &wr_key_revoke_handler)
		return STOPS;
	return handler == &wr_tool_pin_handler || wr_only_restrains(operation) ? REPORTS : REQUESTS;
}

/*
 * An enforcer's receipt is the evidence of what ran, and may not come a second time. A gateway
 * pins each tool that it lists, or with an agent's key is told that it may not: were either
 * counted, one with more tools than its rate could never list them.
 */
static bool is_counted(const struct wr_rated_key *key, const struct wr_operation *operation)
{
	if (key->rate.count == 0)
		return false;
	if (operation != NULL && wr_operation_permit(operation, key->role) != WR_OK)
		return false;
	return key->role != WR_ROLE_ENFORCER || lane_of(operation) == REQUESTS;
}

/* A host's approval needs room for the decision that spends it, or a later action could. */
static int64_t room_needed(const struct wr_operation *operation)
{
	return operation != NULL && operation->handler == &wr_host_approve_handler ? 2 : 1;
}

/* Drops the chain's closed windows on the way, so memory follows the keys that are in use. */
static struct wr_window *find_or_open(struct wr_rates *rates, const struct wr_window *fresh,
				      int64_t now)
{
	struct wr_window **link = &rates->chains[fresh->identity % WR_RATE_CHAINS];

	while (*link != NULL) {
		struct wr_window *window = *link;

		if (window->ends <= now) {
			*link = window->next;
			free(window);
		} else if (window->identity == fresh->identity && window->lane == fresh->lane &&
			   window->length == fresh->length) {
			return window;
		} else {
			link = &window->next;
		}
	}
	*link = malloc(sizeof(**link));
	if (*link != NULL)
		**link = *fresh;
	return *link;
}

static int refuse(struct wr_call *call)
{
	char rate[WR_RATE_TEXT_SIZE];

	call->retry_after = call->allowance.resets_in;
	return wr_fail(WR_RATE_LIMITED, "the key is over its rate of %s; try again in %llds",
		       wr_rate_format(rate, call->allowance.rate), (long long)call->retry_after);
}

int wr_rates_count(struct wr_rates *rates, const struct wr_rated_key *key, struct wr_call *call,
		   int64_t now)
{
	struct wr_rate rate = key->rate;
	enum lane lane = lane_of(call->operation);
	int64_t length = rate.window * WR_SECOND;
	struct wr_window seen = {NULL, key->identity, lane, length, now + length};

	if (!is_counted(key, call->operation))
		return WR_OK;

	/* Doors and the SDKs look at a pending review once a second. */
	if (lane == WAITS)
		rate.count += rate.window;

	pthread_mutex_lock(&rates->lock);

	struct wr_window *window = find_or_open(rates, &seen, now);
	bool fits = window != NULL && window->used + room_needed(call->operation) <= rate.count;

	if (fits)
		window->used++;
	if (window != NULL)
		seen = *window;
	pthread_mutex_unlock(&rates->lock);
	if (window == NULL)
		return wr_no_memory();

	/* Another thread may have read the clock later than this one, and opened the window. */
	int64_t left = seen.ends - now < length ? seen.ends - now : length;

	call->allowance = (struct wr_allowance){
		.name = lane_names[lane],
		.rate = rate,
		.remaining = fits ? rate.count - seen.used : 0,
		.resets_in = (left + WR_SECOND - 1) / WR_SECOND,
	};
	return fits ? WR_OK : refuse(call);
}

void wr_rates_free(struct wr_rates *rates)
{
	for (size_t i = 0; i < WR_RATE_CHAINS; i++) {
		while (rates->chains[i] != NULL) {
			struct wr_window *window = rates->chains[i];

			rates->chains[i] = window->next;
			free(window);
		}
	}
}

static bool read_rate(struct wr_rate *out, const char *text)
{
	const char *slash = strchr(text, '/');
	char count[WR_RATE_TEXT_SIZE];
	char duration[WR_RATE_TEXT_SIZE];
	int64_t length = 0;

	if (slash == NULL || strlen(text) >= WR_RATE_TEXT_SIZE)
		return false;
	snprintf(count, sizeof(count), "%.*s", (int)(slash - text), text);
	snprintf(duration, sizeof(duration), "%s%s", wr_text_is_digit(slash[1]) ? "" : "1",
		 slash + 1);
	if (!wr_text_to_count(&out->count, count) || !wr_duration_parse(&length, duration))
		return false;
	out->window = length / WR_SECOND;
	return out->count >= 1 && out->count <= MOST_REQUESTS && length >= WR_SECOND &&
	       length <= WR_DAY && length % WR_SECOND == 0;
}

int wr_rate_parse(struct wr_rate *out, const char *text)
{
	*out = (struct wr_rate){0};
	if (strcmp(text, "none") == 0 || read_rate(out, text))
		return WR_OK;
	return wr_fail(WR_INVALID,
		       "a rate is 1 to %d requests in a window from 1s to 1d, such as 600/m or "
		       "50/10s, or else none; not \"%.40s\"",
		       MOST_REQUESTS, text);
}

const char *wr_rate_format(char out[WR_RATE_TEXT_SIZE], struct wr_rate rate)
{
	static const struct unit {
		int64_t seconds;
		char letter;
	} units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};
	const struct unit *unit = units;

	if (rate.count == 0)
		return NULL;
	while (rate.window % unit->seconds != 0)
		unit++;
	if (rate.window == unit->seconds)
		snprintf(out, WR_RATE_TEXT_SIZE, "%lld/%c", (long long)rate.count, unit->letter);
	else
		snprintf(out, WR_RATE_TEXT_SIZE, "%lld/%lld%c", (long long)rate.count,
			 (long long)(rate.window / unit->seconds), unit->letter);
	return out;
}
