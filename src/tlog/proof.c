#include "tlog/proof.h"

#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "base/text.h"
#include "tlog/lines.h"

#define HEADER "c2sp.org/tlog-proof@v1"

void wr_proof_write(struct wr_buffer *out, const struct wr_proof *proof)
{
	wr_buffer_text(out, HEADER "\n");
	if (proof->extra_length > 0) {
		wr_buffer_text(out, "extra ");
		wr_base64_encode(out, WR_BASE64, proof->extra, proof->extra_length);
		wr_buffer_char(out, '\n');
	}
	wr_buffer_text(out, "index ");
	wr_buffer_integer(out, proof->inclusion.index);
	wr_buffer_char(out, '\n');
	for (size_t i = 0; i < proof->inclusion.count; i++) {
		wr_base64_encode(out, WR_BASE64, proof->inclusion.hashes[i].bytes, WR_HASH_SIZE);
		wr_buffer_char(out, '\n');
	}
	wr_buffer_char(out, '\n');
	wr_buffer_text(out, proof->note);
}

int wr_proof_parse(struct wr_proof *out, struct wr_arena *arena, const char *text)
{
	struct wr_lines lines = {arena, text};
	struct wr_buffer extra = {.arena = arena};
	struct wr_inclusion *inclusion = &out->inclusion;

	wr_lines_expect(&lines, HEADER);
	if (wr_text_after(lines.rest, "extra ") != NULL)
		wr_lines_base64(&extra, &lines, "extra ");
	wr_lines_number(&inclusion->index, &lines, "index ");

	inclusion->count = 0;
	while (lines.status == WR_OK && lines.rest[0] != '\n' && inclusion->count < WR_TREE_LEVELS)
		wr_lines_hash(&inclusion->hashes[inclusion->count++], &lines);
	wr_lines_expect(&lines, "");

	out->extra = extra.data;
	out->extra_length = extra.length;
	out->note = lines.rest;
	return wr_lines_finish(&lines, "a transparency-log proof");
}

void wr_hashes_put(struct wr_buffer *out, const char *name, const struct wr_hash *hashes,
		   size_t count)
{
	wr_json_open(out, name, '[');
	for (size_t i = 0; i < count; i++) {
		wr_json_next(out);
		wr_buffer_char(out, '"');
		wr_base64_encode(out, WR_BASE64, hashes[i].bytes, WR_HASH_SIZE);
		wr_buffer_char(out, '"');
	}
	wr_buffer_char(out, ']');
}

static int not_hashes(void)
{
	return wr_fail(WR_REFUSED, "not a list of hashes");
}

int wr_hashes_read(struct wr_hash out[WR_TREE_LEVELS], size_t *count, struct wr_arena *arena,
		   const json_t *list)
{
	*count = json_array_size(list);
	if (!json_is_array(list) || *count > WR_TREE_LEVELS)
		return not_hashes();
	for (size_t i = 0; i < *count; i++) {
		const char *encoded = json_string_value(json_array_get(list, i));
		struct wr_buffer hash = {.arena = arena};
		int status = encoded == NULL
				     ? WR_INVALID
				     : wr_base64_decode(&hash, WR_BASE64, encoded, strlen(encoded));

		if (status == WR_NO_MEMORY)
			return status;
		if (status != WR_OK || hash.length != WR_HASH_SIZE)
			return not_hashes();
		memcpy(out[i].bytes, hash.data, WR_HASH_SIZE);
	}
	return WR_OK;
}
