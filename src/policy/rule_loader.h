/* What the files that load and check rules share. */
#ifndef WR_POLICY_RULE_LOADER_H
#define WR_POLICY_RULE_LOADER_H

#include "cedar/check.h"
#include "cedar/reads.h"
#include "policy/loader.h"
#include "policy/rules.h"

/* load_rules.c */
struct wr_origin wr_rule_text_origin(const struct wr_rule_text *text,
				     struct wr_cedar_position position);

/* As wr_load_note(), with a column. */
void wr_load_note_in_rules(struct wr_loader *loader, const struct wr_rule_text *text,
			   struct wr_cedar_position position, int status);

/* check_rules.c: refuses rules that cannot mean what they say, and notes what each reads. */
void wr_check_all_rules(struct wr_loader *loader, struct wr_rules *rules);

/* check_rules.c: needs the index. */
void wr_check_permits(struct wr_loader *loader, const struct wr_rules *rules);

/* rule_reads.c: sets the rule's `parts` and `arguments`. */
int wr_rule_note_reads(struct wr_rule *rule, struct wr_arena *arena,
		       const struct wr_cedar_reads *reads);

/* rule_reads.c: the steps inside `args`, borrowed. There are none unless it reads an argument. */
struct wr_texts wr_argument_read(const struct wr_cedar_read *read);

/* The tools that a rule can meet. */
struct wr_tool_list {
	const struct wr_tool **items;
	size_t count;
};

/* check_rule_arguments.c: holds the names in `rule->arguments` against those tools. */
void wr_check_rule_arguments(struct wr_loader *loader, const struct wr_rule *rule,
			     const struct wr_cedar_reads *reads, const struct wr_tool_list *tools);

/* check_rule_texts.c: holds the strings that a rule compares with against those that can occur. */
void wr_check_rule_texts(struct wr_loader *loader, const struct wr_rule *rule,
			 const struct wr_cedar_reads *reads);

/* rule_shape.c: checks a rule against the request that gate/rule_request.c builds. */
int wr_check_rule_shape(struct wr_cedar_fault *out, const struct wr_policy *policy,
			const struct wr_cedar_rule *rule, struct wr_cedar_type args);

/* The type of a tool's `args`. The arena owns it. */
int wr_tool_argument_type(struct wr_cedar_type *out, struct wr_arena *arena,
			  const struct wr_tool *tool);

#endif
