#include "ledger/mentions.h"

#include <ctype.h>
#include <string.h>

#include "base/json_write.h"
#include "inspect/word.h"
#include "ledger/shadows.h"

const char *const wr_match_names[] = {"none", "due", "mention", "permanent", NULL};

static const char *trimmed(struct wr_arena *arena, const char *text)
{
	size_t length = 0;
	const char *start = wr_text_trim(&length, text);

	return wr_arena_copy(arena, start, length);
}

static int add_digest(struct wr_sought *sought, struct wr_ledger *ledger, struct wr_arena *arena,
		      const char *value)
{
	const char *digest = NULL;
	int status = wr_keyring_digest(&digest, &ledger->keyring, arena, sought->member, value);

	return status == WR_OK ? wr_texts_add(&sought->digests, arena, digest) : status;
}

/* A payee that was read from calldata is known by its address in lower case. */
static int add_address(struct wr_sought *sought, struct wr_ledger *ledger, struct wr_arena *arena)
{
	char *lower = wr_arena_string(arena, sought->value);

	if (lower == NULL)
		return wr_no_memory();
	for (char *letter = lower; *letter != '\0'; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return add_digest(sought, ledger, arena, lower);
}

int wr_sought_make(struct wr_sought *out, struct wr_ledger *ledger, struct wr_arena *arena,
		   const char *member, const char *value)
{
	struct wr_buffer quoted = {.arena = arena};

	*out = (struct wr_sought){member, trimmed(arena, value)};
	if (out->value == NULL)
		return wr_no_memory();
	if (out->value[0] == '\0')
		return wr_fail(WR_INVALID, "the %s to erase is blank", member);

	wr_json_write_string(&quoted, out->value);
	if (quoted.failed)
		return wr_no_memory();
	wr_buffer_truncate(&quoted, quoted.length - 1);
	out->escaped = quoted.data + 1;

	int status = add_digest(out, ledger, arena, out->value);

	if (status == WR_OK && wr_address_is_valid(out->value))
		status = add_address(out, ledger, arena);
	return status;
}

static bool joins(char left, char right)
{
	return isalnum((unsigned char)left) && isalnum((unsigned char)right);
}

/* So that customer:12 is not found in customer:123. The letter of an escape joins nothing. */
static bool has_word(const char *json, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = json; (at = strcasestr(at, word)) != NULL; at++) {
		bool starts = at - json < 2 || at[-2] == '\\' || !joins(at[-1], at[0]);

		if (starts && !joins(at[length - 1], at[length]))
			return true;
	}
	return false;
}

static bool has_digest(const struct wr_sought *sought, struct wr_tables *tables,
		       struct wr_entry decision)
{
	if (strcmp(sought->member, "target") == 0)
		return decision.target != NULL &&
		       wr_texts_contain(&sought->digests, decision.target);

	if (decision.recipients.count == 0)
		wr_shadows_apply_reading(&decision, tables);
	for (size_t i = 0; i < decision.recipients.count; i++) {
		if (wr_texts_contain(&sought->digests, decision.recipients.items[i]))
			return true;
	}
	return false;
}

/* No digest stands for a declared recipient that did not count, or for one in a receipt. */
static bool declares(const struct wr_sought *sought, struct wr_tables *tables,
		     const struct wr_record *record)
{
	const char *holder = record->entry.kind == WR_KIND_DECISION ? "proposal" : "action";
	json_t *payload = NULL;

	if (record->payload == NULL || strstr(record->payload, sought->escaped) == NULL)
		return false;
	wr_tables_note(tables, wr_record_payload(&payload, tables->arena, record));

	const char *declared = wr_json_text(wr_json_get(payload, holder), sought->member);
	size_t length = 0;
	const char *start = declared == NULL ? "" : wr_text_trim(&length, declared);

	return length == strlen(sought->value) && memcmp(start, sought->value, length) == 0;
}

static bool names(const struct wr_sought *sought, struct wr_tables *tables,
		  const struct wr_record *record)
{
	bool is_decision = record->entry.kind == WR_KIND_DECISION;

	return (is_decision && has_digest(sought, tables, record->entry)) ||
	       declares(sought, tables, record);
}

static bool is_due(const struct wr_sought *sought, struct wr_tables *tables,
		   struct wr_ledger *ledger, const struct wr_record *record)
{
	struct wr_record subject;

	if (names(sought, tables, record))
		return true;
	if (record->entry.subject == 0)
		return false;
	wr_tables_note(tables,
		       wr_ledger_read(&subject, ledger, tables->arena, record->entry.subject));
	return tables->status == WR_OK && names(sought, tables, &subject);
}

int wr_sought_match(enum wr_match *out, const struct wr_sought *sought, struct wr_ledger *ledger,
		    struct wr_arena *arena, const struct wr_record *record)
{
	struct wr_tables tables = {ledger->store, arena};
	bool is_erasable = record->payload != NULL && wr_entry_is_erasable(&record->entry);

	if (is_erasable && is_due(sought, &tables, ledger, record))
		*out = WR_MATCH_DUE;
	else if (record->payload != NULL && has_word(record->payload, sought->escaped))
		*out = is_erasable ? WR_MATCH_MENTION : WR_MATCH_PERMANENT;
	else
		*out = WR_MATCH_NONE;
	return tables.status;
}

/* Of an entry's members, these are the ones that callers choose freely. */
bool wr_sought_is_in_entry(const struct wr_sought *sought, const struct wr_entry *entry)
{
	const char *const texts[] = {entry->actor, entry->tool, entry->name, entry->targets};

	for (size_t i = 0; i < WR_COUNT(texts); i++) {
		if (texts[i] != NULL && has_word(texts[i], sought->value))
			return true;
	}
	return false;
}
