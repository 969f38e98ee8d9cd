/*
 * A struct as one flat JSON object, by a table of its members. Entries and the state's rows are
 * written and read this way. A struct may be of several kinds, each with its own members.
 */
#ifndef WR_LEDGER_FIELDS_H
#define WR_LEDGER_FIELDS_H

#include "base/json.h"

enum wr_field_type {
	WR_FIELD_TEXT,
	WR_FIELD_COUNT, /* an int64_t that is not negative */
	WR_FIELD_INTEGER,
	WR_FIELD_REAL,
	WR_FIELD_TIME,
	WR_FIELD_WORD, /* an enum, by its names */
	WR_FIELD_FLAG,
	WR_FIELD_TEXTS,
	WR_FIELD_OBJECT,
};

/* A set of kinds has a bit for each. This one also serves a struct that has only one kind. */
#define WR_ALL_KINDS UINT64_MAX

struct wr_field {
	const char *name;
	enum wr_field_type type;
	size_t offset;
	uint64_t required_in;
	uint64_t optional_in; /* and left out if it is zero, false, null or empty */
	const char *const *words;
};

/* In the order of their names, which makes the encoding canonical. */
struct wr_field_table {
	const struct wr_field *items;
	size_t count;
	size_t size; /* of the struct */
};

void wr_fields_write(struct wr_buffer *out, const struct wr_field_table *fields, const void *record,
		     uint64_t kind);

/* Copies the members that the kind has, and zeroes the others. */
void wr_fields_copy(void *out, const struct wr_field_table *fields, const void *record,
		    uint64_t kind);

/* WR_DAMAGED, naming the member, unless each is as the kind needs it. Others are skipped. */
int wr_fields_read(void *out, struct wr_arena *arena, const struct wr_field_table *fields,
		   const json_t *object, uint64_t kind);

/*
 * fields_scan.c: reads the usual text without building a tree. That is what wr_fields_write() gives
 * when there is no object, escape or non-ASCII character. It gives the kinds for which
 * wr_fields_read() would read the same, so with none, the caller must parse the text and use that.
 */
uint64_t wr_fields_scan(void *out, struct wr_arena *arena, const struct wr_field_table *fields,
			const char *text);

#endif
