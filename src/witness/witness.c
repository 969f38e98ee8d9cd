#include "witness/witness.h"

#include <string.h>

#include "base/time.h"
#include "tlog/proof.h"
#include "tlog/verifiers.h"

#define LARGEST_ANSWER (1024 * 1024)

struct look {
	struct wr_round *round;
	struct wr_witness_memory *memory;
	struct wr_arena *arena;
	struct wr_client *client;
	struct wr_verifiers keys;
	struct wr_checkpoint kept; /* of size 0 if there is none */
};

/* A failure is the round's fault, and gives WR_STOP. The arena owns the answer. */
static int ask(json_t **out, struct look *look, const char *operation, json_t *input)
{
	struct wr_call *call = wr_call_new_in(look->arena, operation);

	input = wr_json_keep(look->arena, input);
	if (call == NULL || input == NULL)
		return wr_no_memory();
	call->input = input;

	int status = look->client->run(look->client, &call, 1);

	if (status == WR_OK && call->answer.length > LARGEST_ANSWER)
		status = wr_fail(WR_UNAVAILABLE, "the server's answer is larger than 1 MiB");
	if (status == WR_OK)
		return wr_json_parse(out, look->arena, call->answer.data, call->answer.length);
	look->round->fault = status;
	look->round->detail = wr_arena_string(look->arena, wr_error_message());
	return look->round->detail != NULL ? WR_STOP : wr_no_memory();
}

/* Its detail is this thread's error message. */
static int raise_alarm(struct look *look, const char *kind, const json_t *answer)
{
	const char *detail = wr_arena_string(look->arena, wr_error_message());

	if (detail == NULL)
		return wr_no_memory();
	look->memory->alarm = (struct wr_alarm){
		.kind = kind,
		.detail = detail,
		.time = wr_time_now(),
		.checkpoint = wr_json_text(answer, "checkpoint"),
		.handovers = wr_json_get(answer, "handovers"),
	};
	return WR_STOP;
}

static int take_first_key(struct look *look)
{
	struct wr_verifier verifier;
	json_t *answer = NULL;
	int status = ask(&answer, look, "pubkey-list", json_object());

	if (status != WR_OK)
		return status;

	const char *key = wr_json_text(json_array_get(wr_json_get(answer, "keys"), 0), "key");

	if (key == NULL || wr_verifier_parse(&verifier, look->arena, key) != WR_OK) {
		look->round->fault = WR_UNAVAILABLE;
		look->round->detail = "the server gave no verifier key";
		return WR_STOP;
	}
	look->memory->keys = key;
	return WR_OK;
}

static int recall(struct look *look)
{
	const struct wr_witness_memory *memory = look->memory;
	int status = wr_verifiers_parse(&look->keys, look->arena, memory->keys);

	if (status == WR_OK && memory->checkpoint != NULL)
		status = wr_verifiers_open_checkpoint(&look->kept, NULL, look->arena, &look->keys,
						      memory->checkpoint);
	if (status == WR_INVALID || status == WR_REFUSED)
		return wr_fail_within(WR_DAMAGED, "the record in %s is damaged", memory->folder);
	return status;
}

static bool names_our_ledger(const struct look *look, const char *note)
{
	const char *kept = look->memory->checkpoint;

	if (kept != NULL)
		return strncmp(note, kept, strcspn(kept, "\n") + 1) == 0;
	for (size_t i = 0; i < look->keys.count; i++) {
		const char *rest = wr_text_after(note, look->keys.items[i].verifier.name);

		if (rest != NULL && rest[0] == '\n')
			return true;
	}
	return false;
}

static int open_offer(struct wr_checkpoint *out, struct wr_verifier *signer, struct look *look,
		      const json_t *answer)
{
	const char *note = wr_json_text(answer, "checkpoint");

	if (!names_our_ledger(look, note)) {
		wr_error_set("the server has another ledger than the one that was pinned");
		return raise_alarm(look, "changed-origin", answer);
	}

	int status =
		wr_verifiers_follow_all(&look->keys, look->arena, wr_json_get(answer, "handovers"));

	if (status == WR_OK)
		status = wr_verifiers_open_checkpoint(out, signer, look->arena, &look->keys, note);
	if (status == WR_OK && out->size == 0)
		status = wr_fail(WR_REFUSED, "it has no entries");
	if (status == WR_OK || status == WR_NO_MEMORY)
		return status;
	wr_error_prefix("the server's checkpoint");
	return raise_alarm(look, "bad-signature", answer);
}

static int require_proof(struct look *look, const struct wr_checkpoint *newer, const json_t *answer)
{
	const struct wr_checkpoint *older = &look->kept;
	struct wr_consistency proof;
	int status = wr_hashes_read(proof.hashes, &proof.count, look->arena,
				    wr_json_get(answer, "proof"));

	if (status == WR_NO_MEMORY)
		return status;
	if (status == WR_OK &&
	    wr_consistency_holds(&proof, older->size, &older->root, newer->size, &newer->root))
		return WR_OK;
	if (older->size == newer->size)
		wr_error_set("two different trees of %lld entries were signed",
			     (long long)older->size);
	else
		wr_error_set("the server cannot prove that its tree of %lld entries extends the "
			     "signed one of %lld",
			     (long long)newer->size, (long long)older->size);
	return raise_alarm(look, "fork", answer);
}

static int require_growth(struct look *look, const struct wr_checkpoint *offered,
			  const json_t *answer)
{
	struct wr_checkpoint unused;

	if (offered->size < look->kept.size) {
		wr_error_set("the ledger had %lld entries, and now has %lld",
			     (long long)look->kept.size, (long long)offered->size);
		return raise_alarm(look, "rollback", answer);
	}

	int status = wr_verifiers_open_checkpoint(&unused, NULL, look->arena, &look->keys,
						  look->memory->checkpoint);

	if (status == WR_REFUSED) {
		wr_error_set("a handover retires a key before a checkpoint that it signed");
		return raise_alarm(look, "fork", answer);
	}
	return status == WR_OK ? require_proof(look, offered, answer) : status;
}

static int keep(struct wr_round *round, struct wr_witness_memory *memory,
		const struct wr_verifiers *keys, const struct wr_verifier *signer, const char *note)
{
	int status = wr_verifiers_format(&memory->keys, memory->arena, keys);

	memory->checkpoint = note;
	memory->heard = wr_time_now();
	memory->silence_was_told = false;
	round->origin = signer->name;
	return status == WR_OK ? wr_verifier_format(&round->key, memory->arena, signer) : status;
}

static int judge(struct look *look, const json_t *answer)
{
	struct wr_witness_memory *memory = look->memory;
	struct wr_checkpoint offered;
	struct wr_checkpoint unused;
	struct wr_verifier signer;
	int status = open_offer(&offered, &signer, look, answer);

	if (status == WR_OK && memory->checkpoint != NULL)
		status = require_growth(look, &offered, answer);
	if (status != WR_OK)
		return status;

	look->round->size = offered.size;
	look->round->earlier_size = look->kept.size;
	look->round->rotated =
		memory->checkpoint != NULL &&
		wr_checkpoint_open(&unused, look->arena, &signer, memory->checkpoint) == WR_REFUSED;
	return keep(look->round, memory, &look->keys, &signer, wr_json_text(answer, "checkpoint"));
}

int wr_witness_look(struct wr_round *out, struct wr_witness_memory *memory,
		    struct wr_client *client)
{
	struct look look = {out, memory, memory->arena, client};
	json_t *answer = NULL;

	*out = (struct wr_round){0};

	int status = memory->keys == NULL ? take_first_key(&look) : WR_OK;

	if (status == WR_OK)
		status = recall(&look);
	if (status == WR_OK)
		status = ask(&answer, &look, "consistency",
			     json_pack("{s:I}", "from", (json_int_t)look.kept.size));
	if (status == WR_OK)
		status = judge(&look, answer);
	return status == WR_STOP ? WR_OK : status;
}

int wr_witness_pin(struct wr_witness_memory *memory, const char *keys)
{
	struct wr_verifiers given;
	struct wr_verifiers known;
	int status = wr_verifiers_parse(&given, memory->arena, keys);

	if (status != WR_OK)
		return status;
	if (memory->keys == NULL)
		return wr_verifiers_format(&memory->keys, memory->arena, &given);

	status = wr_verifiers_parse(&known, memory->arena, memory->keys);
	for (size_t i = 0; status == WR_OK && i < given.count; i++) {
		if (wr_verifiers_find(&known, &given.items[i].verifier) != NULL)
			return WR_OK;
	}
	if (status != WR_OK)
		return status;
	return wr_fail(WR_INVALID,
		       "%s holds another key than --key; each ledger needs its own --folder",
		       memory->folder);
}

int wr_witness_accept(struct wr_round *out, struct wr_witness_memory *memory, const char *keys,
		      const char *note)
{
	const struct wr_alarm alarm = memory->alarm;
	struct wr_arena *arena = memory->arena;
	struct wr_checkpoint offered;
	struct wr_verifier signer;
	struct wr_verifiers trusted;
	int status = wr_verifiers_parse(&trusted, arena, keys != NULL ? keys : memory->keys);

	if (status == WR_OK)
		status = wr_verifiers_follow_all(&trusted, arena, alarm.handovers);
	if (status == WR_OK)
		status = wr_verifiers_open_checkpoint(&offered, &signer, arena, &trusted,
						      alarm.checkpoint);
	if (status == WR_OK && wr_verifiers_find(&trusted, &signer)->last_size != WR_NOT_RETIRED)
		status = wr_fail(WR_REFUSED, "signed by a retired key");
	if (status == WR_REFUSED) {
		return wr_fail(status,
			       "the new checkpoint: %s; get its verifier key by another route, "
			       "and give it as --key",
			       wr_error_message());
	}
	if (status == WR_OK)
		status = wr_witness_memory_end_alarm(memory, "accepted", note);
	if (status != WR_OK)
		return status;

	*out = (struct wr_round){.size = offered.size};
	status = keep(out, memory, &trusted, &signer, alarm.checkpoint);
	return status == WR_OK ? wr_witness_memory_save(memory) : status;
}
