/* From a program's names to the parts of a page. A name that fits several parts is refused. */
#ifndef WR_BROWSE_AGENT_NAMES_H
#define WR_BROWSE_AGENT_NAMES_H

#include "browse/snapshot.h"

/* What tells an object from the others, after the snapshot that it was in has gone. */
struct wr_bookmark {
	const char *ref;
	const char *type;
	const char *mark; /* its id if the page gave it one, and otherwise its label */
	int64_t element;
	bool has_twin; /* another object had the same type and mark */
};

/* Every object that a query fits, in document order. */
int wr_names_list(struct wr_bookmark **out, size_t *count, struct wr_arena *arena,
		  const struct wr_snapshot *page, const json_t *query);

/* Each of these is WR_INVALID unless exactly one part fits. */
int wr_names_find_again(const struct wr_part **out, const struct wr_snapshot *page,
			const struct wr_bookmark *bookmark);
int wr_names_find_object(const struct wr_part **out, const struct wr_snapshot *page,
			 const json_t *query);

/* An action, control or surface, inside `owner` unless that is null. */
int wr_names_find(const struct wr_part **out, const struct wr_snapshot *page,
		  enum wr_part_kind kind, const char *name, const struct wr_part *owner);

#endif
