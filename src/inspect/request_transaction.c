/* A plain transaction, and one that a Safe's owners are asked to sign. */
#include "base/text.h"
#include "inspect/request_parts.h"

static struct wr_decimal largest_of(struct wr_effects *effects, const json_t *request,
				    const char *const *names)
{
	struct wr_decimal largest = {0};

	for (; *names != NULL; names++) {
		struct wr_decimal number = wr_member_any_number(effects, request, *names);

		if (wr_decimal_compare(&number, &largest) > 0)
			largest = number;
	}
	return largest;
}

static void read_fee(struct wr_effects *effects, const json_t *request)
{
	static const char *const limits[] = {"gas", "gasLimit", NULL};
	static const char *const prices[] = {"gasPrice", "maxFeePerGas", "maxPriorityFeePerGas",
					     NULL};
	struct wr_decimal gas = largest_of(effects, request, limits);

	wr_effects_fee(effects, &gas, 1, largest_of(effects, request, prices));
}

static void read_authorizations(struct wr_effects *effects, const json_t *list)
{
	if (list != NULL && !json_is_array(list))
		wr_member_fault(effects, "authorizationList", "is not a list");
	for (size_t i = 0; i < json_array_size(list) && !wr_effects_full(effects); i++) {
		const char *code = wr_member_address(effects, json_array_get(list, i), "address");

		wr_effects_add(effects,
			       (struct wr_effect){WR_EFFECT_DELEGATION, .counterparty = code});
	}
}

/* Nodes and libraries differ over which of `data` and `input` wins. */
static struct wr_bytes read_data(struct wr_effects *effects, const json_t *request)
{
	const json_t *data = wr_json_get(request, "data");
	const json_t *input = wr_json_get(request, "input");

	if (data != NULL && input != NULL &&
	    !wr_text_equal(json_string_value(data), json_string_value(input)))
		wr_effects_conflict(effects, "data and input differ");
	return wr_member_bytes(effects, request, data != NULL ? "data" : "input");
}

void wr_evm_transaction_read(struct wr_effects *effects, const json_t *request)
{
	static const char *const members[] = {
		"accessList",
		"authorizationList",
		"chainId",
		"data",
		"from",
		"gas",
		"gasLimit",
		"gasPrice",
		"input",
		"maxFeePerGas",
		"maxPriorityFeePerGas",
		"nonce",
		"to",
		"type",
		"value",
		NULL,
	};
	struct wr_contract_call call = {0};

	wr_member_chain(effects, request, "chainId");
	wr_members_expect(effects, request, members, "the transaction");
	wr_effects_name(effects, WR_EFFECT_PARTY, wr_member_any_address(effects, request, "from"));
	read_authorizations(effects, wr_json_get(request, "authorizationList"));
	read_fee(effects, request);

	call.to = wr_member_address(effects, request, "to");
	call.value = wr_member_any_number(effects, request, "value");
	call.data = read_data(effects, request);
	if (call.to == NULL)
		call.data.length = 0; /* it would be a new contract's code, not calldata */
	wr_call_read(effects, &call);
}

void wr_safe_fields_read(struct wr_effects *effects, const json_t *fields)
{
	struct wr_contract_call call = {.depth = 1};

	call.to = wr_member_address(effects, fields, "to");
	call.value = wr_member_any_number(effects, fields, "value");
	call.data = wr_member_bytes(effects, fields, "data");
	if (call.to == NULL)
		call.data.length = 0;
	wr_safe_call_read(effects, &call, wr_member_any_number(effects, fields, "operation"));

	const char *receiver = wr_member_any_address(effects, fields, "refundReceiver");

	wr_safe_refund_read(effects, wr_member_any_number(effects, fields, "gasPrice"), receiver);
}

/* A hash is not among the members: a signer might sign it in place of the fields. */
void wr_safe_transaction_read(struct wr_effects *effects, const json_t *request)
{
	static const char *const members[] = {
		"baseGas",   "chainId", "data",           "gasPrice", "gasToken",  "nonce",
		"operation", "origin",  "refundReceiver", "safe",     "safeTxGas", "sender",
		"signature", "to",      "value",          NULL,
	};

	wr_member_chain(effects, request, "chainId");
	wr_members_expect(effects, request, members, "the Safe transaction");
	wr_effects_name(effects, WR_EFFECT_ACCOUNT, wr_member_address(effects, request, "safe"));
	wr_effects_name(effects, WR_EFFECT_PARTY,
			wr_member_any_address(effects, request, "sender"));
	wr_safe_fields_read(effects, request);
}
