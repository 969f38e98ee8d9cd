#include "cli/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/time.h"
#include "cli/inert.h"

#define PROGRESS_DELAY (WR_SECOND / 4)

static struct {
	const char *verb;
	int64_t started;
	int64_t next;
	bool shown;
} progress;

static void clear_progress(void)
{
	if (progress.shown)
		fputs("\r\033[K", stderr);
	progress.shown = false;
}

static void show_progress(void *context, int64_t done, int64_t total)
{
	int64_t now = wr_time_steady();

	(void)context;
	if (now < progress.next)
		return;
	progress.next = now + PROGRESS_DELAY;
	clear_progress();
	progress.shown = true;

	if (total > 0)
		fprintf(stderr, "%s: %lld of %lld", progress.verb, (long long)done,
			(long long)total);
	else if (done > 0)
		fprintf(stderr, "%s: %lld", progress.verb, (long long)done);
	else
		fprintf(stderr, "%s: %lld s", progress.verb,
			(long long)((now - progress.started) / WR_SECOND));
}

struct wr_progress cli_progress(const char *verb)
{
	progress.verb = verb;
	progress.started = wr_time_steady();
	progress.next = progress.started + PROGRESS_DELAY;
	return (struct wr_progress){isatty(STDERR_FILENO) ? show_progress : NULL};
}

static void write_inert(FILE *stream, const char *text, size_t length, const char *kept)
{
	char spelling[CLI_SPELLING_SIZE];

	for (size_t done = 0; done < length;) {
		size_t plain = cli_plain_length(text + done, length - done);

		fwrite(text + done, 1, plain, stream);
		done += plain;
		if (done < length) {
			done += cli_spell(spelling, text + done, length - done, kept);
			fputs(spelling, stream);
		}
	}
}

static void make_way(FILE *stream)
{
	if (progress.shown && (stream == stderr || isatty(STDOUT_FILENO)))
		clear_progress();
}

static void write_line(FILE *stream, const char *prefix, const char *line, size_t length)
{
	make_way(stream);
	flockfile(stream);
	fputs(prefix, stream);
	write_inert(stream, line, length, "");
	fputc('\n', stream);
	funlockfile(stream);
}

WR_PRINTF(3, 0)
static void format_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
	char *line = NULL;
	int length = vasprintf(&line, format, arguments);

	if (length < 0) {
		fputs("warrant: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	write_line(stream, prefix, line, (size_t)length);
	free(line);
}

void cli_say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	format_line(stdout, "", format, arguments);
	va_end(arguments);
}

void cli_say_line(const char *line, size_t length)
{
	write_line(stdout, "", line, length);
}

void cli_say_blank(void)
{
	cli_say_line("", 0);
}

void cli_say_json(const json_t *value)
{
	struct wr_arena arena = {0};
	const char *text = "{}";

	if (wr_json_canonical(&text, &arena, value) != WR_OK)
		cli_complain("%s", wr_error_message());
	cli_say_line(text, strlen(text));
	wr_arena_free(&arena);
}

int cli_say_buffer(struct wr_buffer *line)
{
	int status = wr_buffer_finish(NULL, line);

	if (status == WR_OK)
		cli_say_line(line->data, line->length);
	wr_buffer_truncate(line, 0);
	return status;
}

int cli_say_object(struct wr_buffer *object)
{
	wr_buffer_char(object, '}');
	return cli_say_buffer(object);
}

void cli_say_indented(const char *indent, const char *text)
{
	while (*text != '\0') {
		size_t length = strcspn(text, "\n");

		write_line(stdout, indent, text, length);
		text += length + (text[length] == '\n');
	}
}

int cli_say_rows(struct wr_buffer *rows)
{
	int status = wr_buffer_finish(NULL, rows);

	if (status == WR_OK && fwrite(rows->data, 1, rows->length, stdout) < rows->length)
		status = cli_flush();
	wr_arena_free(rows->arena);
	return status;
}

void cli_say_text(const char *text)
{
	make_way(stdout);
	write_inert(stdout, text, strlen(text), "\n\t");
}

void cli_say_file(const char *text)
{
	if (isatty(STDOUT_FILENO))
		cli_say_text(text);
	else
		fputs(text, stdout);
}

void cli_complain(const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	va_start(arguments, format);
	format_line(stderr, "warrant: ", format, arguments);
	va_end(arguments);
}

/* It allocates nothing, since a door that logs a lack of memory must go on serving. */
void cli_log(const char *message)
{
	fflush(stdout);
	write_line(stderr, "warrant: ", message, strlen(message));
}

void cli_warn(const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	va_start(arguments, format);
	format_line(stderr, "warrant: warning: ", format, arguments);
	va_end(arguments);
}

void cli_warn_all(const json_t *warnings)
{
	for (size_t i = 0; i < json_array_size(warnings); i++)
		cli_warn("%s", json_string_value(json_array_get(warnings, i)));
}

void cli_warn_texts(const struct wr_texts *warnings)
{
	for (size_t i = 0; i < warnings->count; i++)
		cli_warn("%s", warnings->items[i]);
}

int cli_flush(void)
{
	if (fflush(stdout) != 0 || ferror(stdout))
		return wr_fail(WR_UNAVAILABLE, "the output cannot be written: %s", strerror(errno));
	return WR_OK;
}

void cli_end_progress(void)
{
	clear_progress();
}

const char *cli_text(const json_t *object, const char *name)
{
	const char *text = wr_json_text(object, name);

	return text != NULL ? text : "";
}

long long cli_integer(const json_t *object, const char *name)
{
	return wr_json_integer(object, name, 0);
}

const char *cli_tally(struct wr_arena *arena, json_t *totals)
{
	struct wr_buffer text = {.arena = arena};
	const char *joined = "";
	const char *name;
	json_t *total;

	json_object_foreach (totals, name, total) {
		wr_buffer_text(&text, text.length > 0 ? ", " : "");
		if (json_is_string(total))
			wr_buffer_text(&text, json_string_value(total));
		else
			wr_buffer_integer(&text, json_integer_value(total));
		wr_buffer_printf(&text, " %s", name);
	}
	wr_buffer_finish(&joined, &text);
	return joined;
}

const char *cli_join(struct wr_arena *arena, const json_t *list)
{
	struct wr_buffer text = {.arena = arena};
	const char *joined = "";

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *item = json_string_value(json_array_get(list, i));

		wr_buffer_printf(&text, "%s%s", i > 0 ? ", " : "", item != NULL ? item : "");
	}
	wr_buffer_finish(&joined, &text);
	return joined;
}

const char *cli_count(struct wr_arena *arena, int64_t count, const char *one, const char *many)
{
	const char *text =
		wr_arena_printf(arena, "%lld %s", (long long)count, count == 1 ? one : many);

	return text != NULL ? text : many;
}
