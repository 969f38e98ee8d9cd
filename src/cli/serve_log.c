#include "cli/serve_log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/time.h"
#include "cli/inert.h"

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

static void add_line(const char *line, size_t length)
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

void cli_serve_log_line(const char *line, size_t length)
{
	struct wr_arena arena = {0};
	struct wr_buffer inert = {.arena = &arena};
	char spelling[CLI_SPELLING_SIZE];

	if (cli_plain_length(line, length) == length) {
		add_line(line, length);
		return;
	}
	for (size_t done = 0; done < length;) {
		done += cli_spell(spelling, line + done, length - done, "");
		wr_buffer_text(&inert, spelling);
	}
	if (inert.data == NULL || inert.failed)
		lost++;
	else
		add_line(inert.data, inert.length);
	wr_arena_free(&arena);
}

void cli_serve_log(const char *message)
{
	struct wr_arena arena = {0};
	struct wr_buffer line = {.arena = &arena};

	if (is_json) {
		wr_buffer_char(&line, '{');
		wr_json_put_time(&line, "time", wr_time_now());
		wr_json_put_text(&line, "event", "message");
		wr_json_put_text(&line, "message", message);
		wr_buffer_char(&line, '}');
	} else {
		wr_buffer_printf(&line, "warrant: %s", message);
	}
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
