#include "reconcile/money.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/currency.h"

const char *wr_money_plain(struct wr_arena *arena, int64_t minor, const char *currency)
{
	int places = wr_currency_places(currency);
	long long unit = 1;

	if (places <= 0)
		return wr_arena_printf(arena, "%lld", (long long)minor);
	for (int i = 0; i < places; i++)
		unit *= 10;
	return wr_arena_printf(arena, "%s%lld.%0*lld", minor < 0 ? "-" : "", llabs(minor) / unit,
			       places, llabs(minor) % unit);
}

const char *wr_money_text(char out[WR_MONEY_SIZE], int64_t amount, const char *currency)
{
	int places = wr_currency_places(currency);
	char digits[24];
	int count = snprintf(digits, sizeof(digits), "%0*lld", places + 1, llabs(amount));
	size_t length = 0;

	if (amount < 0)
		out[length++] = '-';
	for (int i = 0; i < count; i++) {
		int before_point = count - places - i;

		if (i > 0 && before_point >= 0 && before_point % 3 == 0)
			out[length++] = before_point > 0 ? ',' : '.';
		out[length++] = digits[i];
	}
	snprintf(out + length, WR_MONEY_SIZE - length, " %s", currency);
	return out;
}
