#include "reconcile/remarks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

WR_PRINTF(4, 0)
static void keep(struct wr_remarks *remarks, struct wr_texts *list, const char *place,
		 const char *format, va_list arguments)
{
	char text[WR_ERROR_SIZE];
	struct wr_buffer valid = {.arena = remarks->arena};
	const char *kept = NULL;

	vsnprintf(text, sizeof(text), format, arguments);

	/* A value that was cut short may end inside a character, and a path may be any bytes. */
	const char *rest = wr_arena_printf(remarks->arena, "%s%s", place, text);

	while (rest != NULL && *rest != '\0') {
		size_t length = wr_text_valid_length(rest, strlen(rest));

		wr_buffer_add(&valid, rest, length);
		rest += rest[length] != '\0' ? length + 1 : length;
	}
	if (rest == NULL || wr_buffer_finish(&kept, &valid) != WR_OK ||
	    wr_texts_add(list, remarks->arena, kept) != WR_OK)
		remarks->is_out_of_memory = true;
}

void wr_remark_note(struct wr_remarks *remarks, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	keep(remarks, &remarks->notes, "", format, arguments);
	va_end(arguments);
}

void wr_remark_fault(struct wr_remarks *remarks, const char *file, size_t line, const char *format,
		     ...)
{
	char place[WR_ERROR_SIZE];
	va_list arguments;

	if (++remarks->fault_count > WR_MOST_FAULTS_KEPT)
		return;
	snprintf(place, sizeof(place), "%s:%zu: ", file, line);
	va_start(arguments, format);
	keep(remarks, &remarks->faults, place, format, arguments);
	va_end(arguments);
}

int wr_remarks_status(struct wr_remarks *remarks)
{
	if (remarks->is_out_of_memory)
		return wr_no_memory();
	if (remarks->fault_count == 0)
		return WR_OK;
	if (remarks->fault_count == 1 && remarks->faults.count == 1)
		return wr_fail(WR_INVALID, "%s", remarks->faults.items[--remarks->faults.count]);
	return wr_fail(WR_INVALID, "%zu rows cannot be used%s, so nothing is reconciled",
		       remarks->fault_count,
		       remarks->fault_count > WR_MOST_FAULTS_KEPT ? " (some are above)" : "");
}
