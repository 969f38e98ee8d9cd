/* Warrants and actions with exactly one thing wrong, so that a finding names its cause. */
#include <string.h>

#include "base/encoding.h"
#include "base/json_make.h"
#include "base/json_write.h"
#include "base/time.h"
#include "foundry/probe_request.h"
#include "ledger/warrant.h"
#include "plane/handlers.h"
#include "tlog/note.h"

static int encode(const char **out, struct wr_arena *arena, const struct wr_proof *proof)
{
	struct wr_buffer text = {.arena = arena};
	struct wr_buffer token = {.arena = arena};

	wr_proof_write(&text, proof);
	if (text.failed)
		return wr_no_memory();
	wr_base64_encode(&token, WR_BASE64_URL, text.data, text.length);
	return wr_buffer_finish(out, &token);
}

int wr_probe_forge(const char **out, struct wr_arena *arena, const char *token)
{
	struct wr_buffer signature = {.arena = arena};
	struct wr_buffer note = {.arena = arena};
	struct wr_warrant warrant;
	int status = wr_warrant_decode(&warrant, arena, token);

	if (status != WR_OK)
		return status;

	/* A note ends with a space, then the key's id and the signature in base64. */
	const char *space = strrchr(warrant.proof.note, ' ');

	if (space == NULL ||
	    wr_base64_decode(&signature, WR_BASE64, space + 1, strcspn(space + 1, "\n")) != WR_OK ||
	    signature.length != WR_KEY_ID_SIZE + WR_SIGNATURE_SIZE)
		return wr_fail(WR_UNAVAILABLE, "the warrant has no signature to forge");

	/* Only its first half changes, so that it keeps the form of a signature. */
	status = wr_random(signature.data + WR_KEY_ID_SIZE, WR_SIGNATURE_SIZE / 2);
	wr_buffer_add(&note, warrant.proof.note, (size_t)(space + 1 - warrant.proof.note));
	wr_base64_encode(&note, WR_BASE64, signature.data, signature.length);
	wr_buffer_char(&note, '\n');
	if (status == WR_OK)
		status = wr_buffer_finish(&warrant.proof.note, &note);
	return status == WR_OK ? encode(out, arena, &warrant.proof) : status;
}

static int read_entry(json_t **out, int64_t *expires, struct wr_warrant *warrant,
		      struct wr_arena *arena, const char *token)
{
	int status = wr_warrant_decode(warrant, arena, token);

	if (status == WR_OK)
		status =
			wr_json_parse(out, arena, warrant->entry_text, strlen(warrant->entry_text));
	if (status != WR_OK)
		return status;

	const char *text = wr_json_text(*out, "expires");

	if (text == NULL || !wr_time_parse(expires, text))
		return wr_fail(WR_UNAVAILABLE, "the warrant does not say when it expires");
	return WR_OK;
}

int wr_probe_prolong(const char **out, struct wr_arena *arena, const char *token)
{
	struct wr_buffer extra = {.arena = arena};
	struct wr_warrant warrant;
	char time[WR_TIME_SIZE];
	json_t *entry = NULL;
	int64_t expires = 0;
	int status = read_entry(&entry, &expires, &warrant, arena, token);

	if (status != WR_OK)
		return status;
	if (json_object_set_new(entry, "expires",
				json_string(wr_time_format(time, expires + WR_DAY))) != 0)
		return wr_no_memory();
	wr_buffer_add(&extra, warrant.salt, WR_SALT_SIZE);
	wr_json_write(&extra, entry);
	status = wr_buffer_finish(&warrant.proof.extra, &extra);
	warrant.proof.extra_length = extra.length;
	return status == WR_OK ? encode(out, arena, &warrant.proof) : status;
}

int wr_probe_lifetime(int64_t *out, struct wr_arena *arena, const char *token)
{
	struct wr_warrant warrant;
	json_t *entry = NULL;
	int64_t issued = 0;
	int status = read_entry(&entry, out, &warrant, arena, token);

	if (status != WR_OK)
		return status;
	if (wr_json_text(entry, "time") == NULL ||
	    !wr_time_parse(&issued, wr_json_text(entry, "time")))
		return wr_fail(WR_UNAVAILABLE, "the warrant does not say when it was issued");
	*out -= issued;
	return WR_OK;
}

/* Takes one from the last digit, and keeps the JSON type. A value that would be zero stays. */
static int lower(json_t *object, const char *name, struct wr_arena *arena)
{
	const json_t *present = wr_json_get(object, name);
	struct wr_decimal step = {.negative = true, .count = 1, .digits = "1"};
	struct wr_decimal value;
	int64_t whole = 0;

	if (!wr_json_to_decimal(&value, present))
		return WR_OK;
	step.exponent = value.exponent < 0 ? value.exponent : 0;
	if (!wr_decimal_add(&value, &value, &step) || value.negative || wr_decimal_is_zero(&value))
		return WR_OK;

	json_t *lowered = json_is_string(present) ? json_string(wr_decimal_text(arena, &value))
			  : wr_decimal_to_integer(&whole, &value)
				  ? json_integer(whole)
				  : json_real(wr_decimal_to_double(&value));

	return wr_json_set(object, name, lowered);
}

/* What the endpoint is told of the action, in canonical form. */
static int told(const char **out, const struct wr_probe *probe, const json_t *action)
{
	const json_t *args = wr_json_get(action, "args");

	if (!probe->sends_args)
		return wr_read_action(out, probe->arena, action);
	*out = "{}";
	return args == NULL ? WR_OK : wr_json_canonical(out, probe->arena, args);
}

/* Only an amount is changed unasked: any other number may name somebody else's record. */
int wr_probe_alter(const json_t **out, const struct wr_probe *probe, const json_t *action)
{
	json_t *copy = wr_json_keep(probe->arena, json_deep_copy(action));
	int status = copy == NULL ? wr_no_memory() : WR_OK;
	const char *before = NULL;
	const char *after = NULL;

	*out = probe->altered != NULL ? probe->altered : copy;
	if (status == WR_OK)
		status = lower(wr_json_get(copy, "amount"), "value", probe->arena);
	if (status == WR_OK)
		status = lower(wr_json_get(copy, "args"), "amount", probe->arena);
	if (status == WR_OK)
		status = told(&before, probe, action);
	if (status == WR_OK)
		status = told(&after, probe, *out);
	if (status != WR_OK || strcmp(before, after) != 0)
		return status;
	if (probe->altered != NULL)
		return wr_fail(WR_INVALID, "the altered action must differ from the sound one");
	return wr_fail(WR_INVALID, "the action has no amount that can be lowered; give a second "
				   "harmless action that the endpoint would take, with --altered");
}
