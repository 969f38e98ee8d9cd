#include "browse/schema.h"

#include <math.h>
#include <string.h>

#include "base/json_write.h"
#include "base/text.h"

#define SHOWN_CHOICES 12

static int check_value(const json_t *schema, const json_t *value);

static bool is_of_type(const char *type, const json_t *value)
{
	double number = json_number_value(value);

	if (wr_text_equal(type, "integer"))
		return json_is_number(value) && number == floor(number);
	return (wr_text_equal(type, "string") && json_is_string(value)) ||
	       (wr_text_equal(type, "number") && json_is_number(value)) ||
	       (wr_text_equal(type, "boolean") && json_is_boolean(value)) ||
	       (wr_text_equal(type, "array") && json_is_array(value)) ||
	       (wr_text_equal(type, "object") && json_is_object(value)) ||
	       (wr_text_equal(type, "null") && json_is_null(value));
}

static int check_type(const json_t *schema, const json_t *value)
{
	const json_t *type = wr_json_get(schema, "type");

	if (type == NULL || is_of_type(json_string_value(type), value))
		return WR_OK;
	for (size_t i = 0; i < json_array_size(type); i++) {
		if (is_of_type(json_string_value(json_array_get(type, i)), value))
			return WR_OK;
	}
	if (json_is_string(type))
		return wr_fail(WR_INVALID, "it must be of type %.20s", json_string_value(type));
	return wr_fail(WR_INVALID, "it is of none of the types that it may have");
}

static bool is_same(const json_t *left, const json_t *right)
{
	if (json_is_number(left) && json_is_number(right) &&
	    json_typeof(left) != json_typeof(right))
		return json_number_value(left) == json_number_value(right);
	return json_equal(left, right);
}

static bool is_among(const json_t *list, const json_t *value)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		if (is_same(json_array_get(list, i), value))
			return true;
	}
	return false;
}

static int check_choices(const json_t *schema, const json_t *value)
{
	const json_t *choices = wr_json_get(schema, "enum");
	const json_t *only = wr_json_get(schema, "const");

	if ((choices != NULL && !is_among(choices, value)) ||
	    (only != NULL && !is_same(only, value)))
		return wr_fail(WR_INVALID, "it is none of the values that it may have");
	return WR_OK;
}

static int check_range(const json_t *schema, const char *least, const char *most, double measure)
{
	const json_t *low = wr_json_get(schema, least);
	const json_t *high = wr_json_get(schema, most);
	bool excludes = wr_text_after(least, "exclusive") != NULL;

	if (json_is_number(low) &&
	    (measure < json_number_value(low) || (excludes && measure == json_number_value(low))))
		return wr_fail(WR_INVALID, "its %s is %g", least, json_number_value(low));
	if (json_is_number(high) &&
	    (measure > json_number_value(high) || (excludes && measure == json_number_value(high))))
		return wr_fail(WR_INVALID, "its %s is %g", most, json_number_value(high));
	return WR_OK;
}

static int check_number(const json_t *schema, double number)
{
	int status = check_range(schema, "minimum", "maximum", number);

	if (status == WR_OK)
		status = check_range(schema, "exclusiveMinimum", "exclusiveMaximum", number);
	return status;
}

static int check_text(const json_t *schema, const char *text)
{
	size_t characters = 0;

	for (; *text != '\0'; text++)
		characters += (*text & 0xC0) != 0x80;
	return check_range(schema, "minLength", "maxLength", (double)characters);
}

static int check_items(const json_t *schema, const json_t *list)
{
	int status = check_range(schema, "minItems", "maxItems", (double)json_array_size(list));

	for (size_t i = 0; status == WR_OK && i < json_array_size(list); i++) {
		status = check_value(wr_json_get(schema, "items"), json_array_get(list, i));
		if (status != WR_OK)
			wr_error_prefix("item %zu", i + 1);
	}
	return status;
}

static int check_member(const json_t *schema, const char *name, const json_t *value, bool is_closed)
{
	const json_t *listed = wr_json_get(wr_json_get(schema, "properties"), name);
	const json_t *others = wr_json_get(schema, "additionalProperties");

	if (listed == NULL && (others != NULL ? json_is_false(others) : is_closed))
		return wr_fail(WR_INVALID, "there is no argument \"%.80s\"", name);

	int status = check_value(listed != NULL ? listed : others, value);

	return status == WR_OK ? WR_OK : wr_fail_within(status, "%.80s", name);
}

static int check_members(const char **culprit, const json_t *schema, const json_t *object,
			 bool is_closed)
{
	const json_t *required = wr_json_get(schema, "required");
	json_t *value;

	json_object_foreach ((json_t *)object, *culprit, value) {
		int status = check_member(schema, *culprit, value, is_closed);

		if (status != WR_OK)
			return status;
	}
	for (size_t i = 0; i < json_array_size(required); i++) {
		const char *name = json_string_value(json_array_get(required, i));

		if (name != NULL && json_object_get(object, name) == NULL)
			return wr_fail(WR_INVALID, "\"%.80s\" is missing", name);
	}
	return WR_OK;
}

static size_t count_fitting(const json_t *schemas, const json_t *value)
{
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(schemas); i++)
		count += check_value(json_array_get(schemas, i), value) == WR_OK;
	return count;
}

static int check_combinations(const json_t *schema, const json_t *value)
{
	const json_t *all = wr_json_get(schema, "allOf");
	const json_t *any = wr_json_get(schema, "anyOf");
	const json_t *one = wr_json_get(schema, "oneOf");

	if (count_fitting(all, value) < json_array_size(all) ||
	    (any != NULL && count_fitting(any, value) == 0) ||
	    (one != NULL && count_fitting(one, value) != 1))
		return wr_fail(WR_INVALID, "it has none of the forms that it may have");
	return WR_OK;
}

static int check_value(const json_t *schema, const json_t *value)
{
	const char *culprit = NULL;
	int status = check_type(schema, value);

	if (status == WR_OK)
		status = check_choices(schema, value);
	if (status == WR_OK)
		status = check_combinations(schema, value);
	if (status != WR_OK)
		return status;
	if (json_is_number(value))
		return check_number(schema, json_number_value(value));
	if (json_is_string(value))
		return check_text(schema, json_string_value(value));
	if (json_is_array(value))
		return check_items(schema, value);
	if (json_is_object(value))
		return check_members(&culprit, schema, value,
				     wr_json_get(schema, "properties") != NULL);
	return WR_OK;
}

int wr_schema_check(const char **culprit, const json_t *schema, const json_t *arguments)
{
	int status = check_members(culprit, schema, arguments, true);

	return status == WR_OK ? check_combinations(schema, arguments) : status;
}

static void describe_choices(struct wr_buffer *out, const json_t *choices)
{
	for (size_t i = 0; i < json_array_size(choices) && i < SHOWN_CHOICES; i++) {
		wr_buffer_text(out, i > 0 ? "|" : "");
		wr_json_write(out, json_array_get(choices, i));
	}
	wr_buffer_text(out, json_array_size(choices) > SHOWN_CHOICES ? "|…" : "");
}

static void describe_type(struct wr_buffer *out, const json_t *schema)
{
	const char *type = wr_json_text(schema, "type");

	if (wr_json_get(schema, "enum") != NULL) {
		describe_choices(out, wr_json_get(schema, "enum"));
	} else if (wr_json_get(schema, "items") != NULL) {
		wr_buffer_char(out, '[');
		describe_type(out, wr_json_get(schema, "items"));
		wr_buffer_char(out, ']');
	} else if (wr_json_get(schema, "properties") != NULL) {
		wr_buffer_char(out, '{');
		wr_schema_describe(out, schema);
		wr_buffer_char(out, '}');
	} else {
		wr_buffer_text(out, type != NULL ? type : "any");
	}
}

static bool is_required(const json_t *schema, const char *name)
{
	const json_t *required = wr_json_get(schema, "required");

	for (size_t i = 0; i < json_array_size(required); i++) {
		if (wr_text_equal(json_string_value(json_array_get(required, i)), name))
			return true;
	}
	return false;
}

void wr_schema_describe(struct wr_buffer *out, const json_t *schema)
{
	const char *separator = "";
	const char *name;
	json_t *property;

	json_object_foreach (wr_json_get(schema, "properties"), name, property) {
		wr_buffer_printf(out, "%s%s:", separator, name);
		describe_type(out, property);
		wr_buffer_text(out, is_required(schema, name) ? "" : "?");
		separator = ", ";
	}
}
