/* The operations. api/operations.c gives each its name, route and roles. */
#ifndef WR_PLANE_HANDLERS_H
#define WR_PLANE_HANDLERS_H

#include "ledger/correlate.h"
#include "ledger/ladder.h"
#include "ledger/spending.h"
#include "plane/call.h"
#include "store/folder.h"

/* An action at its own limit, with a warrant or a note beside it. */
#define WR_ACTION_INPUT (WR_PROPOSAL_MAX_SIZE + WR_SMALL_INPUT)
#define WR_CORRELATE_INPUT (32 * 1024 * 1024)

/* op_decide.c */
extern const struct wr_handler wr_decide_handler;
extern const struct wr_handler wr_decide_and_redeem_handler;

/* op_redeem.c */
extern const struct wr_handler wr_redeem_handler;
extern const struct wr_handler wr_cancel_handler;

/* op_receipt.c */
extern const struct wr_handler wr_receipt_handler;

/* op_review.c, op_verdict.c */
#define WR_LONGEST_WAIT 300 /* seconds */

extern const struct wr_handler wr_review_list_handler;
extern const struct wr_handler wr_review_show_handler;
extern const struct wr_handler wr_review_approve_handler;
extern const struct wr_handler wr_review_reject_handler;
extern const struct wr_handler wr_host_approve_handler;

/* op_pin.c */
extern const struct wr_handler wr_tool_pin_handler;
extern const struct wr_handler wr_tool_accept_handler;
extern const struct wr_handler wr_tool_list_handler;

/* op_hold.c */
extern const struct wr_handler wr_hold_add_handler;
extern const struct wr_handler wr_hold_lift_handler;
extern const struct wr_handler wr_hold_list_handler;

int wr_put_holds(struct wr_buffer *out, struct wr_ledger *ledger);

/* op_status.c, op_autonomy.c, status_ladders.c */
extern const struct wr_handler wr_status_handler;
extern const struct wr_handler wr_autonomy_set_handler;

int wr_put_ladders(struct wr_buffer *out, struct wr_ledger *ledger, const struct wr_policy *policy);

/* Each adds members to an open object. */
void wr_put_budget(struct wr_buffer *out, const struct wr_budget *budget);
void wr_put_usage(struct wr_buffer *out, const struct wr_budget *budget,
		  const struct wr_usage *usage);
void wr_put_ladder(struct wr_buffer *out, struct wr_tables *tables,
		   const struct wr_autonomy *autonomy, const char *actor, int64_t now);

/* op_policy.c */
extern const struct wr_handler wr_policy_apply_handler;
extern const struct wr_handler wr_policy_show_handler;

/* op_rollout.c, op_rollout_status.c, op_bundle.c */
extern const struct wr_handler wr_rollout_start_handler;
extern const struct wr_handler wr_rollout_advance_handler;
extern const struct wr_handler wr_rollout_back_handler;
extern const struct wr_handler wr_rollout_status_handler;
extern const struct wr_handler wr_policy_bundle_handler;
extern const struct wr_handler wr_signers_set_handler;
extern const struct wr_handler wr_signers_list_handler;

/* op_key.c */
extern const struct wr_handler wr_key_create_handler;
extern const struct wr_handler wr_key_list_handler;
extern const struct wr_handler wr_key_rotate_handler;
extern const struct wr_handler wr_key_revoke_handler;

/* The tenant that an API key says it belongs to. WR_UNAUTHENTICATED if it is not a key's shape. */
int wr_key_tenant(char out[WR_TENANT_SIZE], const char *key);

/* op_log.c, op_explain.c, op_erase.c */
extern const struct wr_handler wr_log_handler;
extern const struct wr_handler wr_explain_handler;
extern const struct wr_handler wr_erase_handler;

/* Adds a decision's `permit` and `findings`, each with its text. The payload may be null. */
void wr_put_findings(struct wr_buffer *out, const json_t *payload,
		     const struct wr_policy_source *source);

/* Adds an entry with its payload to an open object, and for a decision its policy and findings. */
int wr_put_explanation(struct wr_call *call, struct wr_ledger *ledger,
		       const struct wr_record *record);

/* op_audit.c */
extern const struct wr_handler wr_checkpoint_handler;
extern const struct wr_handler wr_pubkey_handler;
extern const struct wr_handler wr_prove_handler;
extern const struct wr_handler wr_export_handler;
extern const struct wr_handler wr_verify_handler;
extern const struct wr_handler wr_replay_handler;

/* op_packet.c */
extern const struct wr_handler wr_packet_handler;

/* op_correlate.c */
extern const struct wr_handler wr_correlate_handler;

int wr_outside_receipt_read(struct wr_outside_receipt *out, struct wr_arena *arena,
			    const json_t *json);

/* common.c: what several operations share. */
int wr_parse_nothing(struct wr_call *call);
int wr_parse_id(struct wr_call *call); /* `request` becomes the id's text */

/* WR_INVALID unless the input's `limit`, if it has one, is from 1 to `largest`. */
int wr_check_page_limit(const struct wr_call *call, int64_t largest);

/* Appends the call's record, with the input's `note` as its payload. */
int wr_append_with_note(struct wr_call *call, struct wr_ledger *ledger);

/* The canonical text of the action in `json`, which may be a whole proposal. */
int wr_read_action(const char **out, struct wr_arena *arena, const json_t *json);

/* WR_FORBIDDEN unless the caller may redeem, cancel or report on this decision. */
int wr_permit_decision(const struct wr_call *call, const struct wr_entry *decision);

/* wr_ledger_find() for a decision that the caller may act on. */
int wr_find_decision(struct wr_record *out, struct wr_call *call, struct wr_ledger *ledger,
		     const char *id);

/* Opens the answer of a call that appended an entry about a decision. */
void wr_open_follow_up_answer(struct wr_call *call);

/* An entry as stored, with its id added. */
void wr_write_entry(struct wr_buffer *out, const struct wr_record *record);

#endif
