#include "unit.h"

#include <stdbool.h>

#include "base/json_load.h"

static const size_t flag_sets[] = {
	0,
	JSON_REJECT_DUPLICATES,
	JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL,
	JSON_DECODE_ANY,
};

static const char *const samples[] = {
	"{\"actor\":\"a\",\"args\":{\"n\":[1,-0,2.5e-3,1E+2,true,false,null]},\"actop\":{}}",
	" [ \"\\u00e9\\ud83d\\ude00\\n\\\\\\\"\\/\\b\\f\\r\\t\" , \"\xC3\xA9\xF0\x9F\x98\x80\" "
	"]\r\n",
	"{\"\\u0061\":1,\"b\":\"\\u0001\",\"\\u0010\":[[],{}],\"\":0}",
	"[9223372036854775807,-9223372036854775808,1e308,4e-324,0."
	"10000000000000000000000000000001]",
	"\"\\uDBFF\\uDFFF\xEF\xBF\xBF\xED\x9F\xBF\"",
};

/* The text gets a block of its own size, so that the sanitizer sees any read past its end. */
static bool agrees_and_accepts(const char *text, size_t length, size_t flags)
{
	char *exact = malloc(length > 0 ? length : 1);

	assert_non_null(exact);
	memcpy(exact, text, length);

	json_error_t error;
	json_t *ours = wr_json_load(exact, length, flags, &error);
	/* jansson takes a NUL byte after a number or a word for nothing at all. */
	json_t *theirs =
		memchr(text, '\0', length) == NULL ? json_loadb(exact, length, flags, NULL) : NULL;
	bool is_accepted = ours != NULL;

	if (ours != theirs && !json_equal(ours, theirs))
		fail_msg("the parsers differ with flags %zu on: %.*s", flags, (int)length, text);
	assert_true(is_accepted || json_error_code(&error) != json_error_out_of_memory);
	json_decref(ours);
	json_decref(theirs);
	free(exact);
	return is_accepted;
}

static size_t mutate(char *text, size_t length, uint64_t *seed)
{
	static const char bytes[] =
		"\"\\{}[],:.-+eEuabdD0189cf \n\t\x7F\x80\xA0\xBF\xC0\xED\xF4\xFF";
	size_t place = next_random(seed) % length;
	char byte = bytes[next_random(seed) % sizeof(bytes)];

	switch (next_random(seed) % 3) {
	case 0:
		text[place] = byte;
		return length;
	case 1:
		memmove(text + place + 1, text + place, length - place);
		text[place] = byte;
		return length + 1;
	default:
		memmove(text + place, text + place + 1, length - place - 1);
		return length - 1;
	}
}

static void it_reads_what_jansson_reads_and_nothing_else(void **state UNUSED)
{
	const size_t rounds = 60000;
	size_t accepted = 0;
	uint64_t seed = 10;

	for (size_t round = 0; round < rounds; round++) {
		const char *sample = samples[round % WR_COUNT(samples)];
		size_t length = strlen(sample);
		char text[128];

		memcpy(text, sample, length + 1);
		for (size_t changes = 1 + next_random(&seed) % 3; changes > 0; changes--)
			length = mutate(text, length, &seed);
		accepted +=
			agrees_and_accepts(text, length, flag_sets[round % WR_COUNT(flag_sets)]);
	}
	assert_in_range(accepted, rounds / 20, rounds / 2);
}

static void a_text_cut_anywhere_is_refused(void **state UNUSED)
{
	const char *text = samples[0];

	for (size_t length = 0; length < strlen(text); length++)
		assert_false(agrees_and_accepts(text, length, JSON_DECODE_ANY));
	for (size_t i = 0; i < WR_COUNT(samples); i++)
		assert_true(agrees_and_accepts(samples[i], strlen(samples[i]), JSON_DECODE_ANY));
}

static void nesting_has_a_limit(void **state UNUSED)
{
	static char text[2 * (JSON_PARSER_MAX_DEPTH + 1)];
	const size_t deeper = JSON_PARSER_MAX_DEPTH + 1;

	memset(text, '[', deeper);
	memset(text + deeper, ']', deeper);
	assert_false(agrees_and_accepts(text, 2 * deeper, 0));
	assert_true(agrees_and_accepts(text + 1, 2 * deeper - 2, 0));
}

static void a_fault_is_placed_and_named_but_no_value_is_quoted(void **state UNUSED)
{
	static const struct {
		const char *text;
		int line;
		int column;
		const char *cause;
	} faults[] = {
		{"{\"\xC3\xA9\":1,\n \"key\": hunter2}", 2, 9, "not a JSON value"},
		{"{\"\xC3\xA9\":1,}", 1, 8, "trailing comma"},
		{"[1,]", 1, 4, "trailing comma"},
		{"{\"a\":380,25}", 1, 10, "a number has no comma"},
		{"{'a':1}", 1, 2, "straight double quotes"},
		{"{\"a\":1,\xC2\xA0\"b\":2}", 1, 8, "plain spaces"},
		{"{\"a\":1,\"\\u0061\":\"hunter2\"}", 1, 8, "duplicate object key \"\\u0061\""},
		{"[\"hunter2", 1, 10, "ends early"},
		{"[\"hunter2\n\"]", 1, 10, "line break"},
		{"[\"C:\\hunter2\"]", 1, 5, "invalid escape"},
		{"[\"\\u0000\"]", 1, 9, "U+0000"},
		{"[\"\xE9\"]", 1, 3, "not UTF-8"},
		{"[9223372036854775808]", 1, 21, "64 bits"},
		{"[1e999]", 1, 7, "64 bits"},
		{"[007]", 1, 5, "not a JSON number"},
		{"{} hunter2", 1, 4, "end of file"},
	};

	for (size_t i = 0; i < WR_COUNT(faults); i++) {
		const char *text = faults[i].text;
		json_error_t error;

		assert_null(wr_json_load(text, strlen(text), JSON_REJECT_DUPLICATES, &error));
		assert_non_null(strstr(error.text, faults[i].cause));
		assert_null(strstr(error.text, "hunter2"));
		assert_int_equal(error.line, faults[i].line);
		assert_int_equal(error.column, faults[i].column);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_reads_what_jansson_reads_and_nothing_else),
		cmocka_unit_test(a_text_cut_anywhere_is_refused),
		cmocka_unit_test(nesting_has_a_limit),
		cmocka_unit_test(a_fault_is_placed_and_named_but_no_value_is_quoted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
