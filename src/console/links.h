/*
 * One-time sign-in links for the operator. Each is a file in the state folder, named by its token's
 * hash, or a pass in the database, so any process can make one and only one request can spend it.
 */
#ifndef WR_CONSOLE_LINKS_H
#define WR_CONSOLE_LINKS_H

#include "base/time.h"
#include "store/site.h"

#define WR_LINK_LIFE WR_HOUR
#define WR_LINK_PREFIX "wl_"

/* Whether this site has ever made a link. */
bool wr_links_exist(struct wr_arena *arena, const struct wr_site *site);

/* The whole link, for a server at `url`. */
int wr_link_make(const char **out, struct wr_arena *arena, const struct wr_site *site,
		 const char *tenant, const char *url);

/* WR_UNAUTHENTICATED if the token is unknown, spent or expired. */
int wr_link_spend(char tenant[WR_TENANT_SIZE], struct wr_arena *arena, const struct wr_site *site,
		  const char *token);

#endif
