/*
 * Cedar's values. A value is 16 bytes, is copied by assignment and never changes. It borrows its
 * text, its uid and its exact number, so those must outlive it.
 */
#ifndef WR_CEDAR_VALUE_H
#define WR_CEDAR_VALUE_H

#include <string.h>

#include "base/decimal.h"

/* Followed by a NUL, but a rule's escapes can put one inside as well. */
struct wr_cedar_text {
	const char *bytes;
	size_t length;
};

/* The name of an entity, as in Group::"support". The type includes its namespaces. */
struct wr_cedar_uid {
	struct wr_cedar_text type;
	struct wr_cedar_text id;
};

/* Each is one bit, so that a choice of kinds is their union. */
enum wr_cedar_kind {
	WR_CEDAR_ABSENT = 0, /* no value: sets and records leave it out */
	WR_CEDAR_BOOL = 1 << 0,
	WR_CEDAR_LONG = 1 << 1,
	WR_CEDAR_DECIMAL = 1 << 2,
	WR_CEDAR_EXACT = 1 << 3,
	WR_CEDAR_STRING = 1 << 4,
	WR_CEDAR_DATETIME = 1 << 5,
	WR_CEDAR_DURATION = 1 << 6,
	WR_CEDAR_IP = 1 << 7,
	WR_CEDAR_ENTITY = 1 << 8,
	WR_CEDAR_SET = 1 << 9,
	WR_CEDAR_RECORD = 1 << 10,
};

/* The most bytes in a string, items in a set or members in a record. */
#define WR_CEDAR_MAX_COUNT UINT32_MAX

/* A zeroed struct is absent. Build any other with the functions below. */
struct wr_cedar_value {
	uint16_t kind;
	bool twin; /* in a set: differs from the item before only in the kinds of its numbers */
	uint32_t count;
	union {
		int64_t integer; /* also a bool, a decimal's ten-thousandths, and milliseconds */
		const char *bytes;
		const struct wr_decimal *exact;
		const struct wr_cedar_ip *ip;
		const struct wr_cedar_uid *uid;
		const struct wr_cedar_value *items;
		const struct wr_cedar_member *members;
	};
};

struct wr_cedar_member {
	struct wr_cedar_text name;
	struct wr_cedar_value value;
};

static inline struct wr_cedar_text wr_cedar_text(const char *text)
{
	return (struct wr_cedar_text){text, strlen(text)};
}

static inline struct wr_cedar_uid wr_cedar_uid(const char *type, const char *id)
{
	return (struct wr_cedar_uid){wr_cedar_text(type), wr_cedar_text(id)};
}

static inline struct wr_cedar_member wr_cedar_member(const char *name, struct wr_cedar_value value)
{
	return (struct wr_cedar_member){wr_cedar_text(name), value};
}

static inline struct wr_cedar_value wr_cedar_bool(bool truth)
{
	return (struct wr_cedar_value){.kind = WR_CEDAR_BOOL, .integer = truth};
}

static inline struct wr_cedar_value wr_cedar_long(int64_t integer)
{
	return (struct wr_cedar_value){.kind = WR_CEDAR_LONG, .integer = integer};
}

/* Cedar counts milliseconds from 1970 UTC, where base/time.h counts microseconds. */
static inline struct wr_cedar_value wr_cedar_datetime(int64_t milliseconds)
{
	return (struct wr_cedar_value){.kind = WR_CEDAR_DATETIME, .integer = milliseconds};
}

/* Comparable with other numbers only under the option `exact_numbers`. */
static inline struct wr_cedar_value wr_cedar_exact(const struct wr_decimal *exact)
{
	return (struct wr_cedar_value){.kind = WR_CEDAR_EXACT, .exact = exact};
}

static inline struct wr_cedar_value wr_cedar_entity(const struct wr_cedar_uid *uid)
{
	return (struct wr_cedar_value){.kind = WR_CEDAR_ENTITY, .uid = uid};
}

/* `text` is UTF-8 of at most WR_CEDAR_MAX_COUNT bytes. Null gives an absent value. */
struct wr_cedar_value wr_cedar_string(const char *text);
struct wr_cedar_value wr_cedar_string_of(struct wr_cedar_text text);

/* These copy the array into the arena. Two members with one name are WR_INVALID. */
int wr_cedar_string_set(struct wr_cedar_value *out, struct wr_arena *arena,
			const char *const *texts, size_t count);
int wr_cedar_record(struct wr_cedar_value *out, struct wr_arena *arena,
		    const struct wr_cedar_member *members, size_t count);

/* These reorder the array and borrow it. */
int wr_cedar_set_in_place(struct wr_cedar_value *out, struct wr_cedar_value *items, size_t count);
int wr_cedar_record_in_place(struct wr_cedar_value *out, struct wr_cedar_member *members,
			     size_t count);

/* Null if there is no such member. Any `record` that is not one has no members. */
const struct wr_cedar_value *wr_cedar_record_get(const struct wr_cedar_value *record,
						 struct wr_cedar_text name);

#endif
