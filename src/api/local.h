/* A client for a state folder. wr_open() is this without `create`. */
#ifndef WR_API_LOCAL_H
#define WR_API_LOCAL_H

#include "plane/client.h"
#include "store/site.h"

/* With `create`, makes the folder and the tenant's ledger if they are missing. */
int wr_open_local(struct wr_client **out, const struct wr_site *site, const char *tenant,
		  bool create);

#endif
