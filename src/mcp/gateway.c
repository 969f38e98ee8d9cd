/* Starting and stopping the gateway. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/crypto.h"
#include "base/encoding.h"
#include "mcp/internal.h"

/* How long calls may run on after a stdio client has closed its end. */
#define LINGER (30 * WR_SECOND)

void wr_mcp_log(const struct wr_mcp_gateway *gateway, const char *format, ...)
{
	char text[2 * WR_ERROR_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	gateway->options.log(text);
}

int wr_mcp_new_token(char out[WR_MCP_TOKEN_SIZE])
{
	unsigned char bytes[WR_MCP_TOKEN_SIZE / 2];
	int status = wr_random(bytes, sizeof(bytes));

	if (status == WR_OK)
		wr_hex_encode(out, bytes, sizeof(bytes));
	return status;
}

static bool has_http_upstream(const struct wr_mcp_options *options)
{
	for (size_t i = 0; i < options->server_count; i++) {
		if (options->servers[i].url != NULL)
			return true;
	}
	return false;
}

int wr_mcp_start(struct wr_mcp_gateway **out, const struct wr_mcp_options *options)
{
	struct wr_mcp_gateway *gateway = calloc(1, sizeof(*gateway));

	if (gateway == NULL)
		return wr_no_memory();
	gateway->options = *options;
	pthread_mutex_init(&gateway->lock, NULL);
	wr_mcp_crew_init(&gateway->crew);

	int status = has_http_upstream(options) ? wr_http_client_new(&gateway->http) : WR_OK;

	if (status == WR_OK)
		status = options->listen != NULL ? wr_mcp_http_start(gateway)
						 : wr_mcp_stdio_start(gateway);
	if (status != WR_OK) {
		wr_mcp_stop(gateway);
		return status;
	}
	*out = gateway;
	return WR_OK;
}

const char *wr_mcp_url(const struct wr_mcp_gateway *gateway)
{
	return gateway->url;
}

bool wr_mcp_tend(struct wr_mcp_gateway *gateway)
{
	int64_t ended = gateway->input_ended;

	wr_mcp_sessions_sweep(gateway);
	return ended == 0 || (gateway->call_count > 0 && wr_time_steady() < ended + LINGER);
}

void wr_mcp_stop(struct wr_mcp_gateway *gateway)
{
	gateway->stopping = true;
	while (wr_mcp_sessions_sweep(gateway))
		wr_time_sleep(10 * WR_MILLISECOND);
	wr_mcp_http_stop(gateway);
	wr_mcp_stdio_stop(gateway);
	wr_mcp_crew_close(&gateway->crew);
	wr_http_client_free(gateway->http);
	json_decref(gateway->own_pins);
	free(gateway);
}
