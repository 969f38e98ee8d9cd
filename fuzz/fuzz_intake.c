/* An API description, tool list or workflow. Whatever it offers must draft to a valid policy. */
#include "foundry/draft.h"
#include "foundry/intake.h"
#include "harness.h"

void fuzz_one(const struct fuzz_input *input)
{
	struct wr_offers offers = {input->arena};
	struct wr_draft draft = {&offers};

	if (!fuzz_is_text(input) || !fuzz_accepted(wr_intake(&offers, "api.yaml", input->bytes)))
		return;
	if (offers.count > 0)
		REQUIRE(wr_draft_policy(&draft) == WR_OK);
}
