#include "api/operations.h"

#include <string.h>

#include "api/identity.h"
#include "foundry/op_history.h"
#include "plane/custody.h"
#include "plane/handlers.h"
#include "plane/op_signing.h"
#include "plane/op_tenant.h"
#include "plane/op_usage.h"
#include "reconcile/op_handlers.h"
#include "views/views.h"

#define AGENT WR_ROLE(WR_ROLE_AGENT)
#define ENFORCER WR_ROLE(WR_ROLE_ENFORCER)
#define REVIEWER WR_ROLE(WR_ROLE_REVIEWER)
#define AUDITOR WR_ROLE(WR_ROLE_AUDITOR)
#define ANY_KEY (AGENT | ENFORCER | REVIEWER | AUDITOR)
#define ADMIN_ONLY 0

/* A row with a flag comes before the plain row for the same route. */
const struct wr_operation wr_operations[] = {
	{"decide-and-redeem", "POST", "/admissions", "redeem", AGENT | ENFORCER,
	 &wr_decide_and_redeem_handler},
	{"decide", "POST", "/admissions", NULL, AGENT | ENFORCER, &wr_decide_handler},
	{"redeem", "POST", "/redemptions", NULL, AGENT | ENFORCER, &wr_redeem_handler},
	{"cancel", "POST", "/cancellations", NULL, AGENT | ENFORCER, &wr_cancel_handler},
	{"receipt", "POST", "/receipts", NULL, AGENT | ENFORCER | REVIEWER, &wr_receipt_handler},

	{"review-list", "GET", "/reviews", NULL, REVIEWER | AUDITOR, &wr_review_list_handler},
	{"review-show", "GET", "/reviews/{id}", NULL, ANY_KEY, &wr_review_show_handler},
	{"review-approve", "POST", "/reviews/{id}/approve", NULL, REVIEWER,
	 &wr_review_approve_handler},
	{"review-reject", "POST", "/reviews/{id}/reject", NULL, REVIEWER,
	 &wr_review_reject_handler},
	{"review-host-approve", "POST", "/reviews/{id}/host-approval", NULL, ENFORCER,
	 &wr_host_approve_handler},
	{"tool-pin", "POST", "/tools", NULL, ENFORCER, &wr_tool_pin_handler},
	{"tool-list", "GET", "/tools", NULL, REVIEWER | AUDITOR, &wr_tool_list_handler},
	{"tool-accept", "POST", "/tools/{id}/accept", NULL, REVIEWER, &wr_tool_accept_handler},
	{"hold-add", "POST", "/holds", NULL, REVIEWER, &wr_hold_add_handler},
	{"hold-list", "GET", "/holds", NULL, REVIEWER | AUDITOR, &wr_hold_list_handler},
	{"status", "GET", "/status", NULL, AUDITOR, &wr_status_handler},

	{"identity", "GET", "/identity", NULL, ANY_KEY, &wr_identity_handler},
	{"overview", "GET", "/overview", NULL, REVIEWER | AUDITOR, &wr_overview_handler},
	{"inbox", "GET", "/inbox", NULL, REVIEWER | AUDITOR, &wr_inbox_handler},
	{"autonomy-list", "GET", "/autonomy", NULL, REVIEWER | AUDITOR, &wr_autonomy_list_handler},
	{"search", "GET", "/search", NULL, AUDITOR, &wr_search_handler},
	{"story", "GET", "/stories/{id}", NULL, AUDITOR, &wr_story_handler},
	{"policy-list", "GET", "/policies", NULL, AUDITOR, &wr_policy_list_handler},
	{"policy-get", "GET", "/policies/{id}", NULL, AUDITOR, &wr_policy_get_handler},
	{"posting-add", "POST", "/postings", NULL, ENFORCER, &wr_posting_add_handler},
	{"posting-list", "GET", "/postings", NULL, REVIEWER | AUDITOR, &wr_posting_list_handler},
	{"reconciliation-add", "POST", "/reconciliations", NULL, ENFORCER,
	 &wr_reconciliation_add_handler},
	{"reconciliation-list", "GET", "/reconciliations", NULL, REVIEWER | AUDITOR,
	 &wr_reconciliation_list_handler},
	{"reconciliation-show", "GET", "/reconciliations/{id}", NULL, REVIEWER | AUDITOR,
	 &wr_reconciliation_show_handler},

	{"checkpoint", "GET", "/checkpoint", NULL, ANY_KEY, &wr_checkpoint_handler},
	{"pubkey", "GET", "/pubkey", NULL, ANY_KEY, &wr_pubkey_handler},
	{"pubkey-list", "GET", "/pubkeys", NULL, ANY_KEY, &wr_pubkey_list_handler},
	{"pubkey-rotate", "POST", "/pubkeys", NULL, ADMIN_ONLY, &wr_pubkey_rotate_handler},
	{"consistency", "GET", "/consistency", NULL, ANY_KEY, &wr_consistency_handler},
	{"log", "GET", "/entries", NULL, AUDITOR, &wr_log_handler},
	{"explain", "GET", "/entries/{id}", NULL, AUDITOR, &wr_explain_handler},
	{"prove", "GET", "/entries/{id}/proof", NULL, AUDITOR, &wr_prove_handler},
	{"export", "GET", "/export", NULL, AUDITOR, &wr_export_handler},
	{"packet", "POST", "/packets", NULL, AUDITOR, &wr_packet_handler},
	{"verify", "POST", "/verifications", NULL, AUDITOR, &wr_verify_handler},
	{"replay", "POST", "/replays", NULL, AUDITOR, &wr_replay_handler},
	{"backtest", "POST", "/backtests", NULL, AUDITOR, &wr_backtest_handler},
	{"suggest", "GET", "/suggestions", NULL, AUDITOR, &wr_suggest_handler},
	{"candidate", "GET", "/candidate", NULL, AUDITOR, &wr_candidate_handler},
	{"questions", "GET", "/questions", NULL, AUDITOR, &wr_questions_handler},
	{"drift", "GET", "/drift", NULL, AUDITOR, &wr_drift_handler},
	{"suggestion-accept", "POST", "/suggestions/{id}/accept", NULL, ADMIN_ONLY,
	 &wr_suggestion_accept_handler},
	{"suggestion-dismiss", "POST", "/suggestions/{id}/dismiss", NULL, ADMIN_ONLY,
	 &wr_suggestion_dismiss_handler},
	{"correlate", "POST", "/correlations", NULL, AUDITOR, &wr_correlate_handler},
	{"policy-show", "GET", "/policy", NULL, AUDITOR, &wr_policy_show_handler},
	{"usage", "GET", "/usage", NULL, AUDITOR, &wr_usage_handler},
	{"usage-csv", "GET", "/usage.csv", NULL, AUDITOR, &wr_usage_csv_handler},
	{"usage-by-key", "GET", "/usage/keys", NULL, AUDITOR, &wr_usage_by_key_handler},

	{"policy-apply", "POST", "/policy", NULL, ADMIN_ONLY, &wr_policy_apply_handler},
	{"rollout-status", "GET", "/rollout", NULL, AUDITOR, &wr_rollout_status_handler},
	{"rollout-start", "POST", "/rollout", NULL, ADMIN_ONLY, &wr_rollout_start_handler},
	{"rollout-advance", "POST", "/rollout/advance", NULL, ADMIN_ONLY,
	 &wr_rollout_advance_handler},
	{"rollout-back", "POST", "/rollout/back", NULL, ADMIN_ONLY, &wr_rollout_back_handler},
	{"policy-bundle", "POST", "/policy/bundles", NULL, ADMIN_ONLY, &wr_policy_bundle_handler},
	{"signers-list", "GET", "/policy/signers", NULL, AUDITOR, &wr_signers_list_handler},
	{"signers-set", "POST", "/policy/signers", NULL, ADMIN_ONLY, &wr_signers_set_handler},
	{"hold-lift", "POST", "/holds/{id}/lift", NULL, ADMIN_ONLY, &wr_hold_lift_handler},
	{"autonomy-set", "POST", "/autonomy", NULL, ADMIN_ONLY, &wr_autonomy_set_handler},
	{"erase", "POST", "/erasures", NULL, ADMIN_ONLY, &wr_erase_handler},
	{"erasure-search", "POST", "/erasures/searches", NULL, ADMIN_ONLY,
	 &wr_erasure_search_handler},
	{"erasure-sweep", "POST", "/erasures/sweeps", NULL, ADMIN_ONLY, &wr_erasure_sweep_handler},
	{"key-create", "POST", "/keys", NULL, ADMIN_ONLY, &wr_key_create_handler},
	{"key-list", "GET", "/keys", NULL, ADMIN_ONLY, &wr_key_list_handler},
	{"key-rotate", "POST", "/keys/{name}/rotate", NULL, ADMIN_ONLY, &wr_key_rotate_handler},
	{"key-revoke", "POST", "/keys/{name}/revoke", NULL, ADMIN_ONLY, &wr_key_revoke_handler},
	{NULL},
};

int wr_call_resolve(struct wr_call *call)
{
	struct wr_suggestion suggestion = {.typed = call->name};

	call->operation = wr_tenant_operation(call->name);
	if (call->operation != NULL)
		return WR_OK;
	for (const struct wr_operation *operation = wr_operations; operation->name != NULL;
	     operation++) {
		if (strcmp(operation->name, call->name) == 0) {
			call->operation = operation;
			return WR_OK;
		}
	}
	for (const struct wr_operation *operation = wr_operations; operation->name != NULL;
	     operation++)
		wr_suggestion_consider(&suggestion, operation->name);
	return wr_fail(WR_NOT_FOUND, "there is no operation \"%.80s\"%s", call->name,
		       wr_suggestion_text(&suggestion));
}
