/* What the commands that send a policy to the ledger share. */
#ifndef WR_CLI_POLICY_FILE_H
#define WR_CLI_POLICY_FILE_H

#include "cli/cli.h"

#define CLI_BUNDLE_OPTION                                                                          \
	{                                                                                          \
		"bundle", NULL, "FILE is a bundle, from `warrant policy bundle`"                   \
	}

/* Loads the policy in a file, or with --bundle in a bundle, and puts it in the call's input. */
int cli_offer_policy(const struct wr_policy **out, struct wr_call *call, struct cli *cli,
		     const char *path);

#endif
