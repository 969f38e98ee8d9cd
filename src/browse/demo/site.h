/* The demo's site: a ticket board with its back end, and a scripted model at /v1. */
#ifndef WR_BROWSE_DEMO_SITE_H
#define WR_BROWSE_DEMO_SITE_H

#include "base/json.h"

#define WR_DEMO_MODEL "scripted"

struct wr_demo_site;

/* Serves on a thread of its own, with fresh tickets, until the arena is freed. */
int wr_demo_site_start(struct wr_demo_site **out, struct wr_arena *arena, const char *address);

/* With no slash at its end. */
const char *wr_demo_site_url(const struct wr_demo_site *site);

/* A copy of the list that the back end holds, whatever the page shows. The arena owns it. */
int wr_demo_site_tickets(json_t **out, struct wr_demo_site *site, struct wr_arena *arena);

#endif
