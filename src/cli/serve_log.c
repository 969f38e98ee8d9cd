#include "cli/serve_log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"

#define PAGE_SIZE (512 * 1024)
#define REST (5 * WR_MILLISECOND) /* between writes, so that one serves many requests */
#define DRAIN_PATIENCE (2 * WR_SECOND)

struct page {
	size_t length;
	char text[PAGE_SIZE];
};

/* One page fills while the other is written. */
static struct page pages[2];
static struct page *filling = &pages[0];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_text = PTHREAD_COND_INITIALIZER;
static atomic_size_t unwritten;
static _Atomic int64_t lost;
static bool is_json;

/* Returns how many of the bytes went out. */
static size_t write_all(const char *text, size_t length)
{
	size_t written = 0;

	while (written < length) {
		ssize_t count = write(STDERR_FILENO, text + written, length - written);

		if (count > 0)
			written += (size_t)count;
		else if (count < 0 && errno == EAGAIN)
			poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, -1);
		else if (count == 0 || errno != EINTR)
			break;
	}
	return written;
}

/* A line that a full disk cut short is ended first, so that it does not spoil the next one. */
static void write_page(const struct page *page, bool *is_torn)
{
	if (*is_torn)
		*is_torn = write_all("\n", 1) == 0;

	size_t written = *is_torn ? 0 : write_all(page->text, page->length);

	if (written > 0)
		*is_torn = page->text[written - 1] != '\n';
	for (size_t i = written; i < page->length; i++)
		lost += page->text[i] == '\n';
}

static struct page *take_page(void)
{
	pthread_mutex_lock(&lock);
	while (filling->length == 0)
		pthread_cond_wait(&has_text, &lock);

	struct page *page = filling;

	filling = page == &pages[0] ? &pages[1] : &pages[0];
	filling->length = 0;
	pthread_mutex_unlock(&lock);
	return page;
}

/* It may be stuck in a write for good, so nothing joins it: it ends with the process. */
static void *write_pages(void *context)
{
	bool is_torn = false;

	for (;;) {
		const struct page *page = take_page();

		write_page(page, &is_torn);
		unwritten -= page->length;
		wr_time_sleep(REST);
	}
	return context;
}

int cli_serve_log_start(bool as_json)
{
	pthread_t writer;
	int error = pthread_create(&writer, NULL, write_pages, NULL);

	is_json = as_json;
	if (error != 0)
		return wr_fail(WR_UNAVAILABLE, "a thread cannot be started: %s", strerror(error));
	pthread_detach(writer);
	return WR_OK;
}

void cli_serve_log_line(const char *line, size_t length)
{
	pthread_mutex_lock(&lock);
	if (length < PAGE_SIZE - filling->length) {
		memcpy(filling->text + filling->length, line, length);
		filling->length += length;
		filling->text[filling->length++] = '\n';
		unwritten += length + 1;
	} else {
		lost++;
	}
	pthread_mutex_unlock(&lock);
	pthread_cond_signal(&has_text);
}

/* Escapes what a terminal would act on or hide, in a way that means the same inside JSON. */
static void add_inert(struct wr_buffer *out, const char *text)
{
	while (*text != '\0') {
		utf8proc_int32_t code = 0;
		utf8proc_ssize_t width =
			utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);

		if (width > 0 && wr_character_is_visible(code))
			wr_buffer_add(out, text, (size_t)width);
		else
			wr_buffer_printf(out, "\\u%04x",
					 width > 0 && code <= 0xFFFF ? (unsigned)code : 0xFFFDU);
		text += width > 0 ? width : 1;
	}
}

void cli_serve_log(const char *message)
{
	struct wr_arena arena = {0};
	struct wr_buffer plain = {.arena = &arena};
	struct wr_buffer line = {.arena = &arena};

	if (is_json) {
		wr_buffer_char(&plain, '{');
		wr_json_put_time(&plain, "time", wr_time_now());
		wr_json_put_text(&plain, "event", "message");
		wr_json_put_text(&plain, "message", message);
		wr_buffer_char(&plain, '}');
	} else {
		wr_buffer_printf(&plain, "warrant: %s", message);
	}
	if (!plain.failed)
		add_inert(&line, plain.data);
	if (line.data == NULL || line.failed)
		lost++;
	else
		cli_serve_log_line(line.data, line.length);
	wr_arena_free(&arena);
}

int64_t cli_serve_log_lost(void)
{
	return lost;
}

void cli_serve_log_drain(void)
{
	int64_t deadline = wr_time_steady() + DRAIN_PATIENCE;

	while (unwritten > 0 && wr_time_steady() < deadline)
		wr_time_sleep(WR_MILLISECOND);
}
