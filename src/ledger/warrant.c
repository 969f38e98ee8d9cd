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

void wr_warrant_salt(struct wr_hash *out, struct wr_ledger *ledger, int64_t index, int64_t time)
{
	wr_keyring_secret(out, &ledger->keyring, "salt", index, time);
}

struct wr_issue {
	struct wr_hash salt;
	struct wr_proof proof;
};

int wr_warrant_issue(const struct wr_issue **out, struct wr_arena *arena, struct wr_ledger *ledger,
		     const struct wr_entry *decision)
{
	struct wr_issue *issue = wr_arena_resize(arena, NULL, 0, sizeof(*issue));
	int status = issue == NULL ? wr_no_memory()
				   : wr_ledger_prove_as_issued(&issue->proof, ledger, decision);

	if (status != WR_OK)
		return status;
	wr_warrant_salt(&issue->salt, ledger, decision->index, decision->time);
	issue->proof.note = wr_arena_string(arena, issue->proof.note);
	*out = issue;
	return issue->proof.note != NULL ? WR_OK : wr_no_memory();
}

void wr_warrant_write(struct wr_buffer *out, const struct wr_issue *issue, const char *entry_text)
{
	/* These two are not kept, so they start on the stack, which is in the processor's cache. */
	char usual_extra[1536];
	char usual_text[4096];
	struct wr_buffer extra = {out->arena, usual_extra, .capacity = sizeof(usual_extra)};
	struct wr_buffer text = {out->arena, usual_text, .capacity = sizeof(usual_text)};
	struct wr_proof proof = issue->proof;

	wr_buffer_add(&extra, issue->salt.bytes, WR_SALT_SIZE);
	wr_buffer_text(&extra, entry_text);
	proof.extra = extra.data;
	proof.extra_length = extra.length;
	wr_proof_write(&text, &proof);
	wr_base64_encode(out, WR_BASE64_URL, text.data, text.length);
	if (extra.failed || text.failed)
		out->failed = true;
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
