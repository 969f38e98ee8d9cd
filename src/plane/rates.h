/*
 * Keys' rates. Requests are counted in this process's memory, so that refusing one reads and writes
 * no ledger. A window opens with a key's first request after the last one closed.
 */
#ifndef WR_PLANE_RATES_H
#define WR_PLANE_RATES_H

#include <pthread.h>

#include "ledger/keys.h"

#define WR_RATE_CHAINS 256
#define WR_RATE_TEXT_SIZE 48

struct wr_call;

struct wr_rated_key {
	int64_t identity;
	enum wr_role role;
	struct wr_rate rate;
};

/* Where a key stands after a request. `name` is null if the request was not counted. */
struct wr_allowance {
	const char *name;
	struct wr_rate rate;
	int64_t remaining;
	int64_t resets_in; /* seconds, rounded up */
};

/* Zero it, and then initialize the lock. Threads may share it. */
struct wr_rates {
	pthread_mutex_t lock;
	struct wr_window *chains[WR_RATE_CHAINS];
};

/* Sets the call's `allowance`, and may fail as WR_RATE_LIMITED. `now` is on the steady clock. */
int wr_rates_count(struct wr_rates *rates, const struct wr_rated_key *key, struct wr_call *call,
		   int64_t now);

void wr_rates_free(struct wr_rates *rates);

/* "600/m", "100/10s" or "none". */
int wr_rate_parse(struct wr_rate *out, const char *text);

/* Gives `out`, or null for no limit. */
const char *wr_rate_format(char out[WR_RATE_TEXT_SIZE], struct wr_rate rate);

#endif
