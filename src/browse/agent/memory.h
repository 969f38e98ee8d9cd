/*
 * What is kept between runs: one JSON file of three tables, each with its oldest row first.
 * Nothing in it bears on a decision or an outcome. It only ever becomes words for the model.
 */
#ifndef WR_BROWSE_AGENT_MEMORY_H
#define WR_BROWSE_AGENT_MEMORY_H

#include "base/crypto.h"
#include "browse/snapshot.h"

#define WR_MEMORY_VERSION 2
#define WR_MEMORY_LARGEST (2 * 1024 * 1024)

enum wr_memory_table {
	WR_MEMORY_PRIORS,    /* by "SIGNATURE|>NAME": {details, misses} */
	WR_MEMORY_NO_EFFECT, /* by the same key: a count */
	WR_MEMORY_RECIPES,   /* by "SIGNATURE|>DIGEST": {program, goal, recordedAt} */
	WR_MEMORY_TABLES,
};

/* Start one as `{.arena = arena}`. */
struct wr_memory {
	struct wr_arena *arena;
	json_t *tables[WR_MEMORY_TABLES];
	json_t *edits; /* this run's, to be made again on the file as it is by then */
};

/* A digest of the URL without its query, and of the names of the page's parts. */
int wr_memory_signature(char out[WR_HASH_HEX_SIZE], struct wr_arena *arena,
			const struct wr_snapshot *page);

/* A file that is missing or empty holds nothing. One that is damaged or newer is WR_INVALID. */
int wr_memory_load(struct wr_memory *memory, const char *path);

/* Makes `row` the table's newest, and takes it over. A JSON null removes the row. */
int wr_memory_put(struct wr_memory *memory, enum wr_memory_table table, const char *key,
		  json_t *row);

/* Adds this run's edits to the file, keeping those of other runs. The oldest rows make room. */
int wr_memory_save(const struct wr_memory *memory, const char *path);

#endif
