/* What the commands about tenants and their usage share. */
#ifndef WR_CLI_TENANT_H
#define WR_CLI_TENANT_H

#include "cli/cli.h"

/*
 * tenant_all.c: calls an operation with `month` for each tenant on local state, and gives the list
 * of answers. A tenant that fails is named on standard error and left out, and the exit status
 * becomes 1. It fails if there is no tenant.
 */
int cli_ask_all_tenants(json_t **out, struct cli *cli, const char *operation, const char *month);

/*
 * For a server: if no tenant is named and there is no default one, goes on as if the first were,
 * and sets `*notice` to say so.
 */
int cli_settle_tenant(const char **notice, struct cli *cli);

/* tenant.c: "none", "500" or "500 soft", for an object with `cap` and `quota`. */
const char *cli_describe_quota(struct wr_arena *arena, const json_t *object);

/* "suspended, quota 500", for one that may have `suspended` too. */
const char *cli_describe_tenancy(struct wr_arena *arena, const json_t *object);

#endif
