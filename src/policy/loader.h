/*
 * What the load_*.c files share: reading one setting, and saying where it is wrong.
 *
 * A loader keeps its first fault, and every function here does nothing once there is one. So a
 * run of settings reads as a list, and wr_policy_load() checks the status once at the end. A
 * function that is handed a null node, for an absent setting, leaves its output alone.
 */
#ifndef WR_POLICY_LOADER_H
#define WR_POLICY_LOADER_H

#include "policy/policy.h"
#include "policy/yaml.h"

struct wr_loaded_pack {
	const char *file;
	const struct wr_yaml *root;
};

struct wr_loader {
	struct wr_arena *arena;
	struct wr_policy *policy;
	const struct wr_policy_source *source; /* the caller's */
	const wr_guard_family *families;
	const char *file; /* that the nodes being loaded come from */
	size_t size;      /* of all the files so far */
	json_t *files;
	struct wr_loaded_pack *packs;
	const struct wr_yaml *guards; /* the policy's own */
	int status;
};

void wr_load_fail(struct wr_loader *loader, size_t line, const char *format, ...) WR_PRINTF(3, 4);
void wr_load_warn(struct wr_loader *loader, size_t line, const char *format, ...) WR_PRINTF(3, 4);
void wr_load_fail_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
	WR_PRINTF(3, 4);
void wr_load_warn_at(struct wr_loader *loader, struct wr_origin origin, const char *format, ...)
	WR_PRINTF(3, 4);

/* Keeps the failure of a call that has set its own message. */
void wr_load_note(struct wr_loader *loader, size_t line, int status);

/* Adds a rule file or a pack to what the ledger keeps of the policy. */
int wr_load_keep_file(struct wr_loader *loader, const char *name, const char *text);

/* A zeroed array, or null after a fault. */
void *wr_load_array(struct wr_loader *loader, size_t count, size_t size);

struct wr_origin wr_load_origin(const struct wr_loader *loader, const struct wr_yaml *node);

/* load_node.c, as far as wr_load_duration(). */

/* Whether the node is a map, or empty, with no key outside `keys`. Null `keys` allows any. */
bool wr_load_map(struct wr_loader *loader, const struct wr_yaml *node, const char *what,
		 const char *const *keys);

/* A list's items. A lone value is a list of one, and an empty or absent one has none. */
size_t wr_load_count(const struct wr_yaml *node);
const struct wr_yaml *wr_load_item(const struct wr_yaml *node, size_t index);

/* The text of a single value, or null. */
const char *wr_load_text(struct wr_loader *loader, const struct wr_yaml *node, const char *what);

/* The same, for text that must be a name: short, and not a list written without brackets. */
const char *wr_load_name(struct wr_loader *loader, const struct wr_yaml *node, const char *what);

/* Adds each name in a list. */
void wr_load_names(struct wr_texts *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what);

/* Adds each of `patterns` under one owner. */
void wr_load_matches(struct wr_matcher *matcher, struct wr_loader *loader,
		     const struct wr_texts *patterns, size_t owner);

/* The position of the node's word among `words`, in any letter case, or `otherwise`. */
int wr_load_word(struct wr_loader *loader, const struct wr_yaml *node, const char *what,
		 const char *const *words, int otherwise);

void wr_load_path(struct wr_path *out, struct wr_loader *loader, const struct wr_yaml *node,
		  const char *what);
void wr_load_paths(struct wr_paths *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what);
void wr_load_duration(int64_t *out, struct wr_loader *loader, const struct wr_yaml *node,
		      const char *what);

/* load_value.c. An absent verdict is a block, and an absent truth is false. */
void wr_load_whole(int64_t *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what);
void wr_load_share(double *out, struct wr_loader *loader, const struct wr_yaml *node,
		   const char *what);
bool wr_load_truth(struct wr_loader *loader, const struct wr_yaml *node, const char *what);
enum wr_verdict wr_load_over(struct wr_loader *loader, const struct wr_yaml *node);
enum wr_verdict wr_load_stop(struct wr_loader *loader, const struct wr_yaml *node,
			     const char *what);

/* load_money.c */
void wr_load_currencies(struct wr_loader *loader, const struct wr_yaml *node);
void wr_load_number(struct wr_decimal *out, struct wr_loader *loader, const struct wr_yaml *node,
		    const char *what);
void wr_load_sums(struct wr_sum **out, size_t *count, struct wr_loader *loader,
		  const struct wr_yaml *node);

/* load_groups.c */
void wr_load_groups(struct wr_loader *loader, const struct wr_yaml *node);

/* load_rules.c, load_budgets.c, load_autonomy.c: each after the tools and groups. */
void wr_load_rules(struct wr_loader *loader, const struct wr_yaml *root);
void wr_load_budgets(struct wr_loader *loader, const struct wr_yaml *node);
void wr_load_autonomy(struct wr_loader *loader, const struct wr_yaml *node);

/* load_oversight.c: `map` is the tool's, or for reviewing also the policy's. */
void wr_load_reviewing(struct wr_reviewing *out, struct wr_loader *loader,
		       const struct wr_yaml *map);
void wr_load_recipients(struct wr_fields *fields, struct wr_loader *loader,
			const struct wr_yaml *node);
void wr_load_flow(struct wr_tool *tool, struct wr_loader *loader, const struct wr_yaml *map);
void wr_load_surface(struct wr_tool *tool, struct wr_loader *loader, const struct wr_yaml *node);

/* load_pack.c */
void wr_load_packs(struct wr_tool *tool, struct wr_loader *loader, const struct wr_yaml *node);

/* load_tool.c */
void wr_load_tool(struct wr_tool *out, struct wr_loader *loader, const struct wr_yaml_item *item);

/* check_tool.c: settings that are each valid, but wrong or doubtful together. */
void wr_check_tool(struct wr_loader *loader, const struct wr_tool *tool);

#endif
