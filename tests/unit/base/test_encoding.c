#include "unit.h"

#include "base/encoding.h"

static void base64_gives_the_vectors_of_rfc_4648(void **state UNUSED)
{
	static const char *const expected[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
					       "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
	struct wr_arena arena = {0};

	for (size_t i = 0; i < WR_COUNT(expected); i++) {
		struct wr_buffer text = {.arena = &arena};

		wr_base64_encode(&text, WR_BASE64, "foobar", i);
		assert_string_equal(text.data, expected[i]);
	}
	wr_arena_free(&arena);
}

static void any_bytes_read_back_in_both_alphabets(void **state UNUSED)
{
	struct wr_arena arena = {0};
	unsigned char bytes[100] = {0};
	uint64_t seed = 3;

	for (size_t i = 0; i < 2 * sizeof(bytes); i++) {
		enum wr_base64 alphabet = i % 2 ? WR_BASE64 : WR_BASE64_URL;
		struct wr_buffer text = {.arena = &arena};
		struct wr_buffer again = {.arena = &arena};

		bytes[i / 2] = (unsigned char)next_random(&seed);
		wr_base64_encode(&text, alphabet, bytes, i / 2);
		assert_ok(wr_base64_decode(&again, alphabet, text.data, text.length));
		assert_int_equal(again.length, i / 2);
		assert_memory_equal(again.data, bytes, i / 2);
	}
	wr_arena_free(&arena);
}

static void assert_refused(enum wr_base64 alphabet, const char *text)
{
	struct wr_arena arena = {0};
	struct wr_buffer bytes = {.arena = &arena};

	if (wr_base64_decode(&bytes, alphabet, text, strlen(text)) != WR_INVALID)
		fail_msg("\"%s\" was accepted", text);
	wr_arena_free(&arena);
}

static void base64_has_no_second_spelling(void **state UNUSED)
{
	static const char *const padded[] = {
		"Zg", "Zg=", "Zh==", "Zm9=", " Zg==", "Zm9v\n", "Zg==Zg==", "====", "-_-_", "Z"};
	static const char *const url[] = {"Zg==",     "Zh",     "+/+/", "Z",
					  "Zm9v    ", "Zm\n9v", "=",    "Z\xC3\xA9g"};

	for (size_t i = 0; i < WR_COUNT(padded); i++)
		assert_refused(WR_BASE64, padded[i]);
	for (size_t i = 0; i < WR_COUNT(url); i++)
		assert_refused(WR_BASE64_URL, url[i]);
}

static void whatever_is_read_is_written_back_the_same(void **state UNUSED)
{
	static const char characters[] = "AAQQgwZ9+/-_== \n";
	struct wr_arena arena = {0};
	size_t accepted = 0;
	uint64_t seed = 4;

	for (size_t i = 0; i < 100000; i++) {
		enum wr_base64 alphabet = i % 2 ? WR_BASE64 : WR_BASE64_URL;
		struct wr_buffer bytes = {.arena = &arena};
		struct wr_buffer again = {.arena = &arena};
		size_t length = 1 + next_random(&seed) % 9;
		char text[10] = "";

		for (size_t j = 0; j < length; j++)
			text[j] = characters[next_random(&seed) % strlen(characters)];
		if (wr_base64_decode(&bytes, alphabet, text, length) == WR_OK) {
			wr_base64_encode(&again, alphabet, bytes.data, bytes.length);
			assert_string_equal(again.data, text);
			accepted++;
		}
		wr_arena_reset(&arena);
	}
	assert_true(accepted > 1000);
	wr_arena_free(&arena);
}

static void hex_is_lower_case_and_of_exact_length(void **state UNUSED)
{
	static const char *const bad[] = {"", "00F9", "00f", "00f9a", "00f9 ", "0xf9"};
	unsigned char bytes[2];
	char text[5];

	assert_true(wr_hex_decode(bytes, 2, "a0f9"));
	assert_string_equal(wr_hex_encode(text, bytes, 2), "a0f9");
	for (size_t i = 0; i < WR_COUNT(bad); i++)
		assert_false(wr_hex_decode(bytes, 2, bad[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(base64_gives_the_vectors_of_rfc_4648),
		cmocka_unit_test(any_bytes_read_back_in_both_alphabets),
		cmocka_unit_test(base64_has_no_second_spelling),
		cmocka_unit_test(whatever_is_read_is_written_back_the_same),
		cmocka_unit_test(hex_is_lower_case_and_of_exact_length),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
