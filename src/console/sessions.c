#include "console/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "console/passes.h"

struct wr_console_session {
	struct wr_console_session *older;
	struct wr_session_secrets secrets;
	struct wr_session_holder holder;
	int64_t ends;
};

static void drop(struct wr_console_session **place)
{
	struct wr_console_session *session = *place;

	*place = session->older;
	wr_wipe(session, sizeof(*session));
	free(session);
}

static bool is_same_holder(const struct wr_session_holder *left,
			   const struct wr_session_holder *right)
{
	return strcmp(left->tenant, right->tenant) == 0 && strcmp(left->key, right->key) == 0;
}

static void drop_surplus(struct wr_console_sessions *sessions)
{
	const struct wr_session_holder holder = sessions->newest->holder;
	size_t kept = 0;
	size_t own = 0;

	for (struct wr_console_session **place = &sessions->newest; *place != NULL;) {
		bool is_own = is_same_holder(&(*place)->holder, &holder);

		if (kept == WR_MOST_SESSIONS || (is_own && own == WR_MOST_SESSIONS_OF_ONE_KEY) ||
		    wr_time_now() >= (*place)->ends) {
			drop(place);
			continue;
		}
		kept++;
		own += is_own;
		place = &(*place)->older;
	}
}

int wr_sessions_share(struct wr_console_sessions *sessions, const struct wr_site *site)
{
	if (site->database == NULL)
		return WR_OK;
	sessions->site = site;
	return wr_pass_site_label(sessions->site_label, site);
}

static int open_shared(const struct wr_site *site, const struct wr_session_secrets *secrets,
		       const struct wr_session_holder *holder)
{
	struct wr_pass pass = {wr_time_now() + WR_SESSION_LIFE, *holder};

	memcpy(pass.token, secrets->token, sizeof(pass.token));
	return wr_pass_put(site, WR_PASS_SESSION, secrets->cookie, &pass);
}

int wr_sessions_open(struct wr_session_secrets *out, struct wr_console_sessions *sessions,
		     const struct wr_session_holder *holder)
{
	struct wr_hash secrets[2];
	int status = wr_random(secrets, sizeof(secrets));

	if (status != WR_OK)
		return status;
	wr_hex_encode(out->cookie, secrets[0].bytes, WR_HASH_SIZE);
	wr_hex_encode(out->token, secrets[1].bytes, WR_HASH_SIZE);
	if (sessions->site != NULL)
		return open_shared(sessions->site, out, holder);

	struct wr_console_session *session = malloc(sizeof(*session));

	if (session == NULL)
		return wr_no_memory();
	pthread_mutex_lock(&sessions->lock);
	*session = (struct wr_console_session){sessions->newest, *out, *holder,
					       wr_time_now() + WR_SESSION_LIFE};
	sessions->newest = session;
	drop_surplus(sessions);
	pthread_mutex_unlock(&sessions->lock);
	return WR_OK;
}

static bool is_secret(const char *given, const char *secret)
{
	return given != NULL && strlen(given) == strlen(secret) &&
	       wr_secret_equal(given, secret, strlen(secret));
}

static struct wr_console_session **place_of(struct wr_console_sessions *sessions,
					    const char *cookie)
{
	struct wr_console_session **place = &sessions->newest;

	while (*place != NULL && !is_secret(cookie, (*place)->secrets.cookie))
		place = &(*place)->older;
	return place;
}

static int check(struct wr_session_holder *out, const struct wr_console_session *session,
		 const char *token)
{
	if (session == NULL || wr_time_now() >= session->ends)
		return wr_fail(WR_UNAUTHENTICATED, "the session has ended; sign in again");
	if (!is_secret(token, session->secrets.token))
		return wr_fail(WR_FORBIDDEN, "the request lacks its session's X-CSRF-Token");
	*out = session->holder;
	return WR_OK;
}

static int find_shared(struct wr_session_holder *out, const struct wr_site *site,
		       const char *cookie, const char *token)
{
	struct wr_pass pass;
	int status =
		cookie ? wr_pass_get(&pass, site, WR_PASS_SESSION, cookie, false) : WR_NOT_FOUND;

	if (status != WR_OK)
		return status == WR_NOT_FOUND ? check(out, NULL, token) : status;

	struct wr_console_session session = {.holder = pass.holder, .ends = pass.ends};

	memcpy(session.secrets.token, pass.token, sizeof(pass.token));
	return check(out, &session, token);
}

int wr_sessions_find(struct wr_session_holder *out, struct wr_console_sessions *sessions,
		     const char *cookie, const char *token)
{
	if (sessions->site != NULL)
		return find_shared(out, sessions->site, cookie, token);
	pthread_mutex_lock(&sessions->lock);

	int status = check(out, *place_of(sessions, cookie), token);

	pthread_mutex_unlock(&sessions->lock);
	return status;
}

static int end_shared(const struct wr_site *site, const char *cookie)
{
	struct wr_pass pass;
	int status = wr_pass_get(&pass, site, WR_PASS_SESSION, cookie, true);

	return status == WR_NOT_FOUND ? WR_OK : status;
}

int wr_sessions_end(struct wr_console_sessions *sessions, const char *cookie)
{
	if (sessions->site != NULL)
		return end_shared(sessions->site, cookie);
	pthread_mutex_lock(&sessions->lock);

	struct wr_console_session **place = place_of(sessions, cookie);

	if (*place != NULL)
		drop(place);
	pthread_mutex_unlock(&sessions->lock);
	return WR_OK;
}

void wr_sessions_end_all(struct wr_console_sessions *sessions)
{
	pthread_mutex_lock(&sessions->lock);
	while (sessions->newest != NULL)
		drop(&sessions->newest);
	pthread_mutex_unlock(&sessions->lock);
}
