#include "base/text.h"
#include "gate/guard.h"

static void check_approved_amount(struct wr_case *c, const char *amount)
{
	struct wr_decimal *ceiling = wr_arena_alloc(c->arena, sizeof(*ceiling));

	if (ceiling == NULL) {
		c->out_of_memory = true;
		return;
	}

	/* Text that is no number leaves a ceiling of zero, which blocks. */
	wr_decimal_parse(ceiling, amount);
	if (wr_decimal_compare(&c->money.value, ceiling) <= 0)
		return;
	c->approved = ceiling;
	wr_case_raise(c, (struct wr_finding){&wr_reasons[WR_APPROVED_SMALLER], WR_NARROW,
					     .ceiling = ceiling});
}

const struct wr_decimal *wr_case_wanted(const struct wr_case *c)
{
	return c->approved != NULL ? c->approved : &c->money.value;
}

/* What people have said: a hold, a rejection, or an approval of less. A door may ask for one. */
void wr_check_people(struct wr_case *c)
{
	const struct wr_facts *facts = c->facts;
	const char *doubt = wr_json_text(c->proposal->observed, "needsReview");

	/* A lesser doubt, which an operator has answered by listing the tool under its own name. */
	if (doubt == NULL && !wr_text_equal(c->tool->name, c->action->name))
		doubt = wr_json_text(c->proposal->observed, "needsListing");
	if (doubt != NULL) {
		wr_case_raise(c, (struct wr_finding){&wr_reasons[WR_REVIEW_ASKED], WR_REVIEW,
						     .subject = doubt, .detail = doubt});
	}
	if (facts->hold != 0) {
		wr_case_raise(c, (struct wr_finding){
					 &wr_reasons[WR_HOLD],
					 WR_BLOCK,
					 .detail = wr_case_printf(c, "see h_%lld",
								  (long long)facts->hold),
				 });
	}
	if (facts->review.rejected != 0) {
		wr_case_raise(c,
			      (struct wr_finding){
				      &wr_reasons[WR_REJECTED],
				      WR_BLOCK,
				      .detail = wr_case_printf(c, "see r_%lld",
							       (long long)facts->review.rejected),
			      });
	}
	if (facts->review.amount != NULL)
		check_approved_amount(c, facts->review.amount);
}
