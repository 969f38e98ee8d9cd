#include "plane/op_tenant.h"

#include <string.h>

#include "base/json_write.h"
#include "base/month.h"
#include "ledger/usage.h"
#include "plane/handlers.h"

/* Below 2^53, so that every reader of JSON takes it exactly. */
#define LARGEST_QUOTA INT64_C(1000000000000000)

static int parse_note(struct wr_call *call)
{
	static const struct wr_member members[] = {{"note", WR_SHAPE_TEXT}, {NULL}};

	return wr_json_check(call->input, members, "the request");
}

static int parse_quota(struct wr_call *call)
{
	static const struct wr_member members[] = {
		{"cap", WR_SHAPE_TEXT, true},
		{"quota", WR_SHAPE_COUNT},
		{"note", WR_SHAPE_TEXT},
		{NULL},
	};
	struct wr_entry *entry = &call->record.entry;
	int cap = WR_CAP_NONE;
	int status = wr_json_check(call->input, members, "the request");

	if (status == WR_OK)
		status = wr_json_word(&cap, call->input, "cap", wr_cap_names);
	if (status != WR_OK)
		return status;
	if ((cap == WR_CAP_NONE) != (wr_json_get(call->input, "quota") == NULL))
		return wr_fail(WR_INVALID, "a hard or soft cap needs a quota, and none takes none");

	entry->cap = (enum wr_cap)cap;
	entry->quota = wr_json_count(call->input, "quota", 0);
	if (entry->quota > LARGEST_QUOTA)
		return wr_fail(WR_INVALID, "a quota is at most %lld", (long long)LARGEST_QUOTA);
	return WR_OK;
}

/* A quota covers the whole month, so its count starts from the decisions that came before it. */
static int append(struct wr_call *call, struct wr_ledger *ledger, const struct wr_tenancy *tenancy)
{
	struct wr_entry *entry = &call->record.entry;
	struct wr_month_usage usage = {0};

	if (call->key != NULL)
		return wr_fail(WR_FORBIDDEN, "only the operator may call %s",
			       call->operation->name);

	int status = WR_OK;

	if (tenancy->cap != WR_CAP_NONE)
		status = wr_usage_read(&usage, ledger, &call->arena, wr_month_of(ledger->now), 1);
	if (status != WR_OK)
		return status;

	entry->kind = WR_KIND_TENANCY;
	entry->suspended = tenancy->suspended;
	entry->cap = tenancy->cap;
	entry->quota = tenancy->quota;
	entry->counted = wr_counts_total(&usage.counts);
	return wr_append_with_note(call, ledger);
}

static int set_suspended(struct wr_call *call, struct wr_ledger *ledger, bool suspended)
{
	struct wr_tenancy tenancy;
	int status = wr_ledger_tenancy(&tenancy, ledger);

	if (status != WR_OK)
		return status;
	if (tenancy.suspended == suspended)
		return wr_fail(WR_REFUSED, "the tenant \"%s\" is %s suspended", call->tenant,
			       suspended ? "already" : "not");
	tenancy.suspended = suspended;
	return append(call, ledger, &tenancy);
}

static int suspend(struct wr_call *call, struct wr_ledger *ledger)
{
	return set_suspended(call, ledger, true);
}

static int resume(struct wr_call *call, struct wr_ledger *ledger)
{
	return set_suspended(call, ledger, false);
}

static int set_quota(struct wr_call *call, struct wr_ledger *ledger)
{
	struct wr_tenancy tenancy;
	int status = wr_ledger_tenancy(&tenancy, ledger);

	tenancy.cap = call->record.entry.cap;
	tenancy.quota = call->record.entry.quota;
	return status == WR_OK ? append(call, ledger, &tenancy) : status;
}

void wr_put_quota(struct wr_buffer *out, const struct wr_tenancy *tenancy)
{
	wr_json_put_text(out, "cap", wr_cap_names[tenancy->cap]);
	if (tenancy->cap != WR_CAP_NONE)
		wr_json_put_integer(out, "quota", tenancy->quota);
}

static int answer(struct wr_call *call, struct wr_ledger *ledger)
{
	const struct wr_entry *entry = &call->record.entry;
	struct wr_buffer *out = &call->answer;

	(void)ledger;
	wr_buffer_char(out, '{');
	wr_id_put(out, entry);
	wr_json_put_text(out, "tenant", call->tenant);
	wr_json_put_bool(out, "suspended", entry->suspended);
	wr_put_quota(out, &(struct wr_tenancy){.cap = entry->cap, .quota = entry->quota});
	return wr_call_close_answer(call);
}

static const struct wr_handler suspend_handler = {
	.access = WR_WRITE,
	.parse = parse_note,
	.run = suspend,
	.answer = answer,
};

static const struct wr_handler resume_handler = {
	.access = WR_WRITE,
	.parse = parse_note,
	.run = resume,
	.answer = answer,
};

static const struct wr_handler quota_handler = {
	.access = WR_WRITE,
	.parse = parse_quota,
	.run = set_quota,
	.answer = answer,
};

const struct wr_operation *wr_tenant_operation(const char *name)
{
	static const struct wr_operation operations[] = {
		{.name = "tenant-suspend", .handler = &suspend_handler},
		{.name = "tenant-resume", .handler = &resume_handler},
		{.name = "tenant-quota", .handler = &quota_handler},
	};

	for (size_t i = 0; i < WR_COUNT(operations); i++) {
		if (strcmp(operations[i].name, name) == 0)
			return &operations[i];
	}
	return NULL;
}
