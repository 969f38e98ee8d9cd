/* Checking a packet with the verifier key alone. Any fault in it is WR_DAMAGED. */
#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "ledger/export.h"
#include "ledger/packet_tally.h"
#include "tlog/verifiers.h"

#define POLICY 1U

struct check {
	struct wr_arena *lasting;
	struct wr_verifiers keys;
	struct wr_verifier verifier; /* the one that signed the checkpoint */
	struct wr_arena arena;       /* for one line */
	enum {
		HEADER,
		ENTRIES,
		SEAL,
		END
	} expects;
	struct wr_checkpoint checkpoint;
	struct wr_packet_tally tally;
	struct wr_marks policies;
	int64_t next_index;
};

static int check_header(struct check *check, const json_t *line)
{
	const char *note = wr_json_text(line, "checkpoint");

	if (!wr_text_equal(wr_json_text(line, "packet"), WR_PACKET_FORMAT) || note == NULL)
		return wr_fail(WR_DAMAGED, "this is not the start of a packet");

	int status = wr_verifiers_follow_all(&check->keys, check->lasting,
					     wr_json_get(line, "handovers"));

	if (status == WR_OK)
		status = wr_verifiers_open_checkpoint(&check->checkpoint, &check->verifier,
						      &check->arena, &check->keys, note);
	check->expects = ENTRIES;
	return status == WR_REFUSED ? wr_fail_within(WR_DAMAGED, "the checkpoint") : status;
}

static bool is_proven(struct check *check, const char *text, int64_t index, const json_t *proof)
{
	struct wr_inclusion inclusion = {index};
	struct wr_hash leaf;

	if (wr_hashes_read(inclusion.hashes, &inclusion.count, &check->arena, proof) != WR_OK)
		return false;
	wr_merkle_leaf(&leaf, text, strlen(text));
	return wr_inclusion_holds(&inclusion, &leaf, check->checkpoint.size,
				  &check->checkpoint.root);
}

static int check_entry(struct check *check, const json_t *line)
{
	const char *text = wr_json_text(line, "entry");
	const char *payload = wr_json_text(line, "payload");
	char digest[WR_HASH_HEX_SIZE];
	struct wr_entry entry;
	int status = wr_entry_decode(&entry, &check->arena, text);

	if (status != WR_OK)
		return wr_fail_within(status, "the entry");
	if (!is_proven(check, text, entry.index, wr_json_get(line, "proof")))
		return wr_fail(WR_DAMAGED,
			       "the entry is not in the ledger that the checkpoint signs");
	if (entry.index < check->next_index)
		return wr_fail(WR_DAMAGED, "the entry is repeated or out of order");
	if (payload != NULL && strcmp(wr_sha256_hex(digest, payload), entry.payload) != 0)
		return wr_fail(WR_DAMAGED, "the payload does not match its entry");
	if (entry.policy != 0 && wr_marks_get(&check->policies, entry.policy) == 0)
		return wr_fail(WR_DAMAGED, "the entry's policy is missing");

	check->next_index = entry.index + 1;
	if (payload != NULL && wr_entry_holds_policy(&entry))
		status = wr_marks_add(&check->policies, entry.index, POLICY);
	if (status != WR_OK)
		return status;
	return wr_packet_tally_entry(&check->tally, &check->arena, &entry, payload != NULL);
}

static bool is_written_as(struct wr_buffer *expected, const char *line, size_t length)
{
	wr_buffer_char(expected, '}');
	return !expected->failed && expected->length == length &&
	       memcmp(expected->data, line, length) == 0;
}

static int check_summary(struct check *check, const char *line, size_t length)
{
	struct wr_buffer expected = {.arena = &check->arena};

	wr_buffer_char(&expected, '{');
	wr_packet_tally_put(&expected, &check->tally);
	check->expects = SEAL;
	return is_written_as(&expected, line, length)
		       ? WR_OK
		       : wr_fail(WR_DAMAGED, "this is not the summary that the entries give");
}

static int check_seal(struct check *check, const char *hex, const char *line, size_t length)
{
	struct wr_buffer expected = {.arena = &check->arena};
	unsigned char signature[WR_SIGNATURE_SIZE];
	char sealed[WR_PACKET_SEALED_SIZE];

	wr_buffer_char(&expected, '{');
	wr_json_put_text(&expected, "seal", hex);
	wr_packet_tally_sealed(sealed, &check->tally);
	if (hex == NULL || !is_written_as(&expected, line, length) ||
	    !wr_hex_decode(signature, sizeof(signature), hex) ||
	    wr_check_signature(signature, check->verifier.key, sealed, strlen(sealed)) != WR_OK)
		return wr_fail(WR_DAMAGED, "the seal does not match, so the packet was changed");
	check->expects = END;
	return WR_OK;
}

static int check_line(struct check *check, const char *line, size_t length)
{
	json_t *json = NULL;
	int status = wr_json_parse(&json, &check->arena, line, length);

	if (status != WR_OK)
		return status == WR_NO_MEMORY ? status
					      : wr_fail(WR_DAMAGED, "this is not part of a packet");
	switch (check->expects) {
	case HEADER:
		return check_header(check, json);
	case ENTRIES:
		return wr_json_text(json, "entry") != NULL ? check_entry(check, json)
							   : check_summary(check, line, length);
	case SEAL:
		return check_seal(check, wr_json_text(json, "seal"), line, length);
	case END:
		break;
	}
	return wr_fail(WR_DAMAGED, "this was added after the seal");
}

/* Mail and version control change line ends, so those are not sealed. */
static int check_lines(struct check *check, struct wr_file *file)
{
	for (size_t number = 1;; number++) {
		const char *line = NULL;
		size_t length = 0;
		int status = wr_file_next_line(&line, &length, file, WR_EXPORT_MAX_LINE);

		if (status != WR_OK)
			return status;
		if (line == NULL)
			break;
		if (length > 0 && line[length - 1] == '\r')
			length--;
		if (length == 0)
			continue;
		wr_arena_reset(&check->arena);
		status = check_line(check, line, length);
		if (status != WR_OK)
			return wr_fail_within(status, "%s:%zu", file->name, number);
		wr_packet_tally_line(&check->tally, line, length);
	}
	return check->expects == END ? WR_OK
				     : wr_fail(WR_DAMAGED, "%s ends before its seal", file->name);
}

int wr_packet_verify(struct wr_buffer *report, struct wr_file *file, const char *verifier_key)
{
	struct check check = {report->arena};
	int status = wr_verifiers_parse(&check.keys, report->arena, verifier_key);

	if (status == WR_OK)
		status = check_lines(&check, file);
	wr_buffer_char(report, '{');
	wr_json_put_bool(report, "ok", status == WR_OK);
	if (status == WR_OK) {
		wr_json_put_text(report, "origin", check.verifier.name);
		wr_json_put_integer(report, "ledgerEntries", check.checkpoint.size);
		wr_packet_tally_put(report, &check.tally);
	} else {
		wr_json_put_text(report, "problem", wr_error_message());
	}
	wr_buffer_char(report, '}');
	wr_packet_tally_free(&check.tally);
	wr_marks_free(&check.policies);
	wr_arena_free(&check.arena);
	return status == WR_OK || status == WR_DAMAGED ? wr_buffer_finish(NULL, report) : status;
}
