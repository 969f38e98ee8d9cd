/*
 * When jansson 2.14 cannot grow its buffer for a token, it drops a byte and goes on. It then gives
 * a different text, reads past the buffer, or aborts (github.com/akheron/jansson/issues/362). So a
 * parse never sees a failed allocation: the allocator jumps out of it, and its blocks are freed.
 */
#include "base/json_load.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>

#define FIRST_CAPACITY 64

/* No block is freed until the parse ends, so each is listed once. */
static _Thread_local struct parse {
	jmp_buf *escape; /* null outside a parse */
	void **blocks;
	size_t count;
	size_t capacity;
	void *unwanted; /* a chain through the first bytes of each block that jansson has let go */
} parse;

/* A program that embeds the library may have its own. */
static json_malloc_t plain_malloc;
static json_free_t plain_free;

static bool make_room(void)
{
	if (parse.count < parse.capacity)
		return true;

	size_t capacity = parse.capacity > 0 ? 2 * parse.capacity : FIRST_CAPACITY;
	void **blocks = realloc(parse.blocks, capacity * sizeof(*blocks));

	if (blocks == NULL)
		return false;
	parse.blocks = blocks;
	parse.capacity = capacity;
	return true;
}

static void *allocate(size_t size)
{
	if (parse.escape == NULL)
		return plain_malloc(size);

	size_t linkable = size > sizeof(void *) ? size : sizeof(void *);
	void *block = make_room() ? plain_malloc(linkable) : NULL;

	if (block == NULL)
		longjmp(*parse.escape, 1);
	parse.blocks[parse.count++] = block;
	return block;
}

static void let_go(void *block)
{
	if (parse.escape == NULL) {
		plain_free(block);
		return;
	}
	*(void **)block = parse.unwanted;
	parse.unwanted = block;
}

__attribute__((constructor)) static void install(void)
{
	json_get_alloc_funcs(&plain_malloc, &plain_free);
	json_set_alloc_funcs(allocate, let_go);
}

/* jansson may outlive this library in a process. */
__attribute__((destructor)) static void uninstall(void)
{
	json_set_alloc_funcs(plain_malloc, plain_free);
}

static void finish(void)
{
	while (parse.unwanted != NULL) {
		void *block = parse.unwanted;

		parse.unwanted = *(void **)block;
		plain_free(block);
	}
	free(parse.blocks);
	parse = (struct parse){0};
}

static void abandon(json_error_t *error)
{
	for (size_t i = 0; i < parse.count; i++)
		plain_free(parse.blocks[i]);
	parse.unwanted = NULL;
	finish();
	if (error == NULL)
		return;

	/* json_error_code() reads the last byte. */
	*error = (json_error_t){.text = "out of memory"};
	error->text[JSON_ERROR_TEXT_LENGTH - 1] = json_error_out_of_memory;
}

json_t *wr_json_load(const char *text, size_t length, size_t flags, json_error_t *error)
{
	jmp_buf escape;

	if (setjmp(escape) != 0) {
		abandon(error);
		return NULL;
	}
	parse.escape = &escape;

	json_t *value = json_loadb(text, length, flags, error);

	finish();
	return value;
}
