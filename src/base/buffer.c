#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FIRST_CAPACITY 512

static bool make_room(struct wr_buffer *buffer, size_t length)
{
	if (length > SIZE_MAX / 4 - buffer->length)
		return false;

	size_t capacity = buffer->capacity == 0 ? FIRST_CAPACITY : buffer->capacity * 2;

	if (capacity <= buffer->length + length)
		capacity = buffer->length + length + FIRST_CAPACITY;

	char *data = wr_arena_resize(buffer->arena, buffer->data, buffer->length, capacity);

	if (data == NULL)
		return false;
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

bool wr_buffer_reserve(struct wr_buffer *buffer, size_t length)
{
	if (!buffer->failed && length >= buffer->capacity - buffer->length)
		buffer->failed = !make_room(buffer, length);
	return !buffer->failed;
}

void wr_buffer_add(struct wr_buffer *buffer, const void *bytes, size_t length)
{
	char *start = wr_buffer_grow(buffer, length);

	if (start != NULL && length > 0)
		memcpy(start, bytes, length);
}

void wr_buffer_text(struct wr_buffer *buffer, const char *text)
{
	wr_buffer_add(buffer, text, strlen(text));
}

void wr_buffer_integer(struct wr_buffer *buffer, int64_t value)
{
	char text[sizeof("-9223372036854775808")];
	size_t start = sizeof(text);
	uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;

	do {
		text[--start] = (char)('0' + rest % 10);
		rest /= 10;
	} while (rest > 0);
	if (value < 0)
		text[--start] = '-';
	wr_buffer_add(buffer, text + start, sizeof(text) - start);
}

void wr_buffer_printf(struct wr_buffer *buffer, const char *format, ...)
{
	char small[128];
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(small, sizeof(small), format, arguments);
	va_end(arguments);

	if (length < 0) {
		buffer->failed = true;
		return;
	}
	if ((size_t)length < sizeof(small)) {
		wr_buffer_add(buffer, small, (size_t)length);
		return;
	}

	char *start = wr_buffer_grow(buffer, (size_t)length);

	if (start == NULL)
		return;
	va_start(arguments, format);
	vsnprintf(start, (size_t)length + 1, format, arguments);
	va_end(arguments);
}

void wr_buffer_truncate(struct wr_buffer *buffer, size_t length)
{
	if (length >= buffer->length)
		return;
	buffer->length = length;
	buffer->data[length] = '\0';
}

int wr_buffer_finish(const char **out, struct wr_buffer *buffer)
{
	if (wr_buffer_grow(buffer, 0) == NULL)
		return wr_no_memory();
	if (out != NULL)
		*out = buffer->data;
	return WR_OK;
}
