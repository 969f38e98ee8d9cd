/*
 * Whose bundles a tenant accepts policies from. An entry whose policy came in a bundle says so in
 * `bundle`: {signer, index, issued}, where `index` is the approving entry in the signer's ledger.
 */
#ifndef WR_LEDGER_SIGNERS_H
#define WR_LEDGER_SIGNERS_H

#include "ledger/entry.h"
#include "ledger/tables.h"

/* The verifier keys. It is empty unless the tenant requires a signature. */
struct wr_texts wr_signers_read(struct wr_tables *tables);

/* Why the entry goes against the requirement, or null if it does not. */
const char *wr_signers_objection(struct wr_tables *tables, const struct wr_entry *entry);

/* For the fold: a `signers` entry, or one that may have a `bundle`. */
void wr_signers_fold(struct wr_tables *tables, const struct wr_entry *entry);

#endif
