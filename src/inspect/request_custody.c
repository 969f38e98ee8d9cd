/*
 * What a Fireblocks co-signer sends to its callback handler, after the handler has verified the
 * JWT. The custodian writes it and keeps adding members, so unknown ones are passed over.
 */
#include "base/text.h"
#include "inspect/request_parts.h"

#define MAX_WHOLE_DIGITS 78

static bool has_text(const json_t *object, const char *name)
{
	const char *text = wr_json_text(object, name);

	return text != NULL && text[0] != '\0';
}

/* An address, or else the custodian's own name for the place, such as "VAULT:1". */
static const char *read_destination(struct wr_effects *effects, const json_t *object,
				    const char *address, const char *type, const char *id)
{
	const char *place = wr_json_text(object, address);

	if (has_text(object, address))
		return wr_address_is_valid(place) ? wr_member_address(effects, object, address)
						  : place;
	if (!has_text(object, type) || !has_text(object, id))
		return NULL;

	place = wr_arena_printf(effects->arena, "%s:%s", wr_json_text(object, type),
				wr_json_text(object, id));
	if (place == NULL)
		effects->out_of_memory = true;
	return place;
}

static struct wr_decimal read_amount(struct wr_effects *effects, const json_t *object,
				     const char *name)
{
	const char *text = wr_json_text(object, name);
	struct wr_decimal amount;

	if (text != NULL && wr_decimal_parse(&amount, text) && !amount.negative &&
	    wr_decimal_magnitude(&amount) <= MAX_WHOLE_DIGITS)
		return amount;
	wr_member_fault(effects, name, "is missing or is not a plain decimal");
	return (struct wr_decimal){0};
}

/* When the fee comes out of the amount, the requested amount is what leaves. */
static struct wr_decimal read_total(struct wr_effects *effects, const json_t *request)
{
	struct wr_decimal sent = read_amount(effects, request, "amountStr");

	if (wr_json_get(request, "requestedAmountStr") == NULL)
		return sent;

	struct wr_decimal requested = read_amount(effects, request, "requestedAmountStr");

	return wr_decimal_compare(&requested, &sent) > 0 ? requested : sent;
}

static void send(struct wr_effects *effects, const char *destination, struct wr_decimal amount)
{
	if (destination == NULL)
		wr_effects_unknown(effects, NULL, "a destination is missing");
	wr_effects_add(effects, (struct wr_effect){WR_EFFECT_TRANSFER, .counterparty = destination,
						   .amount = amount, .whole_units = true});
}

static const char *read_listed_destination(struct wr_effects *effects, const json_t *item)
{
	const char *address = has_text(item, "dstAddress") ? "dstAddress" : "displayDstAddress";

	return read_destination(effects, item, address, "dstType", "dstId");
}

/* A list of one repeats the top level. */
static void check_only_destination(struct wr_effects *effects, const json_t *item,
				   const char *destination, struct wr_decimal total)
{
	struct wr_decimal amount = read_amount(effects, item, "amountNativeStr");
	bool has_address = has_text(item, "dstAddress") || has_text(item, "displayDstAddress");

	if (wr_decimal_compare(&amount, &total) > 0 ||
	    (has_address && !wr_text_equal(read_listed_destination(effects, item), destination)))
		wr_effects_conflict(effects, "destinations does not agree with the top level");
}

static void send_to_each(struct wr_effects *effects, const json_t *list, struct wr_decimal total)
{
	struct wr_decimal sum = {0};

	for (size_t i = 0; i < json_array_size(list) && !wr_effects_full(effects); i++) {
		const json_t *item = json_array_get(list, i);
		struct wr_decimal amount = read_amount(effects, item, "amountNativeStr");

		send(effects, read_listed_destination(effects, item), amount);
		if (!wr_decimal_add(&sum, &sum, &amount))
			wr_member_fault(effects, "destinations", "cannot be added up");
	}
	if (wr_decimal_compare(&total, &sum) > 0)
		wr_effects_conflict(effects, "destinations does not account for the whole amount");
}

static void read_contract_call(struct wr_effects *effects, const json_t *request,
			       struct wr_decimal value)
{
	const json_t *extra = wr_json_get(request, "extraParameters");
	struct wr_contract_call call = {wr_member_address(effects, request, "destAddress")};

	call.data = wr_member_bytes(effects, extra, "contractCallData");
	if (!wr_decimal_is_zero(&value))
		send(effects, call.to, value);
	if (call.to == NULL || call.data.length == 0)
		wr_effects_unknown(effects, call.to,
				   "a contract call has no contract or no calldata");
	else
		wr_call_read(effects, &call);
}

void wr_custody_read(struct wr_effects *effects, const json_t *request)
{
	const char *operation = wr_json_text(request, "operation");
	const json_t *list = wr_json_get(request, "destinations");
	const json_t *extra = wr_json_get(request, "extraParameters");
	const char *destination =
		read_destination(effects, request, "destAddress", "destType", "destId");
	struct wr_decimal total = read_total(effects, request);

	effects->custody_asset = wr_json_text(request, "asset");
	if (effects->custody_asset == NULL) {
		effects->custody_asset = "";
		wr_member_fault(effects, "asset", "is missing");
	}
	if (list != NULL && !json_is_array(list))
		wr_member_fault(effects, "destinations", "is not a list");
	if (json_array_size(list) == 1)
		check_only_destination(effects, json_array_get(list, 0), destination, total);

	if (wr_text_equal(operation, "CONTRACT_CALL") && json_array_size(list) <= 1) {
		read_contract_call(effects, request, total);
	} else if (!wr_text_equal(operation, "TRANSFER") || has_text(extra, "contractCallData") ||
		   wr_json_get(extra, "rawMessageData") != NULL) {
		wr_effects_unknown(effects, destination, "it is not a transfer or a contract call");
	} else if (json_array_size(list) > 1) {
		wr_effects_name(effects, WR_EFFECT_PARTY, destination);
		send_to_each(effects, list, total);
	} else {
		send(effects, destination, total);
	}
}
