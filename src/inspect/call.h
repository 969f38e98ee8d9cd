/* Reading one call to a contract, and the calls that it makes in turn. */
#ifndef WR_INSPECT_CALL_H
#define WR_INSPECT_CALL_H

#include "inspect/abi.h"
#include "inspect/effect.h"

#define WR_MAX_CALL_DEPTH 8

struct wr_contract_call {
	const char *to;
	struct wr_decimal value;
	struct wr_bytes data;
	int depth; /* how many calls it is inside */
};

void wr_call_read(struct wr_effects *effects, const struct wr_contract_call *call);

/* A call that a Safe makes. Operation 0 is a plain call and 1 is a delegate call. */
void wr_safe_call_read(struct wr_effects *effects, const struct wr_contract_call *call,
		       struct wr_decimal operation);

/* A Safe with a gas price pays `receiver` a sum that only running the transaction settles. */
void wr_safe_refund_read(struct wr_effects *effects, struct wr_decimal gas_price,
			 const char *receiver);

/* An ERC-4337 user operation, of any version. */
struct wr_user_operation {
	const char *sender;
	struct wr_bytes init_code; /* a factory's address, then its calldata; or empty */
	struct wr_bytes call_data;
	struct wr_bytes paymaster; /* its address, then its data; or empty */
	struct wr_decimal gas[5];  /* the limits that add up to the most it can be charged for */
	struct wr_decimal gas_price;
	int depth;
};

/* Fills in `gas` as version 0.6 of the entry point counts it. */
void wr_user_operation_set_gas_v6(struct wr_user_operation *operation, struct wr_decimal call,
				  struct wr_decimal verification, struct wr_decimal before);

void wr_user_operation_read(struct wr_effects *effects, const struct wr_user_operation *operation);

/* A function that can be decoded. A null signature ends a list of them. */
struct wr_function {
	uint32_t selector; /* the first four bytes of the signature's Keccak-256 */
	const char *signature;
	void (*explain)(struct wr_effects *effects, const struct wr_contract_call *call,
			const struct wr_abi_value *arguments);
};

extern const struct wr_function wr_token_functions[];
extern const struct wr_function wr_safe_functions[];
extern const struct wr_function wr_account_functions[];

/* The function of the list that the call selects, or null. */
const struct wr_function *wr_function_find(const struct wr_function *list,
					   const struct wr_contract_call *call);

/* Decodes the call's arguments and explains them. */
void wr_function_read(struct wr_effects *effects, const struct wr_function *function,
		      const struct wr_contract_call *call);

/* The address at the start of `bytes`. Null if they are too short, or if memory runs out. */
const char *wr_call_address(struct wr_effects *effects, struct wr_bytes bytes);
struct wr_decimal wr_call_number(const struct wr_abi_value *argument);

/* The call that `outer` makes, from arguments in the usual order: address, value and data. */
struct wr_contract_call wr_call_inside(struct wr_effects *effects,
				       const struct wr_contract_call *outer,
				       const struct wr_abi_value *arguments);

#endif
