/* The headings under which `warrant --help` and the manual list the commands. */
#ifndef WR_CLI_TOPICS_H
#define WR_CLI_TOPICS_H

#include "cli/cli.h"

struct cli_topic {
	const char *heading;
	const char *words; /* the first word of each of its commands, with spaces between */
};

/* The last has null `words`, and takes any command that no other names. */
extern const struct cli_topic cli_topics[];
extern const size_t cli_topic_count;

/* In the order of the topic's words, and null past the last. */
const struct cli_command *cli_topic_command(const struct cli_topic *topic, size_t index);

/* "add" for `hold add` in the group "hold". Null if the command is not of that group. */
const char *cli_second_word(const struct cli_command *command, const char *group);

#endif
