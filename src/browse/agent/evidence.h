/* Lines of evidence, and other words of a page's on their way to a model. */
#ifndef WR_BROWSE_AGENT_EVIDENCE_H
#define WR_BROWSE_AGENT_EVIDENCE_H

#include "base/buffer.h"
#include "base/texts.h"

/* Whether the prediction is part of a line, once objects' ids are taken out of both. */
int wr_evidence_shows(bool *out, struct wr_arena *arena, const struct wr_texts *evidence,
		      const char *prediction);

/*
 * What kind of change a line reports, with no id, #n or value: "object appeared: object:task".
 * It is also a prediction that the line meets. Null if memory runs out.
 */
const char *wr_evidence_shape(struct wr_arena *arena, const char *line);

/* Adds lines between the marks of page data, which nothing in them can close. */
void wr_evidence_quote(struct wr_buffer *out, const struct wr_buffer *lines);

#endif
