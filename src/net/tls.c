#include "net/tls.h"

#include <gnutls/abstract.h>
#include <gnutls/x509.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/crypto.h"
#include "base/file.h"
#include "base/time.h"

#define LARGEST_FILE (1024 * 1024)
#define LONGEST_CHAIN 16

/* TLS 1.2 and 1.3, with forward secrecy and authenticated ciphers only (RFC 9325, section 4). */
#define PRIORITIES                                                                                 \
	"NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-KX-ALL:+ECDHE-ECDSA:+ECDHE-RSA:-MAC-ALL:"     \
	"+AEAD"

struct identity {
	gnutls_pcert_st chain[LONGEST_CHAIN];
	unsigned chain_length;
	gnutls_privkey_t key;
	int64_t expiry;
	struct identity *older; /* kept, because a handshake may still be using it */
};

static struct identity *_Atomic current;

static gnutls_datum_t as_datum(const char *text)
{
	return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

static int read_expiry(struct identity *identity, const char *path)
{
	gnutls_x509_crt_t leaf;
	char time[WR_TIME_SIZE];

	if (gnutls_pcert_export_x509(&identity->chain[0], &leaf) < 0)
		return wr_no_memory();
	identity->expiry = gnutls_x509_crt_get_expiration_time(leaf) * WR_SECOND;
	gnutls_x509_crt_deinit(leaf);
	if (identity->expiry < wr_time_now())
		return wr_fail(WR_INVALID, "%s: the certificate expired at %s; renew it", path,
			       wr_time_format(time, identity->expiry));
	return WR_OK;
}

static int read_chain(struct identity *identity, const char *text, const char *path)
{
	const gnutls_datum_t pem = as_datum(text);
	unsigned length = LONGEST_CHAIN;

	if (strstr(text, "BEGIN CERTIFICATE-") == NULL)
		return wr_fail(WR_INVALID, "%s: there is no PEM certificate in it", path);

	int error = gnutls_pcert_list_import_x509_raw(identity->chain, &length, &pem,
						      GNUTLS_X509_FMT_PEM,
						      GNUTLS_X509_CRT_LIST_IMPORT_FAIL_IF_EXCEED);

	if (error == GNUTLS_E_SHORT_MEMORY_BUFFER)
		return wr_fail(WR_INVALID, "%s: a chain may have at most %d certificates", path,
			       LONGEST_CHAIN);
	if (error < 0)
		return wr_fail(WR_INVALID, "%s: the certificate cannot be read: %s", path,
			       gnutls_strerror(error));
	identity->chain_length = length;
	return read_expiry(identity, path);
}

static int read_key(struct identity *identity, const char *text, const char *path)
{
	const gnutls_datum_t pem = as_datum(text);

	if (strstr(text, "PRIVATE KEY-") == NULL)
		return wr_fail(WR_INVALID, "%s: there is no PEM private key in it", path);
	if (strstr(text, "BEGIN ENCRYPTED") != NULL || strstr(text, "4,ENCRYPTED") != NULL)
		return wr_fail(WR_INVALID,
			       "%s: the key has a passphrase; `openssl pkey` can take it off",
			       path);
	if (gnutls_privkey_init(&identity->key) < 0)
		return wr_no_memory();

	int error =
		gnutls_privkey_import_x509_raw(identity->key, &pem, GNUTLS_X509_FMT_PEM, NULL, 0);

	if (error < 0)
		return wr_fail(WR_INVALID, "%s: the key cannot be read: %s", path,
			       gnutls_strerror(error));
	return WR_OK;
}

static bool key_fits(const struct identity *identity)
{
	unsigned char ids[2][sizeof(struct wr_hash)];
	size_t size = sizeof(ids[0]);
	gnutls_pubkey_t derived = NULL;
	bool fits =
		gnutls_pubkey_init(&derived) == 0 &&
		gnutls_pubkey_import_privkey(derived, identity->key, 0, 0) == 0 &&
		gnutls_pubkey_get_key_id(derived, GNUTLS_KEYID_USE_SHA256, ids[0], &size) == 0 &&
		gnutls_pubkey_get_key_id(identity->chain[0].pubkey, GNUTLS_KEYID_USE_SHA256, ids[1],
					 &size) == 0 &&
		memcmp(ids[0], ids[1], size) == 0;

	gnutls_pubkey_deinit(derived);
	return fits;
}

static int read_file(struct identity *identity, const char *path,
		     int (*import)(struct identity *, const char *text, const char *path))
{
	struct wr_arena arena = {0};
	const char *text = NULL;
	int status = wr_file_read_text(&text, &arena, path, LARGEST_FILE);

	if (status == WR_OK) {
		status = import(identity, text, path);
		wr_wipe((char *)text, strlen(text));
	}
	wr_arena_free(&arena);
	return status;
}

static void discard(struct identity *identity)
{
	for (unsigned i = 0; i < identity->chain_length; i++)
		gnutls_pcert_deinit(&identity->chain[i]);
	gnutls_privkey_deinit(identity->key);
	free(identity);
}

int wr_tls_load(const char *certificate_path, const char *key_path)
{
	struct identity *identity = calloc(1, sizeof(*identity));

	if (identity == NULL)
		return wr_no_memory();

	int status = read_file(identity, certificate_path, read_chain);

	if (status == WR_OK)
		status = read_file(identity, key_path, read_key);
	if (status == WR_OK && !key_fits(identity))
		status = wr_fail(WR_INVALID, "%s is not the key of the first certificate in %s",
				 key_path, certificate_path);
	if (status != WR_OK) {
		discard(identity);
		return status;
	}
	identity->older = current;
	current = identity;
	return WR_OK;
}

bool wr_tls_is_on(void)
{
	return current != NULL;
}

int64_t wr_tls_expiry(void)
{
	const struct identity *identity = current;

	return identity->expiry;
}

static int present(gnutls_session_t session, const gnutls_datum_t *authorities, int authority_count,
		   const gnutls_pk_algorithm_t *algorithms, int algorithm_count,
		   gnutls_pcert_st **chain, unsigned *chain_length, gnutls_privkey_t *key)
{
	struct identity *identity = current;

	(void)session;
	(void)authorities;
	(void)authority_count;
	(void)algorithms;
	(void)algorithm_count;
	*chain = identity->chain;
	*chain_length = identity->chain_length;
	*key = identity->key;
	return 0;
}

unsigned wr_tls_daemon_flags(void)
{
	return wr_tls_is_on() ? MHD_USE_TLS : 0;
}

const struct MHD_OptionItem *wr_tls_daemon_options(void)
{
	static const struct MHD_OptionItem none[] = {{MHD_OPTION_END}};
	static const struct MHD_OptionItem options[] = {
		{MHD_OPTION_HTTPS_CERT_CALLBACK, 0, (void *)present},
		{MHD_OPTION_HTTPS_PRIORITIES, 0, PRIORITIES},
		{MHD_OPTION_END},
	};

	return wr_tls_is_on() ? options : none;
}
