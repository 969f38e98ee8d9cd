/* Calls that move or approve tokens: ERC-20, ERC-2612 and Permit2. */
#include "inspect/call.h"

/* From arguments that start with the counterparty and the amount. */
static void move(struct wr_effects *effects, enum wr_effect_kind kind, const char *token,
		 const struct wr_abi_value *arguments)
{
	wr_effects_move(effects, kind, token, wr_call_address(effects, arguments[0].bytes),
			wr_call_number(&arguments[1]));
}

static void transfer(struct wr_effects *effects, const struct wr_contract_call *call,
		     const struct wr_abi_value *arguments)
{
	move(effects, WR_EFFECT_TRANSFER, call->to, arguments);
}

static void approve(struct wr_effects *effects, const struct wr_contract_call *call,
		    const struct wr_abi_value *arguments)
{
	move(effects, WR_EFFECT_APPROVAL, call->to, arguments);
}

static void transfer_from(struct wr_effects *effects, const struct wr_contract_call *call,
			  const struct wr_abi_value *arguments)
{
	wr_effects_name(effects, WR_EFFECT_PARTY, wr_call_address(effects, arguments[0].bytes));
	transfer(effects, call, arguments + 1);
}

static void permit(struct wr_effects *effects, const struct wr_contract_call *call,
		   const struct wr_abi_value *arguments)
{
	wr_effects_name(effects, WR_EFFECT_PARTY, wr_call_address(effects, arguments[0].bytes));
	approve(effects, call, arguments + 1);
}

/* ERC-721 and ERC-1155: everything or nothing. */
static void approve_all(struct wr_effects *effects, const struct wr_contract_call *call,
			const struct wr_abi_value *arguments)
{
	struct wr_decimal flag = wr_call_number(&arguments[1]);

	wr_effects_move(effects, WR_EFFECT_APPROVAL, call->to,
			wr_call_address(effects, arguments[0].bytes),
			wr_decimal_is_zero(&flag) ? flag : wr_word_largest());
}

static void approve_through_permit2(struct wr_effects *effects, const struct wr_contract_call *call,
				    const struct wr_abi_value *arguments)
{
	wr_effects_name(effects, WR_EFFECT_CONTRACT, call->to);
	move(effects, WR_EFFECT_APPROVAL, wr_call_address(effects, arguments[0].bytes),
	     arguments + 1);
}

const struct wr_function wr_token_functions[] = {
	{0xa9059cbb, "transfer(address,uint256)", transfer},
	{0x23b872dd, "transferFrom(address,address,uint256)", transfer_from},
	{0x095ea7b3, "approve(address,uint256)", approve},
	{0x39509351, "increaseAllowance(address,uint256)", approve},
	{0xd505accf, "permit(address,address,uint256,uint256,uint8,bytes32,bytes32)", permit},
	{0xa22cb465, "setApprovalForAll(address,bool)", approve_all},
	{0x87517c45, "approve(address,address,uint160,uint48)", approve_through_permit2},
	{0},
};
