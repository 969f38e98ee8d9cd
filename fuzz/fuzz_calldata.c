/* Calldata as bytes, or a wallet's request as JSON in each of its forms. */
#include "harness.h"
#include "inspect/call.h"
#include "inspect/request.h"

#define CONTRACT "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913"
#define TRANSFER "\xa9\x05\x9c\xbb"
#define SELECTOR_SIZE 4

static void check_effects(const struct wr_effects *effects, bool is_custody)
{
	REQUIRE(!effects->out_of_memory && effects->count <= WR_MAX_EFFECTS + 1);
	for (size_t i = 0; i < effects->count; i++) {
		const struct wr_effect *effect = &effects->items[i];

		REQUIRE(!effect->amount.negative);
		REQUIRE(effect->whole_units || effect->amount.exponent >= 0);
		REQUIRE(effect->token == NULL || wr_address_is_valid(effect->token));
		if (!is_custody && effect->counterparty != NULL)
			REQUIRE(wr_address_is_valid(effect->counterparty));
		if (effect->kind == WR_EFFECT_UNKNOWN || effect->kind == WR_EFFECT_CONFLICT)
			REQUIRE(effect->why != NULL);
	}
}

/* A token's contract reads these two words, whatever surrounds them. */
static void check_transfer(const struct wr_effects *effects, struct wr_bytes data)
{
	const unsigned char *second = data.data + SELECTOR_SIZE + WR_WORD_SIZE;

	REQUIRE(data.length >= SELECTOR_SIZE + 2 * WR_WORD_SIZE);

	struct wr_decimal amount = wr_word_number(second, WR_WORD_SIZE);

	REQUIRE(wr_decimal_compare(&effects->items[0].amount, &amount) == 0);
	REQUIRE(wr_text_equal(effects->items[0].counterparty,
			      wr_address_text(effects->arena, second - WR_ADDRESS_SIZE)));
}

static void read_call(const struct fuzz_input *input)
{
	/* With no NUL after it, so that one byte too far is seen. */
	const unsigned char *bytes =
		wr_arena_resize(input->arena, (void *)input->bytes, input->length, input->length);
	struct wr_contract_call call = {CONTRACT, .data = {bytes, input->length}};
	struct wr_effects effects = {.arena = input->arena};

	wr_call_read(&effects, &call);
	check_effects(&effects, false);
	if (strncmp(input->bytes, TRANSFER, SELECTOR_SIZE) != 0)
		return;
	REQUIRE(effects.count > 0);
	if (effects.items[0].kind == WR_EFFECT_TRANSFER)
		check_transfer(&effects, call.data);
}

void fuzz_one(const struct fuzz_input *input)
{
	const json_t *request = fuzz_json(input->arena, input->bytes);

	if (request == NULL) {
		read_call(input);
		return;
	}
	for (enum wr_request_form form = 0; wr_request_forms[form] != NULL; form++) {
		struct wr_effects effects;

		REQUIRE(wr_request_inspect(&effects, input->arena, form, request, 0) == WR_OK);
		REQUIRE(effects.count > 0);
		check_effects(&effects, form == WR_FORM_CUSTODY);
	}
}
