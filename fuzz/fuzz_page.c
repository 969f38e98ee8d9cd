/* What a web page writes: a tool's schema, then arguments, a postcondition and any text or URL. */
#include "browse/origins.h"
#include "browse/page/words.h"
#include "browse/postcondition.h"
#include "browse/schema.h"
#include "harness.h"

#define MOST_CHARACTERS 20
#define LONGEST_CHARACTER 4

static void try_schema(struct wr_arena *arena, const json_t *schema, const json_t *arguments)
{
	const json_t *required = wr_json_get(schema, "required");
	struct wr_buffer described = {.arena = arena};
	const char *culprit = NULL;

	if (!wr_page_value_fits(arena, schema))
		return;
	wr_schema_describe(&described, schema);
	if (!fuzz_accepted(wr_schema_check(&culprit, schema, arguments)))
		return;
	for (size_t i = 0; i < json_array_size(required); i++) {
		const char *name = json_string_value(json_array_get(required, i));

		REQUIRE(name == NULL || json_object_get(arguments, name) != NULL);
	}
}

/* Whatever the page promised, a step that changed nothing did not bring it about. */
static void try_postcondition(struct wr_arena *arena, const char *text, const json_t *arguments)
{
	struct wr_part status = {WR_PART_SURFACE, .ref = "surface:status", .text = "Paid 15 USD"};
	struct wr_snapshot page = {"https://example.com/paid", .parts = &status, .part_count = 1};
	struct wr_aftermath aftermath = {true, true, page};
	struct wr_postcondition postcondition;

	if (!fuzz_accepted(wr_postcondition_parse(&postcondition, arena, text)))
		return;
	REQUIRE(wr_postcondition_fill(&postcondition, arena, arguments) == WR_OK);
	REQUIRE(wr_postcondition_check(&postcondition, &page, &aftermath) == WR_REFUSED);
}

static void try_words(struct wr_arena *arena, const char *text)
{
	const char *words = wr_page_words(arena, text, MOST_CHARACTERS);
	size_t length = strlen(words);

	REQUIRE(length <= (MOST_CHARACTERS + 1) * LONGEST_CHARACTER);
	REQUIRE(wr_text_valid_length(words, length) == length);
	for (size_t i = 0; i < length; i++)
		REQUIRE((unsigned char)words[i] >= ' ');
}

static void try_origin(struct wr_arena *arena, const char *url)
{
	const char *origin = NULL;
	const char *again = NULL;

	if (!fuzz_accepted(wr_origin_of(&origin, arena, url)))
		return;
	REQUIRE(strpbrk(origin, "@?#\\ ") == NULL);
	REQUIRE(wr_origin_of(&again, arena, origin) == WR_OK && strcmp(again, origin) == 0);
}

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_arena *arena = input->arena;
	const char *rest = input->bytes;

	if (!fuzz_is_text(input))
		return;

	const json_t *schema = fuzz_json(arena, fuzz_next_part(&rest, arena));
	const json_t *arguments = fuzz_json(arena, fuzz_next_part(&rest, arena));

	if (schema != NULL && json_is_object(arguments))
		try_schema(arena, schema, arguments);
	try_postcondition(arena, fuzz_next_part(&rest, arena), arguments);
	try_words(arena, rest);
	try_origin(arena, rest);
}
