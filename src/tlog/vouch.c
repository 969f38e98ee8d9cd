#include "tlog/vouch.h"

#include "tlog/verifiers.h"

int wr_keep_vouched_keys(json_t *listed, struct wr_arena *arena, const char *keys,
			 const json_t *handovers)
{
	struct wr_verifiers trusted;
	int status = wr_verifiers_parse(&trusted, arena, keys);

	if (status == WR_OK)
		status = wr_verifiers_follow_all(&trusted, arena, handovers);
	for (size_t i = json_array_size(listed); status == WR_OK && i-- > 0;) {
		json_t *item = json_array_get(listed, i);
		const char *text = wr_json_text(item, "key");
		struct wr_verifier verifier;

		status = wr_verifier_parse(&verifier, arena, text != NULL ? text : "");
		if (status != WR_OK)
			return status;

		const struct wr_trusted_key *key = wr_verifiers_find(&trusted, &verifier);

		if (key != NULL &&
		    key->last_size == wr_json_integer(item, "lastSize", WR_NOT_RETIRED))
			continue;
		if (i + 1 == json_array_size(listed))
			return wr_fail(WR_REFUSED,
				       "no handovers lead from --key to the key in force");
		json_array_remove(listed, i);
	}
	return status;
}
