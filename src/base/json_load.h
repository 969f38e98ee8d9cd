/* The JSON parser (RFC 8259). It builds jansson's values, and takes json_loadb()'s flags. */
#ifndef WR_BASE_JSON_LOAD_H
#define WR_BASE_JSON_LOAD_H

#include <jansson.h>

/* Null on failure. Any `error` then says where and why, quoting no value: it may be a secret. */
json_t *wr_json_load(const char *text, size_t length, size_t flags, json_error_t *error);

#endif
