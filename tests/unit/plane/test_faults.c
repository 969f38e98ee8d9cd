/* The write path with each call to the store failing in turn. */
#include "fixture.h"

static void assert_recorded_if_answered(const struct wr_call *call)
{
	struct wr_row row;

	if (call->status != WR_OK) {
		assert_int_equal(call->status, WR_UNAVAILABLE);
		assert_null(answered(call, "warrant"));
		assert_null(answered(call, "key"));
		assert_null(strstr(call->answer.data, "\"redeemed\""));
		return;
	}
	assert_ok(wr_ledger_begin(ledger, WR_READ));
	assert_ok(ledger->store->backend->row_get(&row, ledger->store, &arena,
						  call->record.entry.index));
	assert_string_equal(row.entry, call->record.text);
	wr_ledger_end(ledger);
}

/* Whether the fault struck: once it does not, every call to the store has had its turn. */
static bool survives(enum fault kind, int failing_call)
{
	const char *key = answered(run("key-create", NEW_KEY), "key");
	const struct wr_call *early = add("decide", PING, "early");

	write_batch();
	run("decide", PING);

	add("decide", PING, NULL)->key = key;

	const struct wr_call *first = batch;
	const struct wr_call *redemption = add("redeem", redemption_of(early), NULL);

	add("decide", PING, "early");
	add("decide-and-redeem", PING, "late");
	add("receipt", "{\"id\":\"d_4\",\"status\":\"unknown\",\"action\":" PONG "}", NULL);
	add("erase", "{\"id\":\"d_4\"}", NULL);

	const struct wr_call *revocation = add("key-revoke", "{\"name\":\"bot\"}", NULL);
	const struct wr_call *policy = add("policy-apply", ALLOW_PONG, NULL);

	add("decide", PONG, NULL);
	faults = (struct faults){kind, failing_call};
	write_batch();

	bool struck = faults.struck;
	bool any_failed = false;

	faults = (struct faults){0};
	for (const struct wr_call *call = first; call != NULL; call = call->next) {
		assert_recorded_if_answered(call);
		any_failed = any_failed || call->status != WR_OK;
	}
	assert_int_equal(any_failed, struck);

	/* What follows sees exactly what was answered, and nothing that was rolled back. */
	int64_t size = verified_size();
	const struct wr_call *pong = add("decide", PONG, NULL);
	const struct wr_call *again = add("redeem", redemption_of(early), NULL);
	struct wr_call *keyed = add("decide", PING, NULL);

	keyed->key = key;
	write_batch();
	assert_string_equal(answered(pong, "decision"),
			    policy->status == WR_OK ? "admit" : "block");
	assert_int_equal(again->status, redemption->status == WR_OK ? WR_REFUSED : WR_OK);
	assert_int_equal(keyed->status, revocation->status == WR_OK ? WR_UNAUTHENTICATED : WR_OK);
	assert_int_equal(verified_size(), size + 2 + (keyed->status == WR_OK));
	return struck;
}

static void a_fault_at_any_call_gives_no_unrecorded_answer_and_passes(void **state)
{
	for (int kind = 0; kind < FAULT_COUNT; kind++) {
		int failing_call = 0;

		for (bool struck = true; struck;) {
			set_up(state);
			struck = survives((enum fault)kind, ++failing_call);
			tear_down(state);
		}
		assert_true(failing_call > 30);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fault_at_any_call_gives_no_unrecorded_answer_and_passes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
