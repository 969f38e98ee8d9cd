/* Running a program. Each of its steps is a call of a page tool, like any that a model makes. */
#include <stdio.h>

#include "base/text.h"
#include "browse/agent/names.h"
#include "browse/agent/program.h"
#include "browse/agent/run.h"
#include "browse/marks.h"
#include "browse/postcondition.h"

#define LONGEST_REPORT 24000

enum flow {
	FLOW_ON,
	FLOW_NEXT, /* to the next object of the nearest forEach, or else to the end */
	FLOW_END,
};

struct binding {
	const char *name;
	const struct wr_bookmark *object;
	const struct binding *outer;
};

struct machine {
	struct wr_agent_run *run;
	const struct wr_snapshot *page;
	bool page_is_shown; /* nothing has run since it was observed */
	const struct binding *bindings;
	enum flow flow;
	int nodes;
	json_t *harmless;
	struct wr_buffer report; /* for the model */
};

static int run_block(struct machine *machine, const json_t *block);

static void stop_early(struct machine *machine, const char *why)
{
	struct wr_agent_run *run = machine->run;
	const char *text = wr_arena_printf(run->arena, "the program stopped early: %s", why);

	if (run->ending.cut_short == NULL)
		run->ending.cut_short = text != NULL ? text : "the program stopped early";
	machine->flow = FLOW_END;
}

/* `subject` is in the page's words, or is null. */
static void report(struct machine *machine, const char *tool, const char *subject, const char *text)
{
	if (machine->report.length > LONGEST_REPORT)
		return;
	wr_buffer_printf(&machine->report, "%s ", tool);
	if (subject != NULL)
		wr_marks_enclose(&machine->report, subject);
	wr_buffer_printf(&machine->report, "\n%s\n", text);
	if (machine->report.length > LONGEST_REPORT)
		wr_buffer_text(&machine->report, "Later steps are left out of this report.\n");
}

/* Ends the program with this thread's error, which kept a step from being tried. */
static int refuse(struct machine *machine, int status, const char *tool)
{
	const char *text = NULL;

	if (status != WR_INVALID)
		return status;
	status = wr_run_refuse(&text, machine->run, tool, wr_error_message());
	if (status == WR_OK) {
		report(machine, tool, text, "It was not tried.");
		stop_early(machine, "a name did not fit exactly one part of the page");
	}
	return status;
}

/* The session accepts only refs that it has shown, so names resolve in a fresh observation. */
static int observe(struct machine *machine, bool is_asked_for)
{
	struct wr_browse_step step = {0};
	const char *missed = NULL;

	if (machine->page_is_shown && !is_asked_for)
		return WR_OK;

	int status = wr_run_step(&step, &missed, machine->run, "observePage", NULL);

	if (status != WR_OK)
		return status;
	machine->page = wr_browse_page(machine->run->browse);
	machine->page_is_shown = true;
	if (is_asked_for || step.result != WR_STEP_READ)
		report(machine, "observePage", NULL, step.text);
	if (step.result != WR_STEP_READ)
		stop_early(machine, "the page could not be read");
	return WR_OK;
}

/* `out` is left alone if there is no `name`. */
static int find_object(const struct wr_part **out, const struct machine *machine,
		       const json_t *name)
{
	if (json_is_object(name))
		return wr_names_find_object(out, machine->page, name);
	for (const struct binding *bound = machine->bindings; name != NULL && bound != NULL;
	     bound = bound->outer) {
		if (wr_text_equal(json_string_value(name) + 1, bound->name))
			return wr_names_find_again(out, machine->page, bound->object);
	}
	return WR_OK;
}

static int find_part(const struct wr_part **out, const struct machine *machine,
		     enum wr_part_kind kind, const json_t *place, const char *member)
{
	const struct wr_part *owner = NULL;
	int status = find_object(&owner, machine, wr_json_get(place, "in"));

	if (status != WR_OK)
		return status;
	return wr_names_find(out, machine->page, kind, wr_json_text(place, member), owner);
}

/* What follows an open or a setControl counts on it, so it must not run after that was denied. */
static void follow(struct machine *machine, const char *tool, const struct wr_browse_step *step)
{
	static const char *const reasons[] = {
		[WR_STEP_UNVERIFIED] = "a step could not be verified",
		[WR_STEP_FAILED] = "a step failed",
		[WR_STEP_UNKNOWN] = "a step may or may not have taken effect",
		[WR_STEP_ERROR] = "a step could not be tried",
	};

	if (step->result == WR_STEP_DENIED && !wr_text_equal(tool, "invokeAction"))
		machine->flow = FLOW_NEXT;
	else if (reasons[step->result] != NULL)
		stop_early(machine, reasons[step->result]);
}

static int call(struct machine *machine, const char *tool, const struct wr_part *part,
		const json_t *node)
{
	struct wr_browse_step step = {0};
	const char *missed = NULL;
	const json_t *arguments = wr_json_keep(
		machine->run->arena,
		json_pack("{s:s, s:O*, s:O*, s:O*}", "ref", part->ref, "args",
			  wr_json_get(node, "args"), "value", wr_json_get(node, "value"), "predict",
			  wr_json_get(node, "predict")));
	int status = arguments == NULL ? wr_no_memory()
				       : wr_run_step(&step, &missed, machine->run, tool, arguments);

	if (status != WR_OK)
		return status;
	machine->page_is_shown = false;
	report(machine, tool, wr_json_text(arguments, "ref"), step.text);
	follow(machine, tool, &step);
	return WR_OK;
}

static int run_open(struct machine *machine, const json_t *node)
{
	const struct wr_part *part = NULL;
	int status = find_object(&part, machine, wr_json_get(node, "on"));

	return status == WR_OK && part != NULL ? call(machine, "openObject", part, node)
					       : refuse(machine, status, "openObject");
}

static int run_read(struct machine *machine, const json_t *node)
{
	const struct wr_part *part = NULL;
	int status = find_part(&part, machine, WR_PART_SURFACE, node, "surface");

	return status == WR_OK ? call(machine, "readSurface", part, node)
			       : refuse(machine, status, "readSurface");
}

static int run_invoke(struct machine *machine, const json_t *node)
{
	const struct wr_part *part = NULL;
	int status = find_part(&part, machine, WR_PART_ACTION, node, "action");

	return status == WR_OK ? call(machine, "invokeAction", part, node)
			       : refuse(machine, status, "invokeAction");
}

static int run_set(struct machine *machine, const json_t *node)
{
	const struct wr_part *part = NULL;
	int status = find_part(&part, machine, WR_PART_CONTROL, wr_json_get(node, "on"), "control");

	if (status != WR_OK)
		return refuse(machine, status, "setControl");
	if (!part->secret && json_array_append(machine->harmless, (json_t *)node) != 0)
		return wr_no_memory();
	return call(machine, "setControl", part, node);
}

/* A surface that is not there says nothing either way, so neither branch may run. */
static int run_if(struct machine *machine, const json_t *node)
{
	const json_t *condition = wr_json_get(node, "cond");
	const struct wr_part *surface = NULL;
	int status = find_part(&surface, machine, WR_PART_SURFACE, condition, "surface");

	if (status != WR_OK)
		return refuse(machine, status, "readSurface");

	bool holds = surface->text != NULL &&
		     wr_words_contain(surface->text, wr_json_text(condition, "contains"));

	return run_block(machine, wr_json_get(node, holds ? "then" : "else"));
}

static int run_for_each(struct machine *machine, const json_t *node)
{
	struct binding binding = {wr_json_text(node, "as"), .outer = machine->bindings};
	struct wr_bookmark *objects = NULL;
	size_t count = 0;
	int status = wr_names_list(&objects, &count, machine->run->arena, machine->page,
				   wr_json_get(node, "query"));

	machine->bindings = &binding;
	for (size_t i = 0; status == WR_OK && i < count && machine->flow != FLOW_END; i++) {
		binding.object = &objects[i];
		status = run_block(machine, wr_json_get(node, "do"));
		if (machine->flow == FLOW_NEXT)
			machine->flow = FLOW_ON;
	}
	machine->bindings = binding.outer;
	return status;
}

static int run_node(struct machine *machine, const json_t *node)
{
	static const struct {
		const char *name;
		int (*run)(struct machine *machine, const json_t *node);
	} ops[] = {
		{"open", run_open},      {"read", run_read}, {"invoke", run_invoke},
		{"setControl", run_set}, {"if", run_if},     {"forEach", run_for_each},
	};
	const char *op = wr_json_text(node, "op");

	if (wr_text_equal(op, "finish")) {
		machine->flow = FLOW_END;
		return WR_OK;
	}

	int status = observe(machine, wr_text_equal(op, "observe"));

	for (size_t i = 0; status == WR_OK && machine->flow == FLOW_ON && i < WR_COUNT(ops); i++) {
		if (wr_text_equal(op, ops[i].name))
			return ops[i].run(machine, node);
	}
	return status;
}

static void stop_at_limit(struct machine *machine)
{
	char why[sizeof("it may run 2147483647 steps")];

	snprintf(why, sizeof(why), "it may run %d steps", WR_PROGRAM_MOST_NODES);
	stop_early(machine, why);
}

static int run_block(struct machine *machine, const json_t *block)
{
	int status = WR_OK;

	for (size_t i = 0;
	     status == WR_OK && machine->flow == FLOW_ON && i < json_array_size(block); i++) {
		if (wr_run_must_stop(machine->run))
			machine->flow = FLOW_END;
		else if (++machine->nodes > WR_PROGRAM_MOST_NODES)
			stop_at_limit(machine);
		else
			status = run_node(machine, json_array_get(block, i));
	}
	return status;
}

int wr_run_program(const char **out, struct wr_agent_run *run, const json_t *program)
{
	struct machine machine = {
		.run = run,
		.harmless = wr_json_keep(run->arena, json_array()),
		.report.arena = run->arena,
	};
	int status = wr_browse_note(run->browse, "plan",
				    json_pack("{s:s}", "detail", "running the model's program"));

	run->recipe = (struct wr_agent_recipe){wr_arena_string(run->arena, run->briefed),
					       run->settings->goal, program, machine.harmless};
	if (machine.harmless == NULL || run->recipe.signature == NULL)
		return wr_no_memory();
	if (status == WR_OK)
		status = run_block(&machine, wr_json_get(program, "body"));
	if (status == WR_OK)
		status = wr_history_add_facts(&machine.report, run);
	if (run->ending.cut_short != NULL)
		wr_buffer_printf(&machine.report, "\nCut short: %s.", run->ending.cut_short);
	wr_buffer_text(&machine.report,
		       "\nNothing more can run. Call finish, and say what happened.");
	return status == WR_OK ? wr_buffer_finish(out, &machine.report) : status;
}
