/* Writing a packet. */
#include "ledger/packet.h"

#include <limits.h>
#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "ledger/packet_tally.h"
#include "ledger/rotation.h"

struct writer {
	struct wr_ledger *ledger;
	const struct wr_packet_request *request;
	const struct wr_sink *sink;
	struct wr_packet_tally tally;
	struct wr_arena arena; /* for one line */
	struct wr_buffer line;
};

static struct wr_buffer *open_line(struct writer *writer)
{
	wr_arena_reset(&writer->arena);
	writer->line = (struct wr_buffer){.arena = &writer->arena};
	wr_buffer_char(&writer->line, '{');
	return &writer->line;
}

static int send_line(struct writer *writer)
{
	int status = wr_sink_send(writer->sink, &writer->line);

	if (status == WR_OK)
		wr_packet_tally_line(&writer->tally, writer->line.data, writer->line.length);
	return status;
}

static int write_header(struct writer *writer)
{
	struct wr_buffer *line = open_line(writer);

	wr_json_put_text(line, "packet", WR_PACKET_FORMAT);
	wr_json_put_time(line, "time", writer->ledger->now);
	wr_json_put(line, "request", writer->request->asked);
	wr_json_put_text(line, "checkpoint", writer->ledger->head.note);

	int status = wr_rotation_put_handovers(line, writer->ledger);

	return status == WR_OK ? send_line(writer) : status;
}

/* The seal vouches for what is written, so a damaged entry or payload stops the packet. */
static int write_entry(struct writer *writer, int64_t index)
{
	struct wr_buffer *line = open_line(writer);
	struct wr_record record;
	struct wr_proof proof;
	json_t *payload = NULL;
	int status = wr_ledger_read_proven(&record, writer->ledger, &writer->arena, index);

	if (status == WR_OK)
		status = wr_ledger_prove(&proof, writer->ledger, index);
	if (status == WR_OK &&
	    (writer->request->with_payloads || wr_entry_holds_policy(&record.entry)))
		status = wr_record_payload(&payload, &writer->arena, &record);
	if (status == WR_OK)
		status = wr_packet_tally_entry(&writer->tally, &writer->arena, &record.entry,
					       payload != NULL);
	if (status != WR_OK)
		return status;

	wr_json_put_text(line, "entry", record.text);
	wr_json_put_text(line, "payload", payload != NULL ? record.payload : NULL);
	wr_hashes_put(line, "proof", proof.inclusion.hashes, proof.inclusion.count);
	return send_line(writer);
}

static int write_end(struct writer *writer)
{
	unsigned char signature[WR_SIGNATURE_SIZE];
	char hex[2 * WR_SIGNATURE_SIZE + 1];
	char sealed[WR_PACKET_SEALED_SIZE];

	wr_packet_tally_put(open_line(writer), &writer->tally);

	int status = send_line(writer);

	if (status != WR_OK)
		return status;
	wr_packet_tally_sealed(sealed, &writer->tally);
	wr_sign(signature, writer->ledger->keyring.signer.key, sealed, strlen(sealed));
	wr_json_put_text(open_line(writer), "seal",
			 wr_hex_encode(hex, signature, sizeof(signature)));
	return send_line(writer);
}

int wr_packet_write(struct wr_ledger *ledger, struct wr_packet_request *request,
		    const struct wr_sink *sink, const struct wr_progress *progress)
{
	struct writer writer = {ledger, request, sink};
	struct wr_marks chosen = {0};
	int64_t index = -1;
	int status = wr_packet_choose(&chosen, ledger, request, progress);

	if (status == WR_OK)
		status = write_header(&writer);
	while (status == WR_OK && (index = wr_marks_next(&chosen, index + 1, UCHAR_MAX)) >= 0)
		status = write_entry(&writer, index);
	if (status == WR_OK)
		status = write_end(&writer);
	wr_marks_free(&chosen);
	wr_packet_tally_free(&writer.tally);
	wr_arena_free(&writer.arena);
	return status;
}
