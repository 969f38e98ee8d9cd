/* A tenant's decisions by month, for billing. */
#ifndef WR_PLANE_OP_USAGE_H
#define WR_PLANE_OP_USAGE_H

#include "plane/call.h"

extern const struct wr_handler wr_usage_handler;
extern const struct wr_handler wr_usage_csv_handler;
extern const struct wr_handler wr_usage_by_key_handler;

/* The members of an answer's `months` and `keys` that make a table. Each list ends with null. */
extern const char *const wr_usage_columns[];
extern const char *const wr_key_usage_columns[];

/* Adds a row of CSV for each item of the list. */
void wr_usage_write_csv(struct wr_buffer *out, const json_t *items, const char *const *columns);

#endif
