/*
 * The certificate that this process listens with. There is one to a process, because libmicrohttpd
 * gives the function that picks it no context.
 */
#ifndef WR_NET_TLS_H
#define WR_NET_TLS_H

#include <microhttpd.h>
#include <stdbool.h>

/*
 * Reads a PEM chain and its key, which new connections get from now on. On failure, which is
 * WR_INVALID and names the file, nothing changes. Only one thread may call it.
 */
int wr_tls_load(const char *certificate_path, const char *key_path);

bool wr_tls_is_on(void);

/* When the certificate expires, on the wall clock. TLS must be on. */
int64_t wr_tls_expiry(void);

/* To add to a daemon's flags, and to give it as MHD_OPTION_ARRAY. They do nothing if TLS is off. */
unsigned wr_tls_daemon_flags(void);
const struct MHD_OptionItem *wr_tls_daemon_options(void);

#endif
