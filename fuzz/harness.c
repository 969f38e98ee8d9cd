#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/json_write.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct wr_arena arena = {0};
	struct fuzz_input input = {&arena, wr_arena_copy(&arena, data, size), size};

	REQUIRE(input.bytes != NULL);
	fuzz_one(&input);
	wr_arena_free(&arena);
	return 0;
}

void fuzz_fail(const char *property, const char *file, int line)
{
	fprintf(stderr, "%s:%d: this does not hold: %s\nThe last error was: %s\n", file, line,
		property, wr_error_message());
	abort();
}

bool fuzz_accepted(int status)
{
	if (status == WR_OK)
		return true;
	REQUIRE(status == WR_INVALID || status == WR_TOO_LARGE || status == WR_REFUSED ||
		status == WR_NOT_FOUND || status == WR_DAMAGED);
	REQUIRE(wr_error_message()[0] != '\0');
	return false;
}

bool fuzz_is_text(const struct fuzz_input *input)
{
	return wr_text_valid_length(input->bytes, input->length) == input->length;
}

static const char *take_until(const char **rest, struct wr_arena *arena, const char *divider)
{
	const char *end = strstr(*rest, divider);
	size_t length = end != NULL ? (size_t)(end - *rest) : strlen(*rest);
	const char *taken = wr_arena_copy(arena, *rest, length);

	REQUIRE(taken != NULL);
	*rest += end != NULL ? length + strlen(divider) : length;
	return taken;
}

const char *fuzz_next_part(const char **rest, struct wr_arena *arena)
{
	return take_until(rest, arena, "\n%%\n");
}

const char *fuzz_next_line(const char **rest, struct wr_arena *arena)
{
	return take_until(rest, arena, "\n");
}

json_t *fuzz_json(struct wr_arena *arena, const char *text)
{
	json_t *json = NULL;

	return fuzz_accepted(wr_json_parse(&json, arena, text, strlen(text))) ? json : NULL;
}

const char *fuzz_canonical(struct wr_arena *arena, const json_t *value)
{
	const char *text = NULL;

	REQUIRE(wr_json_canonical(&text, arena, value) == WR_OK);
	return text;
}

static void close_file(void *descriptor)
{
	close(*(int *)descriptor);
}

const char *fuzz_file(struct wr_arena *arena, const char *text)
{
	int *descriptor = wr_arena_alloc(arena, sizeof(*descriptor));

	REQUIRE(descriptor != NULL);
	*descriptor = memfd_create("input", 0);
	REQUIRE(*descriptor >= 0 && wr_arena_defer(arena, close_file, descriptor));
	REQUIRE(write(*descriptor, text, strlen(text)) == (ssize_t)strlen(text));
	return wr_arena_printf(arena, "/proc/self/fd/%d", *descriptor);
}
