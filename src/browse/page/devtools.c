#include "browse/page/devtools.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json_load.h"
#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"

#define LARGEST_MESSAGE (32 * 1024 * 1024)
#define PIECE (64 * 1024)
#define MOST_PIECES_AT_ONCE 256
#define LONGEST_POLL (50 * WR_MILLISECOND)
#define ESCAPE_LENGTH 6
#define LONGEST_METHOD 80

int wr_devtools_lose(struct wr_devtools *devtools, const char *why)
{
	if (devtools->lost == NULL)
		devtools->lost = why;
	return wr_fail(WR_UNAVAILABLE, "%s", devtools->lost);
}

int64_t wr_devtools_send(struct wr_devtools *devtools, const char *session, const char *method,
			 json_t *params)
{
	struct wr_buffer *out = &devtools->outgoing;

	out->arena = &devtools->arena;
	wr_buffer_char(out, '{');
	wr_json_put_integer(out, "id", ++devtools->last_id);
	wr_json_put_text(out, "method", method);
	wr_json_put(out, "params", params);
	wr_json_put_text(out, "sessionId", session);
	wr_buffer_add(out, "}", sizeof("}"));
	json_decref(params);
	return devtools->last_id;
}

/* The code unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at)
{
	char digits[5] = "";

	if (at[0] != '\\' || at[1] != 'u' || strnlen(at, ESCAPE_LENGTH) < ESCAPE_LENGTH)
		return -1;
	memcpy(digits, at + 2, 4);
	return strtol(digits, NULL, 16);
}

static bool is_surrogate(long unit, long first)
{
	return unit >= first && unit < first + 0x400;
}

/* A page's strings may hold NULs and lone surrogates, and ours may not. */
static void mend_escapes(char *text)
{
	static const char replacement[] = {'f', 'f', 'f', 'd'};

	while ((text = strchr(text, '\\')) != NULL && text[1] != '\0') {
		long unit = escaped_unit(text);

		if (is_surrogate(unit, 0xD800) &&
		    is_surrogate(escaped_unit(text + ESCAPE_LENGTH), 0xDC00))
			text += ESCAPE_LENGTH;
		else if (unit == 0 || is_surrogate(unit, 0xD800) || is_surrogate(unit, 0xDC00))
			memcpy(text + 2, replacement, sizeof(replacement));
		text += 2;
	}
}

static json_t *parse(char *text)
{
	json_error_t error;

	mend_escapes(text);

	json_t *message = wr_json_load(text, strlen(text), 0, &error);

	if (message == NULL && json_error_code(&error) == json_error_numeric_overflow)
		return wr_json_load(text, strlen(text), JSON_DECODE_INT_AS_REAL, &error);
	return message;
}

static bool is_unwanted(const struct wr_devtools *devtools)
{
	const char *name = wr_text_after(devtools->incoming.data, "{\"method\":\"");
	char method[LONGEST_METHOD];

	if (name == NULL)
		return false;
	snprintf(method, sizeof(method), "%.*s", (int)strcspn(name, "\""), name);
	return !devtools->wants(method);
}

/* An event that cannot be read might have told of a failure, so the listener hears of it. */
static void take_message(struct wr_devtools *devtools)
{
	json_t *message = devtools->skipping ? NULL : parse(devtools->incoming.data);
	const char *method = wr_json_text(message, "method");
	const json_t *id = wr_json_get(message, "id");

	devtools->speaker = wr_json_text(message, "sessionId");
	if (message == NULL)
		devtools->hear(devtools->context, "unreadable", NULL);
	else if (method != NULL)
		devtools->hear(devtools->context, method, wr_json_get(message, "params"));
	else if (devtools->reply == NULL && (int64_t)json_number_value(id) == devtools->awaited)
		devtools->reply = json_incref(message);
	devtools->speaker = NULL;
	json_decref(message);
}

static void feed(struct wr_devtools *devtools, const char *bytes, size_t length)
{
	struct wr_buffer *incoming = &devtools->incoming;

	incoming->arena = &devtools->arena;
	for (size_t at = 0; at < length; at++) {
		size_t size = strnlen(bytes + at, length - at);

		if (incoming->length + size > LARGEST_MESSAGE)
			devtools->skipping = true;
		if (!devtools->skipping)
			wr_buffer_add(incoming, bytes + at, size);
		at += size;
		if (at == length || wr_buffer_finish(NULL, incoming) != WR_OK)
			return;
		if (!is_unwanted(devtools))
			take_message(devtools);
		wr_buffer_truncate(incoming, 0);
		devtools->skipping = false;
	}
}

static void read_some(struct wr_devtools *devtools)
{
	char piece[PIECE];

	for (int i = 0; i < MOST_PIECES_AT_ONCE; i++) {
		ssize_t length = read(devtools->process->output, piece, sizeof(piece));

		if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
			wr_devtools_lose(devtools, "the browser has ended");
		if (length <= 0)
			return;
		feed(devtools, piece, (size_t)length);
	}
}

/* SIGPIPE is held off, since the program that this is part of may not ignore it. */
static ssize_t write_quietly(int descriptor, const char *bytes, size_t length)
{
	sigset_t broken;
	sigset_t before;

	sigemptyset(&broken);
	sigaddset(&broken, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &broken, &before);

	ssize_t written = write(descriptor, bytes, length);

	if (written < 0 && errno == EPIPE)
		sigtimedwait(&broken, NULL, &(struct timespec){0});
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return written;
}

/* A browser that has stopped reading is found out by its silence. */
static void write_some(struct wr_devtools *devtools)
{
	struct wr_buffer *out = &devtools->outgoing;
	ssize_t written = out->length > 0 && !out->failed
				  ? write_quietly(devtools->process->input, out->data, out->length)
				  : 0;

	if (written <= 0)
		return;
	memmove(out->data, out->data + written, out->length - (size_t)written);
	wr_buffer_truncate(out, out->length - (size_t)written);
}

int wr_devtools_listen(struct wr_devtools *devtools, int64_t patience)
{
	if (devtools->interrupted != NULL && devtools->interrupted())
		return wr_devtools_lose(devtools, "the run was interrupted");
	if (devtools->lost != NULL)
		return wr_devtools_lose(devtools, NULL);
	write_some(devtools);

	struct pollfd pipes[] = {
		{devtools->process->output, POLLIN},
		{devtools->process->input, POLLOUT},
	};
	int64_t wait = patience < LONGEST_POLL ? patience : LONGEST_POLL;

	if (poll(pipes, devtools->outgoing.length > 0 ? 2 : 1,
		 wait > 0 ? (int)(wait / WR_MILLISECOND) + 1 : 0) == 0 &&
	    wr_coprocess_has_exited(devtools->process))
		return wr_devtools_lose(devtools, "the browser has ended");
	read_some(devtools);
	write_some(devtools);
	if (devtools->incoming.failed || devtools->outgoing.failed)
		return wr_devtools_lose(devtools, "out of memory");
	return devtools->lost != NULL ? wr_devtools_lose(devtools, NULL) : WR_OK;
}

int wr_devtools_await(json_t **out, struct wr_devtools *devtools, struct wr_arena *arena,
		      int64_t id, int64_t deadline)
{
	int status = WR_OK;

	*out = NULL;
	devtools->awaited = id;
	while (status == WR_OK && devtools->reply == NULL && wr_time_steady() < deadline)
		status = wr_devtools_listen(devtools, deadline - wr_time_steady());

	const json_t *reply = wr_json_keep(arena, devtools->reply);
	const char *error = wr_json_text(wr_json_get(reply, "error"), "message");

	devtools->awaited = -1;
	devtools->reply = NULL;
	if (status == WR_OK && error != NULL)
		return wr_fail(WR_REFUSED, "the browser answered: %.200s", error);
	*out = wr_json_get(reply, "result");
	return status;
}

void wr_devtools_free(struct wr_devtools *devtools)
{
	json_decref(devtools->reply);
	wr_arena_free(&devtools->arena);
}
