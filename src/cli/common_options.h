/* The options that commands of several groups have, so that each has one name and one meaning. */
#ifndef WR_CLI_COMMON_OPTIONS_H
#define WR_CLI_COMMON_OPTIONS_H

/* clang-format off */
#define CLI_IDEMPOTENCY_OPTION \
	{"idempotency-key", "KEY", "Makes it safe to run the same command again"}

#define CLI_NOTE_OPTION {"note", "TEXT", "Why; it is kept in the ledger"}

#define CLI_WAIT_OPTIONS \
	{"wait", NULL, "Wait while a review is pending"}, \
	{"timeout", "DURATION", "With --wait, at most this long", .needs = "wait"}

#define CLI_ALL_TENANTS_OPTION \
	{"all-tenants", NULL, "Every tenant on local state", .excludes = "tenant"}
/* clang-format on */

#endif
