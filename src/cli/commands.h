/* Every command, under the name of its file. */
#ifndef WR_CLI_COMMANDS_H
#define WR_CLI_COMMANDS_H

#include "cli/cli.h"
#include "cli/common_options.h"

/* init.c, policy.c */
extern const struct cli_command cli_init_command;
extern const struct cli_command cli_policy_check_command;
extern const struct cli_command cli_policy_apply_command;
extern const struct cli_command cli_policy_show_command;
extern const struct cli_command cli_policy_schema_command;

/* bundle.c, rollout.c, packet.c */
extern const struct cli_command cli_policy_bundle_command;
extern const struct cli_command cli_policy_signers_command;
extern const struct cli_command cli_rollout_start_command;
extern const struct cli_command cli_rollout_advance_command;
extern const struct cli_command cli_rollout_back_command;
extern const struct cli_command cli_rollout_status_command;
extern const struct cli_command cli_packet_command;

/* completion.c */
extern const struct cli_command cli_completion_command;

/* import.c */
extern const struct cli_command cli_policy_import_command;

/* backtest.c */
extern const struct cli_command cli_policy_backtest_command;

/* foundry_suggest.c, foundry_questions.c, foundry_drift.c */
extern const struct cli_command cli_foundry_suggest_command;
extern const struct cli_command cli_foundry_accept_command;
extern const struct cli_command cli_foundry_dismiss_command;
extern const struct cli_command cli_foundry_candidate_command;
extern const struct cli_command cli_foundry_questions_command;
extern const struct cli_command cli_foundry_drift_command;

/* decide.c */
extern const struct cli_command cli_decide_command;

/* enforce.c */
extern const struct cli_command cli_redeem_command;
extern const struct cli_command cli_check_command;
extern const struct cli_command cli_cancel_command;
extern const struct cli_command cli_receipt_command;

/* run.c, hook.c, hook_install.c */
extern const struct cli_command cli_run_command;
extern const struct cli_command cli_hook_claude_command;
extern const struct cli_command cli_hook_codex_command;
extern const struct cli_command cli_hook_cursor_command;
extern const struct cli_command cli_hook_install_command;

/* review.c */
extern const struct cli_command cli_review_list_command;
extern const struct cli_command cli_review_show_command;
extern const struct cli_command cli_review_approve_command;
extern const struct cli_command cli_review_reject_command;

/* tool.c */
extern const struct cli_command cli_tool_list_command;
extern const struct cli_command cli_tool_accept_command;

/* hold.c */
extern const struct cli_command cli_hold_add_command;
extern const struct cli_command cli_hold_lift_command;
extern const struct cli_command cli_hold_list_command;

/* status.c, autonomy.c, simulate.c */
extern const struct cli_command cli_status_command;
extern const struct cli_command cli_autonomy_set_command;
extern const struct cli_command cli_simulate_command;

/* log.c, explain.c */
extern const struct cli_command cli_log_command;
extern const struct cli_command cli_explain_command;

/* verify.c, audit.c */
extern const struct cli_command cli_verify_command;
extern const struct cli_command cli_replay_command;
extern const struct cli_command cli_correlate_command;

/* ledger.c, pubkey.c, witness.c, witness_alarm.c, doctor.c */
extern const struct cli_command cli_export_command;
extern const struct cli_command cli_checkpoint_command;
extern const struct cli_command cli_pubkey_command;
extern const struct cli_command cli_pubkey_rotate_command;
extern const struct cli_command cli_witness_command;
extern const struct cli_command cli_witness_accept_command;
extern const struct cli_command cli_witness_dismiss_command;
extern const struct cli_command cli_doctor_command;
extern const struct cli_command cli_prove_command;

/* erase.c, backup.c, restore.c, migrate.c */
extern const struct cli_command cli_erase_command;
extern const struct cli_command cli_backup_command;
extern const struct cli_command cli_restore_command;
extern const struct cli_command cli_migrate_command;

/* report.c */
extern const struct cli_command cli_report_command;

/* foundry_draft.c, foundry_cases.c, foundry_probe.c */
extern const struct cli_command cli_foundry_draft_command;
extern const struct cli_command cli_foundry_cases_command;
extern const struct cli_command cli_foundry_probe_command;

/* key.c */
extern const struct cli_command cli_key_create_command;
extern const struct cli_command cli_key_list_command;
extern const struct cli_command cli_key_rotate_command;
extern const struct cli_command cli_key_revoke_command;

/* tenant.c, usage.c */
extern const struct cli_command cli_tenant_create_command;
extern const struct cli_command cli_tenant_list_command;
extern const struct cli_command cli_tenant_suspend_command;
extern const struct cli_command cli_tenant_resume_command;
extern const struct cli_command cli_tenant_quota_command;
extern const struct cli_command cli_usage_command;

/* mcp.c, proxy.c */
extern const struct cli_command cli_mcp_command;
extern const struct cli_command cli_proxy_command;

/* serve.c, console.c, notify.c, demo.c */
extern const struct cli_command cli_serve_command;
extern const struct cli_command cli_console_command;
extern const struct cli_command cli_notify_command;
extern const struct cli_command cli_demo_command;

/* browse.c and the files named after it */
extern const struct cli_command cli_browse_command;
extern const struct cli_command cli_browse_replay_command;
extern const struct cli_command cli_browse_check_command;
extern const struct cli_command cli_browse_demo_command;

/* reconcile.c and the files named after it */
extern const struct cli_command cli_reconcile_command;
extern const struct cli_command cli_reconcile_journal_command;
extern const struct cli_command cli_reconcile_policy_command;
extern const struct cli_command cli_reconcile_resolve_command;
extern const struct cli_command cli_reconcile_score_command;
extern const struct cli_command cli_reconcile_razorpay_command;
extern const struct cli_command cli_reconcile_demo_command;
extern const struct cli_command cli_reconcile_generate_command;

#endif
