#include "cli/commands.h"

const struct cli_command *const cli_commands[] = {
	/* Policy */
	&cli_demo_command,
	&cli_init_command,
	&cli_policy_check_command,
	&cli_policy_apply_command,
	&cli_policy_show_command,
	&cli_policy_schema_command,
	&cli_policy_import_command,
	&cli_policy_backtest_command,
	&cli_policy_bundle_command,
	&cli_policy_signers_command,
	&cli_simulate_command,
	&cli_rollout_start_command,
	&cli_rollout_advance_command,
	&cli_rollout_back_command,
	&cli_rollout_status_command,

	/* Learning from traffic */
	&cli_foundry_suggest_command,
	&cli_foundry_accept_command,
	&cli_foundry_dismiss_command,
	&cli_foundry_candidate_command,
	&cli_foundry_questions_command,
	&cli_foundry_drift_command,
	&cli_foundry_draft_command,
	&cli_foundry_cases_command,
	&cli_foundry_probe_command,

	/* Deciding and enforcing */
	&cli_decide_command,
	&cli_redeem_command,
	&cli_check_command,
	&cli_cancel_command,
	&cli_receipt_command,
	&cli_run_command,
	&cli_hook_claude_command,
	&cli_hook_codex_command,
	&cli_hook_cursor_command,
	&cli_hook_install_command,

	/* People */
	&cli_review_list_command,
	&cli_review_show_command,
	&cli_review_approve_command,
	&cli_review_reject_command,
	&cli_hold_add_command,
	&cli_hold_lift_command,
	&cli_hold_list_command,
	&cli_tool_list_command,
	&cli_tool_accept_command,
	&cli_status_command,
	&cli_report_command,
	&cli_autonomy_set_command,

	/* The ledger */
	&cli_log_command,
	&cli_explain_command,
	&cli_verify_command,
	&cli_replay_command,
	&cli_correlate_command,
	&cli_export_command,
	&cli_packet_command,
	&cli_checkpoint_command,
	&cli_pubkey_command,
	&cli_pubkey_rotate_command,
	&cli_prove_command,
	&cli_erase_command,
	&cli_backup_command,
	&cli_restore_command,
	&cli_witness_command,
	&cli_witness_accept_command,
	&cli_witness_dismiss_command,

	/* Reconciling */
	&cli_reconcile_command,
	&cli_reconcile_journal_command,
	&cli_reconcile_policy_command,
	&cli_reconcile_resolve_command,
	&cli_reconcile_score_command,
	&cli_reconcile_razorpay_command,
	&cli_reconcile_demo_command,
	&cli_reconcile_generate_command,

	/* Browsing */
	&cli_browse_command,
	&cli_browse_replay_command,
	&cli_browse_check_command,
	&cli_browse_demo_command,

	/* Serving */
	&cli_key_create_command,
	&cli_key_list_command,
	&cli_key_revoke_command,
	&cli_serve_command,
	&cli_doctor_command,
	&cli_console_command,
	&cli_notify_command,
	&cli_proxy_command,
	&cli_mcp_command,
	NULL,
};

const struct cli_option cli_global_options[] = {
	{"state", "DIR", "The state folder (WARRANT_STATE; default .warrant)"},
	{"server", "URL", "Use a server instead (WARRANT_SERVER, with WARRANT_KEY)"},
	{"tenant", "NAME", "Whose ledger (WARRANT_TENANT; default \"default\")"},
	{"json", NULL, "Print one JSON object per line"},
	{"help", NULL, "Show help"},
	{"version", NULL, "Show the version"},
	{"database", "URL"}, /* known, so that it is refused for the right reason */
	{NULL},
};
