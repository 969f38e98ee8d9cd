#include "unit.h"

#include "base/time.h"

static void a_formatted_time_reads_back(void **state UNUSED)
{
	uint64_t seed = 2;
	char text[WR_TIME_SIZE];

	assert_string_equal(wr_time_format(text, 1), "1970-01-01T00:00:00.000001Z");
	for (int i = 0; i < 5000; i++) {
		int64_t time = (int64_t)(next_random(&seed) % (253402300800 * WR_SECOND));
		int64_t again = -1;

		assert_true(wr_time_parse(&again, wr_time_format(text, time)));
		assert_int_equal(again, time);
	}
}

static void a_time_before_1970_or_at_the_calendar_s_edge_is_written_truly(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"1013-12-29T22:30:15.452105Z", "1013-12-29T22:30:15.452105Z"},
		{"1970-01-01T00:59:59.999999+01:00", "1969-12-31T23:59:59.999999Z"},
		{"9999-12-31T23:59:60Z", "9999-12-31T23:59:59.999999Z"},
		{"9999-12-31T23:59:59-05:00", "9999-12-31T23:59:59.999999Z"},
		{"0000-01-01T00:00:00+01:00", "0000-01-01T00:00:00.000000Z"},
	};
	char text[WR_TIME_SIZE];

	for (size_t i = 0; i < WR_COUNT(cases); i++) {
		int64_t time = 0;
		int64_t again = 1;

		assert_true(wr_time_parse(&time, cases[i][0]));
		assert_string_equal(wr_time_format(text, time), cases[i][1]);
		assert_true(wr_time_parse(&again, text));
		assert_int_equal(again, time);
	}
	assert_string_equal(wr_time_format(text, INT64_MAX), "9999-12-31T23:59:59.999999Z");
	assert_string_equal(wr_time_format(text, INT64_MIN), "0000-01-01T00:00:00.000000Z");
}

static void each_spelling_of_an_instant_gives_the_same_time(void **state UNUSED)
{
	static const char *const spellings[] = {
		"2024-02-29T12:00:00.5Z",       "2024-02-29t12:00:00.500000999z",
		"2024-02-29 17:30:00.50+05:30", "2024-02-28T23:00:00.5-13:00",
		"2024-02-29T17:30:00.5+0530",
	};

	for (size_t i = 0; i < WR_COUNT(spellings); i++) {
		int64_t time = 0;

		assert_true(wr_time_parse(&time, spellings[i]));
		assert_int_equal(time, 1709208000500000);
	}
}

static void impossible_and_ambiguous_times_are_refused(void **state UNUSED)
{
	static const char *const bad[] = {
		"",
		"2026-12-25",
		"2026-12-25T10:05:00",
		"2026-02-29T00:00:00Z",
		"2026-13-01T00:00:00Z",
		"2026-12-00T00:00:00Z",
		"2026-12-25T24:00:00Z",
		"2026-12-25T10:60:00Z",
		"2026-12-25T10:05:61Z",
		"2026-12-25T10:05:00.Z",
		"2026-12-25T10:05:00+24:00",
		"2026-12-25T10:05:00+530",
		"2026-12-25T10:05:00+05:",
		"2026-12-25T10:05:00Z ",
		"01/02/2026 10:05:00Z",
	};
	int64_t time;

	for (size_t i = 0; i < WR_COUNT(bad); i++) {
		if (wr_time_parse(&time, bad[i]))
			fail_msg("\"%s\" was accepted", bad[i]);
	}
}

static void durations_add_up_their_units(void **state UNUSED)
{
	static const struct {
		const char *text;
		int64_t length;
	} cases[] = {
		{"0", 0},
		{"250ms", WR_SECOND / 4},
		{"90s", 90 * WR_SECOND},
		{"1h30m", 90 * WR_MINUTE},
		{"5 minutes", 5 * WR_MINUTE},
		{"1w 1D", 8 * WR_DAY},
		{"36525d", 36525 * WR_DAY},
	};

	for (size_t i = 0; i < WR_COUNT(cases); i++) {
		int64_t length = -1;

		assert_true(wr_duration_parse(&length, cases[i].text));
		assert_int_equal(length, cases[i].length);
	}
}

static void unclear_and_endless_durations_are_refused(void **state UNUSED)
{
	static const char *const bad[] = {"",       "5",          "m",           "5M",
					  "1.5h",   "-5m",        "1h30",        "1y",
					  "36526d", "999999999w", "99999999999s"};
	int64_t length;

	for (size_t i = 0; i < WR_COUNT(bad); i++) {
		if (wr_duration_parse(&length, bad[i]))
			fail_msg("\"%s\" was accepted", bad[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_formatted_time_reads_back),
		cmocka_unit_test(a_time_before_1970_or_at_the_calendar_s_edge_is_written_truly),
		cmocka_unit_test(each_spelling_of_an_instant_gives_the_same_time),
		cmocka_unit_test(impossible_and_ambiguous_times_are_refused),
		cmocka_unit_test(durations_add_up_their_units),
		cmocka_unit_test(unclear_and_endless_durations_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
