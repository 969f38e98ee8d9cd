#include "http/rate_headers.h"

#include <stdio.h>

#define VALUE_SIZE 96

static void add_number(struct MHD_Response *response, const char *name, int64_t number)
{
	char value[VALUE_SIZE];

	snprintf(value, sizeof(value), "%lld", (long long)number);
	MHD_add_response_header(response, name, value);
}

/* The two fields of draft-ietf-httpapi-ratelimit-headers, and the three of its early versions. */
static void add_allowance(struct MHD_Response *response, const struct wr_allowance *allowance)
{
	char value[VALUE_SIZE];

	snprintf(value, sizeof(value), "\"%s\";q=%lld;w=%lld", allowance->name,
		 (long long)allowance->rate.count, (long long)allowance->rate.window);
	MHD_add_response_header(response, "RateLimit-Policy", value);
	snprintf(value, sizeof(value), "\"%s\";r=%lld;t=%lld", allowance->name,
		 (long long)allowance->remaining, (long long)allowance->resets_in);
	MHD_add_response_header(response, "RateLimit", value);
	add_number(response, "RateLimit-Limit", allowance->rate.count);
	add_number(response, "RateLimit-Remaining", allowance->remaining);
	add_number(response, "RateLimit-Reset", allowance->resets_in);
}

void wr_rate_headers_add(struct MHD_Response *response, const struct wr_call *call)
{
	if (call->allowance.name != NULL)
		add_allowance(response, &call->allowance);
	if (call->status == WR_RATE_LIMITED || call->status == WR_OVER_QUOTA)
		add_number(response, MHD_HTTP_HEADER_RETRY_AFTER, call->retry_after);
}
