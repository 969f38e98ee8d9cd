#include "doctor/checkup.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/time.h"

const char *const wr_health_names[] = {"ok", "warn", "fail", "skip", NULL};

void wr_checkup_note(struct wr_checkup *checkup, const char *check, enum wr_health health,
		     const char *advice, const char *format, ...)
{
	char text[2 * WR_ERROR_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	/* A path need not be UTF-8, and the report must be. */
	size_t length = strlen(text);

	for (size_t at = 0; (at += wr_text_valid_length(text + at, length - at)) < length;)
		text[at] = '?';

	const char *detail = wr_arena_string(checkup->arena, text);
	struct wr_symptom *symptoms = wr_arena_extend(checkup->arena, checkup->symptoms,
						      checkup->count, sizeof(*symptoms));

	if (detail == NULL || symptoms == NULL) {
		checkup->status = wr_no_memory();
		return;
	}
	symptoms[checkup->count++] =
		(struct wr_symptom){check, checkup->tenant, health, detail, advice};
	checkup->symptoms = symptoms;
}

int64_t wr_checkup_now(const struct wr_checkup *checkup)
{
	return wr_time_now() + checkup->skew;
}

static int run(json_t **out, struct wr_call *call, struct wr_arena *arena, struct wr_client *client)
{
	const struct wr_buffer *answer = &call->answer;
	int status = client->run(client, &call, 1);

	if (status != WR_OK)
		return status;
	if (call->operation->handler->form == WR_FORM_JSON)
		return wr_json_parse(out, arena, answer->data, answer->length);
	*out = wr_json_keep(arena, json_stringn(answer->data, answer->length));
	return *out != NULL ? WR_OK : wr_no_memory();
}

static const char *advice_for(int status)
{
	if (status == WR_UNAUTHENTICATED)
		return "Put a live key in WARRANT_KEY; `warrant key create` makes one";
	if (status == WR_DAMAGED)
		return "Run `warrant verify` beside the state";
	return "Mend that, and run `warrant doctor` again";
}

json_t *wr_checkup_call(struct wr_checkup *checkup, const char *check, struct wr_client *client,
			const char *operation, json_t *input)
{
	struct wr_call *call = wr_call_new(operation);
	json_t *answer = NULL;
	int status;

	if (call == NULL || input == NULL) {
		status = wr_no_memory();
	} else {
		call->input = input;
		status = run(&answer, call, checkup->arena, client);
	}
	if (status == WR_FORBIDDEN)
		wr_checkup_note(checkup, check, WR_UNCHECKED, NULL, "%s", wr_error_message());
	else if (status != WR_OK)
		wr_checkup_note(checkup, check, WR_FAILING, advice_for(status), "%s",
				wr_error_message());
	wr_call_free(call);
	json_decref(input);
	return status == WR_OK ? answer : NULL;
}

void wr_checkup_triggers(struct wr_checkup *checkup, const char *missing)
{
	if (missing == NULL)
		wr_checkup_note(checkup, "triggers", WR_HEALTHY, NULL,
				"the database refuses to change or delete an entry");
	else
		wr_checkup_note(
			checkup, "triggers", WR_FAILING,
			"Someone has altered the database. Run `warrant verify --checkpoint FILE`",
			"these are gone or turned off: %s", missing);
}
