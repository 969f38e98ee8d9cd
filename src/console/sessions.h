/*
 * Who is signed in to the console. A session has two secrets, and a request needs both. The cookie
 * is out of a script's reach. The token is out of reach of other sites, and of other ports on this
 * host, to which a browser sends the cookie too.
 */
#ifndef WR_CONSOLE_SESSIONS_H
#define WR_CONSOLE_SESSIONS_H

#include <pthread.h>

#include "base/time.h"
#include "store/site.h"

#define WR_SESSION_LIFE (12 * WR_HOUR)
#define WR_MOST_SESSIONS 4096
#define WR_MOST_SESSIONS_OF_ONE_KEY 16
#define WR_SESSION_KEY_SIZE 128
#define WR_SITE_LABEL_SIZE 9

struct wr_session_secrets {
	char cookie[WR_HASH_HEX_SIZE];
	char token[WR_HASH_HEX_SIZE];
};

struct wr_session_holder {
	char tenant[WR_TENANT_SIZE];
	char key[WR_SESSION_KEY_SIZE]; /* empty for the operator */
};

/* Start one with only its lock set. Threads may share it. */
struct wr_console_sessions {
	pthread_mutex_t lock;
	struct wr_console_session *newest;

	/* Only where they are kept in a database, for all its nodes. */
	const struct wr_site *site;
	char site_label[WR_SITE_LABEL_SIZE];
};

/* Keeps them in the site's database, if it has one. The site must outlive them. */
int wr_sessions_share(struct wr_console_sessions *sessions, const struct wr_site *site);

/* Past a limit, the oldest session ends. */
int wr_sessions_open(struct wr_session_secrets *out, struct wr_console_sessions *sessions,
		     const struct wr_session_holder *holder);

/* WR_UNAUTHENTICATED for no such cookie, and WR_FORBIDDEN for the wrong token. Both may be null. */
int wr_sessions_find(struct wr_session_holder *out, struct wr_console_sessions *sessions,
		     const char *cookie, const char *token);

int wr_sessions_end(struct wr_console_sessions *sessions, const char *cookie);

/* Those in a database go on. */
void wr_sessions_end_all(struct wr_console_sessions *sessions);

#endif
