#include "base/json_make.h"

int wr_json_set(json_t *object, const char *name, json_t *value)
{
	return json_object_set_new(object, name, value) == 0 ? WR_OK : wr_no_memory();
}

bool wr_json_exact_number(json_t **out, const struct wr_decimal *value)
{
	struct wr_decimal rounded;
	int64_t whole;

	if (wr_decimal_to_integer(&whole, value)) {
		*out = json_integer(whole);
		return true;
	}
	if (value->exponent >= 0)
		return false;

	double nearest = wr_decimal_to_double(value);

	wr_decimal_from_double(&rounded, nearest);
	if (wr_decimal_compare(&rounded, value) != 0)
		return false;
	*out = json_real(nearest);
	return true;
}
