/* Amounts in a currency's minor unit, as text in its major one. */
#ifndef WR_RECONCILE_MONEY_H
#define WR_RECONCILE_MONEY_H

#include <stdint.h>

#include "base/arena.h"

#define WR_MONEY_SIZE 56

/* Such as "-1250.00", with all the currency's places. Null if memory runs out. */
const char *wr_money_plain(struct wr_arena *arena, int64_t minor, const char *currency);

/* For people: "12,345.50 INR". Returns `out`. */
const char *wr_money_text(char out[WR_MONEY_SIZE], int64_t amount, const char *currency);

#endif
