/* ERC-4337: smart accounts' execute functions, and the entry point's handleOps. */
#include "inspect/call.h"

#define HALF_WORD (WR_WORD_SIZE / 2)

static void execute(struct wr_effects *effects, const struct wr_contract_call *call,
		    const struct wr_abi_value *arguments)
{
	struct wr_contract_call inner = wr_call_inside(effects, call, arguments);

	wr_effects_name(effects, WR_EFFECT_ACCOUNT, call->to);
	wr_call_read(effects, &inner);
}

static void execute_tuples(struct wr_effects *effects, const struct wr_contract_call *call,
			   const struct wr_abi_value *arguments)
{
	wr_effects_name(effects, WR_EFFECT_ACCOUNT, call->to);
	for (size_t i = 0; i < arguments[0].count && !wr_effects_full(effects); i++) {
		struct wr_contract_call inner =
			wr_call_inside(effects, call, arguments[0].items[i].items);

		wr_call_read(effects, &inner);
	}
}

/* No values at all means that each is zero. */
static void execute_lists(struct wr_effects *effects, const struct wr_contract_call *call,
			  const struct wr_abi_value *arguments)
{
	const struct wr_abi_value *targets = &arguments[0];
	const struct wr_abi_value *values = &arguments[1];
	const struct wr_abi_value *data = &arguments[2];

	wr_effects_name(effects, WR_EFFECT_ACCOUNT, call->to);
	if (data->count != targets->count || (values->count > 0 && values->count != data->count)) {
		wr_effects_unknown(effects, NULL, "a batch's lists differ in length");
		return;
	}
	for (size_t i = 0; i < targets->count && !wr_effects_full(effects); i++) {
		struct wr_abi_value row[] = {targets->items[i], {{0}}, data->items[i]};

		if (values->count > 0)
			row[1] = values->items[i];

		struct wr_contract_call inner = wr_call_inside(effects, call, row);

		wr_call_read(effects, &inner);
	}
}

static void execute_lists_without_values(struct wr_effects *effects,
					 const struct wr_contract_call *call,
					 const struct wr_abi_value *arguments)
{
	struct wr_abi_value lists[] = {arguments[0], {{0}}, arguments[1]};

	execute_lists(effects, call, lists);
}

/* With a paymaster, the verification limit also covers its two calls after the operation. */
void wr_user_operation_set_gas_v6(struct wr_user_operation *operation, struct wr_decimal call,
				  struct wr_decimal verification, struct wr_decimal before)
{
	operation->gas[0] = call;
	operation->gas[1] = verification;
	operation->gas[2] = before;
	if (operation->paymaster.length > 0) {
		operation->gas[3] = verification;
		operation->gas[4] = verification;
	}
}

/* Each word holds two numbers. So does the one after the paymaster's address. */
static void unpack_v7(struct wr_user_operation *operation, const unsigned char *limits,
		      struct wr_decimal before, const unsigned char *fees)
{
	operation->gas[0] = wr_word_number(limits, HALF_WORD);
	operation->gas[1] = wr_word_number(limits + HALF_WORD, HALF_WORD);
	operation->gas[2] = before;
	operation->gas_price = wr_word_number(fees + HALF_WORD, HALF_WORD);
	if (operation->paymaster.length >= WR_ADDRESS_SIZE + WR_WORD_SIZE) {
		limits = operation->paymaster.data + WR_ADDRESS_SIZE;
		operation->gas[3] = wr_word_number(limits, HALF_WORD);
		operation->gas[4] = wr_word_number(limits + HALF_WORD, HALF_WORD);
	}
}

void wr_user_operation_read(struct wr_effects *effects, const struct wr_user_operation *operation)
{
	struct wr_contract_call call = {operation->sender, .data = operation->call_data,
					.depth = operation->depth};
	const char *paymaster = wr_call_address(effects, operation->paymaster);

	wr_effects_name(effects, WR_EFFECT_ACCOUNT, operation->sender);
	if (operation->init_code.length > 0)
		wr_effects_unknown(effects, wr_call_address(effects, operation->init_code),
				   "it creates the account, with a setup that is not decoded");
	if (operation->paymaster.length > 0 && paymaster == NULL)
		wr_effects_unknown(effects, NULL, "its paymaster is not an address");
	wr_effects_name(effects, WR_EFFECT_CONTRACT, paymaster);
	wr_effects_fee(effects, operation->gas, WR_COUNT(operation->gas), operation->gas_price);
	if (call.data.length > 0)
		wr_call_read(effects, &call);
}

static void handle_operations(struct wr_effects *effects, const struct wr_contract_call *call,
			      const struct wr_abi_value *arguments)
{
	enum {
		V6_FIELDS = 11
	};

	wr_effects_name(effects, WR_EFFECT_CONTRACT, call->to);
	wr_effects_name(effects, WR_EFFECT_PARTY, wr_call_address(effects, arguments[1].bytes));
	for (size_t i = 0; i < arguments[0].count && !wr_effects_full(effects); i++) {
		const struct wr_abi_value *fields = arguments[0].items[i].items;
		size_t count = arguments[0].items[i].count;
		struct wr_user_operation operation = {
			.sender = wr_call_address(effects, fields[0].bytes),
			.init_code = fields[2].bytes,
			.call_data = fields[3].bytes,
			.paymaster = fields[count - 2].bytes,
			.depth = call->depth + 1,
		};

		if (count == V6_FIELDS) {
			wr_user_operation_set_gas_v6(&operation, wr_call_number(&fields[4]),
						     wr_call_number(&fields[5]),
						     wr_call_number(&fields[6]));
			operation.gas_price = wr_call_number(&fields[7]);
		} else {
			unpack_v7(&operation, fields[4].bytes.data, wr_call_number(&fields[5]),
				  fields[6].bytes.data);
		}
		wr_user_operation_read(effects, &operation);
	}
}

const struct wr_function wr_account_functions[] = {
	{0xb61d27f6, "execute(address,uint256,bytes)", execute},
	{0x34fcd5be, "executeBatch((address,uint256,bytes)[])", execute_tuples},
	{0x47e1da2a, "executeBatch(address[],uint256[],bytes[])", execute_lists},
	{0x18dfb3c7, "executeBatch(address[],bytes[])", execute_lists_without_values},
	{0x1fad948c,
	 "handleOps((address,uint256,bytes,bytes,uint256,uint256,uint256,uint256,uint256,bytes,"
	 "bytes)[],address)",
	 handle_operations},
	{0x765e827f,
	 "handleOps((address,uint256,bytes,bytes,bytes32,uint256,bytes32,bytes,bytes)[],address)",
	 handle_operations},
	{0},
};
