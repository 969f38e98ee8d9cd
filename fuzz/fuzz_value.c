/* A value on each line, read as a decimal, a time, a duration, base64 and a ledger entry. */
#include "base/encoding.h"
#include "base/time.h"
#include "harness.h"
#include "ledger/entry.h"

static void try_decimals(struct wr_arena *arena, const char *text, const char *other)
{
	struct wr_decimal left;
	struct wr_decimal right;
	struct wr_decimal result;

	if (!wr_decimal_parse(&left, text))
		return;
	REQUIRE(wr_decimal_parse(&result, wr_decimal_text(arena, &left)));
	REQUIRE(wr_decimal_compare(&result, &left) == 0);
	if (!wr_decimal_parse(&right, other) || !wr_decimal_add(&result, &left, &right))
		return;

	struct wr_decimal negated = wr_decimal_negated(right);

	REQUIRE((wr_decimal_compare(&result, &left) < 0) == right.negative);
	if (wr_decimal_add(&result, &result, &negated))
		REQUIRE(wr_decimal_compare(&result, &left) == 0);
}

static void try_time(const char *text)
{
	char written[WR_TIME_SIZE];
	int64_t time = 0;
	int64_t again = 0;

	if (wr_duration_parse(&time, text))
		REQUIRE(time >= 0 && time <= 100 * 366 * WR_DAY);
	if (wr_time_parse(&time, text))
		REQUIRE(wr_time_parse(&again, wr_time_format(written, time)) && again == time);
}

static void try_base64(struct wr_arena *arena, enum wr_base64 alphabet, const char *text)
{
	struct wr_buffer bytes = {.arena = arena};
	struct wr_buffer written = {.arena = arena};

	if (!fuzz_accepted(wr_base64_decode(&bytes, alphabet, text, strlen(text))))
		return;
	wr_base64_encode(&written, alphabet, bytes.data, bytes.length);
	REQUIRE(wr_buffer_finish(NULL, &written) == WR_OK && strcmp(written.data, text) == 0);
}

static void try_entry(struct wr_arena *arena, const char *text)
{
	struct wr_entry entry;
	const char *written = NULL;
	const char *again = NULL;

	if (!fuzz_accepted(wr_entry_decode(&entry, arena, text)))
		return;
	REQUIRE(wr_entry_encode(&written, arena, &entry) == WR_OK);
	REQUIRE(wr_entry_decode(&entry, arena, written) == WR_OK);
	REQUIRE(wr_entry_encode(&again, arena, &entry) == WR_OK && strcmp(again, written) == 0);
}

void fuzz_one(const struct fuzz_input *input)
{
	const char *previous = "";

	for (const char *rest = input->bytes; rest[0] != '\0';) {
		const char *line = fuzz_next_line(&rest, input->arena);

		try_decimals(input->arena, line, previous);
		try_time(line);
		try_base64(input->arena, WR_BASE64, line);
		try_base64(input->arena, WR_BASE64_URL, line);
		try_entry(input->arena, line);
		previous = line;
	}
}
