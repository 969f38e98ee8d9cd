/* The functions of libmicrohttpd that the program calls. */
#include <microhttpd.h>

#include "cli/lazy/lazy.h"

#define LIBRARY MICROHTTPD_SONAME

FORWARD(enum MHD_Result, MHD_add_response_header,
	(struct MHD_Response * response, const char *name, const char *value), response, name,
	value)
FORWARD(struct MHD_Response *, MHD_create_response_from_buffer,
	(size_t size, void *bytes, enum MHD_ResponseMemoryMode mode), size, bytes, mode)
FORWARD(struct MHD_Response *, MHD_create_response_from_callback,
	(uint64_t size, size_t block_size, MHD_ContentReaderCallback reader, void *context,
	 MHD_ContentReaderFreeCallback release),
	size, block_size, reader, context, release)
FORWARD(struct MHD_Response *, MHD_create_response_from_fd64, (uint64_t size, int file), size, file)
FORWARD(void, MHD_destroy_response, (struct MHD_Response * response), response)
FORWARD(int, MHD_get_connection_values,
	(struct MHD_Connection * connection, enum MHD_ValueKind kind, MHD_KeyValueIterator visit,
	 void *context),
	connection, kind, visit, context)
FORWARD(const char *, MHD_get_reason_phrase_for, (unsigned status), status)
FORWARD(size_t, MHD_http_unescape, (char *text), text)
FORWARD(const char *, MHD_lookup_connection_value,
	(struct MHD_Connection * connection, enum MHD_ValueKind kind, const char *key), connection,
	kind, key)
FORWARD(enum MHD_Result, MHD_queue_response,
	(struct MHD_Connection * connection, unsigned status, struct MHD_Response *response),
	connection, status, response)
FORWARD(void, MHD_resume_connection, (struct MHD_Connection * connection), connection)
FORWARD(void, MHD_stop_daemon, (struct MHD_Daemon * server), server)
FORWARD(void, MHD_suspend_connection, (struct MHD_Connection * connection), connection)

/* No kind of information takes a further argument. */
FORWARD(const union MHD_ConnectionInfo *, MHD_get_connection_info,
	(struct MHD_Connection * connection, enum MHD_ConnectionInfoType kind, ...), connection,
	kind)

struct MHD_Daemon *MHD_start_daemon(unsigned flags, uint16_t port, MHD_AcceptPolicyCallback apc,
				    void *apc_cls, MHD_AccessHandlerCallback dh, void *dh_cls, ...)
{
	static void *_Atomic found;
	va_list options;

	va_start(options, dh_cls);

	struct MHD_Daemon *server =
		REAL(MHD_start_daemon_va, &found)(flags, port, apc, apc_cls, dh, dh_cls, options);

	va_end(options);
	return server;
}
