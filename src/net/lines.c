#include "net/lines.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/time.h"

#define MOMENT_MILLISECONDS 100

static void gather(struct wr_line_reader *reader, const char *bytes, size_t length)
{
	if (reader->skipping)
		return;
	reader->line.arena = &reader->arena;
	reader->skipping = length > reader->limit - reader->line.length;
	if (!reader->skipping)
		wr_buffer_add(&reader->line, bytes, length);
	reader->skipping = reader->skipping || reader->line.failed;
	if (reader->skipping)
		reader->take(reader->context, NULL, 0);
}

static void end_line(struct wr_line_reader *reader)
{
	struct wr_buffer *line = &reader->line;

	if (line->length > 0 && line->data[line->length - 1] == '\r')
		wr_buffer_truncate(line, line->length - 1);
	if (!reader->skipping)
		reader->take(reader->context, line->length > 0 ? line->data : "", line->length);
	wr_arena_reset(&reader->arena);
	*line = (struct wr_buffer){0};
	reader->skipping = false;
}

void wr_line_reader_feed(struct wr_line_reader *reader, const char *bytes, size_t length)
{
	while (length > 0) {
		const char *end = memchr(bytes, '\n', length);

		if (end == NULL) {
			gather(reader, bytes, length);
			return;
		}

		size_t part = (size_t)(end - bytes);

		gather(reader, bytes, part);
		end_line(reader);
		bytes += part + 1;
		length -= part + 1;
	}
}

bool wr_line_reader_pull(struct wr_line_reader *reader, int descriptor)
{
	struct pollfd readable = {descriptor, POLLIN};
	char bytes[16 * 1024];

	if (poll(&readable, 1, MOMENT_MILLISECONDS) <= 0)
		return true;

	ssize_t length = read(descriptor, bytes, sizeof(bytes));

	if (length < 0)
		return errno == EINTR || errno == EAGAIN;
	if (length == 0 && reader->line.length > 0)
		end_line(reader);
	wr_line_reader_feed(reader, bytes, (size_t)length);
	return length > 0;
}

void wr_line_reader_free(struct wr_line_reader *reader)
{
	wr_arena_free(&reader->arena);
}

/* In one write where it fits, since each one wakes the reader. */
bool wr_line_write(int descriptor, const char *text, int64_t patience)
{
	struct pollfd writable = {descriptor, POLLOUT};
	int milliseconds = patience > 0 ? (int)(patience / WR_MILLISECOND) : -1;
	size_t length = strlen(text);

	for (size_t done = 0; done <= length;) {
		const struct iovec rest[] = {{(char *)text + done, length - done}, {"\n", 1}};
		ssize_t written = writev(descriptor, rest, 2);

		if (written >= 0)
			done += (size_t)written;
		else if ((errno != EAGAIN && errno != EINTR) ||
			 poll(&writable, 1, milliseconds) == 0)
			return false;
	}
	return true;
}
