#include <string.h>

#include "tlog/lines.h"
#include "tlog/verifiers.h"

/* No checkpoint, bundle or packet seal starts like this, so no signature can pass for another. */
#define FORMAT "warrant-handover/1"

static int write_statement(const char **out, struct wr_arena *arena,
			   const struct wr_handover *handover)
{
	struct wr_buffer text = {.arena = arena};
	const char *from = NULL;
	const char *to = NULL;
	int status = wr_verifier_format(&from, arena, &handover->from);

	if (status == WR_OK)
		status = wr_verifier_format(&to, arena, &handover->to);
	if (status != WR_OK)
		return status;
	wr_buffer_printf(&text, FORMAT "\nfrom %s\nto %s\nsize %lld\n", from, to,
			 (long long)handover->size);
	return wr_buffer_finish(out, &text);
}

int wr_handover_sign(const char **out, struct wr_arena *arena, const struct wr_signer *from,
		     const struct wr_signer *to, int64_t size)
{
	const struct wr_handover handover = {from->verifier, to->verifier, size};
	const char *statement = NULL;
	int status = write_statement(&statement, arena, &handover);

	if (status == WR_OK)
		status = wr_note_sign(out, arena, from, statement);
	return status == WR_OK ? wr_note_cosign(out, arena, to, *out) : status;
}

static int read_statement(struct wr_handover *out, struct wr_arena *arena, const char *note)
{
	struct wr_lines lines = {arena, note};

	wr_lines_expect(&lines, FORMAT);
	wr_lines_verifier(&out->from, &lines, "from ");
	wr_lines_verifier(&out->to, &lines, "to ");
	wr_lines_number(&out->size, &lines, "size ");
	if (lines.status == WR_OK &&
	    (strcmp(out->from.name, out->to.name) != 0 || wr_verifier_equal(&out->from, &out->to) ||
	     out->size == WR_NOT_RETIRED))
		lines.status = WR_REFUSED;
	return wr_lines_finish(&lines, "a handover from one key to the next");
}

int wr_handover_open(struct wr_handover *out, struct wr_arena *arena, const char *note)
{
	const char *statement = NULL;
	const char *text = NULL;
	int status = read_statement(out, arena, note);

	if (status == WR_OK)
		status = write_statement(&statement, arena, out);
	if (status != WR_OK)
		return status;

	status = wr_note_open(&text, arena, &out->from, note);
	if (status == WR_OK)
		status = wr_note_open(&text, arena, &out->to, note);
	if (status == WR_REFUSED || (status == WR_OK && strcmp(text, statement) != 0))
		return wr_fail(WR_REFUSED, "a handover is not signed by both of its keys");
	return status;
}
