/* Reading the options that cli_parse() has checked, and the environment. */
#include <stdlib.h>

#include "base/time.h"
#include "cli/cli.h"

#define LONGEST_REVIEW (366 * WR_DAY)

const char *cli_option(const struct cli *cli, const char *name)
{
	return wr_json_text(cli->options, name);
}

bool cli_has(const struct cli *cli, const char *name)
{
	return json_object_get(cli->options, name) != NULL;
}

json_t *cli_values(const struct cli *cli, const char *name)
{
	return json_object_get(cli->options, name);
}

const char *cli_option_or(const struct cli *cli, const char *name, const char *otherwise)
{
	const char *value = cli_option(cli, name);

	return value != NULL ? value : otherwise;
}

int64_t cli_duration(const struct cli *cli, const char *name, int64_t otherwise)
{
	int64_t duration = 0;

	return wr_duration_parse(&duration, cli_option_or(cli, name, "")) ? duration : otherwise;
}

int64_t cli_number(const struct cli *cli, const char *name, int64_t otherwise)
{
	int64_t number = 0;

	return wr_text_to_count(&number, cli_option_or(cli, name, "")) ? number : otherwise;
}

int cli_choice(const struct cli *cli, const char *name, int otherwise)
{
	const char *word = cli_option(cli, name);

	if (word == NULL)
		return otherwise;
	return wr_text_find(cli_find_option(cli->command->options, name)->choices, word);
}

int64_t cli_patience(const struct cli *cli)
{
	return cli_has(cli, "wait") ? cli_duration(cli, "timeout", LONGEST_REVIEW) : 0;
}

const char *cli_variable(const char *name)
{
	const char *value = getenv(name);

	return value != NULL && value[0] != '\0' ? value : NULL;
}

const char *cli_setting(const struct cli *cli, const char *option, const char *variable)
{
	const char *value = cli_option(cli, option);

	return value != NULL ? value : cli_variable(variable);
}
