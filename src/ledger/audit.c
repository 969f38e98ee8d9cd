#include "ledger/audit.h"

#include <string.h>

#include "base/encoding.h"
#include "base/json_write.h"
#include "ledger/warrant.h"

#define LINK_LENGTH (2 * WR_LINK_SIZE)

enum {
	PAYLOAD_MISSING = 1,  /* and no erasure so far accounts for it */
	PAYLOAD_RETURNED = 2, /* although it was erased */
	ERASED = 4,
	PAYLOAD_CHANGED = 8,
};

static int blame(struct wr_audit *audit, int64_t index, const char *problem)
{
	int64_t changed = wr_marks_next(&audit->marks, 0, PAYLOAD_CHANGED);

	if (changed >= 0 && changed <= index) {
		index = changed;
		problem = "its payload does not match it";
	}
	audit->blamed = true;
	audit->culprit = index;
	return wr_fail(WR_DAMAGED, "entry %lld: %s", (long long)index, problem);
}

static int settle_doubt(struct wr_audit *audit, bool mending_helps)
{
	const struct wr_doubt *doubt = &audit->doubt;

	return blame(audit, mending_helps ? doubt->culprit_if_mended : doubt->culprit_otherwise,
		     doubt->problem);
}

int wr_audit_blame(struct wr_audit *audit, int64_t index, const char *problem)
{
	return audit->doubt.problem != NULL ? settle_doubt(audit, false)
					    : blame(audit, index, problem);
}

/* A shell variable or an editor may have given a note CRLF, or other line ends around it. */
static void tidy(struct wr_buffer *out, const char *text)
{
	size_t length;

	text += strspn(text, " \t\r\n");
	for (length = strlen(text); length > 0 && wr_text_is_space(text[length - 1]);)
		length--;
	for (size_t i = 0; i < length; i++) {
		if (text[i] != '\r')
			wr_buffer_char(out, text[i]);
	}
}

int wr_audit_expect(struct wr_audit *audit, const char *saved)
{
	struct wr_arena *arena = &audit->lineage.arena;
	struct wr_buffer text = {.arena = arena};
	struct wr_warrant warrant;

	tidy(&text, saved);
	if (wr_buffer_finish(NULL, &text) != WR_OK)
		return WR_NO_MEMORY;

	bool found = wr_warrant_decode(&warrant, arena, text.data) == WR_OK;

	wr_buffer_char(&text, '\n');
	found = found || wr_proof_parse(&warrant.proof, arena, text.data) == WR_OK;

	audit->saved_note = found ? warrant.proof.note : text.data;

	/* It may be signed by a key that only the entries will tell of. */
	const struct wr_verifiers *keys = &audit->lineage.trusted;
	int status = wr_verifiers_read_checkpoint(&audit->saved, arena, keys, audit->saved_note);

	if (status == WR_REFUSED)
		status = wr_verifiers_open_checkpoint(&audit->saved, NULL, arena, keys,
						      audit->saved_note);
	return status == WR_REFUSED ? wr_fail_within(WR_DAMAGED, "the saved checkpoint") : status;
}

static bool links_to(const struct wr_entry *entry, const struct wr_hash *leaf)
{
	char link[LINK_LENGTH + 1];

	return wr_text_equal(entry->previous, wr_hex_encode(link, leaf->bytes, WR_LINK_SIZE));
}

static void mend(struct wr_doubt *doubt, const struct wr_frontier *before, const char *text)
{
	struct wr_completed unused;

	doubt->mended = *before;
	wr_merkle_leaf(&doubt->mended_leaf, text, strlen(text));
	wr_frontier_append(&unused, &doubt->mended, &doubt->mended_leaf);
}

/* This entry or the one before was changed: this one, if putting its link right helps. */
static int note_broken_link(struct wr_audit *audit, const struct wr_entry *entry, const char *text)
{
	static const char member[] = "\"previous\":\"";
	char *mended = wr_arena_string(&audit->arena, text);
	char link[LINK_LENGTH + 1];

	if (mended == NULL)
		return wr_no_memory();

	char *place = strstr(mended, member);

	if (place == NULL || entry->previous == NULL || strlen(entry->previous) != LINK_LENGTH ||
	    strlen(place) < sizeof(member) + LINK_LENGTH)
		return blame(audit, audit->tree.size, "it was changed");

	wr_hex_encode(link, audit->completed.hashes[0].bytes, WR_LINK_SIZE);
	memcpy(place + strlen(member), link, LINK_LENGTH);
	audit->doubt = (struct wr_doubt){
		.problem = "it was changed",
		.culprit_if_mended = audit->tree.size,
		.culprit_otherwise = audit->tree.size - 1,
	};
	mend(&audit->doubt, &audit->tree, mended);
	return WR_OK;
}

/* Two entries claim one index. The first is the intruder if the ledger agrees without it. */
static int note_rival(struct wr_audit *audit, const char *text)
{
	audit->doubt = (struct wr_doubt){
		.problem = "it was added or changed; another entry has the same index",
		.culprit_if_mended = audit->tree.size - 1,
		.culprit_otherwise = audit->tree.size,
	};
	mend(&audit->doubt, &audit->earlier_tree, text);

	bool is_copy = wr_hash_equal(&audit->doubt.mended_leaf, &audit->completed.hashes[0]);

	return is_copy ? settle_doubt(audit, false) : WR_OK;
}

static int check_place(struct wr_audit *audit, const struct wr_entry *entry, const char *text)
{
	int64_t index = audit->tree.size;

	if (audit->doubt.problem != NULL)
		return settle_doubt(audit, links_to(entry, &audit->doubt.mended_leaf));
	if (entry->index > index)
		return blame(audit, index, "it is missing or out of order");
	if (entry->index == index - 1)
		return note_rival(audit, text);
	if (entry->index < index)
		return blame(audit, index, "an entry with another index stands in its place");
	if (index > 0 && !links_to(entry, &audit->completed.hashes[0]))
		return note_broken_link(audit, entry, text);
	return WR_OK;
}

/* Whether payloads and erasures agree is judged at the end, once the entries are known good. */
static int note_erasure(struct wr_audit *audit, int64_t subject)
{
	if (subject >= audit->tree.size)
		return wr_audit_blame(audit, audit->tree.size,
				      "it erases an entry that is not before it");

	unsigned flags = wr_marks_get(&audit->marks, subject);

	wr_marks_remove(&audit->marks, subject, PAYLOAD_MISSING);
	audit->erased += (flags & PAYLOAD_MISSING) != 0;
	return wr_marks_add(&audit->marks, subject, flags != 0 ? ERASED : PAYLOAD_RETURNED);
}

/* A changed payload does not stop the audit: an earlier one may yet prove to be missing. */
static int check_payload(struct wr_audit *audit, const struct wr_examined *examined)
{
	if (!examined->has_payload && wr_entry_is_erasable(&examined->entry))
		return wr_marks_add(&audit->marks, audit->tree.size, PAYLOAD_MISSING);
	if (!examined->has_payload)
		return wr_audit_blame(audit, audit->tree.size, "its payload is missing");
	if (!examined->payload_matches)
		return wr_marks_add(&audit->marks, audit->tree.size, PAYLOAD_CHANGED);
	return WR_OK;
}

void wr_audit_examine(struct wr_examined *out, struct wr_arena *arena, const char *entry,
		      const char *payload)
{
	char digest[WR_HASH_HEX_SIZE];

	out->text = entry;
	out->status = wr_entry_decode(&out->entry, arena, entry);
	if (out->status != WR_OK) {
		out->problem = wr_arena_string(arena, wr_error_message());
		if (out->problem == NULL)
			out->status = WR_NO_MEMORY;
		return;
	}
	wr_merkle_leaf(&out->leaf, entry, strlen(entry));
	out->has_payload = payload != NULL;
	out->payload_matches =
		payload != NULL && strcmp(wr_sha256_hex(digest, payload), out->entry.payload) == 0;
}

static int check_entry(struct wr_audit *audit, const struct wr_examined *examined)
{
	const struct wr_entry *entry = &examined->entry;

	if (examined->status == WR_DAMAGED)
		return wr_audit_blame(audit, audit->tree.size, examined->problem);

	int status = examined->status == WR_OK ? check_place(audit, entry, examined->text)
					       : wr_no_memory();

	if (status == WR_OK)
		status = check_payload(audit, examined);
	if (status == WR_OK && entry->kind == WR_KIND_ERASURE)
		status = note_erasure(audit, entry->subject);
	if (status == WR_OK)
		status = wr_lineage_entry(&audit->lineage, &audit->arena, entry);
	return status == WR_OK ? wr_refold_entry(&audit->refold, &audit->arena, entry) : status;
}

int wr_audit_take(struct wr_audit *audit, const struct wr_examined *examined)
{
	int status = check_entry(audit, examined);

	wr_arena_reset(&audit->arena);
	if (status != WR_OK)
		return status;

	audit->earlier_tree = audit->tree;
	wr_frontier_append(&audit->completed, &audit->tree, &examined->leaf);
	if (audit->saved_note != NULL && audit->saved.size == audit->tree.size)
		audit->forked = !wr_checkpoint_matches(&audit->saved, &audit->tree);
	return WR_OK;
}

int wr_audit_entry(struct wr_audit *audit, const char *entry, const char *payload)
{
	struct wr_examined examined;

	wr_audit_examine(&examined, &audit->arena, entry, payload);
	return wr_audit_take(audit, &examined);
}

static int blame_lineage(struct wr_audit *audit)
{
	return blame(audit, audit->lineage.culprit, "it does not name the ledger's next key");
}

static int check_head(struct wr_audit *audit, const char *note)
{
	struct wr_checkpoint head;
	struct wr_verifier signer;
	const struct wr_lineage *lineage = &audit->lineage;
	int64_t size = audit->tree.size;
	int status = wr_verifiers_open_checkpoint(&head, &signer, &audit->arena, &lineage->trusted,
						  note);

	if (audit->doubt.problem != NULL)
		return settle_doubt(audit, status == WR_OK && wr_checkpoint_matches(
								      &head, &audit->doubt.mended));
	if (status == WR_REFUSED && lineage->is_broken)
		return blame_lineage(audit);
	if (status != WR_OK)
		return status == WR_REFUSED ? wr_fail_within(WR_DAMAGED, "the checkpoint") : status;
	if (size < head.size)
		return blame(audit, size, "it is missing, and the checkpoint covers it");
	if (size > head.size)
		return blame(audit, head.size, "it was added; the checkpoint does not cover it");
	if (size == 0 || !wr_checkpoint_matches(&head, &audit->tree))
		return blame(audit, size - 1, "it was changed, or earlier entries were rewritten");
	if (lineage->is_broken)
		return blame_lineage(audit);
	if (!wr_verifier_equal(&signer, wr_lineage_last(lineage)))
		return wr_fail(WR_DAMAGED, "the checkpoint is not signed by the key in force");
	return WR_OK;
}

static int check_payloads(struct wr_audit *audit)
{
	int64_t index = wr_marks_next(&audit->marks, 0,
				      PAYLOAD_MISSING | PAYLOAD_RETURNED | PAYLOAD_CHANGED);

	if (index < 0)
		return WR_OK;
	if (wr_marks_get(&audit->marks, index) & PAYLOAD_MISSING)
		return blame(audit, index, "its payload is missing, and no entry erased it");
	return blame(audit, index, "its payload is there, although it was erased");
}

static int check_saved_signature(struct wr_audit *audit)
{
	const struct wr_lineage *lineage = &audit->lineage;
	struct wr_checkpoint unused;
	int status = wr_verifiers_open_checkpoint(&unused, NULL, &audit->arena, &lineage->named,
						  audit->saved_note);

	if (status != WR_REFUSED)
		return status;
	if (audit->forked || audit->saved.size > audit->tree.size)
		wr_error_set("%s; if it is genuine, the ledger was rolled back or forked at a "
			     "rotation of its key",
			     wr_error_message());
	return wr_fail_within(WR_DAMAGED, "the saved checkpoint");
}

static int check_saved(struct wr_audit *audit)
{
	int status = check_saved_signature(audit);

	if (status != WR_OK)
		return status;
	if (audit->saved.size > audit->tree.size) {
		return blame(audit, audit->tree.size,
			     "the saved checkpoint covers it, so the ledger was rolled back");
	}
	if (audit->forked) {
		return wr_fail(WR_DAMAGED,
			       "the first %lld entries are not those of the saved checkpoint, "
			       "so the ledger was rolled back or forked",
			       (long long)audit->saved.size);
	}
	return WR_OK;
}

int wr_audit_finish(struct wr_audit *audit, const char *note)
{
	int status = check_head(audit, note);

	if (status == WR_OK)
		status = check_payloads(audit);
	if (status == WR_OK && audit->refold.breach != NULL)
		status = blame(audit, audit->refold.culprit, audit->refold.breach);
	return status == WR_OK && audit->saved_note != NULL ? check_saved(audit) : status;
}

static int write_report(struct wr_buffer *out, const struct wr_audit *audit, int status)
{
	wr_buffer_char(out, '{');
	wr_json_put_bool(out, "ok", status == WR_OK);
	if (status == WR_OK) {
		wr_json_put_text(out, "origin", wr_lineage_last(&audit->lineage)->name);
		wr_json_put_integer(out, "entries", audit->tree.size);
		wr_json_put_integer(out, "erased", audit->erased);
	} else {
		wr_json_put_text(out, "problem", wr_error_message());
	}
	if (status == WR_OK && audit->saved_note != NULL)
		wr_json_put_integer(out, "extends", audit->saved.size);
	if (status != WR_OK && audit->blamed && audit->culprit >= 0)
		wr_json_put_integer(out, "index", audit->culprit);
	wr_buffer_char(out, '}');
	return wr_buffer_finish(NULL, out);
}

int wr_audit_report(struct wr_buffer *out, struct wr_audit *audit, int status)
{
	if (status == WR_OK || status == WR_DAMAGED)
		status = write_report(out, audit, status);
	wr_refold_free(&audit->refold);
	wr_marks_free(&audit->marks);
	wr_arena_free(&audit->lineage.arena);
	wr_arena_free(&audit->arena);
	return status;
}
