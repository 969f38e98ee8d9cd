#include "tlog/note.h"

#include <string.h>

#include "base/encoding.h"
#include "base/text.h"

#define ED25519 '\x01'
#define SIGNATURE_PREFIX "\xE2\x80\x94 " /* an em dash and a space */
#define MOST_SIGNATURES 100

static void compute_id(unsigned char id[WR_KEY_ID_SIZE], const struct wr_verifier *verifier)
{
	unsigned char suffix[2 + WR_PUBLIC_KEY_SIZE] = {'\n', ED25519};
	struct wr_hash hash;

	memcpy(suffix + 2, verifier->key, WR_PUBLIC_KEY_SIZE);
	wr_sha256(&hash, verifier->name, strlen(verifier->name), suffix, sizeof(suffix));
	memcpy(id, hash.bytes, WR_KEY_ID_SIZE);
}

int wr_verifier_parse(struct wr_verifier *out, struct wr_arena *arena, const char *text)
{
	static const char advice[] = "not a verifier key; `warrant pubkey` prints one";
	const size_t id_length = 2 * WR_KEY_ID_SIZE;
	size_t name_length = strcspn(text, "+ \n");
	struct wr_buffer key = {.arena = arena};
	char id[2 * WR_KEY_ID_SIZE + 1];

	if (name_length == 0 || strlen(text) < name_length + id_length + 2)
		return wr_fail(WR_INVALID, "%s", advice);

	const char *stated_id = text + name_length + 1;
	const char *encoded = stated_id + id_length + 1;
	int status = wr_base64_decode(&key, WR_BASE64, encoded, strlen(encoded));

	out->name = wr_arena_copy(arena, text, name_length);
	if (status == WR_NO_MEMORY || out->name == NULL)
		return wr_no_memory();
	if (status != WR_OK || key.length != 1 + WR_PUBLIC_KEY_SIZE || key.data[0] != ED25519)
		return wr_fail(WR_INVALID, "%s", advice);

	memcpy(out->key, key.data + 1, WR_PUBLIC_KEY_SIZE);
	compute_id(out->id, out);
	wr_hex_encode(id, out->id, WR_KEY_ID_SIZE);
	if (stated_id[-1] != '+' || encoded[-1] != '+' || memcmp(stated_id, id, id_length) != 0)
		return wr_fail(WR_INVALID, "%s", advice);
	return WR_OK;
}

int wr_verifier_format(const char **out, struct wr_arena *arena, const struct wr_verifier *verifier)
{
	unsigned char key[1 + WR_PUBLIC_KEY_SIZE] = {ED25519};
	char id[2 * WR_KEY_ID_SIZE + 1];
	struct wr_buffer text = {.arena = arena};

	memcpy(key + 1, verifier->key, WR_PUBLIC_KEY_SIZE);
	wr_hex_encode(id, verifier->id, WR_KEY_ID_SIZE);
	wr_buffer_printf(&text, "%s+%s+", verifier->name, id);
	wr_base64_encode(&text, WR_BASE64, key, sizeof(key));
	return wr_buffer_finish(out, &text);
}

bool wr_verifier_equal(const struct wr_verifier *left, const struct wr_verifier *right)
{
	return strcmp(left->name, right->name) == 0 &&
	       memcmp(left->key, right->key, WR_PUBLIC_KEY_SIZE) == 0;
}

int wr_signer_new(struct wr_signer *out, struct wr_arena *arena, const char *name,
		  const struct wr_hash *seed)
{
	int status = wr_private_key_new(&out->key, out->verifier.key, arena, seed);

	if (status != WR_OK)
		return status;
	out->verifier.name = name;
	compute_id(out->verifier.id, &out->verifier);
	return WR_OK;
}

/* `start` is the note so far, and its first `length` bytes are the text. */
static int add_signature(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
			 const char *start, size_t length)
{
	unsigned char signature[WR_KEY_ID_SIZE + WR_SIGNATURE_SIZE];
	struct wr_buffer note = {.arena = arena};

	wr_sign(signature + WR_KEY_ID_SIZE, signer->key, start, length);
	memcpy(signature, signer->verifier.id, WR_KEY_ID_SIZE);
	wr_buffer_printf(&note, "%s%s" SIGNATURE_PREFIX "%s ", start,
			 start[length] == '\0' ? "\n" : "", signer->verifier.name);
	wr_base64_encode(&note, WR_BASE64, signature, sizeof(signature));
	wr_buffer_char(&note, '\n');
	return wr_buffer_finish(out, &note);
}

int wr_note_sign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		 const char *text)
{
	return add_signature(out, arena, signer, text, strlen(text));
}

static int malformed(void)
{
	return wr_fail(WR_REFUSED, "not a signed note");
}

/* Sets `*verified` if the line is the verifier's and good. Fails if it is the verifier's and bad.
 */
static int check_line(bool *verified, struct wr_arena *arena, const struct wr_verifier *verifier,
		      const char *text, const char *line)
{
	const char *name = wr_text_after(line, SIGNATURE_PREFIX);
	size_t name_length = name == NULL ? 0 : strcspn(name, " +\n");
	struct wr_buffer signature = {.arena = arena};

	if (name_length == 0 || name[name_length] != ' ')
		return malformed();

	const char *encoded = name + name_length + 1;
	int status = wr_base64_decode(&signature, WR_BASE64, encoded, strcspn(encoded, "\n"));

	if (status == WR_NO_MEMORY)
		return status;
	if (status != WR_OK || signature.length <= WR_KEY_ID_SIZE)
		return malformed();

	if (wr_text_after(name, verifier->name) != name + name_length ||
	    memcmp(signature.data, verifier->id, WR_KEY_ID_SIZE) != 0)
		return WR_OK;
	if (*verified || signature.length != WR_KEY_ID_SIZE + WR_SIGNATURE_SIZE)
		return malformed();

	status = wr_check_signature((const unsigned char *)signature.data + WR_KEY_ID_SIZE,
				    verifier->key, text, strlen(text));
	*verified = status == WR_OK;
	return status;
}

/* The last empty line, or null if there is none or the note has bytes that it may not. */
static const char *find_divider(const char *note)
{
	const char *divider = NULL;
	size_t length = strlen(note);

	if (length == 0 || note[length - 1] != '\n' || wr_text_valid_length(note, length) < length)
		return NULL;
	for (size_t i = 0; i < length; i++) {
		if (note[i] != '\n' && (unsigned char)note[i] < 0x20)
			return NULL;
		if (i > 0 && note[i] == '\n' && note[i - 1] == '\n')
			divider = note + i;
	}
	return divider;
}

int wr_note_cosign(const char **out, struct wr_arena *arena, const struct wr_signer *signer,
		   const char *note)
{
	const char *divider = find_divider(note);

	return divider == NULL ? malformed()
			       : add_signature(out, arena, signer, note, (size_t)(divider - note));
}

int wr_note_open(const char **out, struct wr_arena *arena, const struct wr_verifier *verifier,
		 const char *note)
{
	const char *divider = find_divider(note);
	bool verified = false;
	int count = 0;

	if (divider == NULL)
		return malformed();

	const char *text = wr_arena_copy(arena, note, (size_t)(divider - note));

	if (text == NULL)
		return wr_no_memory();
	for (const char *line = divider + 1; *line != '\0'; line += strcspn(line, "\n") + 1) {
		if (++count > MOST_SIGNATURES)
			return malformed();

		int status = check_line(&verified, arena, verifier, text, line);

		if (status != WR_OK)
			return status;
	}
	if (!verified)
		return wr_fail(WR_REFUSED, "not signed by this ledger's key");
	*out = text;
	return WR_OK;
}
