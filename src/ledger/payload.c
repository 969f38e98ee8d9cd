#include "ledger/payload.h"

#include "base/json_write.h"
#include "gate/redact.h"
#include "ledger/read.h"

void wr_policy_payload_put(struct wr_buffer *out, const struct wr_policy_source *source)
{
	wr_json_put_text(out, "name", source->name);
	wr_json_put_text(out, "text", source->text);
	wr_json_put(out, "files", source->files);
}

int wr_policy_payload_read(struct wr_policy_source *out, struct wr_arena *arena,
			   const struct wr_record *record)
{
	json_t *payload = NULL;
	int status = wr_record_payload(&payload, arena, record);

	*out = (struct wr_policy_source){
		.name = wr_json_text(payload, "name"),
		.text = wr_json_text(payload, "text"),
		.files = wr_json_get(payload, "files"),
	};
	if (status == WR_OK && (out->name == NULL || out->text == NULL))
		return wr_fail(WR_DAMAGED, "entry %lld holds no policy",
			       (long long)record->entry.index);
	return status;
}

int wr_decision_payload_put(struct wr_buffer *out, const struct wr_proposal *proposal,
			    const char *canonical, const struct wr_facts *facts,
			    const struct wr_decision *decision, const struct wr_tool *beside)
{
	struct wr_texts redacted = {0};
	const json_t *stored = NULL;
	int status = wr_redact(&stored, &redacted, out->arena, decision->tool, proposal->json);
	size_t own = redacted.count;

	if (status == WR_OK)
		status = wr_redact(&stored, &redacted, out->arena, beside, stored);
	if (status != WR_OK)
		return status;
	if (redacted.count > own)
		wr_json_put_texts(out, "withheld",
				  &(struct wr_texts){redacted.items + own, redacted.count - own});
	if (canonical != NULL && stored == proposal->json)
		wr_json_put_raw(out, "proposal", canonical);
	else
		wr_json_put(out, "proposal", stored);
	if (redacted.count > 0)
		wr_json_put_texts(out, "redacted", &redacted);
	wr_json_key(out, "facts");
	wr_facts_write(out, facts);
	if (decision->permit.rule != NULL) {
		wr_json_open(out, "permit", '{');
		wr_origin_put(out, &decision->permit);
		wr_buffer_char(out, '}');
	}

	if (decision->finding_count == 0)
		return WR_OK;
	wr_json_open(out, "findings", '[');
	for (size_t i = 0; i < decision->finding_count; i++) {
		struct wr_finding finding = decision->findings[i];

		/* The deciding policy was free to read what is withheld, and may quote it. */
		if (redacted.count > own)
			finding.detail = NULL;
		wr_json_next(out);
		wr_finding_write(out, &finding);
	}
	wr_buffer_char(out, ']');
	return WR_OK;
}

int wr_decision_payload_read(struct wr_proposal *proposal, struct wr_facts *facts,
			     struct wr_arena *arena, const struct wr_record *record)
{
	json_t *payload = NULL;
	int status = wr_record_payload(&payload, arena, record);

	if (status == WR_OK)
		status = wr_proposal_read(proposal, arena, wr_json_get(payload, "proposal"));
	if (status == WR_OK)
		status = wr_facts_read(facts, arena, wr_json_get(payload, "facts"));
	return status == WR_INVALID ? wr_fail_within(WR_DAMAGED, "its payload") : status;
}
