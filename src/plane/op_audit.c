/* What an auditor asks for: the key, a checkpoint, proofs, the whole ledger, and checks of it. */
#include <string.h>

#include "ledger/export.h"
#include "ledger/replay.h"
#include "ledger/verify.h"
#include "plane/handlers.h"

static int give_checkpoint(struct wr_call *call, struct wr_ledger *ledger)
{
	wr_buffer_text(&call->answer, ledger->head.note);
	return WR_OK;
}

const struct wr_handler wr_checkpoint_handler = {
	.form = WR_FORM_TEXT,
	.parse = wr_parse_nothing,
	.run = give_checkpoint,
};

/* The key comes from the secret, so an operator can have it even when the entries are damaged. */
static int give_pubkey(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *note = NULL;
	const char *key = NULL;
	struct wr_checkpoint checkpoint;
	int status = wr_ledger_read_head(&note, ledger);

	if (status == WR_OK)
		status = wr_ledger_open_head(&checkpoint, ledger, note);
	if (status == WR_REFUSED)
		return wr_fail_within(WR_DAMAGED, "the ledger's checkpoint");
	if (status == WR_OK)
		status = wr_verifier_format(&key, &call->arena, &ledger->keyring.signer.verifier);
	if (status == WR_OK)
		wr_buffer_printf(&call->answer, "%s\n", key);
	return status;
}

const struct wr_handler wr_pubkey_handler = {
	.form = WR_FORM_TEXT,
	.inspects_damage = true,
	.parse = wr_parse_nothing,
	.run = give_pubkey,
};

static int prove(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_record record;
	struct wr_proof proof;
	int status = wr_ledger_find(&record, ledger, &call->arena, call->request);

	if (status == WR_OK)
		status = wr_ledger_prove(&proof, ledger, record.entry.index);
	if (status != WR_OK)
		return status;
	proof.extra = record.text;
	proof.extra_length = strlen(record.text);
	wr_proof_write(&call->answer, &proof);
	return WR_OK;
}

const struct wr_handler wr_prove_handler = {
	.form = WR_FORM_TEXT, .parse = wr_parse_id, .run = prove};

static int export(struct wr_call *call, struct wr_ledger *ledger)
{
	return wr_ledger_export(ledger, &call->sink, &call->progress);
}

const struct wr_handler wr_export_handler = {
	.form = WR_FORM_LINES,
	.reads_all = true,
	.inspects_damage = true,
	.parse = wr_parse_nothing,
	.run = export,
};

static int parse_verification(struct wr_call *call)
{
	static const struct wr_member members[] = {{"checkpoint", WR_SHAPE_TEXT}, {NULL}};

	call->request = (void *)wr_json_text(call->input, "checkpoint");
	return wr_json_check(call->input, members, "the request");
}

static int verify(struct wr_call *call, struct wr_ledger *ledger)
{
	return wr_ledger_verify(&call->answer, ledger, call->request, &call->progress);
}

const struct wr_handler wr_verify_handler = {
	.reads_all = true,
	.inspects_damage = true,
	.parse = parse_verification,
	.run = verify,
};

static int replay(struct wr_call *call, struct wr_ledger *ledger)
{
	return wr_ledger_replay(ledger, &call->sink, &call->progress);
}

const struct wr_handler wr_replay_handler = {
	.form = WR_FORM_LINES,
	.reads_all = true,
	.parse = wr_parse_nothing,
	.run = replay,
};
