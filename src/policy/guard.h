/*
 * A guard is an optional check with settings of its own. The gate defines the kinds, and this
 * layer only loads their settings. gate/guard.h says how to write one.
 */
#ifndef WR_POLICY_GUARD_H
#define WR_POLICY_GUARD_H

#include "policy/loader.h"

/* Each names the C type that the setting is stored as. */
enum wr_setting_type {
	WR_SETTING_WHOLE,    /* int64_t, zero or more */
	WR_SETTING_NUMBER,   /* struct wr_decimal, zero or more */
	WR_SETTING_SHARE,    /* double, from 0 to 1 */
	WR_SETTING_DURATION, /* int64_t */
	WR_SETTING_TRUTH,    /* bool */
	WR_SETTING_VERDICT,  /* enum wr_verdict: review or block */
	WR_SETTING_OVER,     /* enum wr_verdict: narrow, review or block */
	WR_SETTING_WORD,     /* int: a position in `words` */
	WR_SETTING_NAME,     /* const char * */
	WR_SETTING_NAMES,    /* struct wr_texts */
	WR_SETTING_PATH,     /* struct wr_path; the tool may not redact it */

	/* struct wr_paths. The tool may redact them, so only a guard's survey may read them. */
	WR_SETTING_PRIVATE_PATHS,

	WR_SETTING_CUSTOM, /* whatever `load` writes; it must replace an earlier value whole */
};

struct wr_setting {
	const char *name; /* null ends a list */
	enum wr_setting_type type;
	size_t offset;       /* in the guard's struct of settings, which starts zeroed */
	const char *initial; /* the default, as one YAML value; may be null */
	const char *const *words;
	void (*load)(void *out, struct wr_loader *loader, const struct wr_yaml *node);
};

struct wr_case;
struct wr_guard;

struct wr_guard_kind {
	const char *name;
	const struct wr_setting *settings; /* may be null */
	size_t size;                       /* of the struct of settings */

	/* If set, fails or warns where the merged settings do not suit the tool. */
	void (*validate)(struct wr_loader *loader, const struct wr_guard *guard,
			 const struct wr_tool *tool);

	/* For the gate. */
	const struct wr_reason_info *reasons; /* ending with a null code */
	void (*measure)(struct wr_case *c, const struct wr_guard *guard);
	void (*survey)(struct wr_case *c, const struct wr_guard *guard);
	void (*check)(struct wr_case *c, const struct wr_guard *guard);
};

struct wr_guard {
	const struct wr_guard_kind *kind;
	struct wr_origin origin; /* the last place that turned it on */
	const void *settings;
};

/* Null unless the guard is on for the tool. */
const struct wr_guard *wr_tool_find_guard(const struct wr_tool *tool,
					  const struct wr_guard_kind *kind);

/* Whether one of its guards works out the amount. */
bool wr_tool_is_measured_by_a_guard(const struct wr_tool *tool);

/* load_guards.c: lays a `guards` value over `guards`, setting by setting. */
void wr_load_guards(struct wr_guards *guards, struct wr_loader *loader, const struct wr_yaml *node);

/* check_tool.c: for `validate`, with a path that a custom setting holds and `check` reads. */
void wr_check_guard_reads(struct wr_loader *loader, const struct wr_tool *tool,
			  const struct wr_path *path);

/* load_setting.c */
void wr_load_setting(void *settings, struct wr_loader *loader, const struct wr_setting *setting,
		     const struct wr_yaml *node);

#endif
