#include "hook/hook.h"

#include "base/crypto.h"
#include "base/json_write.h"
#include "door/door.h"
#include "hook/memo.h"

/* The target binds an approval to the folder, since the same words mean other files elsewhere. */
static int make_proposal(json_t **out, const struct wr_hook *hook)
{
	const struct wr_event *event = &hook->event;
	json_t *files = NULL;
	int status = wr_files_observe(&files, hook->arena, &hook->site, event->tool, event->args);

	if (status != WR_OK)
		return status;

	json_t *facts =
		json_pack("{s:s*, s:O}", "host", event->can_ask ? wr_host_names[event->host] : NULL,
			  "files", files);

	*out = wr_json_keep(hook->arena,
			    json_pack("{s:s, s:s, s:s, s:O, s:s*, s:o}", "actor", hook->actor,
				      "action", event->tool, "target", event->cwd, "args",
				      event->args, "session", event->session, "facts", facts));
	return *out != NULL ? WR_OK : wr_no_memory();
}

static const char *digest_of(struct wr_arena *arena, const json_t *args)
{
	char digest[WR_HASH_HEX_SIZE];
	const char *text = NULL;

	if (wr_json_canonical(&text, arena, args) != WR_OK)
		return NULL;
	return wr_arena_string(arena, wr_sha256_hex(digest, text));
}

static int choose_reply(struct wr_host_reply *reply, const struct wr_hook *hook,
			const struct wr_passage *passage)
{
	const json_t *decision = passage->decision;

	if (passage->granted == NULL) {
		if (hook->event.can_ask && wr_json_text(decision, "reviewId") != NULL &&
		    !wr_json_is_true(decision, "reviewRestricted"))
			reply->answer = WR_ANSWER_ASK;
	} else if (!wr_door_was_narrowed(passage)) {
		reply->answer = hook->widens ? WR_ANSWER_ALLOW : WR_ANSWER_PASS;
	} else if (hook->event.can_rewrite && wr_json_get(passage->granted, "args") != NULL) {
		/* New input goes only with a decision, and `allow` would skip the host's checks. */
		reply->answer = hook->widens ? WR_ANSWER_ALLOW : WR_ANSWER_ASK;
		reply->args = wr_json_get(passage->granted, "args");
	} else {
		reply->reason = "warrant would allow only a smaller action, and cannot change this "
				"host's input. Nothing ran.";
		return wr_door_report(hook->client, wr_json_text(decision, "id"), WR_FAILED,
				      "the host cannot take narrowed input");
	}
	return WR_OK;
}

int wr_hook_before(struct wr_host_reply *out, const struct wr_hook *hook)
{
	struct wr_passage passage = {hook->client, hook->arena};
	json_t *proposal = NULL;
	int status = make_proposal(&proposal, hook);

	passage.proposal = proposal;
	if (status == WR_OK)
		status = wr_door_admit(&passage);
	if (status != WR_OK)
		return status;

	*out = (struct wr_host_reply){WR_ANSWER_DENY, wr_door_explain(&passage)};
	status = out->reason != NULL ? choose_reply(out, hook, &passage) : wr_no_memory();
	if (status != WR_OK)
		return status;

	/* The arguments may hold what the policy redacts, so the memo has only their digest. */
	const char *digest =
		digest_of(hook->arena, out->args != NULL ? out->args : hook->event.args);
	bool asked = out->answer == WR_ANSWER_ASK && passage.granted == NULL;

	json_object_del(proposal, "args");

	json_t *memo = json_pack(
		"{s:s, s:s*, s:b, s:s, s:O}", "id", wr_json_text(passage.decision, "id"), "review",
		asked ? wr_json_text(passage.decision, "reviewId") : NULL, "denied",
		out->answer == WR_ANSWER_DENY, "digest", digest, "proposal", proposal);

	return wr_memo_save(hook->arena, hook->memos, &hook->event,
			    wr_json_keep(hook->arena, memo));
}

/* Proposing again charges and labels the action. `*id` becomes the decision that did so. */
static int record_approval(const char **id, const struct wr_hook *hook, const char *review,
			   const json_t *proposal)
{
	struct wr_passage passage = {hook->client, hook->arena, proposal};
	json_t *answer = NULL;
	int status = wr_door_call(&answer, hook->client, hook->arena, "review-host-approve",
				  json_pack("{s:s}", "id", review));

	/* A person may have judged it meanwhile. The tool ran, so it is recorded either way. */
	if (status == WR_OK || status == WR_REFUSED)
		status = wr_door_admit(&passage);
	if (status == WR_OK)
		*id = wr_json_text(passage.decision, "id");
	return status;
}

int wr_hook_after(const struct wr_hook *hook)
{
	const struct wr_event *event = &hook->event;
	bool failed = event->moment == WR_AFTER_FAILURE;
	json_t *memo = NULL;
	json_t *answer = NULL;
	int status = wr_memo_take(&memo, hook->arena, hook->memos, event);

	/* A host may report a denial as a failure. A success after one is a bypass, and is kept. */
	if (status != WR_OK || memo == NULL || (failed && wr_json_is_true(memo, "denied")))
		return status;

	const char *id = wr_json_text(memo, "id");
	const char *review = wr_json_text(memo, "review");
	json_t *proposal = wr_json_get(memo, "proposal");
	bool as_decided =
		wr_text_equal(wr_json_text(memo, "digest"), digest_of(hook->arena, event->args));

	if (json_object_set(proposal, "args", event->args) != 0)
		return wr_no_memory();
	if (review != NULL && as_decided)
		status = record_approval(&id, hook, review, proposal);

	/* Where a limit stops that decision, the receipt is all that shows that the tool ran. */
	if (status != WR_OK && wr_door_limit(status) == NULL)
		return status;

	/* A tool that reports an error may still have had an effect, so that is never `failed`. */
	json_object_del(proposal, "facts");
	json_object_del(proposal, "session");
	return wr_door_call(&answer, hook->client, hook->arena, "receipt",
			    json_pack("{s:s, s:s, s:O*}", "id", id, "status",
				      failed ? "unknown" : "succeeded", "action",
				      as_decided ? NULL : proposal));
}
