/* Checking arguments against the parts of JSON Schema that tools on pages use. */
#ifndef WR_BROWSE_SCHEMA_H
#define WR_BROWSE_SCHEMA_H

#include "base/buffer.h"
#include "base/json.h"

/*
 * WR_INVALID, naming the place and never the value, unless `arguments` fits. An argument that the
 * schema does not list is refused unless it says `additionalProperties`; a null schema lists none.
 * `culprit` gets the name of the argument at fault, or null.
 */
int wr_schema_check(const char **culprit, const json_t *schema, const json_t *arguments);

/* "sum:number, memo:string?" */
void wr_schema_describe(struct wr_buffer *out, const json_t *schema);

#endif
