#include "browse/page/words.h"

#include <string.h>
#include <utf8proc.h>

#include "base/json_write.h"
#include "base/text.h"

#define LARGEST_VALUE 16000
#define DEEPEST_VALUE 32

const char *wr_page_words(struct wr_arena *arena, const char *text, size_t most)
{
	struct wr_buffer words = {.arena = arena};
	const char *finished = NULL;
	size_t count = 0;
	bool spaced = false;

	if (text == NULL)
		return NULL;
	for (utf8proc_ssize_t size; *text != '\0'; text += size > 0 ? size : 1) {
		utf8proc_int32_t code = 0;

		size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
		if (size <= 0 || code == ' ' || !wr_character_is_visible(code)) {
			spaced = count > 0;
			continue;
		}
		count += spaced ? 2 : 1;
		if (count > most) {
			wr_buffer_text(&words, "…");
			break;
		}
		if (spaced)
			wr_buffer_char(&words, ' ');
		wr_buffer_add(&words, text, (size_t)size);
		spaced = false;
	}
	return wr_buffer_finish(&finished, &words) == WR_OK ? finished : NULL;
}

bool wr_page_value_fits(struct wr_arena *arena, const json_t *value)
{
	const json_t *list = wr_json_keep(arena, json_pack("[O]", value));
	const char *text = NULL;
	json_t *again = NULL;

	return list != NULL && wr_json_depth(value) <= DEEPEST_VALUE &&
	       wr_json_canonical(&text, arena, list) == WR_OK && strlen(text) <= LARGEST_VALUE &&
	       wr_json_parse(&again, arena, text, strlen(text)) == WR_OK;
}

const json_t *wr_page_value(struct wr_arena *arena, const json_t *value)
{
	const char *text = json_string_value(value);

	if (wr_page_value_fits(arena, value))
		return wr_json_keep(arena, json_deep_copy(value));
	if (text == NULL && wr_json_canonical(&text, arena, value) != WR_OK)
		return NULL;
	return wr_json_keep(arena, json_string(wr_page_words(arena, text, WR_PAGE_TEXT)));
}
