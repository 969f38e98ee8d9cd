/* Notes and faults that come up while files are read. */
#ifndef WR_RECONCILE_REMARKS_H
#define WR_RECONCILE_REMARKS_H

#include "base/texts.h"

#define WR_MOST_FAULTS_KEPT 20

/* Each text starts with its file and, if it has one, its line. */
struct wr_remarks {
	struct wr_arena *arena;
	struct wr_texts notes;
	struct wr_texts faults; /* the first few */
	size_t fault_count;
	bool is_out_of_memory;
};

void wr_remark_note(struct wr_remarks *remarks, const char *format, ...) WR_PRINTF(2, 3);
void wr_remark_fault(struct wr_remarks *remarks, const char *file, size_t line, const char *format,
		     ...) WR_PRINTF(4, 5);

/* WR_INVALID if there has been a fault. A lone one leaves the list, to become the message. */
int wr_remarks_status(struct wr_remarks *remarks);

#endif
