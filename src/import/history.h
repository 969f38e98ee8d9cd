/* Another system's records, in order, as the cases of a simulation. */
#ifndef WR_IMPORT_HISTORY_H
#define WR_IMPORT_HISTORY_H

#include "import/record.h"

struct wr_foreign_history {
	int64_t now;    /* 0 until a record has a time */
	json_t *latest; /* the last proposal of each of Upholdr's categories */
};

int wr_foreign_history_open(struct wr_foreign_history *out, struct wr_arena *arena);

/* Takes the next record. Its case is null if it is only an override. */
int wr_foreign_history_add(json_t **out, struct wr_foreign_history *history, struct wr_arena *arena,
			   const struct wr_foreign_record *record);

#endif
