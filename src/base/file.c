#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define CHUNK_SIZE (64 * 1024)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void release(void *file)
{
	close(((struct wr_file *)file)->descriptor);
}

static void release_bytes(void *file)
{
	free(((struct wr_file *)file)->bytes.data);
}

/* Growing inside the arena would keep every earlier copy, and so take four times the size. */
static bool make_room(struct wr_buffer *bytes)
{
	size_t capacity = bytes->length + bytes->length / 4 + CHUNK_SIZE + 1;

	if (bytes->capacity - bytes->length > CHUNK_SIZE)
		return true;

	char *data = realloc(bytes->data, capacity);

	if (data == NULL)
		return false;
	bytes->data = data;
	bytes->capacity = capacity;
	return true;
}

/* A pipe may deliver the mark in pieces. */
static int skip_byte_order_mark(struct wr_file *file)
{
	const size_t length = strlen(BYTE_ORDER_MARK);
	int status = wr_file_fill(file);

	while (status == WR_OK && !file->ended && file->bytes.length < length &&
	       wr_text_after(BYTE_ORDER_MARK, file->bytes.data) != NULL)
		status = wr_file_fill(file);
	if (status == WR_OK && wr_text_after(file->bytes.data, BYTE_ORDER_MARK) != NULL)
		file->start = length;
	return status;
}

int wr_file_open(struct wr_file **out, struct wr_arena *arena, const char *path)
{
	struct wr_file *file = wr_arena_alloc(arena, sizeof(*file));

	if (file == NULL)
		return wr_no_memory();
	*file = (struct wr_file){"stdin", STDIN_FILENO, .bytes = {.arena = arena}, .line = 1};
	if (!wr_arena_defer(arena, release_bytes, file))
		return wr_no_memory();

	if (strcmp(path, "-") != 0) {
		file->name = path;
		file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
		if (file->descriptor < 0)
			return wr_fail(WR_INVALID, "%s: %s", path, strerror(errno));
		if (!wr_arena_defer(arena, release, file))
			return wr_no_memory();
	}

	int status = skip_byte_order_mark(file);

	if (status == WR_OK)
		*out = file;
	return status;
}

int wr_file_fill(struct wr_file *file)
{
	size_t kept = file->bytes.length - file->start;
	ssize_t count;

	if (file->start > 0) {
		memmove(file->bytes.data, file->bytes.data + file->start, kept);
		wr_buffer_truncate(&file->bytes, kept);
		file->start = 0;
	}

	char *space = make_room(&file->bytes) ? wr_buffer_grow(&file->bytes, CHUNK_SIZE) : NULL;

	if (space == NULL)
		return wr_fail(WR_NO_MEMORY, "%s: out of memory", file->name);
	do {
		count = read(file->descriptor, space, CHUNK_SIZE);
	} while (count < 0 && errno == EINTR);

	wr_buffer_truncate(&file->bytes, kept + (count > 0 ? (size_t)count : 0));
	if (count < 0)
		return wr_fail(WR_INVALID, "%s: %s", file->name, strerror(errno));
	file->ended = count == 0;
	return WR_OK;
}

bool wr_file_is_ready(const struct wr_file *file)
{
	struct pollfd input = {.fd = file->descriptor, .events = POLLIN};

	return file->ended || poll(&input, 1, 0) > 0;
}

void wr_file_consume(struct wr_file *file, size_t length)
{
	file->line += wr_text_line_at(file->bytes.data + file->start, length) - 1;
	file->start += length;
}

int wr_file_next_line(const char **out, size_t *length, struct wr_file *file, size_t limit)
{
	for (size_t searched = 0;;) {
		const char *line = file->bytes.data + file->start;
		size_t available = file->bytes.length - file->start;
		const char *end = memchr(line + searched, '\n', available - searched);

		if (end != NULL || file->ended) {
			*out = available == 0 ? NULL : line;
			*length = end != NULL ? (size_t)(end - line) : available;
			file->start += *length + (end != NULL ? 1 : 0);
			file->line++;
			return WR_OK;
		}
		if (available > limit) {
			return wr_fail(WR_TOO_LARGE, "%s:%zu: the line is longer than %zu bytes",
				       file->name, file->line, limit);
		}
		searched = available;

		int status = wr_file_fill(file);

		if (status != WR_OK)
			return status;
	}
}

static bool may_fit(const struct wr_file *file, size_t limit)
{
	struct stat facts;

	return file->bytes.length <= limit &&
	       (fstat(file->descriptor, &facts) != 0 || (uint64_t)facts.st_size <= limit);
}

int wr_file_read_text(const char **out, struct wr_arena *arena, const char *path, size_t limit)
{
	struct wr_file *file = NULL;
	int status = wr_file_open(&file, arena, path);

	while (status == WR_OK && !file->ended && may_fit(file, limit))
		status = wr_file_fill(file);
	if (status != WR_OK)
		return status;

	const char *text = file->bytes.data + file->start;
	size_t length = file->bytes.length - file->start;

	if (!file->ended)
		return wr_fail(WR_TOO_LARGE, "%s: the file is larger than %zu bytes", file->name,
			       limit);

	size_t valid = wr_text_valid_length(text, length);

	if (valid < length) {
		return wr_fail(WR_INVALID, "%s:%zu: not UTF-8 text; save the file as UTF-8",
			       file->name, wr_text_line_at(text, valid));
	}
	*out = text;
	return WR_OK;
}
