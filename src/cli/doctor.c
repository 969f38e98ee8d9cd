/* Quick checks of an installation. */
#include <unistd.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "doctor/checkup.h"

#define USUAL_SPACE 1024
#define USUAL_POLICY "warrant.yaml"

static int read_policy_file(struct wr_checkup *checkup, struct cli *cli)
{
	const char *path = cli_option(cli, "policy");
	const struct wr_policy *policy = NULL;

	if (path == NULL && access(USUAL_POLICY, F_OK) != 0)
		return WR_OK;
	checkup->policy_file = path != NULL ? path : USUAL_POLICY;
	checkup->policy_tenant = cli_tenant(cli);
	if (cli_load_policy(&policy, cli, checkup->policy_file) == WR_OK)
		return wr_policy_digest(&checkup->policy_digest, &cli->arena, &policy->source);
	checkup->policy_fault = wr_arena_string(&cli->arena, wr_error_message());
	return checkup->policy_fault != NULL ? WR_OK : wr_no_memory();
}

static void examine_server(struct wr_checkup *checkup, struct cli *cli)
{
	checkup->ca_file = cli_variable("WARRANT_CA_FILE");
	if (!wr_checkup_server(checkup, cli_server(cli)))
		return;
	if (cli_connect(cli, false) == WR_OK)
		wr_checkup_remote_ledger(checkup, cli->client);
	else
		wr_checkup_note(checkup, "key", WR_FAILING, "An auditor's key allows most checks",
				"%s", wr_error_message());
}

static int say_as_json(struct cli *cli, const struct wr_symptom *symptom)
{
	struct wr_buffer line = {.arena = &cli->arena};

	wr_buffer_char(&line, '{');
	wr_json_put_text(&line, "id", symptom->check);
	wr_json_put_text(&line, "tenant", symptom->tenant);
	wr_json_put_text(&line, "status", wr_health_names[symptom->health]);
	wr_json_put_text(&line, "detail", symptom->detail);
	wr_json_put_text(&line, "advice", symptom->advice);
	return cli_say_object(&line);
}

static void say_symptom(const struct wr_symptom *symptom, const char *earlier_tenant)
{
	if (symptom->tenant != NULL && !wr_text_equal(symptom->tenant, earlier_tenant)) {
		cli_say_blank();
		cli_say("Tenant %s", symptom->tenant);
	}
	cli_say("%-4s  %-12s %s", wr_health_names[symptom->health], symptom->check,
		symptom->detail);
	if (symptom->advice != NULL)
		cli_say("%19s%s.", "", symptom->advice);
}

static int report(struct cli *cli, const struct wr_checkup *checkup)
{
	int64_t counts[WR_HEALTH_COUNT] = {0};
	int status = checkup->status;

	for (size_t i = 0; status == WR_OK && i < checkup->count; i++) {
		const struct wr_symptom *symptom = &checkup->symptoms[i];

		counts[symptom->health]++;
		if (cli->json)
			status = say_as_json(cli, symptom);
		else
			say_symptom(symptom, i > 0 ? symptom[-1].tenant : NULL);
	}
	if (status == WR_OK && !cli->json) {
		cli_say_blank();
		cli_say("%s, %s, %lld ok, %lld skipped.",
			cli_count(&cli->arena, counts[WR_FAILING], "failure", "failures"),
			cli_count(&cli->arena, counts[WR_WORRYING], "warning", "warnings"),
			(long long)counts[WR_HEALTHY], (long long)counts[WR_UNCHECKED]);
	}
	if (counts[WR_FAILING] > 0)
		cli->exit = CLI_FAILED;
	return status;
}

static int doctor(struct cli *cli)
{
	const char *tenant = cli_setting(cli, "tenant", "WARRANT_TENANT");
	struct wr_checkup checkup = {
		&cli->arena, .wanted_space = cli_number(cli, "space", USUAL_SPACE) * CLI_MEBIBYTE};
	struct wr_site site = cli_site(cli);
	int status = tenant != NULL ? wr_tenant_check(tenant) : WR_OK;

	if (status == WR_OK)
		status = read_policy_file(&checkup, cli);
	if (status != WR_OK)
		return status;

	wr_checkup_browser(&checkup, cli_variable("WARRANT_CHROMIUM"));
	if (cli_server(cli) != NULL)
		examine_server(&checkup, cli);
	else
		wr_checkup_site(&checkup, &site, tenant);
	return report(cli, &checkup);
}

const struct cli_command cli_doctor_command = {
	.name = "doctor",
	.summary = "Check the installation, and say what to mend",
	.details =
		"It changes nothing, and exits 1 if a check fails. On local state it checks every "
		"tenant, unless one is named. It does not read the whole ledger: `verify` does.",
	.example = "warrant doctor",
	.options =
		{
			{"policy", "FILE",
			 "Compare this with the policy in force (default warrant.yaml)"},
			{"space", "MIB", "Warn below this much free space (default 1024)",
			 .most = INT64_MAX / CLI_MEBIBYTE},
		},
	.run = doctor,
};
