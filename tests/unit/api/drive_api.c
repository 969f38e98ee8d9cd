/*
 * Calls <warrant.h> for a test. Each result is a line {status, text, message}, whose text is the
 * answer or the reason. A "-" stands for a null argument.
 *
 *   drive_api open STATE TENANT THREADS [OPERATION INPUT IDEMPOTENCY_KEY]...
 *   drive_api connect URL KEY THREADS [OPERATION INPUT IDEMPOTENCY_KEY]...
 *   drive_api check VKEY WARRANT ACTION NOW FLAGS
 *
 * `open` uses the database in WARRANT_DATABASE, if that is set.
 * Every thread makes all of the calls, on one shared client.
 */
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warrant.h>

#define MOST_THREADS 64

struct script {
	struct wr_client *client;
	char **words;
	int count;
};

static const char *or_null(const char *word)
{
	return strcmp(word, "-") == 0 ? NULL : word;
}

static void report(int status, const char *text)
{
	json_t *result = json_pack("{s:i, s:s?, s:s?}", "status", status, "text", text, "message",
				   status == WR_OK ? NULL : wr_error_message());
	char *line = json_dumps(result, JSON_COMPACT);

	puts(line != NULL ? line : "null");
	free(line);
	json_decref(result);
}

static void *make_calls(void *context)
{
	const struct script *script = context;

	for (int i = 0; i + 2 < script->count; i += 3) {
		char *answer = NULL;
		int status = wr_call(&answer, script->client, or_null(script->words[i]),
				     or_null(script->words[i + 1]), or_null(script->words[i + 2]));

		report(status, answer);
		wr_free(answer);
	}
	return NULL;
}

static int call(int count, char **words)
{
	struct script script = {NULL, words + 5, count - 5};
	long wanted = strtol(words[4], NULL, 10);
	pthread_t threads[MOST_THREADS];
	long started = 0;
	int status = strcmp(words[1], "open") == 0
			     ? wr_open_database(&script.client, or_null(words[2]),
						getenv("WARRANT_DATABASE"), or_null(words[3]))
			     : wr_connect(&script.client, or_null(words[2]), or_null(words[3]));

	if (status != WR_OK)
		report(status, NULL);
	while (started < wanted && started < MOST_THREADS &&
	       pthread_create(&threads[started], NULL, make_calls, &script) == 0)
		started++;
	for (long i = 0; i < started; i++)
		pthread_join(threads[i], NULL);
	wr_close(script.client);
	return started == wanted ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int check(char **words)
{
	const char *reason = "not set";
	int status = wr_check_warrant(&reason, or_null(words[2]), or_null(words[3]),
				      or_null(words[4]), strtoll(words[5], NULL, 10),
				      (unsigned)strtoul(words[6], NULL, 10));

	report(status, reason);
	return EXIT_SUCCESS;
}

int main(int count, char **words)
{
	if (count == 7 && strcmp(words[1], "check") == 0)
		return check(words);
	return count >= 5 ? call(count, words) : EXIT_FAILURE;
}
