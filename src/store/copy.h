/* Copying a ledger's rows and state between stores of any kind. */
#ifndef WR_STORE_COPY_H
#define WR_STORE_COPY_H

#include "store/store.h"

/*
 * Both need a transaction. The destination has the first `present` rows already: they only lose
 * the payloads that the source has lost. Its state is replaced, and its head is left alone.
 */
int wr_store_copy(struct wr_store *to, struct wr_store *from, int64_t present);

#endif
