/* jansson's parser, made safe for when memory runs out. Call it in place of json_loadb(). */
#ifndef WR_BASE_JSON_LOAD_H
#define WR_BASE_JSON_LOAD_H

#include <jansson.h>

/* As json_loadb(). Without memory it gives null, and json_error_out_of_memory in any `error`. */
json_t *wr_json_load(const char *text, size_t length, size_t flags, json_error_t *error);

#endif
