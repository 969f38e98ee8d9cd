#include "gate/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const wr_guard_family wr_guard_families[] = {
	wr_claim_guards,   wr_money_guards,
	wr_data_guards,    wr_authority_guards,
	wr_message_guards, wr_operation_guards,
	wr_chain_guards,   wr_imported_guards,
	wr_loop_guards,    NULL,
};

void wr_measure_by_guards(struct wr_case *c)
{
	for (size_t i = 0; i < c->tool->guards.count; i++) {
		const struct wr_guard *guard = &c->tool->guards.items[i];

		if (guard->kind->measure != NULL)
			guard->kind->measure(c, guard);
	}
}

void wr_check_guards(struct wr_case *c)
{
	for (size_t i = 0; i < c->tool->guards.count; i++) {
		const struct wr_guard *guard = &c->tool->guards.items[i];

		if (guard->kind->check != NULL)
			guard->kind->check(c, guard);
	}
}

void wr_guard_raise(struct wr_case *c, const struct wr_guard *guard, struct wr_finding finding)
{
	finding.origin = guard->origin;
	finding.name = guard->kind->name;
	wr_case_raise(c, finding);
}

const char *wr_case_printf(struct wr_case *c, const char *format, ...)
{
	char text[WR_ERROR_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	/* A precision or the buffer's end may have cut a character in two. */
	const char *copy = wr_arena_copy(c->arena, text, wr_text_valid_length(text, strlen(text)));

	c->out_of_memory = c->out_of_memory || copy == NULL;
	return copy != NULL ? copy : "";
}
