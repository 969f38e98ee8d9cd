/* What `init` shares with the policy commands and with completion. */
#ifndef WR_CLI_POLICY_H
#define WR_CLI_POLICY_H

#include "cli/cli.h"

/* policy.c: applies a file and says so. `warns` prints the policy's warnings too. */
int cli_apply_policy(struct cli *cli, const char *path, bool warns);

/* init.c: what --pack takes, null-terminated, in the arena. Null if memory runs out. */
const char *const *cli_starter_names(struct wr_arena *arena);

#endif
