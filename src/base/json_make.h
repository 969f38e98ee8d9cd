/* Making JSON values. */
#ifndef WR_BASE_JSON_MAKE_H
#define WR_BASE_JSON_MAKE_H

#include "base/json.h"

/* Sets a member, taking over the reference. A null `value` is taken as a failed allocation. */
int wr_json_set(json_t *object, const char *name, json_t *value);

/* False unless a number holds the value exactly. `*out` is then new, or null without memory. */
bool wr_json_exact_number(json_t **out, const struct wr_decimal *value);

#endif
