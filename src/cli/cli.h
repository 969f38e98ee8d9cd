/* What the commands share. Each command is a description and a function, in its group's file. */
#ifndef WR_CLI_CLI_H
#define WR_CLI_CLI_H

#include "plane/client.h"
#include "store/site.h"

#define CLI_MAX_OPTIONS 24

enum cli_exit {
	CLI_DONE = 0,
	CLI_FAILED = 1,
	CLI_BAD_INPUT = 2,
	CLI_NARROWED = 3,
	CLI_HELD = 4,
	CLI_BLOCKED = 5,
};

struct cli;

struct cli_option {
	const char *name;  /* without the dashes; null ends a list */
	const char *value; /* what to call its value in help, or null for a switch */
	const char *help;
	bool required;
	bool repeats; /* its values are a list in `options`, so cli_option() gives none */
};

struct cli_command {
	const char *name;
	const char *operand; /* in brackets if it may be left out; null if there is none */
	const char *summary;
	const char *details;
	const char *example;
	struct cli_option options[CLI_MAX_OPTIONS];

	/* Returns a wr_status, whose message main() prints. It may also raise `exit`. */
	int (*run)(struct cli *cli);

	bool takes_program; /* its operands may be many, as a program and its arguments are */
	int failure_exit;   /* if not 0, the exit status of every failure, bad usage included */
};

struct cli {
	struct wr_arena arena;
	const struct cli_command *command;
	const char *group; /* "policy", if that is all that was typed */
	const char *operand;
	struct wr_texts operands;
	json_t *options; /* by name; a switch's value is empty */
	bool json;
	int exit; /* a cli_exit, unless the command has conventions of its own */
	struct wr_client *client;
};

/* commands.c: null-terminated, in the order of the help page. */
extern const struct cli_command *const cli_commands[];
extern const struct cli_option cli_global_options[];

/* arguments.c */
int cli_parse(struct cli *cli, int count, char **arguments);
const char *cli_option(const struct cli *cli, const char *name);

/* How long --wait waits: --timeout, or else for as long as any review can last. 0 without it. */
int cli_patience(int64_t *out, const struct cli *cli);

/* help.c: for the command or group that was named, or for all. */
void cli_help(const struct cli *cli);

/* connection.c: an environment variable's value, or null if it is unset or empty. */
const char *cli_variable(const char *name);

/* An option's value, or else that of its environment variable, or null. */
const char *cli_setting(const struct cli *cli, const char *option, const char *variable);

/* An option that is a duration above zero. If it was not given, `*value` stays as it is. */
int cli_duration(int64_t *value, const struct cli *cli, const char *option);

/* The server's URL, or null for local state. */
const char *cli_server(const struct cli *cli);

/* Whether an option or a variable says where the ledger is. */
bool cli_names_ledger(const struct cli *cli);

/* As if --state had been given. */
int cli_use_state(struct cli *cli, const char *folder);

const char *cli_state(const struct cli *cli);
const char *cli_tenant(const struct cli *cli);
struct wr_site cli_site(const struct cli *cli);

/* Opens local state or the server, once. `create` makes local state that is missing. */
int cli_connect(struct cli *cli, bool create);

/* A call that the arena owns, with `--idempotency-key` if that was given. */
int cli_new_call(struct wr_call **out, struct cli *cli, const char *operation);

/* Runs a call. A JSON answer is parsed into `answer` unless that is null. */
int cli_run(json_t **answer, struct cli *cli, struct wr_call *call);

/* Both, for an operation whose input is at most one text member. */
int cli_call(json_t **answer, struct cli *cli, const char *operation, const char *member,
	     const char *value);

/* The same with the operand as `member`, unless that is null, and each option that was given. */
int cli_call_with_options(json_t **answer, struct cli *cli, const char *operation,
			  const char *member, const char *const *options);

/* The one JSON object in a file, checked as an action. */
int cli_read_action(json_t **out, struct cli *cli, const char *path);

#define CLI_DEFAULT_ADDRESS "127.0.0.1:8470"

/* serve.c: serves the state until SIGINT or SIGTERM. */
int cli_serve(struct cli *cli);

/* policy_file.c: a policy with its rule files, which are found beside it. */
int cli_load_policy(const struct wr_policy **out, struct cli *cli, const char *path);

#endif
