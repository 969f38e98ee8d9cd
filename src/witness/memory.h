/* What a witness keeps in its own folder. `witness.json` is the record; other files are copies. */
#ifndef WR_WITNESS_MEMORY_H
#define WR_WITNESS_MEMORY_H

#include "base/json.h"

struct wr_alarm {
	const char *kind; /* null while there is no alarm */
	const char *detail;
	int64_t time;
	const char *checkpoint; /* that the server offered */
	const json_t *handovers;
	bool was_told; /* to every receiver */
};

struct wr_witness_memory {
	struct wr_arena *arena;
	const char *folder;

	const char *keys; /* as wr_verifiers_parse() reads them; null before the first round */
	const char *checkpoint; /* the latest that passed, or null */
	int64_t heard;          /* when one last passed, or 0 */
	bool silence_was_told;
	struct wr_alarm alarm;
};

/*
 * Waits for any other process to finish with the folder, and holds it until the arena is reset.
 * So a question to the server is always newer than the checkpoint that its answer must extend.
 */
int wr_witness_memory_open(struct wr_witness_memory *out, struct wr_arena *arena,
			   const char *folder, bool create);

/* On WR_OK it is on disk, with the evidence of any alarm. */
int wr_witness_memory_save(const struct wr_witness_memory *memory);

/* The file of the alarm's evidence whose name ends in `suffix`. Null if memory runs out. */
const char *wr_witness_memory_evidence(const struct wr_witness_memory *memory, const char *suffix);

/* Ends the alarm, and notes beside its evidence how and why. `note` may be null. */
int wr_witness_memory_end_alarm(struct wr_witness_memory *memory, const char *outcome,
				const char *note);

#endif
