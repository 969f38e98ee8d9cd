/* The TLS options of the commands that listen. */
#ifndef WR_CLI_TLS_H
#define WR_CLI_TLS_H

#include "cli/cli.h"

/* clang-format off */
#define CLI_TLS_OPTIONS \
	{"tls-cert", "FILE", "Serve HTTPS with this PEM chain; SIGHUP reads it again", \
	 .needs = "tls-key"}, \
	{"tls-key", "FILE", "Its private key", .needs = "tls-cert"}
/* clang-format on */

/* Turns TLS on, if the options ask for it. Call it before any thread starts. */
int cli_tls_start(const struct cli *cli);

/* Reads the files again if SIGHUP has come, and tells `log` how that went. */
void cli_tls_tend(const struct cli *cli, void (*log)(const char *message));

/* Warns if `url` is plain HTTP and not on loopback. */
void cli_tls_warn(const char *url, void (*log)(const char *message));

#endif
