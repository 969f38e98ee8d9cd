/* The listening socket. It is opened here so that a failure can say what went wrong. */
#ifndef WR_NET_LISTEN_H
#define WR_NET_LISTEN_H

#include <stddef.h>

/*
 * `address` is HOST:PORT. `url` gets the address that was bound, with the port that 0 picked, and
 * with https:// if TLS is on.
 */
int wr_listen(int *out, char *url, size_t url_size, const char *address);

/* The same for a listener that never has TLS. */
int wr_listen_plain(int *out, char *url, size_t url_size, const char *address);

#endif
