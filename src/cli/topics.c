#include "cli/topics.h"

#include <string.h>

const struct cli_topic cli_topics[] = {
	{"Get started", "demo init completion"},
	{"Write, test and change a policy", "policy simulate rollout"},
	{"Decide and enforce", "decide redeem check cancel receipt"},
	{"Put the gate where an agent acts", "run hook proxy mcp browse"},
	{"Review and oversee", "review hold tool status report autonomy console notify"},
	{"Audit the ledger",
	 "log explain verify replay correlate export packet checkpoint pubkey prove witness"},
	{"Draft a policy, and learn from traffic", "foundry"},
	{"Reconcile payouts", "reconcile"},
	{"Run a server, and look after its ledgers",
	 "serve key tenant usage backup restore migrate erase doctor"},
	{"Other", NULL},
};

const size_t cli_topic_count = WR_COUNT(cli_topics);

static const char *next_word(const char *words)
{
	words += strcspn(words, " ");
	return words + strspn(words, " ");
}

static bool start_alike(const char *words, const char *others)
{
	size_t length = strcspn(words, " ");

	return length == strcspn(others, " ") && strncmp(words, others, length) == 0;
}

static bool has_topic(const struct cli_command *command)
{
	for (const struct cli_topic *topic = cli_topics; topic->words != NULL; topic++) {
		for (const char *word = topic->words; *word != '\0'; word = next_word(word)) {
			if (start_alike(word, command->name))
				return true;
		}
	}
	return false;
}

static const struct cli_command *other_command(size_t index)
{
	for (size_t i = 0; cli_commands[i] != NULL; i++) {
		if (!has_topic(cli_commands[i]) && index-- == 0)
			return cli_commands[i];
	}
	return NULL;
}

const struct cli_command *cli_topic_command(const struct cli_topic *topic, size_t index)
{
	if (topic->words == NULL)
		return other_command(index);
	for (const char *word = topic->words; *word != '\0'; word = next_word(word)) {
		for (size_t i = 0; cli_commands[i] != NULL; i++) {
			if (start_alike(word, cli_commands[i]->name) && index-- == 0)
				return cli_commands[i];
		}
	}
	return NULL;
}

const char *cli_second_word(const struct cli_command *command, const char *group)
{
	const char *rest = wr_text_after(command->name, group);

	return rest != NULL && rest[0] == ' ' ? rest + 1 : NULL;
}
