#include "store/retirement.h"

#include <string.h>

#include "base/text.h"

/* A checkpoint's first line is a key's name, which has no space in it. */
#define LEAVING "moving to "
#define LEFT "moved to "

int wr_retirement_read(struct wr_retirement *out, struct wr_arena *arena, const char *head)
{
	const char *leaving = wr_text_after(head, LEAVING);
	const char *line = leaving != NULL ? leaving : wr_text_after(head, LEFT);
	const char *end = line != NULL ? strchr(line, '\n') : NULL;

	*out = (struct wr_retirement){WR_LIVE, NULL, head};
	if (end == NULL)
		return WR_OK;
	out->residence = leaving != NULL ? WR_LEAVING : WR_LEFT;
	out->destination = wr_arena_copy(arena, line, (size_t)(end - line));
	out->note = end + 1;
	return out->destination != NULL ? WR_OK : wr_no_memory();
}

int wr_retirement_write(struct wr_store *store, struct wr_arena *arena,
			const struct wr_retirement *retirement)
{
	const char *destination = retirement->destination;
	const char *head = retirement->note;

	if (retirement->residence != WR_LIVE) {
		head = wr_arena_printf(arena, "%s%.*s\n%s",
				       retirement->residence == WR_LEFT ? LEFT : LEAVING,
				       (int)strcspn(destination, "\n"), destination, head);
	}
	return head != NULL ? store->backend->head_put(store, head) : wr_no_memory();
}

int wr_retirement_check(const char *head)
{
	int length = head != NULL ? (int)strcspn(head, "\n") : 0;

	if (head != NULL && wr_text_after(head, LEAVING) != NULL) {
		return wr_fail(WR_UNAVAILABLE,
			       "this ledger is %.*s; if `warrant migrate` was interrupted, run it "
			       "again",
			       length, head);
	}
	if (head != NULL && wr_text_after(head, LEFT) != NULL) {
		return wr_fail(WR_UNAVAILABLE,
			       "this ledger has %.*s; --database or WARRANT_DATABASE says which "
			       "store to use",
			       length, head);
	}
	return WR_OK;
}
