/*
 * Suspending a tenant and setting its quota. These are the operator's, and have no route: neither
 * an admin's key nor a console's session reaches them.
 */
#ifndef WR_PLANE_OP_TENANT_H
#define WR_PLANE_OP_TENANT_H

#include "plane/call.h"

/* "tenant-suspend", "tenant-resume" or "tenant-quota". Null for any other name. */
const struct wr_operation *wr_tenant_operation(const char *name);

/* Adds `cap`, and `quota` if there is one, to an open object. */
void wr_put_quota(struct wr_buffer *out, const struct wr_tenancy *tenancy);

#endif
