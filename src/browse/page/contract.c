#include "browse/page/contract.h"

#include <string.h>

#include "base/text.h"
#include "browse/page/words.h"
#include "browse/parts.h"

#define NUMBERS_IN_A_DOCUMENT (INT64_C(1) << 32)
#define LONGEST_DESCRIPTION 1000
#define LONGEST_TOOL_NAME 128
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

extern const char wr_page_declared_script[];
extern const char wr_page_dom_script[];
extern const char wr_page_inferred_script[];
extern const char wr_page_reading_script[];
extern const char wr_page_roles_script[];
extern const char wr_page_text_script[];
extern const char wr_page_voix_script[];

/* In the order of their enums. */
static const char *const kinds[] = {"object", "action", "control", "surface", NULL};
static const char *const sources[] = {"attributes", "voix", "webmcp", "inference", NULL};

static const char *const risky_words[] = {
	"delete",  "remove", "destroy", "pay",  "purchase", "checkout",
	"confirm", "submit", "send",    "ship", "deploy",   "save",
};

struct reader {
	struct wr_snapshot *page;
	struct wr_arena *arena;
	int64_t document;
	json_t *repeats; /* how often each ref has been given */
	json_t *refs;    /* of the objects, by number */
	bool out_of_memory;
};

void wr_contract_script(struct wr_buffer *out)
{
	const char *const scripts[] = {
		wr_page_dom_script,     wr_page_text_script,     wr_page_roles_script,
		wr_page_voix_script,    wr_page_declared_script, wr_page_inferred_script,
		wr_page_reading_script,
	};

	for (size_t i = 0; i < WR_COUNT(scripts); i++)
		wr_buffer_text(out, scripts[i]);
}

int64_t wr_contract_element(int64_t document, const json_t *number)
{
	return document * NUMBERS_IN_A_DOCUMENT + (int64_t)json_number_value(number);
}

int64_t wr_contract_number(const struct wr_part *part)
{
	return part->element % NUMBERS_IN_A_DOCUMENT;
}

static const char *kept(struct reader *reader, const char *text)
{
	reader->out_of_memory = reader->out_of_memory || text == NULL;
	return text != NULL ? text : "";
}

static const char *words_in(struct reader *reader, const json_t *object, const char *name)
{
	const char *text = wr_json_text(object, name);

	return text ? kept(reader, wr_page_words(reader->arena, text, WR_PAGE_TEXT)) : NULL;
}

static void add_flaw(struct reader *reader, const char *flaw)
{
	if (wr_texts_add(&reader->page->flaws, reader->arena, flaw) != WR_OK)
		reader->out_of_memory = true;
}

static enum wr_part_risk risk_of(const struct wr_part *part, bool declared)
{
	if (declared)
		return WR_PART_DECLARED_RISKY;
	for (size_t i = 0; part->kind == WR_PART_ACTION && i < WR_COUNT(risky_words); i++) {
		if (strcasestr(part->name, risky_words[i]) != NULL ||
		    (part->label != NULL && strcasestr(part->label, risky_words[i]) != NULL))
			return WR_PART_SOUNDS_RISKY;
	}
	return WR_PART_PLAIN;
}

static const char *next_ref(struct reader *reader, const struct wr_part *part)
{
	const char *bare =
		kept(reader, wr_arena_printf(reader->arena, "%s:%s%s%s", wr_ref_prefix(part->kind),
					     part->name, part->id != NULL ? ":" : "",
					     part->id != NULL ? part->id : ""));
	int64_t earlier = wr_json_integer(reader->repeats, bare, 0);

	if (json_object_set_new(reader->repeats, bare, json_integer(earlier + 1)) != 0)
		reader->out_of_memory = true;
	if (earlier == 0)
		return bare;
	return kept(reader, wr_arena_printf(reader->arena, "%s#%d", bare, (int)earlier));
}

/* Null if it was skipped. */
static const struct wr_part *add_part(struct reader *reader, struct wr_part part, bool risky)
{
	if (part.kind == WR_PART_ACTION && part.schema != NULL &&
	    !wr_page_value_fits(reader->arena, part.schema)) {
		add_flaw(reader, wr_arena_printf(reader->arena,
						 "the tool %s was skipped: its schema is too long, "
						 "too deep, or holds a number past 64 bits",
						 part.name));
		return NULL;
	}
	if (part.schema != NULL) {
		part.schema = wr_json_keep(reader->arena, json_incref((json_t *)part.schema));
		reader->out_of_memory = reader->out_of_memory || part.schema == NULL;
	}
	part.ref = next_ref(reader, &part);
	part.risk = risk_of(&part, risky);
	reader->page->parts[reader->page->part_count] = part;
	return &reader->page->parts[reader->page->part_count++];
}

static const char *key_of(struct reader *reader, const json_t *number)
{
	return kept(reader, wr_arena_printf(reader->arena, "%.0f", json_number_value(number)));
}

static void read_part(struct reader *reader, const json_t *found)
{
	const json_t *number = wr_json_get(found, "element");
	const char *owner = key_of(reader, wr_json_get(found, "owner"));
	struct wr_part part = {
		.kind = (enum wr_part_kind)wr_json_position(found, "kind", kinds),
		.source = (enum wr_part_source)wr_json_position(found, "source", sources),
		.navigates = wr_json_is_true(found, "navigates"),
		.secret = wr_json_is_true(found, "secret"),
		.reads = wr_json_is_true(found, "reads"),
		.returns = wr_json_is_true(found, "returns"),
		.alert = wr_json_is_true(found, "alert"),
		.name = kept(reader, words_in(reader, found, "name")),
		.id = words_in(reader, found, "id"),
		.label = words_in(reader, found, "label"),
		.text = words_in(reader, found, "text"),
		.state = words_in(reader, found, "state"),
		.element = wr_contract_element(reader->document, number),
		.owner = wr_json_text(reader->refs, owner),
		.destination = words_in(reader, found, "destination"),
		.schema = wr_json_get(found, "schema"),
		.expect = words_in(reader, found, "expect"),
	};
	const struct wr_part *added = add_part(reader, part, wr_json_is_true(found, "risky"));

	if (added != NULL && added->kind == WR_PART_OBJECT &&
	    json_object_set_new(reader->refs, key_of(reader, number), json_string(added->ref)) != 0)
		reader->out_of_memory = true;
}

static void read_tool(struct reader *reader, const char *name, const json_t *tool)
{
	const json_t *annotations = wr_json_get(tool, "annotations");
	size_t length = strlen(name);

	if (length == 0 || length > LONGEST_TOOL_NAME || strspn(name, NAME_CHARACTERS) < length) {
		add_flaw(reader, "a WebMCP tool was skipped: its name must be at most 128 letters, "
				 "digits, \"_\", \"-\" or \".\"");
		return;
	}

	struct wr_part part = {
		.kind = WR_PART_ACTION,
		.source = WR_FROM_WEBMCP,
		.reads = wr_json_is_true(annotations, "readOnly"),
		.returns = true,
		.name = kept(reader, wr_arena_string(reader->arena, name)),
		.label = wr_page_words(reader->arena, wr_json_text(tool, "description"),
				       LONGEST_DESCRIPTION),
		.element = wr_contract_element(reader->document, wr_json_get(tool, "number")),
		.schema = wr_json_get(tool, "inputSchema"),
	};

	add_part(reader, part, wr_json_is_true(annotations, "consequential"));
}

int wr_contract_read(struct wr_snapshot *out, struct wr_arena *arena,
		     const struct wr_contract_source *source)
{
	const json_t *parts = wr_json_get(source->report, "parts");
	const json_t *flaws = wr_json_get(source->report, "flaws");
	size_t most = json_array_size(parts) + json_object_size(source->tools);
	struct reader reader = {out, arena, source->document, wr_json_keep(arena, json_object()),
				wr_json_keep(arena, json_object())};
	const char *name;
	json_t *tool;

	*out = (struct wr_snapshot){
		.url = words_in(&reader, source->report, "url"),
		.title = words_in(&reader, source->report, "title"),
		.parts = wr_arena_array(arena, most + 1, sizeof(*out->parts)),
	};
	if (out->parts == NULL)
		return wr_no_memory();
	for (size_t i = 0; i < json_array_size(flaws); i++)
		add_flaw(&reader, wr_page_words(arena, json_string_value(json_array_get(flaws, i)),
						WR_PAGE_REMARK));
	for (size_t i = 0; i < json_array_size(parts); i++)
		read_part(&reader, json_array_get(parts, i));
	json_object_foreach ((json_t *)source->tools, name, tool)
		read_tool(&reader, name, tool);
	return reader.out_of_memory ? wr_no_memory() : WR_OK;
}
