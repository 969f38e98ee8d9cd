/* The functions of GnuTLS that the program calls. */
#include <gnutls/abstract.h>
#include <gnutls/x509.h>

#include "cli/lazy/lazy.h"

#define LIBRARY GNUTLS_SONAME

FORWARD(void, gnutls_pcert_deinit, (gnutls_pcert_st * link), link)
FORWARD(int, gnutls_pcert_export_x509, (gnutls_pcert_st * link, gnutls_x509_crt_t *out), link, out)
FORWARD(int, gnutls_pcert_list_import_x509_raw,
	(gnutls_pcert_st * chain, unsigned *length, const gnutls_datum_t *data,
	 gnutls_x509_crt_fmt_t format, unsigned flags),
	chain, length, data, format, flags)
FORWARD(void, gnutls_privkey_deinit, (gnutls_privkey_t key), key)
FORWARD(int, gnutls_privkey_import_x509_raw,
	(gnutls_privkey_t key, const gnutls_datum_t *data, gnutls_x509_crt_fmt_t format,
	 const char *password, unsigned flags),
	key, data, format, password, flags)
FORWARD(int, gnutls_privkey_init, (gnutls_privkey_t * key), key)
FORWARD(void, gnutls_pubkey_deinit, (gnutls_pubkey_t key), key)
FORWARD(int, gnutls_pubkey_get_key_id,
	(gnutls_pubkey_t key, unsigned flags, unsigned char *id, size_t *size), key, flags, id,
	size)
FORWARD(int, gnutls_pubkey_import_privkey,
	(gnutls_pubkey_t key, gnutls_privkey_t private_key, unsigned usage, unsigned flags), key,
	private_key, usage, flags)
FORWARD(int, gnutls_pubkey_init, (gnutls_pubkey_t * key), key)
FORWARD(ssize_t, gnutls_record_send, (gnutls_session_t session, const void *data, size_t size),
	session, data, size)
FORWARD(const char *, gnutls_strerror, (int error), error)
FORWARD(void, gnutls_x509_crt_deinit, (gnutls_x509_crt_t certificate), certificate)
FORWARD(time_t, gnutls_x509_crt_get_expiration_time, (gnutls_x509_crt_t certificate), certificate)
