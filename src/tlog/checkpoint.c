#include "tlog/checkpoint.h"

#include <string.h>

#include "base/encoding.h"
#include "tlog/lines.h"

int wr_checkpoint_sign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		       const struct wr_frontier *tree)
{
	struct wr_buffer text = {.arena = arena};
	struct wr_hash root;

	wr_frontier_root(&root, tree);
	wr_buffer_printf(&text, "%s\n%lld\n", signer->verifier.name, (long long)tree->size);
	wr_base64_encode(&text, WR_BASE64, root.bytes, WR_HASH_SIZE);
	wr_buffer_char(&text, '\n');
	if (text.failed)
		return wr_no_memory();
	return wr_note_sign(out, arena, signer, text.data);
}

int wr_checkpoint_read(struct wr_checkpoint *out, struct wr_arena *arena, const char *origin,
		       const char *note)
{
	struct wr_lines lines = {arena, note};

	wr_lines_expect(&lines, origin);
	wr_lines_number(&out->size, &lines, "");
	wr_lines_hash(&out->root, &lines);
	return wr_lines_finish(&lines, "a checkpoint of this ledger");
}

int wr_checkpoint_claim(struct wr_checkpoint *out, struct wr_arena *arena, const char *note)
{
	const char *origin = wr_arena_copy(arena, note, strcspn(note, "\n"));

	return origin != NULL ? wr_checkpoint_read(out, arena, origin, note) : wr_no_memory();
}

int wr_checkpoint_open(struct wr_checkpoint *out, struct wr_arena *arena,
		       const struct wr_verifier *verifier, const char *note)
{
	const char *text;
	int status = wr_note_open(&text, arena, verifier, note);

	if (status != WR_OK)
		return status;
	return wr_checkpoint_read(out, arena, verifier->name, text);
}

bool wr_checkpoint_matches(const struct wr_checkpoint *checkpoint, const struct wr_frontier *tree)
{
	struct wr_hash root;

	wr_frontier_root(&root, tree);
	return checkpoint->size == tree->size && wr_hash_equal(&checkpoint->root, &root);
}
