/* API keys. The ledger holds only a key's SHA-256, which is enough because a key is random. */
#include <stdio.h>
#include <string.h>

#include "base/date.h"
#include "base/encoding.h"
#include "base/json_write.h"
#include "base/time.h"
#include "ledger/state.h"
#include "plane/handlers.h"

#define KEY_PREFIX "wk_"
#define KEY_BYTES 24
#define LONGEST_LIFE (36525 * WR_DAY)
#define LONGEST_OVERLAP (90 * WR_DAY)

int wr_key_tenant(char out[WR_TENANT_SIZE], const char *key)
{
	const char *tenant = wr_text_after(key, KEY_PREFIX);
	const char *end = tenant == NULL ? NULL : strrchr(tenant, '_');
	unsigned char secret[KEY_BYTES];

	if (end != NULL && end - tenant < WR_TENANT_SIZE &&
	    wr_hex_decode(secret, KEY_BYTES, end + 1)) {
		snprintf(out, WR_TENANT_SIZE, "%.*s", (int)(end - tenant), tenant);
		if (wr_tenant_check(out) == WR_OK)
			return WR_OK;
	}
	return wr_fail(WR_UNAUTHENTICATED, "the key is unknown or revoked");
}

static int make_key(const char **out, struct wr_call *call, struct wr_ledger *ledger, int64_t index,
		    int64_t time)
{
	char hex[2 * KEY_BYTES + 1];
	struct wr_hash secret;

	wr_keyring_secret(&secret, &ledger->keyring, "key", index, time);
	wr_hex_encode(hex, secret.bytes, KEY_BYTES);
	*out = wr_arena_printf(&call->arena, KEY_PREFIX "%s_%s", call->tenant, hex);
	return *out == NULL ? wr_no_memory() : WR_OK;
}

/* A name is an agent's default pattern and part of a route, so it has no wildcard or slash. */
static int check_name(const char *name)
{
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		return wr_fail(WR_INVALID, "a key may not be named \"%s\", which a URL cannot hold",
			       name);
	for (const char *next = name; *next != '\0'; next++) {
		if ((unsigned char)*next < ' ' || *next == '\x7f' || *next == '*' || *next == '/')
			return wr_fail(WR_INVALID,
				       "a key's name may not hold *, / or a control character");
	}
	return WR_OK;
}

static bool read_expiry(int64_t *out, const char *text, int64_t now)
{
	if (wr_duration_parse(out, text)) {
		*out += now;
		return true;
	}
	return wr_date_parse(out, text) || wr_time_parse(out, text);
}

static int parse_expiry(int64_t *out, const char *text, int64_t now)
{
	*out = 0;
	if (strcmp(text, "never") == 0)
		return WR_OK;
	if (!read_expiry(out, text, now))
		return wr_fail(WR_INVALID,
			       "\"expires\" is a duration such as 90d, a date, an RFC 3339 time or "
			       "never; not \"%.40s\"",
			       text);
	if (*out <= now || *out - now > LONGEST_LIFE)
		return wr_fail(WR_INVALID, "\"expires\" must be in the future, within 100 years");
	return WR_OK;
}

/* Sets the expiry and the rate, where the request names them. */
static int set_terms(struct wr_call *call, int64_t now)
{
	struct wr_entry *entry = &call->record.entry;
	const char *expires = wr_json_text(call->input, "expires");
	const char *named_rate = wr_json_text(call->input, "rate");
	struct wr_rate rate = {entry->rate, entry->rate_window};
	int status = expires != NULL ? parse_expiry(&entry->expires, expires, now) : WR_OK;

	if (status == WR_OK && named_rate != NULL)
		status = wr_rate_parse(&rate, named_rate);
	entry->rate = rate.count;
	entry->rate_window = rate.window;
	return status;
}

static int append_with_secret(struct wr_call *call, struct wr_ledger *ledger)
{
	char *digest = wr_arena_alloc(&call->arena, WR_HASH_HEX_SIZE);
	const char *key = NULL;
	int status = digest == NULL
			     ? wr_no_memory()
			     : make_key(&key, call, ledger, ledger->head.tree.size, ledger->now);

	if (status != WR_OK)
		return status;
	call->record.entry.digest = wr_sha256_hex(digest, key);
	return wr_call_append(call, &call->record, ledger, NULL);
}

static int parse_creation(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"name", WR_SHAPE_NAME, true}, {"role", WR_SHAPE_TEXT, true},
		{"actor", WR_SHAPE_NAME},      {"expires", WR_SHAPE_TEXT},
		{"rate", WR_SHAPE_TEXT},       {NULL},
	};
	struct wr_entry *entry = &call->record.entry;
	int word = 0;
	int status = wr_json_check(call->input, members, "the request");

	if (status == WR_OK)
		status = wr_json_word(&word, call->input, "role", wr_role_names + WR_ROLE_AGENT);
	if (status != WR_OK)
		return status;

	entry->kind = WR_KIND_KEY;
	entry->key_role = (enum wr_role)(WR_ROLE_AGENT + word);
	entry->name = wr_json_text(call->input, "name");
	entry->actors = wr_json_text(call->input, "actor");

	bool sees_all = entry->key_role == WR_ROLE_AUDITOR || entry->key_role == WR_ROLE_ADMIN;

	if (entry->actors == NULL)
		entry->actors = entry->key_role == WR_ROLE_AGENT ? entry->name : "*";
	if (sees_all && strcmp(entry->actors, "*") != 0) {
		return wr_fail(WR_INVALID,
			       "an %s's key reads the whole ledger, so it takes no actor",
			       wr_role_names[entry->key_role]);
	}
	return check_name(entry->name);
}

static int create(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *name = call->record.entry.name;
	int64_t existing = 0;
	int status = set_terms(call, ledger->now);

	if (status == WR_OK)
		status = wr_state_index(&existing, ledger->store, &call->arena, WR_SPACE_KEY, name);
	if (status == WR_OK && existing != 0)
		return wr_fail(WR_REFUSED,
			       "a key is already named \"%s\"; rotate it, or revoke it first",
			       name);
	return status == WR_OK ? append_with_secret(call, ledger) : status;
}

/* A key keeps the id and the time of its first entry. */
static int open_description(struct wr_call *call, struct wr_ledger *ledger,
			    const struct wr_entry *entry)
{
	struct wr_buffer *out = &call->answer;
	struct wr_record first = {.entry = *entry};
	char text[WR_RATE_TEXT_SIZE];
	bool is_reissue = entry->kind == WR_KIND_REISSUE;
	int status =
		is_reissue ? wr_ledger_read(&first, ledger, &call->arena, entry->subject) : WR_OK;

	if (status != WR_OK)
		return status;
	wr_buffer_char(out, '{');
	wr_id_put(out, &first.entry);
	wr_json_put_text(out, "name", entry->name);
	wr_json_put_text(out, "role", wr_role_names[entry->key_role]);
	wr_json_put_text(out, "actor", entry->actors);
	wr_json_put_time(out, "time", first.entry.time);
	wr_json_put_text(out, "rate",
			 wr_rate_format(text, (struct wr_rate){entry->rate, entry->rate_window}));
	if (entry->expires != 0)
		wr_json_put_time(out, "expiresAt", entry->expires);
	if (is_reissue) {
		wr_json_put_time(out, "rotatedAt", entry->time);
		wr_json_put_time(out, "overlapEnds", entry->overlap_ends);
	}
	return WR_OK;
}

/* `warning` may be null. */
static int answer_with_secret(struct wr_call *call, struct wr_ledger *ledger, const char *warning)
{
	const struct wr_entry *entry = &call->record.entry;
	const struct wr_texts warnings = {&warning, warning != NULL ? 1 : 0};
	const char *key = NULL;
	int status = make_key(&key, call, ledger, entry->index, entry->time);

	if (status == WR_OK)
		status = open_description(call, ledger, entry);
	if (status != WR_OK)
		return status;
	wr_json_put_text(&call->answer, "key", key);
	wr_json_put_texts(&call->answer, "warnings", &warnings);
	return wr_call_close_answer(call);
}

static int answer_creation(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *warning = "an agent with a pattern chooses which of those actors it speaks as; "
			      "to bound the key itself, count its budgets `per: key`";
	const struct wr_entry *entry = &call->record.entry;
	bool chooses = entry->key_role == WR_ROLE_AGENT && strchr(entry->actors, '*') != NULL;

	return answer_with_secret(call, ledger, chooses ? warning : NULL);
}

const struct wr_handler wr_key_create_handler = {
	.access = WR_WRITE,
	.parse = parse_creation,
	.run = create,
	.answer = answer_creation,
};

static int parse_rotation(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"name", WR_SHAPE_NAME, true},
		{"overlap", WR_SHAPE_TEXT},
		{"expires", WR_SHAPE_TEXT},
		{"rate", WR_SHAPE_TEXT},
		{NULL},
	};
	const char *text = wr_json_text(call->input, "overlap");
	int64_t *overlap = wr_call_request(call, sizeof(*overlap));
	int status = overlap == NULL ? wr_no_memory()
				     : wr_json_check(call->input, members, "the request");

	if (status == WR_OK && text != NULL &&
	    (!wr_duration_parse(overlap, text) || *overlap > LONGEST_OVERLAP))
		return wr_fail(WR_INVALID, "\"overlap\" is a duration from 0 to 90d, such as 1h");
	return status;
}

static bool has_expired(const struct wr_entry *key, int64_t now)
{
	return key->expires != 0 && key->expires <= now;
}

/* Whatever the request does not name stays, and the old secret never gains any time. */
static int rotate(struct wr_call *call, struct wr_ledger *ledger)
{
	const int64_t *overlap = call->request;
	struct wr_entry *entry = &call->record.entry;
	struct wr_record latest;
	const struct wr_entry *before = &latest.entry;
	int status = wr_keys_read(&latest, ledger, &call->arena, wr_json_text(call->input, "name"));

	if (status != WR_OK)
		return status;
	entry->kind = WR_KIND_REISSUE;
	entry->subject = wr_key_identity(before);
	entry->name = before->name;
	entry->key_role = before->key_role;
	entry->actors = before->actors;
	entry->expires = before->expires;
	entry->rate = before->rate;
	entry->rate_window = before->rate_window;
	entry->replaces = before->digest;

	status = set_terms(call, ledger->now);
	if (status != WR_OK)
		return status;
	if (has_expired(entry, ledger->now))
		return wr_fail(
			WR_REFUSED,
			"the key \"%s\" has expired; to renew it, give a new expiry with --expires",
			entry->name);
	entry->overlap_ends = wr_earlier_expiry(ledger->now + *overlap,
						wr_earlier_expiry(before->expires, entry->expires));
	return append_with_secret(call, ledger);
}

static int answer_rotation(struct wr_call *call, struct wr_ledger *ledger)
{
	const char *warning =
		"the new secret expires when the old one would have; --expires moves that";
	bool inherits =
		call->record.entry.expires != 0 && wr_json_get(call->input, "expires") == NULL;

	return answer_with_secret(call, ledger, inherits ? warning : NULL);
}

const struct wr_handler wr_key_rotate_handler = {
	.access = WR_WRITE,
	.parse = parse_rotation,
	.run = rotate,
	.answer = answer_rotation,
};

struct listing {
	struct wr_call *call;
	struct wr_ledger *ledger;
};

static int list_one(void *context, const char *space, const char *name, const char *value)
{
	struct listing *listing = context;
	struct wr_buffer *out = &listing->call->answer;
	struct wr_record key;
	int status = wr_keys_read(&key, listing->ledger, &listing->call->arena, name);

	(void)space;
	(void)value;
	if (status != WR_OK)
		return status;
	wr_json_next(out);
	status = open_description(listing->call, listing->ledger, &key.entry);
	if (has_expired(&key.entry, listing->ledger->now))
		wr_json_put_bool(out, "expired", true);
	wr_buffer_char(out, '}');
	return status;
}

static int list(struct wr_call *call, struct wr_ledger *ledger)
{
	struct listing listing = {call, ledger};

	wr_buffer_char(&call->answer, '{');
	wr_json_open(&call->answer, "keys", '[');

	int status =
		ledger->store->backend->state_scan(ledger->store, WR_SPACE_KEY, list_one, &listing);

	wr_buffer_char(&call->answer, ']');
	return status == WR_OK ? wr_call_close_answer(call) : status;
}

const struct wr_handler wr_key_list_handler = {.parse = wr_parse_nothing, .run = list};

static int parse_revocation(struct wr_call *call)
{
	static const struct wr_member members[] = {{"name", WR_SHAPE_NAME, true}, {NULL}};

	call->record.entry.name = wr_json_text(call->input, "name");
	return wr_json_check(call->input, members, "the request");
}

static int revoke_key(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_entry *entry = &call->record.entry;
	struct wr_record key;
	int status = wr_keys_read(&key, ledger, &call->arena, entry->name);

	if (status != WR_OK)
		return status;
	entry->kind = WR_KIND_REVOCATION;
	entry->digest = key.entry.digest;
	return wr_call_append(call, &call->record, ledger, NULL);
}

static int answer_revocation(struct wr_call *call, struct wr_ledger *ledger)
{
	(void)ledger;
	wr_buffer_char(&call->answer, '{');
	wr_id_put(&call->answer, &call->record.entry);
	wr_json_put_text(&call->answer, "name", call->record.entry.name);
	wr_json_put_bool(&call->answer, "revoked", true);
	return wr_call_close_answer(call);
}

const struct wr_handler wr_key_revoke_handler = {
	.access = WR_WRITE,
	.parse = parse_revocation,
	.run = revoke_key,
	.answer = answer_revocation,
};
