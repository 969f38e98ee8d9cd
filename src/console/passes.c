#include "console/passes.h"

#include <endian.h>
#include <stdio.h>

#include "base/cipher.h"
#include "base/encoding.h"
#include "store/postgres_passes.h"

#define PASS_SIZE (offsetof(struct wr_pass, token) + WR_HASH_HEX_SIZE) /* without padding */
#define CONTENT_SIZE (PASS_SIZE + WR_CIPHER_OVERHEAD)

static const char *const salts[] = {
	[WR_PASS_SESSION] = "warrant/console/session",
	[WR_PASS_LINK] = "warrant/console/link",
	[WR_PASS_MARK] = "warrant/console/mark",
};

static int derive(struct wr_hash *out, const struct wr_site *site, enum wr_pass_kind kind,
		  const char *purpose, const char *word)
{
	struct wr_hash secret;
	struct wr_hash key;
	int status = wr_folder_read_secret(&secret, site->folder);

	if (status == WR_OK) {
		wr_derive_key(&key, &secret, salts[kind], purpose);
		wr_hmac(out, &key, sizeof(key), word);
	}
	wr_wipe(&secret, sizeof(secret));
	wr_wipe(&key, sizeof(key));
	return status;
}

int wr_pass_put(const struct wr_site *site, enum wr_pass_kind kind, const char *word,
		const struct wr_pass *pass)
{
	unsigned char content[CONTENT_SIZE];
	struct wr_pass_row row = {.ends = pass->ends, .content = content, .size = sizeof(content)};
	struct wr_pass portable = *pass;
	struct wr_hash key;
	char holder[sizeof(pass->holder)];

	portable.ends = (int64_t)htobe64((uint64_t)pass->ends);
	snprintf(holder, sizeof(holder), "%s %s", pass->holder.tenant, pass->holder.key);

	int status = derive(&row.id, site, kind, "id", word);

	if (status == WR_OK)
		status = derive(&row.holder, site, kind, "holder", holder);
	if (status == WR_OK)
		status = derive(&key, site, kind, "key", word);
	if (status != WR_OK)
		return status;
	wr_encrypt_once(content, &key, &portable, PASS_SIZE);
	return wr_postgres_pass_put(site->database, &row, WR_MOST_SESSIONS,
				    WR_MOST_SESSIONS_OF_ONE_KEY);
}

int wr_pass_get(struct wr_pass *out, const struct wr_site *site, enum wr_pass_kind kind,
		const char *word, bool take)
{
	unsigned char content[CONTENT_SIZE];
	struct wr_hash id;
	struct wr_hash key;
	int status = derive(&id, site, kind, "id", word);

	if (status == WR_OK)
		status = wr_postgres_pass_get(content, sizeof(content), site->database, &id, take);
	if (status == WR_OK)
		status = derive(&key, site, kind, "key", word);
	if (status == WR_OK)
		status = wr_decrypt(out, &key, content, PASS_SIZE);
	if (status != WR_OK)
		return status == WR_REFUSED ? WR_NOT_FOUND : status;

	out->ends = (int64_t)be64toh((uint64_t)out->ends);
	return wr_time_now() < out->ends ? WR_OK : wr_fail(WR_NOT_FOUND, "the pass is over");
}

int wr_pass_site_label(char out[WR_SITE_LABEL_SIZE], const struct wr_site *site)
{
	struct wr_hash label;
	int status = derive(&label, site, WR_PASS_MARK, "label", "");

	if (status == WR_OK)
		wr_hex_encode(out, label.bytes, WR_SITE_LABEL_SIZE / 2);
	return status;
}
