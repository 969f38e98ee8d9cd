/*
 * Times src/cedar as plain Cedar. The workload is {"rules", "entities", "requests"}. It prints
 * {"answers", "microseconds"}: an answer to each request, and the mean time that one takes.
 */
#include <time.h>

#include "cedar/cedar_json.h"

struct workload {
	struct wr_cedar_rules rules;
	const struct wr_cedar_rule **list;
	struct wr_cedar_request *requests;
	size_t request_count;
};

static struct workload read_workload(const char *path)
{
	const json_t *json = wr_json_keep(&arena, json_load_file(path, 0, NULL));
	const json_t *requests = json_object_get(json, "requests");
	struct wr_cedar_text text = read_text(json_object_get(json, "rules"));
	struct wr_cedar_entities entities = read_entities(json_object_get(json, "entities"));
	struct workload workload = {.request_count = json_array_size(requests)};
	struct wr_cedar_position where;

	require(wr_cedar_parse(&workload.rules, &where, &arena, text.bytes, text.length) == WR_OK);
	workload.list = list_rules(&workload.rules);
	workload.requests = allocate(workload.request_count, sizeof(*workload.requests));
	for (size_t i = 0; i < workload.request_count; i++)
		workload.requests[i] = read_request(json_array_get(requests, i), entities);
	return workload;
}

/* The answer lasts until the next one. */
static struct wr_cedar_answer decide(struct wr_arena *scratch, const struct workload *workload,
				     size_t index)
{
	struct wr_cedar_answer answer;

	wr_arena_reset(scratch);
	require(wr_cedar_authorize(&answer, scratch, workload->list, workload->rules.count,
				   &workload->requests[index]) == WR_OK);
	return answer;
}

static double read_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double time_decisions(struct wr_arena *scratch, const struct workload *workload,
			     double milliseconds)
{
	double start = read_microseconds();
	size_t decided = 0;

	while (read_microseconds() - start < milliseconds * 1e3) {
		for (size_t i = 0; i < workload->request_count; i++)
			decide(scratch, workload, i);
		decided += workload->request_count;
	}
	return (read_microseconds() - start) / (double)decided;
}

int main(int count, char **arguments)
{
	if (count != 3) {
		fputs("usage: cedar-evaluate WORKLOAD.json MILLISECONDS\n", stderr);
		return 2;
	}

	struct workload workload = read_workload(arguments[1]);
	struct wr_arena scratch = {0};
	json_t *answers = json_array();

	for (size_t i = 0; i < workload.request_count; i++) {
		struct wr_cedar_answer answer = decide(&scratch, &workload, i);

		json_array_append_new(answers, describe(&answer, &workload.rules));
	}

	double each = time_decisions(&scratch, &workload, strtod(arguments[2], NULL));
	json_t *report = json_pack("{s:o, s:f}", "answers", answers, "microseconds", each);

	require(json_dumpf(wr_json_keep(&arena, report), stdout, 0) == 0);
	wr_arena_free(&scratch);
	wr_arena_free(&arena);
	return 0;
}
