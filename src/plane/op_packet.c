/* Making an evidence packet. */
#include "ledger/packet.h"
#include "plane/handlers.h"

#define MOST_IDS 1000

static int check_ids(const json_t *input)
{
	size_t count = json_array_size(wr_json_get(input, "ids"));

	if (count == 0 || count > MOST_IDS)
		return wr_fail(WR_INVALID, "a packet names 1 to %d ids", MOST_IDS);
	for (const char *const *name = wr_selection_names; *name != NULL; name++) {
		if (wr_json_get(input, *name) != NULL)
			return wr_fail(WR_INVALID, "give ids or filters such as \"%s\", not both",
				       *name);
	}
	return WR_OK;
}

static int parse(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"ids", WR_SHAPE_TEXT_LIST},
		{"payloads", WR_SHAPE_BOOLEAN},
		WR_SELECTION_MEMBERS,
		{NULL},
	};
	const json_t *input = call->input;
	const json_t *payloads = wr_json_get(input, "payloads");
	struct wr_packet_request *request = wr_call_request(call, sizeof(*request));
	int status =
		request == NULL ? wr_no_memory() : wr_json_check(input, members, "the request");

	if (status == WR_OK && wr_json_get(input, "ids") != NULL)
		status = check_ids(input);
	if (status != WR_OK)
		return status;
	request->asked = input;
	request->with_payloads = json_is_true(payloads);
	status = wr_json_to_texts(&request->ids, &call->arena, wr_json_get(input, "ids"));
	return status == WR_OK ? wr_selection_read(&request->selection, input) : status;
}

static int write_packet(struct wr_call *call, struct wr_ledger *ledger)
{
	return wr_packet_write(ledger, call->request, &call->sink, &call->progress);
}

const struct wr_handler wr_packet_handler = {
	.form = WR_FORM_LINES,
	.reads_all = true,
	.parse = parse,
	.run = write_packet,
};
