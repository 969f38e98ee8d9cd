#include "ledger/warrant.h"

#include <string.h>

#include "base/encoding.h"
#include "ledger/read.h"

const char *wr_grant_hash(char out[WR_HASH_HEX_SIZE], const void *salt, const char *action)
{
	struct wr_hash hash;

	wr_sha256(&hash, salt, WR_SALT_SIZE, action, strlen(action));
	return wr_hex_encode(out, hash.bytes, WR_HASH_SIZE);
}

int wr_warrant_salt(struct wr_hash *out, struct wr_ledger *ledger, int64_t index, int64_t time)
{
	return wr_keyring_secret(out, &ledger->keyring, "salt", index, time);
}

int wr_warrant_write(struct wr_buffer *out, struct wr_ledger *ledger,
		     const struct wr_record *record)
{
	/* Most of a token is not kept, so it starts on the stack, which is in the cache. */
	char usual_extra[1536];
	char usual_text[4096];
	struct wr_buffer extra = {out->arena, usual_extra, .capacity = sizeof(usual_extra)};
	struct wr_buffer text = {out->arena, usual_text, .capacity = sizeof(usual_text)};
	struct wr_proof proof;
	struct wr_hash salt;
	int status = wr_warrant_salt(&salt, ledger, record->entry.index, record->entry.time);

	if (status == WR_OK)
		status = wr_ledger_prove_as_issued(&proof, ledger, &record->entry);
	if (status != WR_OK)
		return status;

	wr_buffer_add(&extra, salt.bytes, WR_SALT_SIZE);
	wr_buffer_text(&extra, record->text);
	proof.extra = extra.data;
	proof.extra_length = extra.length;
	wr_proof_write(&text, &proof);
	wr_base64_encode(out, WR_BASE64_URL, text.data, text.length);
	return extra.failed || text.failed ? wr_no_memory() : WR_OK;
}

int wr_warrant_decode(struct wr_warrant *out, struct wr_arena *arena, const char *token)
{
	struct wr_buffer text = {.arena = arena};
	struct wr_proof *proof = &out->proof;
	size_t length = strlen(token);
	int status = length > WR_WARRANT_MAX_SIZE
			     ? WR_INVALID
			     : wr_base64_decode(&text, WR_BASE64_URL, token, length);

	if (status == WR_OK)
		status = strlen(text.data) == text.length ? wr_proof_parse(proof, arena, text.data)
							  : WR_INVALID;
	if (status == WR_NO_MEMORY)
		return status;
	if (status != WR_OK || proof->extra_length <= WR_SALT_SIZE ||
	    strlen(proof->extra + WR_SALT_SIZE) != proof->extra_length - WR_SALT_SIZE)
		return wr_fail(WR_REFUSED, "this is not a warrant");

	out->salt = proof->extra;
	out->entry_text = proof->extra + WR_SALT_SIZE;
	return WR_OK;
}

int wr_warrant_check(struct wr_warrant *warrant, struct wr_arena *arena,
		     const struct wr_checkpoint *checkpoint)
{
	const struct wr_inclusion *inclusion = &warrant->proof.inclusion;
	const struct wr_entry *entry = &warrant->entry;
	struct wr_hash leaf;

	wr_merkle_leaf(&leaf, warrant->entry_text, strlen(warrant->entry_text));
	if (!wr_inclusion_holds(inclusion, &leaf, checkpoint->size, &checkpoint->root))
		return wr_fail(WR_REFUSED, "its entry is not in the signed ledger");

	int status = wr_entry_decode(&warrant->entry, arena, warrant->entry_text);

	if (status == WR_NO_MEMORY)
		return status;
	if (status != WR_OK || entry->index != inclusion->index ||
	    entry->kind != WR_KIND_DECISION || entry->grant == NULL ||
	    !wr_outcome_grants(&entry->outcome))
		return wr_fail(WR_REFUSED, "its entry grants nothing");
	return WR_OK;
}

bool wr_warrant_binds(const struct wr_warrant *warrant, const char *action)
{
	char grant[WR_HASH_HEX_SIZE];

	return strcmp(wr_grant_hash(grant, warrant->salt, action), warrant->entry.grant) == 0;
}

bool wr_warrant_has_expired(const struct wr_entry *decision, int64_t now)
{
	return now >= decision->expires;
}
