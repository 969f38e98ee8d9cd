#include "plane/idempotency.h"

#include <stdio.h>

#include "base/time.h"
#include "ledger/state.h"
#include "plane/custody.h"

#define LIFETIME (24 * WR_HOUR)

int wr_idempotency_check_key(const char *key)
{
	size_t length = 0;

	if (key == NULL)
		return WR_OK;
	while (key[length] >= ' ' && key[length] <= '~')
		length++;
	if (length == 0 || length > WR_IDEMPOTENCY_KEY_MAX || key[length] != '\0') {
		return wr_fail(WR_INVALID,
			       "an idempotency key is 1 to %d printable ASCII characters",
			       WR_IDEMPOTENCY_KEY_MAX);
	}

	/* HTTP trims a header, so such a key would change or vanish on its way to a server. */
	if (key[0] == ' ' || key[length - 1] == ' ')
		return wr_fail(WR_INVALID, "an idempotency key may not start or end with a space");
	return WR_OK;
}

static int mark_record(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_entry *entry = &call->record.entry;
	char credential_label[64];
	char request_label[64];

	snprintf(credential_label, sizeof(credential_label), "idempotency/%lld",
		 (long long)call->principal.key);
	snprintf(request_label, sizeof(request_label), "request/%s", call->operation->name);

	int status = wr_keyring_digest(&entry->idempotency, &ledger->keyring, &call->arena,
				       credential_label, call->idempotency_key);

	if (status != WR_OK)
		return status;
	return wr_keyring_digest(&entry->request, &ledger->keyring, &call->arena, request_label,
				 call->canonical_input);
}

int wr_idempotency_look_up(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_record first;
	int64_t index = 0;

	if (call->idempotency_key == NULL)
		return WR_OK;

	int status = mark_record(call, ledger);

	if (status == WR_OK) {
		status = wr_state_index(&index, ledger->store, &call->arena, WR_SPACE_IDEMPOTENCY,
					entry->idempotency);
	}
	if (status != WR_OK || index == 0)
		return status;

	status = wr_ledger_read_proven(&first, ledger, &call->arena, index);
	if (status != WR_OK)
		return status;
	if (!wr_text_equal(first.entry.idempotency, entry->idempotency))
		return wr_fail(WR_DAMAGED,
			       "the ledger's idempotency state is wrong; run `warrant verify`");
	if (ledger->now - first.entry.time > LIFETIME)
		return WR_OK;
	if (!wr_text_equal(first.entry.request, entry->request))
		return wr_fail(WR_KEY_REUSED,
			       "this idempotency key was used for a different request");

	status = wr_permit_replay(call, ledger, &first.entry);
	if (status != WR_OK)
		return status;
	call->record = first;
	call->replayed = true;
	return WR_OK;
}
