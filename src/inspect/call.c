#include "inspect/call.h"

#include <string.h>

#define SELECTOR_SIZE 4

const char *wr_call_address(struct wr_effects *effects, struct wr_bytes bytes)
{
	if (bytes.length < WR_ADDRESS_SIZE)
		return NULL;

	const char *address = wr_address_text(effects->arena, bytes.data);

	if (address == NULL)
		effects->out_of_memory = true;
	return address;
}

struct wr_decimal wr_call_number(const struct wr_abi_value *argument)
{
	return wr_word_number(argument->bytes.data, argument->bytes.length);
}

struct wr_contract_call wr_call_inside(struct wr_effects *effects,
				       const struct wr_contract_call *outer,
				       const struct wr_abi_value *arguments)
{
	return (struct wr_contract_call){
		.to = wr_call_address(effects, arguments[0].bytes),
		.value = wr_call_number(&arguments[1]),
		.data = arguments[2].bytes,
		.depth = outer->depth + 1,
	};
}

const struct wr_function *wr_function_find(const struct wr_function *list,
					   const struct wr_contract_call *call)
{
	uint32_t selector = 0;

	if (call->data.length < SELECTOR_SIZE)
		return NULL;
	for (size_t i = 0; i < SELECTOR_SIZE; i++)
		selector = selector << 8 | call->data.data[i];
	for (; list->signature != NULL; list++) {
		if (list->selector == selector)
			return list;
	}
	return NULL;
}

void wr_function_read(struct wr_effects *effects, const struct wr_function *function,
		      const struct wr_contract_call *call)
{
	struct wr_bytes input = {call->data.data + SELECTOR_SIZE,
				 call->data.length - SELECTOR_SIZE};
	const char *types = strchr(function->signature, '(');
	struct wr_abi_value arguments;
	size_t used;

	if (call->depth > WR_MAX_CALL_DEPTH) {
		wr_effects_unknown(effects, call->to, "its calls are nested too deeply");
		return;
	}

	int status = wr_abi_decode(&arguments, &used, effects->arena, types, input);

	if (status == WR_NO_MEMORY) {
		effects->out_of_memory = true;
	} else if (status != WR_OK) {
		wr_effects_unknown(effects, call->to,
				   "a call's arguments are not strictly encoded");
	} else {
		/* Contracts mostly ignore extra bytes, so what comes before them still counts. */
		if (used < input.length)
			wr_effects_unknown(effects, call->to,
					   "a call has bytes after its arguments");
		function->explain(effects, call, arguments.items);
	}
}

void wr_call_read(struct wr_effects *effects, const struct wr_contract_call *call)
{
	const struct wr_function *function = wr_function_find(wr_token_functions, call);

	if (wr_effects_full(effects))
		return;
	if (call->data.length == 0 || !wr_decimal_is_zero(&call->value))
		wr_effects_move(effects, WR_EFFECT_TRANSFER, NULL, call->to, call->value);
	if (call->data.length == 0)
		return;

	if (function == NULL)
		function = wr_function_find(wr_safe_functions, call);
	if (function == NULL)
		function = wr_function_find(wr_account_functions, call);
	if (function == NULL)
		wr_effects_unknown(effects, call->to, "it calls a function that is not known");
	else
		wr_function_read(effects, function, call);
}
