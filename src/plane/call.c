#include "plane/call.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_write.h"
#include "plane/problem.h"

struct wr_call *wr_call_new(const char *name)
{
	struct wr_call *call = calloc(1, sizeof(*call));

	if (call == NULL)
		return NULL;
	call->name = name;
	call->answer.arena = &call->arena;
	call->input = wr_json_keep(&call->arena, json_object());
	if (call->input != NULL)
		return call;
	wr_call_free(call);
	return NULL;
}

void wr_call_free(struct wr_call *call)
{
	if (call == NULL)
		return;
	wr_arena_free(&call->arena);
	free(call);
}

static void release_call(void *call)
{
	wr_call_free(call);
}

struct wr_call *wr_call_new_in(struct wr_arena *arena, const char *name)
{
	struct wr_call *call = wr_call_new(name);

	return call != NULL && wr_arena_defer(arena, release_call, call) ? call : NULL;
}

int wr_call_set(struct wr_call *call, const char *name, const char *value)
{
	if (value == NULL)
		return WR_OK;
	if (wr_text_valid_length(name, strlen(name)) < strlen(name) ||
	    wr_text_valid_length(value, strlen(value)) < strlen(value))
		return wr_fail(WR_INVALID, "\"%.80s\" is not UTF-8 text", name);
	return json_object_set_new(call->input, name, json_string(value)) == 0 ? WR_OK
									       : wr_no_memory();
}

int wr_call_read_input(struct wr_call *call, const char *text, size_t length)
{
	json_t *input = NULL;
	int status = wr_json_parse(&input, &call->arena, text, length);

	if (status != WR_OK)
		return status;
	if (!json_is_object(input))
		return wr_fail(WR_INVALID, "the input must be one JSON object");
	call->input = input;
	return WR_OK;
}

size_t wr_operation_input_limit(const struct wr_operation *operation)
{
	size_t limit = operation->handler->input_limit;

	return limit != 0 ? limit : WR_SMALL_INPUT;
}

int wr_operation_permit(const struct wr_operation *operation, enum wr_role role)
{
	if (role == WR_ROLE_OPERATOR || role == WR_ROLE_ADMIN || (operation->roles & WR_ROLE(role)))
		return WR_OK;
	return wr_fail(WR_FORBIDDEN, "a key with the role %s may not call %s", wr_role_names[role],
		       operation->name);
}

void wr_call_complete(struct wr_call *call)
{
	if (call->status != WR_OK || !call->is_incomplete)
		return;
	call->is_incomplete = false;

	int status = call->operation->handler->complete(call);

	if (status != WR_OK)
		wr_call_fail(call, status);
}

void *wr_call_request(struct wr_call *call, size_t size)
{
	call->request = wr_arena_alloc(&call->arena, size);
	return call->request;
}

const char *wr_call_author(const struct wr_call *call)
{
	return call->principal.role == WR_ROLE_OPERATOR ? NULL : call->principal.name;
}

int wr_call_permit_actor(const struct wr_call *call, const char *actor)
{
	const struct wr_principal *principal = &call->principal;

	if (principal->role == WR_ROLE_OPERATOR || wr_text_matches(principal->actors, actor))
		return WR_OK;
	return wr_fail(WR_FORBIDDEN, "the key \"%s\" acts only for actors that match \"%s\"",
		       principal->name, principal->actors);
}

int wr_call_append(struct wr_call *call, struct wr_record *record, struct wr_ledger *ledger,
		   struct wr_buffer *payload)
{
	struct wr_buffer empty = {.arena = &call->arena};
	int status = payload == NULL ? wr_payload_start(&empty) : WR_OK;

	if (status != WR_OK)
		return status;
	record->entry.role = call->principal.role;
	record->entry.by = wr_call_author(call);
	return wr_ledger_append(record, ledger, payload == NULL ? &empty : payload);
}

int wr_call_close_answer(struct wr_call *call)
{
	if (call->replayed)
		wr_json_put_bool(&call->answer, "replayed", true);
	wr_buffer_char(&call->answer, '}');
	return wr_buffer_finish(NULL, &call->answer);
}
