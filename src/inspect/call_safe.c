/* Safe accounts: execTransaction, the ERC-4337 module, and MultiSend batches. */
#include "base/text.h"
#include "inspect/call.h"

/* A batch packs each call as an operation byte, an address, a value, a length and the data. */
enum {
	TO_OFFSET = 1,
	VALUE_OFFSET = TO_OFFSET + WR_ADDRESS_SIZE,
	LENGTH_OFFSET = VALUE_OFFSET + WR_WORD_SIZE,
	DATA_OFFSET = LENGTH_OFFSET + WR_WORD_SIZE,
};

static bool unpack(struct wr_contract_call *out, struct wr_effects *effects, struct wr_bytes packed)
{
	if (packed.length < DATA_OFFSET)
		return false;

	struct wr_decimal number = wr_word_number(packed.data + LENGTH_OFFSET, WR_WORD_SIZE);
	int64_t length;

	if (!wr_decimal_to_integer(&length, &number) ||
	    (uint64_t)length > packed.length - DATA_OFFSET)
		return false;
	out->to = wr_call_address(effects,
				  (struct wr_bytes){packed.data + TO_OFFSET, WR_ADDRESS_SIZE});
	out->value = wr_word_number(packed.data + VALUE_OFFSET, WR_WORD_SIZE);
	out->data = (struct wr_bytes){packed.data + DATA_OFFSET, (size_t)length};
	return true;
}

static void multi_send(struct wr_effects *effects, const struct wr_contract_call *call,
		       const struct wr_abi_value *arguments)
{
	struct wr_bytes packed = arguments[0].bytes;

	while (packed.length > 0 && !wr_effects_full(effects)) {
		struct wr_contract_call inner = {.depth = call->depth + 1};

		if (!unpack(&inner, effects, packed)) {
			wr_effects_unknown(effects, NULL, "a batch ends in the middle of a call");
			return;
		}

		/* Newer versions of MultiSend take the zero address to mean the Safe itself. */
		if (wr_text_equal(inner.to, WR_ZERO_ADDRESS))
			wr_effects_unknown(effects, NULL, "a batch calls the zero address");
		wr_safe_call_read(effects, &inner, wr_word_number(packed.data, 1));
		packed.data += DATA_OFFSET + inner.data.length;
		packed.length -= DATA_OFFSET + inner.data.length;
	}
}

static void read_delegate_call(struct wr_effects *effects, const struct wr_contract_call *call)
{
	static const struct wr_function batchers[] = {
		{0x8d80ff0a, "multiSend(bytes)", multi_send},
		{0},
	};
	const struct wr_function *batcher = wr_function_find(batchers, call);

	/* A delegate call sends no value, whatever the field says. */
	wr_effects_name(effects, batcher ? WR_EFFECT_BATCH : WR_EFFECT_DELEGATE_CALL, call->to);
	if (batcher != NULL)
		wr_function_read(effects, batcher, call);
}

void wr_safe_call_read(struct wr_effects *effects, const struct wr_contract_call *call,
		       struct wr_decimal operation)
{
	int64_t code;

	if (!wr_decimal_to_integer(&code, &operation) || code > 1)
		wr_effects_unknown(effects, call->to, "a Safe operation is neither 0 nor 1");
	else if (code == 1)
		read_delegate_call(effects, call);
	else
		wr_call_read(effects, call);
}

void wr_safe_refund_read(struct wr_effects *effects, struct wr_decimal gas_price,
			 const char *receiver)
{
	if (!wr_decimal_is_zero(&gas_price))
		wr_effects_unknown(effects, receiver, "the Safe pays a gas refund of unknown size");
}

static void execute(struct wr_effects *effects, const struct wr_contract_call *call,
		    const struct wr_abi_value *arguments)
{
	struct wr_contract_call inner = wr_call_inside(effects, call, arguments);

	wr_effects_name(effects, WR_EFFECT_ACCOUNT, call->to);
	wr_safe_call_read(effects, &inner, wr_call_number(&arguments[3]));
}

static void execute_signed(struct wr_effects *effects, const struct wr_contract_call *call,
			   const struct wr_abi_value *arguments)
{
	const struct wr_abi_value *gas_price = &arguments[6];
	const struct wr_abi_value *refund_receiver = &arguments[8];

	execute(effects, call, arguments);
	wr_safe_refund_read(effects, wr_call_number(gas_price),
			    wr_call_address(effects, refund_receiver->bytes));
}

const struct wr_function wr_safe_functions[] = {
	{0x6a761202,
	 "execTransaction(address,uint256,bytes,uint8,uint256,uint256,uint256,address,address,"
	 "bytes)",
	 execute_signed},
	{0x468721a7, "execTransactionFromModule(address,uint256,bytes,uint8)", execute},
	{0x7bb37428, "executeUserOp(address,uint256,bytes,uint8)", execute},
	{0x541d63c8, "executeUserOpWithErrorString(address,uint256,bytes,uint8)", execute},
	{0},
};
