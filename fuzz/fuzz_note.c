/*
 * A proof, a signed note, a handover or verifier keys. One warrant is genuine, and its private key
 * is gone, so whatever verifies must say what that warrant says.
 */
#include "base/encoding.h"
#include "harness.h"
#include "ledger/warrant.h"
#include "tlog/verifiers.h"

/* The verifier key, "%%" and the warrant's proof. It is also the seed. */
extern const char fuzz_genuine_warrant[];

struct genuine {
	struct wr_arena arena;
	struct wr_verifier verifier;
	struct wr_warrant warrant;
	const char *note_text;
	struct wr_signer other; /* the same name, and another key */
	struct wr_signer successor;
};

static bool open_warrant(struct wr_warrant *out, struct wr_arena *arena,
			 const struct wr_verifier *verifier, const char *proof)
{
	struct wr_buffer token = {.arena = arena};
	struct wr_checkpoint checkpoint;

	wr_base64_encode(&token, WR_BASE64_URL, proof, strlen(proof));
	REQUIRE(wr_buffer_finish(NULL, &token) == WR_OK);
	return fuzz_accepted(wr_warrant_decode(out, arena, token.data)) &&
	       fuzz_accepted(wr_checkpoint_open(&checkpoint, arena, verifier, out->proof.note)) &&
	       fuzz_accepted(wr_warrant_check(out, arena, &checkpoint));
}

static const struct genuine *load_genuine(void)
{
	static const struct wr_hash seeds[] = {{{1}}, {{2}}};
	static struct genuine genuine;
	struct wr_arena *arena = &genuine.arena;
	const char *rest = fuzz_genuine_warrant;

	if (genuine.note_text != NULL)
		return &genuine;
	REQUIRE(wr_verifier_parse(&genuine.verifier, arena, fuzz_next_part(&rest, arena)) == WR_OK);
	REQUIRE(open_warrant(&genuine.warrant, arena, &genuine.verifier, rest));
	REQUIRE(wr_note_open(&genuine.note_text, arena, &genuine.verifier,
			     genuine.warrant.proof.note) == WR_OK);
	REQUIRE(wr_signer_new(&genuine.other, arena, genuine.verifier.name, &seeds[0]) == WR_OK);
	REQUIRE(wr_signer_new(&genuine.successor, arena, genuine.verifier.name, &seeds[1]) ==
		WR_OK);
	return &genuine;
}

static void try_verifier(struct wr_arena *arena, const char *text)
{
	struct wr_verifier verifier;
	const char *written = NULL;

	if (!fuzz_accepted(wr_verifier_parse(&verifier, arena, text)))
		return;
	REQUIRE(wr_verifier_format(&written, arena, &verifier) == WR_OK);
	REQUIRE(strcmp(written, text) == 0);
}

static void try_verifiers(struct wr_arena *arena, const char *text)
{
	struct wr_verifiers keys;
	const char *written = NULL;
	const char *again = NULL;

	if (!fuzz_accepted(wr_verifiers_parse(&keys, arena, text)))
		return;
	REQUIRE(wr_verifiers_format(&written, arena, &keys) == WR_OK);
	REQUIRE(wr_verifiers_parse(&keys, arena, written) == WR_OK);
	REQUIRE(wr_verifiers_format(&again, arena, &keys) == WR_OK && strcmp(again, written) == 0);
}

/* One key cannot hand over alone, and two can sign away only each other. */
static void try_handover(struct wr_arena *arena, const struct genuine *genuine, const char *text)
{
	struct wr_handover handover;
	const char *note = NULL;
	const char *honest = NULL;

	REQUIRE(wr_note_sign(&note, arena, &genuine->other, wr_arena_printf(arena, "%s\n", text)) ==
		WR_OK);
	REQUIRE(!fuzz_accepted(wr_handover_open(&handover, arena, note)));
	if (!fuzz_accepted(wr_note_cosign(&note, arena, &genuine->successor, note)) ||
	    !fuzz_accepted(wr_handover_open(&handover, arena, note)) ||
	    wr_verifier_equal(&handover.from, &genuine->successor.verifier))
		return;
	REQUIRE(wr_handover_sign(&honest, arena, &genuine->other, &genuine->successor,
				 handover.size) == WR_OK);
	REQUIRE(strcmp(note, honest) == 0);
}

/* A tree cannot grow and keep its root. */
static void try_consistency(struct wr_arena *arena, const json_t *claim)
{
	static const struct wr_hash root = {{7}};
	int64_t from = wr_json_integer(claim, "from", 0);
	int64_t to = wr_json_integer(claim, "to", 0);
	struct wr_consistency proof;

	if (from < 1 || !fuzz_accepted(wr_hashes_read(proof.hashes, &proof.count, arena,
						      wr_json_get(claim, "hashes"))))
		return;
	REQUIRE(wr_consistency_holds(&proof, from, &root, to, &root) ==
		(from == to && proof.count == 0));
}

static void try_note(struct wr_arena *arena, const struct genuine *genuine, const char *note)
{
	const char *text = NULL;

	if (fuzz_accepted(wr_note_open(&text, arena, &genuine->verifier, note)))
		REQUIRE(strcmp(text, genuine->note_text) == 0);
}

/* A checkpoint's lines are read only after a good signature, which no mutation finds. */
static void try_signed(struct wr_arena *arena, const struct genuine *genuine, const char *text)
{
	const char *lines = wr_arena_printf(arena, "%s\n", text);
	struct wr_checkpoint checkpoint;
	const char *opened = NULL;
	const char *note = NULL;

	REQUIRE(wr_note_sign(&note, arena, &genuine->other, lines) == WR_OK);
	REQUIRE(wr_note_open(&opened, arena, &genuine->verifier, note) == WR_REFUSED);
	if (!fuzz_accepted(wr_note_open(&opened, arena, &genuine->other.verifier, note)))
		return;
	REQUIRE(strcmp(opened, lines) == 0);
	if (fuzz_accepted(wr_checkpoint_read(&checkpoint, arena, genuine->verifier.name, opened)))
		REQUIRE(checkpoint.size >= 0);
}

static void try_proof(struct wr_arena *arena, const struct genuine *genuine, const char *text)
{
	struct wr_warrant warrant;
	struct wr_proof proof;

	if (!fuzz_accepted(wr_proof_parse(&proof, arena, text))) {
		try_note(arena, genuine, text);
		return;
	}
	try_note(arena, genuine, proof.note);
	if (open_warrant(&warrant, arena, &genuine->verifier, text)) {
		REQUIRE(strcmp(warrant.entry_text, genuine->warrant.entry_text) == 0);
		REQUIRE(warrant.proof.inclusion.index == genuine->warrant.proof.inclusion.index);
		REQUIRE(warrant.proof.inclusion.count == genuine->warrant.proof.inclusion.count);
	}
}

void fuzz_one(const struct fuzz_input *input)
{
	const struct genuine *genuine = load_genuine();
	const char *rest = input->bytes;
	const char *first = fuzz_next_part(&rest, input->arena);

	try_verifier(input->arena, first);
	try_verifiers(input->arena, first);
	try_consistency(input->arena, fuzz_json(input->arena, first));
	if (wr_text_after(first, "warrant-handover") != NULL)
		try_handover(input->arena, genuine, first);
	if (wr_text_after(first, genuine->verifier.name) != NULL && rest[0] == '\0')
		try_signed(input->arena, genuine, first);
	try_proof(input->arena, genuine, rest[0] != '\0' ? rest : first);
}
