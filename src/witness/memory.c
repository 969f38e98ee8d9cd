#include "witness/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_write.h"
#include "base/folder_lock.h"
#include "base/json_write.h"
#include "base/text.h"
#include "base/time.h"

#define FORMAT "warrant-witness/1"
#define RECORD "witness.json"
#define CHECKPOINT "checkpoint"

/* An alarm holds one answer from the server, and writing it as JSON again may lengthen it. */
#define LARGEST_RECORD (16 * 1024 * 1024)

static const char *path_of(const struct wr_witness_memory *memory, const char *name)
{
	return wr_arena_printf(memory->arena, "%s/%s", memory->folder, name);
}

static bool read_record(struct wr_witness_memory *memory, const json_t *record)
{
	const json_t *alarm = wr_json_get(record, "alarm");

	memory->keys = wr_json_text(record, "keys");
	memory->checkpoint = wr_json_text(record, "checkpoint");
	memory->heard = wr_json_time(record, "heard");
	memory->silence_was_told = wr_json_is_true(record, "silenceWasTold");
	memory->alarm = (struct wr_alarm){
		.kind = wr_json_text(alarm, "kind"),
		.detail = wr_json_text(alarm, "detail"),
		.time = wr_json_time(alarm, "time"),
		.checkpoint = wr_json_text(alarm, "checkpoint"),
		.handovers = wr_json_get(alarm, "handovers"),
		.was_told = wr_json_is_true(alarm, "wasTold"),
	};
	if (!wr_text_equal(wr_json_text(record, "format"), FORMAT) || memory->keys == NULL)
		return false;
	if (alarm == NULL)
		return memory->checkpoint != NULL;
	return memory->alarm.kind != NULL && memory->alarm.detail != NULL &&
	       memory->alarm.checkpoint != NULL;
}

/* A witness that started afresh by itself would accept whatever history it was shown next. */
static int load(struct wr_witness_memory *memory)
{
	const char *path = path_of(memory, RECORD);
	const char *copy = path_of(memory, CHECKPOINT);
	const char *text = NULL;
	json_t *record = NULL;

	if (path == NULL || copy == NULL)
		return wr_no_memory();
	if (access(path, F_OK) != 0 && errno == ENOENT && access(copy, F_OK) != 0)
		return WR_OK;

	int status = wr_file_read_text(&text, memory->arena, path, LARGEST_RECORD);

	if (status == WR_OK)
		wr_json_parse(&record, memory->arena, text, strlen(text));
	if (status == WR_OK && !read_record(memory, record))
		status = wr_fail(WR_DAMAGED, "%s: that is not a witness's record", path);
	if (status == WR_OK)
		return WR_OK;
	return wr_fail(WR_DAMAGED, "%s; restore it, or start again with another --folder",
		       wr_error_message());
}

int wr_witness_memory_open(struct wr_witness_memory *out, struct wr_arena *arena,
			   const char *folder, bool create)
{
	*out = (struct wr_witness_memory){arena, folder};
	if (create && mkdir(folder, 0700) != 0 && errno != EEXIST)
		return wr_fail_on_path(folder);

	int status = wr_folder_lock(arena, folder);

	return status == WR_OK ? load(out) : status;
}

const char *wr_witness_memory_evidence(const struct wr_witness_memory *memory, const char *suffix)
{
	char time[WR_TIME_SIZE];

	wr_time_format(time, memory->alarm.time);
	for (char *colon = time; (colon = strchr(colon, ':')) != NULL;)
		*colon = '-';
	return wr_arena_printf(memory->arena, "%s/alarm-%s%s", memory->folder, time, suffix);
}

static void put_alarm(struct wr_buffer *out, const struct wr_alarm *alarm)
{
	wr_json_open(out, "alarm", '{');
	wr_json_put_text(out, "kind", alarm->kind);
	wr_json_put_text(out, "detail", alarm->detail);
	wr_json_put_time(out, "time", alarm->time);
	wr_json_put_text(out, "checkpoint", alarm->checkpoint);
	wr_json_put(out, "handovers", alarm->handovers);
	wr_json_put_bool(out, "wasTold", alarm->was_told);
	wr_buffer_char(out, '}');
}

/* Leaves the object open. */
static void start_record(struct wr_buffer *out, const struct wr_witness_memory *memory)
{
	wr_buffer_char(out, '{');
	wr_json_put_text(out, "format", FORMAT);
	wr_json_put_text(out, "keys", memory->keys);
	wr_json_put_text(out, "checkpoint", memory->checkpoint);
	if (memory->heard != 0)
		wr_json_put_time(out, "heard", memory->heard);
	wr_json_put_bool(out, "silenceWasTold", memory->silence_was_told);
	if (memory->alarm.kind != NULL)
		put_alarm(out, &memory->alarm);
}

static int write_file(const struct wr_witness_memory *memory, const char *path, const char *text)
{
	if (path == NULL)
		return wr_no_memory();
	return text == NULL ? WR_OK : wr_file_replace(memory->arena, path, text, WR_OWNER_ONLY);
}

static int finish_record(struct wr_buffer *record, const struct wr_witness_memory *memory,
			 const char *path)
{
	wr_buffer_text(record, "}\n");
	return record->failed ? wr_no_memory() : write_file(memory, path, record->data);
}

static int write_evidence(const struct wr_witness_memory *memory)
{
	int status =
		write_file(memory, wr_witness_memory_evidence(memory, ".kept"), memory->checkpoint);

	if (status != WR_OK)
		return status;
	return write_file(memory, wr_witness_memory_evidence(memory, ".offered"),
			  memory->alarm.checkpoint);
}

int wr_witness_memory_save(const struct wr_witness_memory *memory)
{
	struct wr_buffer record = {.arena = memory->arena};

	start_record(&record, memory);

	int status = finish_record(&record, memory, path_of(memory, RECORD));

	if (status == WR_OK && memory->alarm.kind != NULL)
		status = write_evidence(memory);
	if (status == WR_OK)
		status = write_file(memory, path_of(memory, CHECKPOINT), memory->checkpoint);
	return status == WR_OK ? wr_folder_sync(memory->folder) : status;
}

int wr_witness_memory_end_alarm(struct wr_witness_memory *memory, const char *outcome,
				const char *note)
{
	struct wr_buffer record = {.arena = memory->arena};

	start_record(&record, memory);
	wr_json_put_time(&record, outcome, wr_time_now());
	wr_json_put_text(&record, "note", note);

	int status = write_evidence(memory);

	if (status == WR_OK)
		status =
			finish_record(&record, memory, wr_witness_memory_evidence(memory, ".json"));
	if (status == WR_OK)
		memory->alarm = (struct wr_alarm){0};
	return status;
}
