#include "import/guardian_hash.h"

#include <math.h>

#include "base/json_write.h"

static void write_value(struct wr_buffer *out, const json_t *value);

/* Python's repr(): the shortest digits, with an exponent below 1e-4 and from 1e16. */
static void write_real(struct wr_buffer *out, double value)
{
	struct wr_decimal number;

	if (signbit(value))
		wr_buffer_char(out, '-');
	wr_decimal_from_double(&number, fabs(value));

	int power = wr_decimal_is_zero(&number) ? 0 : wr_decimal_magnitude(&number) - 1;

	if (power < -4 || power >= 16) {
		wr_decimal_shift(&number, -power);
		wr_decimal_write(out, &number);
		wr_buffer_printf(out, "e%+03d", power);
		return;
	}
	wr_decimal_write(out, &number);
	if (number.exponent >= 0)
		wr_buffer_text(out, ".0");
}

static void write_object(struct wr_buffer *out, const json_t *object)
{
	struct wr_texts names = {0};
	const char *name;
	json_t *member;

	json_object_foreach ((json_t *)object, name, member) {
		if (wr_texts_add(&names, out->arena, name) != WR_OK) {
			out->failed = true;
			return;
		}
	}
	wr_texts_sort(&names);

	wr_buffer_char(out, '{');
	for (size_t i = 0; i < names.count; i++) {
		wr_buffer_text(out, i > 0 ? ", " : "");
		wr_json_write_string(out, names.items[i]);
		wr_buffer_text(out, ": ");
		write_value(out, json_object_get(object, names.items[i]));
	}
	wr_buffer_char(out, '}');
}

static void write_array(struct wr_buffer *out, const json_t *array)
{
	wr_buffer_char(out, '[');
	for (size_t i = 0; i < json_array_size(array); i++) {
		wr_buffer_text(out, i > 0 ? ", " : "");
		write_value(out, json_array_get(array, i));
	}
	wr_buffer_char(out, ']');
}

/* Strings, integers and the three words are spelled as in RFC 8785. */
static void write_value(struct wr_buffer *out, const json_t *value)
{
	if (json_is_object(value))
		write_object(out, value);
	else if (json_is_array(value))
		write_array(out, value);
	else if (json_is_real(value))
		write_real(out, json_real_value(value));
	else
		wr_json_write(out, value);
}

int wr_guardian_hash(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena, const json_t *value)
{
	struct wr_buffer text = {.arena = arena};

	write_value(&text, value);

	int status = wr_buffer_finish(NULL, &text);

	if (status == WR_OK)
		wr_sha256_hex(out, text.data);
	return status;
}

int wr_guardian_decision_hash(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena,
			      const json_t *record, const char *policy_result)
{
	static const char *const names[] = {"actor", "action", "target", "timestamp"};
	json_t *hashed = wr_json_keep(arena, json_pack("{ss}", "policy_result", policy_result));

	if (hashed == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < WR_COUNT(names); i++) {
		if (json_object_set(hashed, names[i], json_object_get(record, names[i])) != 0)
			return wr_no_memory();
	}
	return wr_guardian_hash(out, arena, hashed);
}
