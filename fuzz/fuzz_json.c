/* Any bytes, as JSON. jansson's parser is the reference for what they hold, if anything. */
#include "base/json_load.h"
#include "harness.h"

static void compare(const struct fuzz_input *input, size_t flags)
{
	json_error_t error;
	json_t *ours = wr_json_load(input->bytes, input->length, flags, &error);
	json_t *theirs = NULL;

	/* jansson takes a NUL byte after a number or a word for nothing at all. */
	if (strlen(input->bytes) == input->length)
		theirs = json_loadb(input->bytes, input->length, flags, NULL);
	REQUIRE(ours == theirs || json_equal(ours, theirs));
	REQUIRE(ours != NULL || json_error_code(&error) != json_error_out_of_memory);
	json_decref(ours);
	json_decref(theirs);
}

void fuzz_one(const struct fuzz_input *input)
{
	compare(input, JSON_REJECT_DUPLICATES);
	compare(input, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL);
}
