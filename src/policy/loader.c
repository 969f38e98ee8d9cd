#include "policy/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

WR_PRINTF(3, 0)
static void set_fault(struct wr_loader *loader, struct wr_origin origin, const char *format,
		      va_list arguments)
{
	char problem[WR_ERROR_SIZE];

	if (loader->status != WR_OK)
		return;
	vsnprintf(problem, sizeof(problem), format, arguments);
	loader->status = wr_fail(WR_INVALID, "%s:%zu: %s", origin.file, origin.line, problem);
}

void wr_load_fail(struct wr_loader *loader, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set_fault(loader, (struct wr_origin){loader->file, line}, format, arguments);
	va_end(arguments);
}

void wr_load_fail_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	set_fault(loader, origin, format, arguments);
	va_end(arguments);
}

WR_PRINTF(3, 0)
static void add_warning(struct wr_loader *loader, struct wr_origin origin, const char *format,
			va_list arguments)
{
	char problem[4 * WR_ERROR_SIZE];

	if (loader->status != WR_OK)
		return;
	vsnprintf(problem, sizeof(problem), format, arguments);

	char *warning =
		wr_arena_printf(loader->arena, "%s:%zu: %.*s", origin.file, origin.line,
				(int)wr_text_valid_length(problem, strlen(problem)), problem);

	loader->status = wr_texts_add(&loader->policy->warnings, loader->arena, warning);
}

void wr_load_warn(struct wr_loader *loader, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_warning(loader, (struct wr_origin){loader->file, line}, format, arguments);
	va_end(arguments);
}

void wr_load_warn_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_warning(loader, origin, format, arguments);
	va_end(arguments);
}

void wr_load_note(struct wr_loader *loader, size_t line, int status)
{
	if (loader->status == WR_OK && status != WR_OK)
		loader->status = wr_fail_within(status, "%s:%zu", loader->file, line);
}

int wr_load_keep_file(struct wr_loader *loader, const char *name, const char *text)
{
	loader->size += strlen(text);
	if (loader->size > WR_POLICY_MAX_SIZE)
		return wr_fail(WR_TOO_LARGE, "a policy with its other files may be at most 8 MiB");
	if (loader->files == NULL)
		loader->files = wr_json_keep(loader->arena, json_object());
	if (json_object_set_new(loader->files, name, json_string(text)) != 0)
		return wr_no_memory();
	loader->policy->source.files = loader->files;
	return WR_OK;
}

void *wr_load_array(struct wr_loader *loader, size_t count, size_t size)
{
	if (loader->status != WR_OK)
		return NULL;

	void *array = wr_arena_array(loader->arena, count, size);

	if (array == NULL)
		loader->status = wr_no_memory();
	return array;
}

struct wr_origin wr_load_origin(const struct wr_loader *loader, const struct wr_yaml *node)
{
	return (struct wr_origin){loader->file, node == NULL ? 0 : node->line};
}
