/* What `--from guardian` and `--from upholdr` add to the commands. */
#ifndef WR_CLI_IMPORT_H
#define WR_CLI_IMPORT_H

#include "base/json_stream.h"
#include "cli/cli.h"
#include "import/guardian_policy.h"

enum cli_source {
	CLI_FROM_GUARDIAN,
	CLI_FROM_UPHOLDR,
	CLI_FROM_WARRANT, /* there is no --from */
};

/* import.c */
extern const char *const cli_source_names[];
enum cli_source cli_source(const struct cli *cli);

/* guardian_policy.c */
int cli_load_guardian_policy(struct wr_guardian_policy *out, struct cli *cli, const char *path);

/* guardian_ledger.c: whether any option of the Guardian form of verify or correlate was given. */
bool cli_is_guardian_audit(const struct cli *cli);

/* guardian_verify.c, guardian_correlate.c */
int cli_verify_guardian(struct cli *cli);
int cli_correlate_guardian(struct cli *cli);

#endif
