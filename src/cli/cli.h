/* What the commands share. Each command is a description and a function, in its group's file. */
#ifndef WR_CLI_CLI_H
#define WR_CLI_CLI_H

#include "plane/client.h"
#include "store/site.h"

#define CLI_MAX_OPTIONS 24
#define CLI_MEBIBYTE (INT64_C(1024) * 1024)

enum cli_exit {
	CLI_DONE = 0,
	CLI_FAILED = 1,
	CLI_BAD_INPUT = 2,
	CLI_NARROWED = 3,
	CLI_HELD = 4,
	CLI_BLOCKED = 5,
};

struct cli;

/*
 * What help calls a value is also its syntax: values.c checks each DURATION, TIME, N, NAME and so
 * on before the command runs, together with what the members below ask for.
 */
struct cli_option {
	const char *name;  /* without the dashes; null ends a list */
	const char *value; /* what to call its value in help, or null for a switch */
	const char *help;  /* null keeps an outdated option out of help */
	bool required;
	bool repeats;   /* read it with cli_values() */
	bool is_output; /* a FILE that is written, so it cannot be `-` */

	const char *alias;          /* an outdated name that still works */
	const char *needs;          /* an option without which this one means nothing */
	const char *excludes;       /* an option that cannot go with this one */
	const char *const *choices; /* null-terminated: the words that it takes, in any case */
	int64_t least;              /* of a number or a duration */
	int64_t most;               /* the same; 0 for no bound */
};

struct cli_command {
	const char *name;
	const char *operand; /* in brackets if it may be left out; null if there is none */
	const char *summary;
	const char *details; /* one paragraph, which help wraps */
	const char *example;
	struct cli_option options[CLI_MAX_OPTIONS];

	/* Returns a wr_status, whose message main() prints. It may also raise `exit`. */
	int (*run)(struct cli *cli);

	const char *listed_by; /* the command to suggest when its operand names nothing */
	bool is_local;         /* it refuses a server */
	bool takes_program;    /* its operands may be many, as a program and its arguments are */
	int failure_exit;      /* if not 0, the exit status of every failure, bad usage included */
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

/* arguments.c: once it succeeds, each option of the command has a value of the right syntax. */
int cli_parse(struct cli *cli, int count, char **arguments);

/* By its name or its alias, or null. */
const struct cli_option *cli_find_option(const struct cli_option *options, const char *name);

/* The same among the options of every command. */
const struct cli_option *cli_find_any_option(const char *name);

/* values.c: both say what the option takes instead. */
int cli_check_value(const struct cli_option *option, const char *value);
int cli_check_choice(const char *option, const char *const *choices, const char *value);

/* options.c: an option's value, or null. */
const char *cli_option(const struct cli *cli, const char *name);
bool cli_has(const struct cli *cli, const char *name);

/* The list of an option that repeats, or null. */
json_t *cli_values(const struct cli *cli, const char *name);

/* Each gives `otherwise` if the option was not given. A choice is its position in `choices`. */
const char *cli_option_or(const struct cli *cli, const char *name, const char *otherwise);
int64_t cli_duration(const struct cli *cli, const char *name, int64_t otherwise);
int64_t cli_number(const struct cli *cli, const char *name, int64_t otherwise);
int cli_choice(const struct cli *cli, const char *name, int otherwise);

/* How long --wait waits: --timeout, or else for as long as any review can last. 0 without it. */
int64_t cli_patience(const struct cli *cli);

/* An environment variable's value, or null if it is unset or empty. */
const char *cli_variable(const char *name);

/* An option's value, or else that of its environment variable, or null. */
const char *cli_setting(const struct cli *cli, const char *option, const char *variable);

/* help.c: for the command or group that was named, or for all. */
void cli_help(const struct cli *cli);

/* connection.c: the server's URL, or null for local state. */
const char *cli_server(const struct cli *cli);

/* Fails, for work that only local state can do. */
int cli_refuse_server(const struct cli *cli);

/* Whether an option or a variable says where the ledger is. */
bool cli_names_ledger(const struct cli *cli);

/* As if --state had been given. */
int cli_use_state(struct cli *cli, const char *folder);

const char *cli_state(const struct cli *cli);
const char *cli_tenant(const struct cli *cli);
struct wr_site cli_site(const struct cli *cli);

/* Opens local state or the server, once. `create` makes local state that is missing. */
int cli_connect(struct cli *cli, bool create);

/* calls.c: a call that the command's arena owns, with `--idempotency-key` if that was given. */
int cli_new_call(struct wr_call **out, struct cli *cli, const char *operation);

/* A call that another arena owns, with no idempotency key. */
int cli_new_call_in(struct wr_call **out, struct wr_arena *arena, const char *operation);

/* Sets `member` of the input to true, if the switch was given. */
int cli_set_switch(struct wr_call *call, const char *member, const struct cli *cli,
		   const char *name);

/* Adds the comma-separated items of `text` to a list in the input. */
int cli_add_items(struct wr_call *call, const char *member, const char *text);

/* Runs a call. A JSON answer is parsed into `answer` unless that is null. */
int cli_run(json_t **answer, struct cli *cli, struct wr_call *call);

/* Both, for an operation whose input is at most one text member. */
int cli_call(json_t **answer, struct cli *cli, const char *operation, const char *member,
	     const char *value);

/* The same with the operand as `member`, unless that is null, and each option that was given. */
int cli_call_with_options(json_t **answer, struct cli *cli, const char *operation,
			  const char *member, const char *const *options);

#define CLI_DEFAULT_ADDRESS "127.0.0.1:8470"

/* serve.c: serves the state until SIGINT or SIGTERM. */
int cli_serve(struct cli *cli);

/* verify.c: the ledger's report. `saved` is a checkpoint that it must extend, or null. */
int cli_verify_ledger(json_t **out, struct cli *cli, const char *saved);

/* policy_file.c: a policy with its rule files, which are found beside it. */
int cli_load_policy(const struct wr_policy **out, struct cli *cli, const char *path);

#endif
