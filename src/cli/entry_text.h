/* A ledger's entry as one line for people. */
#ifndef WR_CLI_ENTRY_TEXT_H
#define WR_CLI_ENTRY_TEXT_H

#include "base/json.h"

/* Adds what the entry says, besides its id, time and kind. */
void cli_summarize_entry(struct wr_buffer *out, const json_t *entry);

void cli_say_entry(const char *indent, const char *id, const json_t *entry);

#endif
