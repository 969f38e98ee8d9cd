#include "tlog/verifiers.h"

#include <string.h>

#include "base/text.h"

#define SEPARATORS " \t\r\n,"

struct wr_trusted_key *wr_verifiers_find(const struct wr_verifiers *keys,
					 const struct wr_verifier *verifier)
{
	for (size_t i = 0; i < keys->count; i++) {
		if (wr_verifier_equal(&keys->items[i].verifier, verifier))
			return &keys->items[i];
	}
	return NULL;
}

int wr_verifiers_add(struct wr_verifiers *keys, struct wr_arena *arena,
		     const struct wr_verifier *verifier, int64_t last_size)
{
	struct wr_trusted_key *listed = wr_verifiers_find(keys, verifier);

	if (listed != NULL) {
		listed->last_size = last_size < listed->last_size ? last_size : listed->last_size;
		return WR_OK;
	}
	if (keys->count == WR_MOST_VERIFIERS)
		return wr_fail(WR_TOO_LARGE, "there are more than %d verifier keys",
			       WR_MOST_VERIFIERS);

	struct wr_trusted_key key = {*verifier, last_size};
	struct wr_trusted_key *items =
		wr_arena_extend(arena, keys->items, keys->count, sizeof(key));

	key.verifier.name = wr_arena_string(arena, verifier->name);
	if (items == NULL || key.verifier.name == NULL)
		return wr_no_memory();
	items[keys->count++] = key;
	keys->items = items;
	return WR_OK;
}

static int parse_key(struct wr_verifiers *keys, struct wr_arena *arena, char *word)
{
	char *mark = strchr(word + strcspn(word, "+"), '@');
	int64_t last_size = WR_NOT_RETIRED;
	struct wr_verifier verifier;

	if (mark != NULL) {
		*mark = '\0';
		if (!wr_text_to_count(&last_size, mark + 1))
			return wr_fail(WR_INVALID,
				       "a retired key ends in @ and a number of entries, "
				       "as `warrant pubkey --all` prints it");
	}

	int status = wr_verifier_parse(&verifier, arena, word);

	return status == WR_OK ? wr_verifiers_add(keys, arena, &verifier, last_size) : status;
}

int wr_verifiers_parse(struct wr_verifiers *out, struct wr_arena *arena, const char *text)
{
	char *rest = wr_arena_string(arena, text);
	int status = rest == NULL ? wr_no_memory() : WR_OK;

	*out = (struct wr_verifiers){0};
	while (status == WR_OK && rest != NULL) {
		char *word = strsep(&rest, SEPARATORS);

		if (word[0] != '\0')
			status = parse_key(out, arena, word);
	}
	if (status == WR_OK && out->count == 0)
		return wr_fail(WR_INVALID, "not a verifier key; `warrant pubkey` prints one");
	return status;
}

int wr_verifiers_format(const char **out, struct wr_arena *arena, const struct wr_verifiers *keys)
{
	struct wr_buffer text = {.arena = arena};

	for (size_t i = 0; i < keys->count; i++) {
		const char *key = NULL;
		int status = wr_verifier_format(&key, arena, &keys->items[i].verifier);

		if (status != WR_OK)
			return status;
		wr_buffer_text(&text, key);
		if (keys->items[i].last_size != WR_NOT_RETIRED)
			wr_buffer_printf(&text, "@%lld", (long long)keys->items[i].last_size);
		wr_buffer_char(&text, '\n');
	}
	return wr_buffer_finish(out, &text);
}

int wr_verifiers_open_checkpoint(struct wr_checkpoint *out, struct wr_verifier *signer,
				 struct wr_arena *arena, const struct wr_verifiers *keys,
				 const char *note)
{
	const struct wr_trusted_key *retired = NULL;

	if (keys->count == 0)
		return wr_fail(WR_REFUSED, "not signed by this ledger's key");
	for (size_t i = 0; i < keys->count; i++) {
		const struct wr_trusted_key *key = &keys->items[i];
		int status = wr_checkpoint_open(out, arena, &key->verifier, note);

		if (status == WR_REFUSED)
			continue;
		if (status == WR_OK && out->size > key->last_size) {
			retired = key;
			continue;
		}
		if (signer != NULL)
			*signer = key->verifier;
		return status;
	}
	if (retired != NULL)
		wr_error_set("signed by a key that was retired earlier, at entry %lld",
			     (long long)retired->last_size);
	return WR_REFUSED;
}

int wr_verifiers_read_checkpoint(struct wr_checkpoint *out, struct wr_arena *arena,
				 const struct wr_verifiers *keys, const char *note)
{
	int status = WR_REFUSED;

	for (size_t i = 0; status == WR_REFUSED && i < keys->count; i++)
		status = wr_checkpoint_read(out, arena, keys->items[i].verifier.name, note);
	return status;
}

int wr_verifiers_follow(struct wr_verifiers *keys, struct wr_arena *arena,
			const struct wr_handover *handover)
{
	struct wr_trusted_key *from = wr_verifiers_find(keys, &handover->from);

	if (from == NULL || from->last_size != WR_NOT_RETIRED)
		return WR_OK;
	from->last_size = handover->size;
	return wr_verifiers_add(keys, arena, &handover->to, WR_NOT_RETIRED);
}

int wr_verifiers_follow_all(struct wr_verifiers *keys, struct wr_arena *arena, const json_t *notes)
{
	if ((notes != NULL && !json_is_array(notes)) || json_array_size(notes) >= WR_MOST_VERIFIERS)
		return wr_fail(WR_REFUSED, "not a list of handovers");
	for (size_t i = 0; i < json_array_size(notes); i++) {
		const char *note = json_string_value(json_array_get(notes, i));
		struct wr_handover handover;
		int status = wr_handover_open(&handover, arena, note != NULL ? note : "");

		if (status == WR_OK)
			status = wr_verifiers_follow(keys, arena, &handover);
		if (status != WR_OK)
			return status;
	}
	return WR_OK;
}
