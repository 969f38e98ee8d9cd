/*
 * Text or bytes that grow inside an arena. Start one as `{.arena = arena}`. One that is also given
 * an array as `data`, and its size as `capacity`, moves to the arena only if it outgrows that.
 *
 * Appending never reports failure. A buffer that ran out of memory ignores what follows, and
 * wr_buffer_finish() says so, which leaves one check at the end of a run of appends.
 */
#ifndef WR_BASE_BUFFER_H
#define WR_BASE_BUFFER_H

#include "base/arena.h"

struct wr_buffer {
	struct wr_arena *arena;
	char *data; /* NUL-terminated once anything has been appended */
	size_t length;
	size_t capacity;
	bool failed;
};

/* Makes room for `length` more bytes and a NUL. False if the buffer has failed. */
bool wr_buffer_reserve(struct wr_buffer *buffer, size_t length);

/* Appends `length` bytes for the caller to fill, with room for a NUL. Null on failure. */
static inline char *wr_buffer_grow(struct wr_buffer *buffer, size_t length)
{
	bool has_room = !buffer->failed && length < buffer->capacity - buffer->length;

	if (!has_room && !wr_buffer_reserve(buffer, length))
		return NULL;

	char *start = buffer->data + buffer->length;

	buffer->length += length;
	start[length] = '\0';
	return start;
}

static inline void wr_buffer_char(struct wr_buffer *buffer, char character)
{
	char *start = wr_buffer_grow(buffer, 1);

	if (start != NULL)
		*start = character;
}

void wr_buffer_add(struct wr_buffer *buffer, const void *bytes, size_t length);
void wr_buffer_text(struct wr_buffer *buffer, const char *text);
void wr_buffer_integer(struct wr_buffer *buffer, int64_t value);
void wr_buffer_printf(struct wr_buffer *buffer, const char *format, ...) WR_PRINTF(2, 3);

/* Keeps the first `length` bytes. */
void wr_buffer_truncate(struct wr_buffer *buffer, size_t length);

/* WR_OK, with `data` never null, or WR_NO_MEMORY. `out` receives `data` unless it is null. */
int wr_buffer_finish(const char **out, struct wr_buffer *buffer);

#endif
