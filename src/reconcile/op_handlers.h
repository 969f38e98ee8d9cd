/* The operations of reconciliation. api/operations.c gives each its name, route and roles. */
#ifndef WR_RECONCILE_OP_HANDLERS_H
#define WR_RECONCILE_OP_HANDLERS_H

#include "plane/call.h"

#define WR_POSTING_INPUT (16 * 1024 * 1024)
#define WR_RECONCILIATION_INPUT (4 * 1024 * 1024)

/* op_post.c */
extern const struct wr_handler wr_posting_add_handler;

/* op_journal.c */
extern const struct wr_handler wr_posting_list_handler;

/* op_journal.c: for a list whose input is at most `from`. */
int wr_parse_page_start(struct wr_call *call);

/* op_publish.c */
extern const struct wr_handler wr_reconciliation_add_handler;
extern const struct wr_handler wr_reconciliation_list_handler;
extern const struct wr_handler wr_reconciliation_show_handler;

#endif
