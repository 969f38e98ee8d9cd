/* Making JSON values. */
#ifndef WR_BASE_JSON_MAKE_H
#define WR_BASE_JSON_MAKE_H

#include "base/json.h"

/* Sets a member, taking over the reference. A null `value` is taken as a failed allocation. */
int wr_json_set(json_t *object, const char *name, json_t *value);

/* A new number. Null unless one holds the value exactly, or if memory runs out. */
json_t *wr_json_exact_number(const struct wr_decimal *value);

#endif
