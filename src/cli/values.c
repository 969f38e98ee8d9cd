/* The syntax of each kind of value, and the one form of message that refuses another. */
#include <stdio.h>
#include <string.h>

#include "base/json_shape.h"
#include "base/moment.h"
#include "cli/cli.h"

#define BOUND_SIZE 24
#define RANGE_SIZE 64
#define CHOICES_SIZE 512

static bool is_within(const struct cli_option *option, int64_t value)
{
	return value >= option->least && (option->most == 0 || value <= option->most);
}

static bool is_duration(const struct cli_option *option, const char *text)
{
	int64_t duration = 0;

	return wr_duration_parse(&duration, text) && is_within(option, duration);
}

static bool is_number(const struct cli_option *option, const char *text)
{
	int64_t number = 0;

	return wr_text_to_count(&number, text) && is_within(option, number);
}

static bool is_quota(const struct cli_option *option, const char *text)
{
	return strcmp(text, "none") == 0 || is_number(option, text);
}

static bool is_time(const struct cli_option *option, const char *text)
{
	int64_t time = 0;

	(void)option;
	return wr_moment_parse(&time, text, 0, 0);
}

static bool is_text(const struct cli_option *option, const char *text)
{
	(void)option;
	return wr_text_valid_length(text, strlen(text)) == strlen(text);
}

static bool is_name(const struct cli_option *option, const char *text)
{
	size_t trimmed = 0;

	wr_text_trim(&trimmed, text);
	return is_text(option, text) && trimmed == strlen(text) && trimmed > 0 &&
	       trimmed <= WR_NAME_MAX;
}

static bool is_path(const struct cli_option *option, const char *text)
{
	return text[0] != '\0' && !(option->is_output && strcmp(text, "-") == 0);
}

#define NAME_FORM "UTF-8 text of 1 to 256 bytes with no space at either end"

/* Any other value is checked by whatever uses it. */
static const struct syntax {
	const char *label;
	bool (*fits)(const struct cli_option *option, const char *text);
	const char *form;
} syntaxes[] = {
	{"DIR", is_path, "the name of a folder"},
	{"DURATION", is_duration, "a duration such as 30s, 10m or 7d"},
	{"FILE", is_path, "the name of a file"},
	{"MIB", is_number, "a whole number of MiB"},
	{"N", is_number, "a whole number"},
	{"NAME", is_name, NAME_FORM},
	{"PATTERN", is_name, NAME_FORM},
	{"QUOTA", is_quota, "a number of decisions, in digits alone, or none"},
	{"TEXT", is_text, "UTF-8 text"},
	{"TIME", is_time, WR_MOMENT_FORMS},
	{"VALUE", is_text, "UTF-8 text"},
};

static const char *spell_bound(char out[BOUND_SIZE], const struct syntax *syntax, int64_t bound)
{
	static const struct {
		int64_t size;
		const char *name;
	} units[] = {{WR_HOUR, "h"}, {WR_MINUTE, "m"}, {WR_SECOND, "s"}, {WR_MILLISECOND, "ms"}};

	for (size_t i = 0; syntax->fits == is_duration && i < WR_COUNT(units); i++) {
		if (bound % units[i].size == 0) {
			snprintf(out, BOUND_SIZE, "%lld%s", (long long)(bound / units[i].size),
				 units[i].name);
			return out;
		}
	}
	snprintf(out, BOUND_SIZE, "%lld", (long long)bound);
	return out;
}

static int refuse(const struct cli_option *option, const struct syntax *syntax, const char *value)
{
	char range[RANGE_SIZE] = "";
	char least[BOUND_SIZE];
	char most[BOUND_SIZE];

	spell_bound(least, syntax, option->least);
	if (option->most != 0)
		snprintf(range, sizeof(range), ", from %s to %s", least,
			 spell_bound(most, syntax, option->most));
	else if (option->least != 0)
		snprintf(range, sizeof(range), ", of at least %s", least);
	return wr_fail(WR_INVALID, "--%s takes %s%s, not \"%.80s\"", option->name, syntax->form,
		       range, value);
}

int cli_check_choice(const char *option, const char *const *choices, const char *value)
{
	struct wr_suggestion suggestion = {.typed = value};
	char listed[CHOICES_SIZE];

	if (wr_text_find(choices, value) >= 0)
		return WR_OK;
	wr_suggestion_consider_all(&suggestion, choices);
	return wr_fail(WR_INVALID, "--%s takes %s, not \"%.80s\"%s", option,
		       wr_text_choices(listed, sizeof(listed), choices), value,
		       wr_suggestion_text(&suggestion));
}

int cli_check_value(const struct cli_option *option, const char *value)
{
	if (option->choices != NULL)
		return cli_check_choice(option->name, option->choices, value);
	for (const struct syntax *syntax = syntaxes; syntax < syntaxes + WR_COUNT(syntaxes);
	     syntax++) {
		if (strcmp(syntax->label, option->value) == 0 && !syntax->fits(option, value))
			return refuse(option, syntax, value);
	}
	return WR_OK;
}
