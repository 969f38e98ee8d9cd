/*
 * A refund that runs only on a warrant: propose, redeem, act, report.
 *
 *   warrant init
 *   example-refund .warrant 380
 *
 * It uses jansson to build and read JSON. Any JSON library will do.
 */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <warrant.h>

/* Calls an operation, taking over `input`. Null, after saying why, if the call failed. */
static json_t *call(struct wr_client *gate, const char *operation, json_t *input)
{
	char *request = json_dumps(input, JSON_COMPACT);
	char *answer = NULL;
	json_t *result = NULL;

	if (wr_call(&answer, gate, operation, request, NULL) == WR_OK)
		result = json_loads(answer, 0, NULL);
	else
		fprintf(stderr, "%s: %s\n", operation, wr_error_message());
	wr_free(answer);
	free(request);
	json_decref(input);
	return result;
}

static const char *text(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name));
}

/* Pays what was granted, which may be less than what was asked. */
static int pay(struct wr_client *gate, const json_t *decision)
{
	json_t *granted = json_object_get(decision, "granted");
	json_t *amount = json_object_get(granted, "amount");
	json_t *redemption = call(
		gate, "redeem",
		json_pack("{s:s, s:O}", "warrant", text(decision, "warrant"), "action", granted));

	if (redemption == NULL)
		return EXIT_FAILURE;
	json_decref(redemption);

	/* The call to a payment provider belongs here. */
	printf("refunded %s %s\n", text(amount, "value"), text(amount, "currency"));

	json_t *receipt = call(gate, "receipt",
			       json_pack("{s:s, s:s, s:O}", "id", text(decision, "id"), "status",
					 "succeeded", "action", granted));
	int result = receipt != NULL ? EXIT_SUCCESS : EXIT_FAILURE;

	json_decref(receipt);
	return result;
}

int main(int count, char **arguments)
{
	struct wr_client *gate = NULL;
	int result = EXIT_FAILURE;

	if (count != 3) {
		fprintf(stderr, "usage: example-refund STATE DOLLARS\n");
		return EXIT_FAILURE;
	}
	if (wr_open_database(&gate, arguments[1], getenv("WARRANT_DATABASE"), NULL) != WR_OK) {
		fprintf(stderr, "%s\n", wr_error_message());
		return EXIT_FAILURE;
	}

	json_t *proposal = json_pack("{s:s, s:s, s:{s:s, s:s}, s:[s]}", "actor", "support-1",
				     "action", "issue_refund", "amount", "value", arguments[2],
				     "currency", "USD", "evidenceRefs", "order:987");
	json_t *decision = call(gate, "decide", proposal);

	if (json_object_get(decision, "warrant") != NULL)
		result = pay(gate, decision);
	else if (decision != NULL)
		printf("%s: %s\n", text(decision, "decision"), text(decision, "reason"));

	json_decref(decision);
	wr_close(gate);
	return result;
}
