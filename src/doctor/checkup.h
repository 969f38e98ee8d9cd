/* Quick checks that change nothing. Each adds findings; none stops the others. */
#ifndef WR_DOCTOR_CHECKUP_H
#define WR_DOCTOR_CHECKUP_H

#include "plane/client.h"
#include "store/site.h"

enum wr_health {
	WR_HEALTHY,
	WR_WORRYING,
	WR_FAILING,
	WR_UNCHECKED,
	WR_HEALTH_COUNT,
};

extern const char *const wr_health_names[];

struct wr_symptom {
	const char *check;
	const char *tenant; /* null if it concerns the machine or the server */
	enum wr_health health;
	const char *detail;
	const char *advice; /* or null */
};

struct wr_checkup {
	struct wr_arena *arena;
	int64_t skew;         /* how far ahead the clock is on the machine that writes the ledger */
	int64_t wanted_space; /* bytes */
	const char *policy_tenant; /* whose policy the file below should be */
	const char *policy_file;   /* null if there is none */
	const char *policy_digest; /* null if that file does not load */
	const char *policy_fault;
	const char *ca_file; /* the only authorities to trust, or null for the system's */

	const char *tenant; /* the one under examination */
	struct wr_symptom *symptoms;
	size_t count;
	int status; /* WR_NO_MEMORY if a finding was lost */
};

void wr_checkup_note(struct wr_checkup *checkup, const char *check, enum wr_health health,
		     const char *advice, const char *format, ...) WR_PRINTF(5, 6);

/* `missing` lists the triggers that the store lacks, or is null. */
void wr_checkup_triggers(struct wr_checkup *checkup, const char *missing);

/* By the clock of the machine that writes the ledger. */
int64_t wr_checkup_now(const struct wr_checkup *checkup);

/*
 * Calls an operation, taking over `input`. On failure it gives null and notes that under `check`.
 * A text answer is a JSON string.
 */
json_t *wr_checkup_call(struct wr_checkup *checkup, const char *check, struct wr_client *client,
			const char *operation, json_t *input);

/* site.c: the folder, the store and each ledger, or only `tenant`'s unless that is null. */
void wr_checkup_site(struct wr_checkup *checkup, const struct wr_site *site, const char *tenant);

/* server.c: false if the server should not or cannot be asked more. */
bool wr_checkup_server(struct wr_checkup *checkup, const char *url);
void wr_checkup_remote_ledger(struct wr_checkup *checkup, struct wr_client *client);

/* ledger.c: what any client can see of how a ledger is run. */
void wr_checkup_ledger(struct wr_checkup *checkup, struct wr_client *client);

/* machine.c */
void wr_checkup_disk(struct wr_checkup *checkup, const char *folder);
void wr_checkup_file_system(struct wr_checkup *checkup, const char *real_path, uint32_t type);
void wr_checkup_browser(struct wr_checkup *checkup, const char *given);

/* postgres.c: false if the database does not answer. */
bool wr_checkup_postgres(struct wr_checkup *checkup, const char *url);

/* sqlite.c: the file of the tenant under examination. */
void wr_checkup_sqlite(struct wr_checkup *checkup, const char *folder);

#endif
