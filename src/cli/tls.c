#include "cli/tls.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/time.h"
#include "net/http_client.h"
#include "net/tls.h"

#define ORIGIN_SIZE 320

static sigset_t renewal(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGHUP);
	return set;
}

int cli_tls_start(const struct cli *cli)
{
	const char *certificate = cli_option(cli, "tls-cert");
	const char *key = cli_option(cli, "tls-key");
	sigset_t set = renewal();

	if (certificate == NULL)
		return WR_OK;
	sigprocmask(SIG_BLOCK, &set, NULL);
	return wr_tls_load(certificate, key);
}

void cli_tls_tend(const struct cli *cli, void (*log)(const char *message))
{
	sigset_t set = renewal();
	char time[WR_TIME_SIZE];

	if (!wr_tls_is_on() || sigtimedwait(&set, NULL, &(struct timespec){0}) < 0)
		return;
	if (wr_tls_load(cli_option(cli, "tls-cert"), cli_option(cli, "tls-key")) == WR_OK)
		wr_error_set("the certificate was read again, and is good until %.19sZ",
			     wr_time_format(time, wr_tls_expiry()));
	else
		wr_error_prefix("the old certificate stays in use");
	log(wr_error_message());
}

void cli_tls_warn(const char *url, void (*log)(const char *message))
{
	const char *address = wr_text_after(url, "http://");
	char origin[ORIGIN_SIZE];

	if (address == NULL)
		return;
	snprintf(origin, sizeof(origin), "%.*s", (int)strcspn(address, "/"), address);
	if (!wr_origin_is_loopback(origin))
		log("warning: this is plain HTTP beyond loopback, so the network can read keys and "
		    "forge answers; give --tls-cert and --tls-key, or keep a TLS proxy in front");
}
