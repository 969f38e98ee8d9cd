/* wr_check_warrant(): what the verifier key alone can say about a warrant. */
#include <string.h>

#include "base/time.h"
#include "ledger/warrant.h"
#include "plane/handlers.h"
#include "tlog/verifiers.h"

static int open_warrant(struct wr_warrant *out, struct wr_arena *arena,
			const struct wr_verifiers *keys, const char *token)
{
	struct wr_checkpoint checkpoint;
	int status = wr_warrant_decode(out, arena, token);

	if (status == WR_OK)
		status = wr_verifiers_open_checkpoint(&checkpoint, NULL, arena, keys,
						      out->proof.note);
	return status == WR_OK ? wr_warrant_check(out, arena, &checkpoint) : status;
}

static int judge(const char **reason, const struct wr_warrant *warrant, const char *action,
		 int64_t now, unsigned flags)
{
	*reason = "action-mismatch";
	if (!wr_warrant_binds(warrant, action))
		return wr_fail(WR_REFUSED, "the warrant is for a different action");

	*reason = "expired";
	if (wr_warrant_has_expired(&warrant->entry, now))
		return wr_fail(WR_REFUSED, "the warrant has expired");

	*reason = "shadow";
	if (wr_mode_is_shadow(warrant->entry.outcome.mode) && (flags & WR_ACCEPT_SHADOW) == 0)
		return wr_fail(WR_REFUSED,
			       "the warrant was issued in a mode that allows everything");

	*reason = NULL;
	return WR_OK;
}

static int check(const char **reason, struct wr_arena *arena, const char *verifier_key,
		 const char *token, const char *action, int64_t now, unsigned flags)
{
	struct wr_verifiers keys;
	struct wr_warrant warrant;
	const char *canonical = NULL;
	json_t *json = NULL;

	if (strlen(action) > WR_ACTION_INPUT)
		return wr_fail(WR_TOO_LARGE, "the action is larger than 1 MiB");

	int status = wr_verifiers_parse(&keys, arena, verifier_key);

	if (status == WR_OK)
		status = wr_json_parse(&json, arena, action, strlen(action));
	if (status == WR_OK)
		status = wr_read_action(&canonical, arena, json);
	if (status == WR_OK)
		status = open_warrant(&warrant, arena, &keys, token);
	if (status == WR_REFUSED)
		*reason = "bad-warrant";
	return status == WR_OK ? judge(reason, &warrant, canonical, now, flags) : status;
}

int wr_check_warrant(const char **reason, const char *verifier_key, const char *warrant,
		     const char *action, int64_t now, unsigned flags)
{
	struct wr_arena arena = {0};
	const char *code = NULL;
	int status;

	if (verifier_key == NULL || warrant == NULL || action == NULL)
		status = wr_fail(WR_INVALID,
				 "wr_check_warrant() needs a key, a warrant and an action");
	else if ((flags & ~WR_ACCEPT_SHADOW) != 0)
		status = wr_fail(WR_INVALID, "the only flag is WR_ACCEPT_SHADOW");
	else if (now < 0 || now > INT64_MAX / WR_SECOND)
		status = wr_fail(WR_INVALID,
				 "`now` must be Unix seconds, or 0 for the system clock");
	else
		status = check(&code, &arena, verifier_key, warrant, action,
			       now == 0 ? wr_time_now() : now * WR_SECOND, flags);

	wr_arena_free(&arena);
	if (reason != NULL)
		*reason = code;
	return status;
}
