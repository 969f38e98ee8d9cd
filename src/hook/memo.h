/* A host starts one process before a tool and another after. A small file joins the two. */
#ifndef WR_HOOK_MEMO_H
#define WR_HOOK_MEMO_H

#include "hook/host.h"

int wr_memo_save(struct wr_arena *arena, const char *folder, const struct wr_event *event,
		 const json_t *memo);

/* Removes the memo that was saved for the same use of a tool. `*out` is null if there is none. */
int wr_memo_take(json_t **out, struct wr_arena *arena, const char *folder,
		 const struct wr_event *event);

#endif
