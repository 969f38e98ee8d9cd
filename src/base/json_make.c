#include "base/json_make.h"

int wr_json_set(json_t *object, const char *name, json_t *value)
{
	return json_object_set_new(object, name, value) == 0 ? WR_OK : wr_no_memory();
}

json_t *wr_json_exact_number(const struct wr_decimal *value)
{
	struct wr_decimal rounded;
	int64_t whole;

	if (wr_decimal_to_integer(&whole, value))
		return json_integer(whole);
	if (value->exponent >= 0)
		return NULL;

	double nearest = wr_decimal_to_double(value);

	wr_decimal_from_double(&rounded, nearest);
	return wr_decimal_compare(&rounded, value) == 0 ? json_real(nearest) : NULL;
}
