/* Scanning a text gives what parsing it gives, or else declines. */
#include "unit.h"

#include "ledger/fields.h"

#define FIRST 1
#define SECOND 2

static struct wr_arena arena;

struct sample {
	int64_t count;
	int64_t counted;
	bool flag;
	int64_t integer;
	const json_t *object;
	double real;
	const char *text;
	struct wr_texts texts;
	int64_t time;
	unsigned word;
};

#define AT(member) offsetof(struct sample, member)

static const char *const words[] = {"no", "none", "yes", NULL};

static const struct wr_field members[] = {
	{"count", WR_FIELD_COUNT, AT(count), FIRST, SECOND},
	{"counted", WR_FIELD_COUNT, AT(counted), 0, FIRST},
	{"flag", WR_FIELD_FLAG, AT(flag), 0, WR_ALL_KINDS},
	{"integer", WR_FIELD_INTEGER, AT(integer), 0, WR_ALL_KINDS},
	{"object", WR_FIELD_OBJECT, AT(object), 0, WR_ALL_KINDS},
	{"real", WR_FIELD_REAL, AT(real), 0, WR_ALL_KINDS},
	{"text", WR_FIELD_TEXT, AT(text), WR_ALL_KINDS},
	{"texts", WR_FIELD_TEXTS, AT(texts), 0, WR_ALL_KINDS},
	{"time", WR_FIELD_TIME, AT(time), 0, WR_ALL_KINDS},
	{"word", WR_FIELD_WORD, AT(word), 0, WR_ALL_KINDS, words},
};

static const struct wr_field_table fields = {members, WR_COUNT(members), sizeof(struct sample)};

static const char *const usual[] = {
	"{\"count\":120,\"counted\":999999999999999999,\"flag\":true,\"integer\":7,"
	"\"real\":1.0421052631578946,\"text\":\"a, b}\",\"texts\":[\"x\",\"\"],"
	"\"time\":\"2026-12-25T10:05:00.000001Z\",\"word\":\"none\"}",
	"{\"count\":0,\"real\":20,\"text\":\"\"}",
	"{\"text\":\"t\"}",
};

static const char *written(const struct sample *sample, uint64_t kind)
{
	struct wr_buffer text = {.arena = &arena};

	wr_fields_write(&text, &fields, sample, kind);
	assert_ok(wr_buffer_finish(NULL, &text));
	return text.data;
}

/* Whether the scan took it, for either kind. */
static bool agrees(const char *text)
{
	struct sample scanned;
	uint64_t kinds = wr_fields_scan(&scanned, &arena, &fields, text);

	for (uint64_t kind = FIRST; kind <= SECOND; kind++) {
		struct sample parsed;
		json_t *json = NULL;

		if ((kinds & kind) == 0)
			continue;
		assert_ok(wr_json_parse(&json, &arena, text, strlen(text)));
		assert_ok(wr_fields_read(&parsed, &arena, &fields, json, kind));
		assert_string_equal(written(&scanned, WR_ALL_KINDS),
				    written(&parsed, WR_ALL_KINDS));
	}
	wr_arena_reset(&arena);
	return (kinds & (FIRST | SECOND)) != 0;
}

static void what_is_written_is_scanned_and_written_the_same(UNUSED void **state)
{
	static const uint64_t kinds[] = {FIRST, FIRST | SECOND, SECOND};

	for (size_t i = 0; i < WR_COUNT(usual); i++) {
		struct sample sample;

		assert_int_equal(wr_fields_scan(&sample, &arena, &fields, usual[i]) &
					 (FIRST | SECOND),
				 kinds[i]);
		assert_string_equal(written(&sample, kinds[i]), usual[i]);
	}
}

static void no_edit_of_one_byte_makes_the_two_differ(UNUSED void **state)
{
	char edited[512];
	int taken = 0;

	for (size_t i = 0; i < WR_COUNT(usual); i++) {
		const char *text = usual[i];

		for (int place = 0; place <= (int)strlen(text); place++) {
			const char *after = text[place] != '\0' ? text + place + 1 : "";

			snprintf(edited, sizeof(edited), "%.*s%s", place, text, after);
			taken += agrees(edited);
			for (int byte = 0; byte < 256; byte++) {
				snprintf(edited, sizeof(edited), "%.*s%c%s", place, text, byte,
					 after);
				taken += agrees(edited);
				snprintf(edited, sizeof(edited), "%.*s%c%s", place, text, byte,
					 text + place);
				taken += agrees(edited);
			}
		}
	}
	assert_true(taken > 1000);
}

static void any_other_form_is_left_to_the_parser(UNUSED void **state)
{
	static const char *const texts[] = {
		"",
		"{}",
		"{\"text\":\"a\",\"text\":\"b\"}",
		"{\"text\":\"a\",\"count\":1}",
		"{\"novel\":1,\"text\":\"a\"}",
		"{\"text\":\"\\u0061\"}",
		"{\"text\":\"\xC3\xA9\"}",
		"{\"count\":9223372036854775808,\"text\":\"a\"}",
		"{\"integer\":-1,\"text\":\"a\"}",
		"{\"real\":1e19,\"text\":\"a\"}",
		"{\"object\":{},\"text\":\"a\"}",
		"{\"text\":\"a\",\"word\":\"YES\"}",
	};

	for (size_t i = 0; i < WR_COUNT(texts); i++)
		assert_false(agrees(texts[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_written_is_scanned_and_written_the_same),
		cmocka_unit_test(no_edit_of_one_byte_makes_the_two_differ),
		cmocka_unit_test(any_other_form_is_left_to_the_parser),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	wr_arena_free(&arena);
	return failed;
}
