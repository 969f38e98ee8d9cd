/* How a ledger is run: its clock, policy, holds, reviews, receipts and keys. */
#include "base/time.h"
#include "doctor/checkup.h"
#include "gate/decide.h"

#define NOTICEABLE_LEAD (5 * WR_SECOND)
#define HARMFUL_LEAD WR_MINUTE
#define OLD_REVIEW WR_HOUR
#define RECEIPT_GRACE WR_HOUR
#define REDEMPTIONS_READ 50
#define EXPIRY_NOTICE (14 * WR_DAY)

/* Without --expires, a rotated key keeps its expiry. */
#define RENEWAL "`warrant key rotate NAME --expires 90d`"

static const char *text_in(const json_t *object, const char *name)
{
	const char *text = wr_json_text(object, name);

	return text != NULL ? text : "?";
}

static void check_clock(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *answer =
		wr_checkup_call(checkup, "clock", client, "log",
				json_pack("{s:s, s:i}", "order", "newest", "limit", 1));
	int64_t last = wr_json_time(json_array_get(wr_json_get(answer, "entries"), 0), "time");
	int64_t lead = last - wr_checkup_now(checkup);

	if (answer == NULL)
		return;
	if (lead < NOTICEABLE_LEAD)
		wr_checkup_note(checkup, "clock", WR_HEALTHY, NULL,
				"it is not behind the last entry");
	else
		wr_checkup_note(checkup, "clock", lead < HARMFUL_LEAD ? WR_WORRYING : WR_FAILING,
				"Set the clock by NTP: until it catches up, warrants and reviews "
				"may last too long",
				"the last entry is %lld seconds in the future",
				(long long)(lead / WR_SECOND));
}

static void check_mode(struct wr_checkup *checkup, const json_t *shown)
{
	static const char advice[] = "Set `mode: enforce` once you have seen what it would stop";
	const struct wr_policy_source source = {
		.name = text_in(shown, "name"),
		.text = text_in(shown, "text"),
		.files = wr_json_get(shown, "files"),
	};
	const struct wr_policy *policy = NULL;
	const struct wr_tool *example = NULL;
	size_t shadowed = 0;

	if (wr_policy_load(&policy, checkup->arena, &source, wr_guard_families) != WR_OK) {
		wr_checkup_note(checkup, "mode", WR_UNCHECKED, NULL,
				"this version of warrant cannot load the policy: %s",
				wr_error_message());
		return;
	}
	for (size_t i = 0; i < policy->tool_count; i++) {
		if (wr_mode_is_shadow(policy->tools[i].mode) && shadowed++ == 0)
			example = &policy->tools[i];
	}
	if (wr_mode_is_shadow(policy->mode))
		wr_checkup_note(checkup, "mode", WR_WORRYING, advice,
				"the policy is in %s mode, which allows everything",
				wr_mode_names[policy->mode]);
	else if (example != NULL)
		wr_checkup_note(checkup, "mode", WR_WORRYING, advice,
				"tools in a mode that allows everything: %zu, such as %s", shadowed,
				example->name);
	else
		wr_checkup_note(checkup, "mode", WR_HEALTHY, NULL, "the policy is in %s mode",
				wr_mode_names[policy->mode]);
}

static void check_policy_file(struct wr_checkup *checkup, const json_t *shown)
{
	const char *file = checkup->policy_file;

	if (file == NULL || !wr_text_equal(checkup->tenant, checkup->policy_tenant))
		return;
	if (checkup->policy_digest == NULL)
		wr_checkup_note(checkup, "policy-file", WR_WORRYING,
				"Mend it; `warrant policy show` prints the policy in force", "%s",
				checkup->policy_fault);
	else if (!wr_text_equal(checkup->policy_digest, wr_json_text(shown, "digest")))
		wr_checkup_note(checkup, "policy-file", WR_WORRYING,
				"Editing a file changes nothing until `warrant policy apply FILE`",
				"%s is not the policy in force", file);
	else
		wr_checkup_note(checkup, "policy-file", WR_HEALTHY, NULL,
				"%s is the policy in force", file);
}

static void check_holds(struct wr_checkup *checkup, const json_t *status)
{
	const json_t *holds = wr_json_get(status, "holds");
	const json_t *first = json_array_get(holds, 0);

	if (first == NULL)
		wr_checkup_note(checkup, "holds", WR_HEALTHY, NULL, "none stands");
	else
		wr_checkup_note(checkup, "holds", WR_WORRYING,
				"See `warrant hold list`; `warrant hold lift ID` ends one",
				"holds that stop actions: %zu, such as %s since %.19sZ",
				json_array_size(holds), text_in(first, "id"),
				text_in(first, "time"));
}

static void check_reviews(struct wr_checkup *checkup, const json_t *status)
{
	int64_t oldest = wr_json_time(wr_json_get(status, "reviews"), "oldest");
	int64_t wait = wr_checkup_now(checkup) - oldest;

	if (oldest == 0 || wait < OLD_REVIEW)
		wr_checkup_note(checkup, "reviews", WR_HEALTHY, NULL,
				"none has waited for an hour");
	else
		wr_checkup_note(checkup, "reviews", WR_WORRYING,
				"See `warrant review list`; `warrant notify` tells reviewers",
				"the oldest has waited for %lld minutes",
				(long long)(wait / WR_MINUTE));
}

static void check_policy(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *shown =
		wr_checkup_call(checkup, "policy", client, "policy-show", json_object());

	if (shown == NULL)
		return;
	wr_checkup_note(checkup, "policy", WR_HEALTHY, NULL, "%s is in force, since %.19sZ",
			text_in(shown, "id"), text_in(shown, "time"));
	check_mode(checkup, shown);
	check_policy_file(checkup, shown);

	const json_t *status = wr_checkup_call(checkup, "holds", client, "status", json_object());

	if (status == NULL)
		return;
	check_holds(checkup, status);
	check_reviews(checkup, status);
}

static bool has_receipt(const json_t *explained)
{
	const json_t *later = wr_json_get(explained, "later");

	for (size_t i = 0; i < json_array_size(later); i++) {
		if (wr_text_equal(wr_json_text(json_array_get(later, i), "kind"), "receipt"))
			return true;
	}
	return false;
}

static void check_receipts(struct wr_checkup *checkup, struct wr_client *client)
{
	char until[WR_TIME_SIZE];
	char id[WR_ID_SIZE];
	const json_t *answer = wr_checkup_call(
		checkup, "receipts", client, "log",
		json_pack("{s:s, s:s, s:s, s:i}", "kind", "redemption", "order", "newest", "until",
			  wr_time_format(until, wr_checkup_now(checkup) - RECEIPT_GRACE), "limit",
			  REDEMPTIONS_READ));
	const json_t *redemptions = wr_json_get(answer, "entries");
	int64_t example = 0;
	size_t missing = 0;
	size_t read = 0;

	for (; answer != NULL && read < json_array_size(redemptions) && read < REDEMPTIONS_READ;
	     read++) {
		int64_t decision = wr_json_integer(json_array_get(redemptions, read), "subject", 0);

		answer = wr_checkup_call(
			checkup, "receipts", client, "explain",
			json_pack("{s:s}", "id", wr_id_format(id, WR_KIND_DECISION, decision)));
		if (!has_receipt(answer) && missing++ == 0)
			example = decision;
	}
	if (answer == NULL)
		return;
	if (missing == 0)
		wr_checkup_note(checkup, "receipts", WR_HEALTHY, NULL,
				"none is missing among the last redemptions over an hour old");
	else
		wr_checkup_note(
			checkup, "receipts", WR_WORRYING,
			"Find out what ran; `warrant correlate` lists them all",
			"missing for %zu of the last %zu redemptions over an hour old, such as %s",
			missing, read, wr_id_format(id, WR_KIND_DECISION, example));
}

static void check_key(struct wr_checkup *checkup, const json_t *key)
{
	int64_t expires = wr_json_time(key, "expiresAt");
	int64_t left = expires - wr_checkup_now(checkup);

	if (expires == 0 && wr_text_equal(wr_json_text(key, "role"), "admin"))
		wr_checkup_note(checkup, "keys", WR_WORRYING,
				"It can replace the policy. Revoke it, or run " RENEWAL,
				"the admin key \"%s\" never expires", text_in(key, "name"));
	else if (expires != 0 && left < EXPIRY_NOTICE)
		wr_checkup_note(checkup, "keys", WR_WORRYING,
				"Revoke it, or renew it with " RENEWAL,
				"the key \"%s\" %s at %.19sZ", text_in(key, "name"),
				left > 0 ? "expires" : "expired", text_in(key, "expiresAt"));
}

static void check_keys(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *answer = wr_checkup_call(checkup, "keys", client, "key-list", json_object());
	const json_t *keys = wr_json_get(answer, "keys");
	size_t before = checkup->count;

	for (size_t i = 0; i < json_array_size(keys); i++)
		check_key(checkup, json_array_get(keys, i));
	if (answer != NULL && checkup->count == before)
		wr_checkup_note(checkup, "keys", WR_HEALTHY, NULL,
				"none is near or past its expiry, and no admin key lasts for ever");
}

static void check_tenancy(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *usage = wr_checkup_call(checkup, "tenant", client, "usage", json_object());
	const json_t *months = wr_json_get(usage, "months");
	const json_t *month = json_array_get(months, json_array_size(months) - 1);

	if (wr_json_is_true(usage, "suspended"))
		wr_checkup_note(checkup, "tenant", WR_WORRYING,
				"`warrant tenant resume NAME` ends that",
				"it is suspended, so nothing is decided");
	else if (wr_text_equal(wr_json_text(month, "cap"), "hard") &&
		 wr_json_integer(month, "remaining", 0) == 0)
		wr_checkup_note(checkup, "tenant", WR_WORRYING, "`warrant tenant quota` raises it",
				"this month's quota is used up, so nothing is decided");
	else if (usage != NULL)
		wr_checkup_note(checkup, "tenant", WR_HEALTHY, NULL,
				"no suspension or quota stops it");
}

static void check_overlap(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *answer =
		wr_checkup_call(checkup, "signing-key", client, "pubkey-list", json_object());
	const json_t *keys = wr_json_get(answer, "keys");
	const json_t *key = json_array_get(keys, json_array_size(keys) - 1);
	int64_t left = wr_json_time(key, "overlapEnds") - wr_checkup_now(checkup);

	if (left > 0 && left < EXPIRY_NOTICE)
		wr_checkup_note(checkup, "signing-key", WR_WORRYING,
				"Give `warrant pubkey` to whatever checks warrants offline",
				"the old key stops signing at %.19sZ", text_in(key, "overlapEnds"));
	else if (answer != NULL)
		wr_checkup_note(checkup, "signing-key", WR_HEALTHY, NULL,
				"none is about to stop signing");
}

void wr_checkup_ledger(struct wr_checkup *checkup, struct wr_client *client)
{
	check_clock(checkup, client);
	check_policy(checkup, client);
	check_receipts(checkup, client);
	check_tenancy(checkup, client);
	check_keys(checkup, client);
	check_overlap(checkup, client);
}
