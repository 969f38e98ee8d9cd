/* Calls that share a transaction: later ones see earlier ones, and each fails alone. */
#include "fixture.h"

#include "base/encoding.h"

static void a_policy_governs_the_calls_after_it(UNUSED void **state)
{
	const struct wr_call *before = add("decide", PONG, NULL);

	add("policy-apply", ALLOW_PONG, NULL);

	const struct wr_call *between = add("decide", PONG, NULL);

	add("policy-apply", ALLOW_PING, NULL);

	const struct wr_call *after = add("decide", PONG, NULL);

	write_batch();
	assert_string_equal(answered(before, "decision"), "block");
	assert_string_equal(answered(between, "decision"), "admit");
	assert_string_equal(answered(after, "decision"), "block");
	assert_int_equal(verified_size(), 7);
}

static void a_key_works_between_its_creation_and_its_revocation(UNUSED void **state)
{
	struct wr_hash secret;
	char hex[WR_HASH_HEX_SIZE];

	/* A key follows from its entry's index and time. A head ahead of the clock fixes the time.
	 */
	ledger->trusted.time *= 2;
	wr_keyring_secret(&secret, &ledger->keyring, "key", 2, ledger->trusted.time + 1);

	const char *key =
		wr_arena_printf(&arena, "wk_default_%s", wr_hex_encode(hex, secret.bytes, 24));
	struct wr_call *before = add("decide", PING, NULL);
	const struct wr_call *creation = add("key-create", NEW_KEY, NULL);
	struct wr_call *between = add("decide", PING, NULL);

	add("key-revoke", "{\"name\":\"bot\"}", NULL);

	struct wr_call *after = add("decide", PING, NULL);

	before->key = between->key = after->key = key;
	write_batch();
	assert_string_equal(answered(creation, "key"), key);
	assert_int_equal(before->status, WR_UNAUTHENTICATED);
	assert_non_null(answered(between, "warrant"));
	assert_int_equal(after->status, WR_UNAUTHENTICATED);
}

static void the_same_warrant_twice_is_spent_once(UNUSED void **state)
{
	const char *input = redemption_of(run("decide", PING));
	const struct wr_call *first = add("redeem", input, NULL);
	const struct wr_call *second = add("redeem", input, NULL);

	write_batch();
	assert_contains(first->answer.data, "\"redeemed\":true");
	assert_contains(second->answer.data, "already-redeemed");
	assert_int_equal(verified_size(), 5);
}

static void a_cancellation_voids_the_redemption_after_it(UNUSED void **state)
{
	const char *input = redemption_of(run("decide", PING));

	add("cancel", "{\"id\":\"d_2\"}", NULL);

	const struct wr_call *redemption = add("redeem", input, NULL);

	write_batch();
	assert_contains(redemption->answer.data, "[\"void\"]");
}

static void the_same_idempotency_key_gives_one_entry_and_one_warrant(UNUSED void **state)
{
	const struct wr_call *first = add("decide", PING, "once");
	const struct wr_call *repeat = add("decide", PING, "once");
	const struct wr_call *other = add("decide", PONG, "once");

	run("decide", PING);
	run("decide", PING);

	const struct wr_call *later = add("decide", PING, "once");

	write_batch();
	assert_true(!first->replayed && repeat->replayed && later->replayed);
	assert_string_equal(answered(repeat, "warrant"), answered(first, "warrant"));
	assert_string_equal(answered(later, "warrant"), answered(first, "warrant"));
	assert_int_equal(other->status, WR_KEY_REUSED);
	assert_int_equal(verified_size(), 5);
}

static void a_bad_call_does_not_fail_its_neighbours(UNUSED void **state)
{
	const struct wr_call *before = add("decide", PING, NULL);
	const struct wr_call *unknown = add("cancel", "{\"id\":\"d_99\"}", NULL);
	const struct wr_call *forged =
		add("redeem", "{\"warrant\":\"x\",\"action\":" PING "}", NULL);
	const struct wr_call *after = add("decide", PING, NULL);

	write_batch();
	assert_int_equal(unknown->status, WR_NOT_FOUND);
	assert_int_equal(forged->status, WR_REFUSED);
	run("redeem", redemption_of(before));
	run("redeem", redemption_of(after));
	assert_int_equal(verified_size(), 6);
}

static void a_call_that_depends_on_a_failed_one_is_not_run(UNUSED void **state)
{
	const struct wr_call *failed = add("cancel", "{\"id\":\"d_99\"}", NULL);
	struct wr_call *dependent = add("decide", PING, NULL);

	dependent->after = failed;
	write_batch();
	assert_int_equal(dependent->status, WR_REFUSED);
	assert_int_equal(verified_size(), 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_policy_governs_the_calls_after_it, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_key_works_between_its_creation_and_its_revocation,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(the_same_warrant_twice_is_spent_once, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_cancellation_voids_the_redemption_after_it,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			the_same_idempotency_key_gives_one_entry_and_one_warrant, set_up,
			tear_down),
		cmocka_unit_test_setup_teardown(a_bad_call_does_not_fail_its_neighbours, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_call_that_depends_on_a_failed_one_is_not_run,
						set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
