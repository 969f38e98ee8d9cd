/* Reading a database's URL without ever repeating it, since it may hold a password. */
#include <libpq-fe.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "store/postgres.h"

static const char *setting(const PQconninfoOption *options, const char *keyword)
{
	while (options->keyword != NULL && strcmp(options->keyword, keyword) != 0)
		options++;
	return options->val != NULL ? options->val : "";
}

/* libpq would take the rest of such a password for a host or a port, and quote it. */
static bool has_stray_at_sign(const char *authority)
{
	const char *last = strrchr(authority, '@');

	return last != NULL && last != authority + strcspn(authority, "@/");
}

int wr_postgres_parse_url(struct wr_postgres_address *out, const char *url)
{
	const char *authority = wr_text_after(url, "postgresql://");

	if (authority == NULL)
		authority = wr_text_after(url, "postgres://");

	bool is_url = authority != NULL && !has_stray_at_sign(authority);
	PQconninfoOption *options = is_url ? PQconninfoParse(url, NULL) : NULL;

	if (options == NULL) {
		return wr_fail(
			WR_INVALID,
			"a database's URL is postgresql://USER:PASSWORD@HOST:PORT/NAME, with "
			"libpq's parameters after a ?, and any @, / or %% inside a part "
			"written as %%40, %%2F or %%25");
	}

	const char *port = setting(options, "port");
	const char *session = setting(options, "options"); /* which may choose a schema */

	snprintf(out->name, sizeof(out->name), "postgresql://%s%s%s/%s%s%s",
		 setting(options, "host"), port[0] != '\0' ? ":" : "", port,
		 setting(options, "dbname"), session[0] != '\0' ? "?options=" : "", session);
	out->has_password = setting(options, "password")[0] != '\0' ||
			    setting(options, "sslpassword")[0] != '\0';
	PQconninfoFree(options);
	return WR_OK;
}
