/*
 * warrant: no action without a warrant.
 *
 * Open local state or a server, call operations with JSON, and check warrants offline.
 * docs/c-api.md lists the operations.
 */
#ifndef WARRANT_H
#define WARRANT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WR_VERSION "0.1.0"

/* Every function that can fail returns one of these as an int. The numbers never change. */
enum wr_status {
	WR_OK = 0,
	WR_INVALID = 1,         /* bad input */
	WR_TOO_LARGE = 2,       /* input past a stated limit */
	WR_UNAUTHENTICATED = 3, /* no key, or one that is unknown, revoked or expired */
	WR_FORBIDDEN = 4,       /* the key may not do this */
	WR_NOT_FOUND = 5,       /* no such entry, key or operation */
	WR_REFUSED = 6,         /* a sound request that the ledger or a check turns down */
	WR_KEY_REUSED = 7,      /* an idempotency key came back with another request */
	WR_UNAVAILABLE = 8,     /* the ledger or the server cannot be reached or written */
	WR_DAMAGED = 9,         /* stored data fails its hashes or its signature */
	WR_NO_MEMORY = 10,
	WR_RATE_LIMITED = 11, /* the key is over its rate */
	WR_OVER_QUOTA = 12,   /* the tenant has had this month's decisions */
	WR_SUSPENDED = 13,    /* the operator has suspended the tenant */
};

/* Why this thread's last failing call failed. Valid until the thread's next call. */
const char *wr_error_message(void);

/* A connection to one tenant's ledger. Threads may share it; it does not survive fork(). */
struct wr_client;

/*
 * Opens a state folder that `warrant init` or `warrant policy apply` made. The caller is its
 * operator, with every role. A null `tenant` means "default".
 */
int wr_open(struct wr_client **out, const char *state, const char *tenant);

/*
 * The same for a ledger in PostgreSQL, where `state` holds only the secret. `database` is a
 * postgresql:// URL; if it is null, this is wr_open().
 */
int wr_open_database(struct wr_client **out, const char *state, const char *database,
		     const char *tenant);

/* Uses the server at `url` with an API key, which selects the tenant and the role. */
int wr_connect(struct wr_client **out, const char *url, const char *key);

/* No call may be running. A null client is ignored. */
void wr_close(struct wr_client *client);

/*
 * Calls an operation with a JSON object; a null `input` means {}. `idempotency_key` may be null.
 *
 * On WR_OK `*answer` is the operation's answer, and whatever it records is already on disk. A
 * decision to block is an answer too: read `allowed` and `granted`. On failure `*answer` is an
 * RFC 9457 problem, or null if memory ran out. Release it with wr_free() in both cases.
 */
int wr_call(char **answer, struct wr_client *client, const char *operation, const char *input,
	    const char *idempotency_key);

void wr_free(char *answer);

/* Accept a warrant that was issued in `observe` or `warn` mode, where everything gets one. */
#define WR_ACCEPT_SHADOW 1U

/*
 * Checks, with no ledger, that `warrant` was signed under `verifier_key`, grants exactly `action`
 * (a JSON object) and has not expired at `now`, in Unix seconds; 0 means the system clock.
 *
 * Only WR_OK is a yes. On WR_REFUSED, `*reason` (unless `reason` is null) is the static string
 * "bad-warrant", "action-mismatch", "expired" or "shadow".
 *
 * An offline check cannot see that a warrant was spent or cancelled. Call "redeem" for single use.
 */
int wr_check_warrant(const char **reason, const char *verifier_key, const char *warrant,
		     const char *action, int64_t now, unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
