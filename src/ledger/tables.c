#include "ledger/tables.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/json_load.h"
#include "base/json_write.h"
#include "base/text.h"

/* A name of control characters, each quoted as six bytes, and what follows it. */
#define KEY_SIZE 2048

/* A text that fits in this is built on the stack. */
#define USUAL_SIZE 512

/* As in WR_KEY_INDEX and WR_KEY_TIME. */
#define INDEX_WIDTH 12
#define TIME_WIDTH 18

void wr_tables_note(struct wr_tables *tables, int status)
{
	if (tables->status == WR_OK)
		tables->status = status;
}

void wr_tables_damaged(struct wr_tables *tables, const char *space)
{
	if (tables->status == WR_OK)
		tables->status = wr_fail(
			WR_DAMAGED, "the ledger's \"%s\" state is malformed; run `warrant verify`",
			space);
}

static const char *or_empty(struct wr_tables *tables, const char *text)
{
	if (text == NULL && tables->status == WR_OK)
		tables->status = wr_no_memory();
	return text != NULL ? text : "";
}

const char *wr_tables_key(struct wr_tables *tables, const char *format, ...)
{
	char key[KEY_SIZE];
	va_list arguments;

	va_start(arguments, format);

	int length = vsnprintf(key, sizeof(key), format, arguments);

	va_end(arguments);
	if (length >= KEY_SIZE)
		wr_tables_damaged(tables, "key");
	return or_empty(tables, wr_arena_string(tables->arena, key));
}

const char *wr_tables_join_all(struct wr_tables *tables, const char *const *parts)
{
	char key[KEY_SIZE];
	size_t length = 0;

	for (; *parts != NULL; parts++) {
		size_t added = strlen(*parts);

		if (added >= KEY_SIZE - length) {
			wr_tables_damaged(tables, "key");
			break;
		}
		memcpy(key + length, *parts, added + 1);
		length += added;
	}
	return or_empty(tables, wr_arena_copy(tables->arena, key, length));
}

const char *wr_tables_quote(struct wr_tables *tables, const char *text)
{
	char usual[USUAL_SIZE];
	struct wr_buffer quoted = {tables->arena, usual, .capacity = sizeof(usual)};

	wr_json_write_string(&quoted, text != NULL ? text : "");
	return or_empty(tables, quoted.failed
					? NULL
					: wr_arena_copy(tables->arena, quoted.data, quoted.length));
}

const char *wr_tables_unquote(size_t *length, struct wr_tables *tables, const char *key)
{
	json_error_t end = {0};
	const json_t *text = wr_json_keep(
		tables->arena,
		wr_json_load(key, strlen(key), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end));

	*length = strlen(key);
	if (!json_is_string(text)) {
		wr_tables_damaged(tables, "key");
		return "";
	}
	*length = (size_t)end.position;
	return json_string_value(text);
}

static const char *padded(struct wr_tables *tables, int64_t number, int width)
{
	char digits[] = "0000000000000000000";
	char *end = digits + sizeof(digits) - 1;
	char *start = end;

	if (number < 0)
		return wr_tables_key(tables, "%0*lld", width, (long long)number);
	for (; number > 0; number /= 10)
		*--start = (char)('0' + number % 10);
	if (start > end - width)
		start = end - width;
	return or_empty(tables, wr_arena_copy(tables->arena, start, (size_t)(end - start)));
}

const char *wr_tables_index_key(struct wr_tables *tables, int64_t index)
{
	return padded(tables, index, INDEX_WIDTH);
}

const char *wr_tables_time_key(struct wr_tables *tables, int64_t time)
{
	return padded(tables, time, TIME_WIDTH);
}

const char *wr_tables_get(struct wr_tables *tables, const char *space, const char *key)
{
	struct wr_store *store = tables->store;
	const char *value = NULL;

	if (tables->status == WR_OK)
		tables->status =
			store->backend->state_get(&value, store, tables->arena, space, key);
	return tables->status == WR_OK ? value : NULL;
}

json_t *wr_tables_parse(struct wr_tables *tables, const char *space, const char *value)
{
	json_t *json = NULL;

	if (value == NULL || tables->status != WR_OK)
		return NULL;

	int status = wr_json_parse(&json, tables->arena, value, strlen(value));

	if (status == WR_INVALID)
		wr_tables_damaged(tables, space);
	wr_tables_note(tables, status);
	return status == WR_OK ? json : NULL;
}

int64_t wr_tables_number(struct wr_tables *tables, const char *space, const char *value)
{
	int64_t number = 0;

	if (value != NULL && !wr_text_to_count(&number, value))
		wr_tables_damaged(tables, space);
	return number;
}

struct wr_decimal wr_tables_decimal(struct wr_tables *tables, const char *space, const char *value)
{
	struct wr_decimal number = {0};

	if (value != NULL && !wr_decimal_parse(&number, value))
		wr_tables_damaged(tables, space);
	return number;
}

json_t *wr_tables_get_json(struct wr_tables *tables, const char *space, const char *key)
{
	return wr_tables_parse(tables, space, wr_tables_get(tables, space, key));
}

int64_t wr_tables_get_number(struct wr_tables *tables, const char *space, const char *key)
{
	return wr_tables_number(tables, space, wr_tables_get(tables, space, key));
}

static void parse_fields(void *out, struct wr_tables *tables, const char *space, const char *value,
			 const struct wr_field_table *fields)
{
	const json_t *row = wr_tables_parse(tables, space, value);
	int status = json_is_object(row)
			     ? wr_fields_read(out, tables->arena, fields, row, WR_ALL_KINDS)
			     : WR_DAMAGED;

	if (status == WR_DAMAGED)
		wr_tables_damaged(tables, space);
	wr_tables_note(tables, status);
}

bool wr_tables_get_fields(void *out, struct wr_tables *tables, const char *space, const char *key,
			  const struct wr_field_table *fields)
{
	const char *value = wr_tables_get(tables, space, key);

	if (value != NULL && wr_fields_scan(out, tables->arena, fields, value) == 0)
		parse_fields(out, tables, space, value, fields);
	if (value != NULL && tables->status == WR_OK)
		return true;
	memset(out, 0, fields->size);
	return false;
}

void wr_tables_put(struct wr_tables *tables, const char *space, const char *key, const char *value)
{
	if (tables->status == WR_OK)
		tables->status =
			tables->store->backend->state_put(tables->store, space, key, value);
}

void wr_tables_put_number(struct wr_tables *tables, const char *space, const char *key,
			  int64_t value)
{
	wr_tables_put(tables, space, key, padded(tables, value, 1));
}

void wr_tables_put_fields(struct wr_tables *tables, const char *space, const char *key,
			  const struct wr_field_table *fields, const void *record)
{
	char usual[USUAL_SIZE];
	struct wr_buffer text = {tables->arena, usual, .capacity = sizeof(usual)};

	wr_fields_write(&text, fields, record, WR_ALL_KINDS);
	wr_tables_put(tables, space, key, or_empty(tables, text.failed ? NULL : text.data));
}

void wr_tables_put_json(struct wr_tables *tables, const char *space, const char *key, json_t *value)
{
	struct wr_buffer text = {.arena = tables->arena};

	if (value != NULL)
		wr_json_write(&text, value);
	json_decref(value);
	wr_tables_put(tables, space, key, or_empty(tables, text.failed ? NULL : text.data));
}

struct wr_pair wr_tables_seek(struct wr_tables *tables, const char *space, const char *prefix,
			      const char *from, enum wr_direction direction)
{
	const char *start = wr_tables_join(tables, prefix, from);
	struct wr_store *store = tables->store;
	struct wr_pair pair = {0};

	if (tables->status == WR_OK)
		tables->status = store->backend->state_seek(&pair, store, tables->arena, space,
							    start, direction);
	if (tables->status != WR_OK || pair.key == NULL || wr_text_after(pair.key, prefix) == NULL)
		return (struct wr_pair){0};
	return pair;
}

struct wr_pair wr_tables_next(struct wr_tables *tables, const char *space, const char *prefix,
			      const char *key)
{
	const char *from = wr_tables_join(tables, key + strlen(prefix), "\x01");

	return wr_tables_seek(tables, space, prefix, from, WR_FORWARD);
}

void wr_tables_clear(struct wr_tables *tables, const char *space)
{
	if (tables->status == WR_OK)
		tables->status = tables->store->backend->state_clear(tables->store, space);
}
