#include "browse/agent/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_write.h"
#include "base/text.h"
#include "base/time.h"
#include "browse/parts.h"

#define LOCK_PATIENCE (10 * WR_SECOND)
#define LOCK_INTERVAL (10 * WR_MILLISECOND)

/* Leaves room for the names around the tables. */
#define LARGEST_TABLE (WR_MEMORY_LARGEST / (WR_MEMORY_TABLES + 1))

static bool is_prior(const json_t *row)
{
	const json_t *details = wr_json_get(row, "details");

	for (size_t i = 0; i < json_array_size(details); i++) {
		if (!json_is_string(json_array_get(details, i)))
			return false;
	}
	return json_array_size(details) > 0 && wr_json_integer(row, "misses", -1) >= 0;
}

static bool is_count(const json_t *row)
{
	return json_integer_value(row) > 0;
}

static bool is_recipe(const json_t *row)
{
	return json_is_object(wr_json_get(row, "program")) && wr_json_text(row, "goal") != NULL;
}

static const struct table {
	const char *name;
	bool (*fits)(const json_t *row);
} tables[] = {
	[WR_MEMORY_PRIORS] = {"entries", is_prior},
	[WR_MEMORY_NO_EFFECT] = {"noEffect", is_count},
	[WR_MEMORY_RECIPES] = {"recipes", is_recipe},
};

int wr_memory_signature(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena,
			const struct wr_snapshot *page)
{
	const char *url = page->url != NULL ? page->url : "";
	struct wr_buffer text = {.arena = arena};
	struct wr_texts names = {0};
	int status = WR_OK;

	for (size_t i = 0; status == WR_OK && i < page->part_count; i++)
		status = wr_texts_add(&names, arena,
				      wr_arena_printf(arena, "%s:%s",
						      wr_ref_prefix(page->parts[i].kind),
						      page->parts[i].name));
	wr_texts_sort(&names);
	wr_buffer_add(&text, url, strcspn(url, "?"));
	for (size_t i = 0; i < names.count; i++)
		wr_buffer_printf(&text, "\n%s", names.items[i]);
	if (status == WR_OK)
		status = wr_buffer_finish(NULL, &text);
	if (status == WR_OK)
		wr_sha256_hex(out, text.data);
	return status;
}

static int read_table(json_t *out, const json_t *file, const struct table *table)
{
	json_t *rows = wr_json_get(file, table->name);
	const char *key;
	json_t *row;

	if (rows != NULL && !json_is_object(rows))
		return wr_fail(WR_INVALID, "\"%s\" is not an object", table->name);
	json_object_foreach (rows, key, row) {
		if (!table->fits(row))
			return wr_fail(WR_INVALID, "\"%s\" has a malformed row", table->name);
		if (json_object_set(out, key, row) != 0)
			return wr_no_memory();
	}
	return WR_OK;
}

static int read_tables(struct wr_memory *memory, const char *text)
{
	json_t *file = NULL;
	int status = wr_json_parse(&file, memory->arena, text, strlen(text));

	if (status != WR_OK)
		return status;
	if (wr_json_integer(file, "version", 0) > WR_MEMORY_VERSION)
		return wr_fail(WR_INVALID, "a newer version of warrant wrote it");
	if (wr_json_integer(file, "version", 0) != WR_MEMORY_VERSION)
		return wr_fail(WR_INVALID, "it is not a memory of version %d", WR_MEMORY_VERSION);
	for (size_t i = 0; status == WR_OK && i < WR_MEMORY_TABLES; i++)
		status = read_table(memory->tables[i], file, &tables[i]);
	return status;
}

int wr_memory_load(struct wr_memory *memory, const char *path)
{
	const char *text = NULL;
	struct stat about;

	memory->edits = wr_json_keep(memory->arena, json_array());
	for (size_t i = 0; i < WR_MEMORY_TABLES; i++) {
		memory->tables[i] = wr_json_keep(memory->arena, json_object());
		if (memory->tables[i] == NULL || memory->edits == NULL)
			return wr_no_memory();
	}
	if (stat(path, &about) != 0)
		return errno == ENOENT ? WR_OK
				       : wr_fail(WR_INVALID, "%s: %s", path, strerror(errno));
	if (!S_ISREG(about.st_mode) || wr_text_equal(path, "-"))
		return wr_fail(WR_INVALID, "%s: it is not a regular file", path);

	int status = wr_file_read_text(&text, memory->arena, path, WR_MEMORY_LARGEST);

	if (status != WR_OK || text[0] == '\0')
		return status;
	status = read_tables(memory, text);
	return status == WR_OK ? WR_OK : wr_fail_within(status, "%s", path);
}

static int apply(struct wr_memory *memory, const json_t *edit)
{
	json_t *table = memory->tables[wr_json_integer(edit, "table", 0)];
	const char *key = wr_json_text(edit, "key");
	json_t *row = wr_json_get(edit, "row");

	json_object_del(table, key);
	return row == NULL || json_object_set(table, key, row) == 0 ? WR_OK : wr_no_memory();
}

int wr_memory_put(struct wr_memory *memory, enum wr_memory_table table, const char *key,
		  json_t *row)
{
	if (json_is_null(row) && json_object_get(memory->tables[table], key) == NULL)
		return WR_OK;

	json_t *edit = json_pack("{s:i, s:s, s:o}", "table", (int)table, "key", key, "row", row);

	return json_array_append_new(memory->edits, edit) == 0 ? apply(memory, edit)
							       : wr_no_memory();
}

static size_t size_of(const json_t *value)
{
	return json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY);
}

static void make_room(json_t *table)
{
	size_t size = size_of(table);

	while (size > LARGEST_TABLE && json_object_size(table) > 0) {
		void *oldest = json_object_iter(table);
		size_t freed = strlen(json_object_iter_key(oldest)) + strlen("\"\":") +
			       size_of(json_object_iter_value(oldest));

		size -= freed < size ? freed : size;
		json_object_del(table, json_object_iter_key(oldest));
	}
}

/* The canonical form would sort the rows, and their order is their age. */
static int write_tables(const struct wr_memory *memory, const char *path)
{
	json_t *file =
		wr_json_keep(memory->arena, json_pack("{s:i}", "version", WR_MEMORY_VERSION));

	for (size_t i = 0; i < WR_MEMORY_TABLES; i++) {
		make_room(memory->tables[i]);
		if (json_object_set(file, tables[i].name, memory->tables[i]) != 0)
			return wr_no_memory();
	}

	char *text = json_dumps(file, JSON_COMPACT);

	if (text == NULL || !wr_arena_defer(memory->arena, free, text))
		return wr_no_memory();
	return wr_file_replace(memory->arena, path, text, WR_OWNER_ONLY);
}

/* Whoever held the lock may have put another file in this one's place. */
static bool is_locked(int descriptor, const char *path)
{
	struct stat held;
	struct stat named;

	return flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &held) == 0 &&
	       stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

static int lock(int *out, const char *path)
{
	for (int64_t deadline = wr_time_steady() + LOCK_PATIENCE; wr_time_steady() < deadline;) {
		*out = open(path, O_RDWR | O_CREAT | O_CLOEXEC, WR_OWNER_ONLY);
		if (*out < 0)
			return wr_fail_on_path(path);
		if (is_locked(*out, path))
			return WR_OK;
		close(*out);
		wr_time_sleep(LOCK_INTERVAL);
	}
	return wr_fail(WR_UNAVAILABLE, "%s: another process keeps it locked", path);
}

int wr_memory_save(const struct wr_memory *memory, const char *path)
{
	struct wr_memory latest = {.arena = memory->arena};
	int descriptor = -1;

	if (json_array_size(memory->edits) == 0)
		return WR_OK;

	int status = lock(&descriptor, path);

	if (status != WR_OK)
		return status;
	status = wr_memory_load(&latest, path);
	for (size_t i = 0; status == WR_OK && i < json_array_size(memory->edits); i++)
		status = apply(&latest, json_array_get(memory->edits, i));
	if (status == WR_OK)
		status = write_tables(&latest, path);
	close(descriptor);
	return status;
}
