/* A server, seen from outside. */
#include <curl/curl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/time.h"
#include "doctor/checkup.h"
#include "net/http_client.h"
#include "tlog/verifiers.h"

#define TIMEOUT_SECONDS 15
#define LARGEST_ANSWER (64 * 1024)

/* A Date header has whole seconds, and a server may keep one for a moment. */
#define NOTICEABLE_SKEW (5 * WR_SECOND)
#define HARMFUL_SKEW WR_MINUTE

#define RENEWAL_NOTICE (14 * WR_DAY)

struct probe {
	int64_t date; /* 0 if the server gave none */
	size_t received;
	bool distrusted;
	int64_t certificate_expiry; /* 0 without TLS */
};

static bool check_transport(struct wr_checkup *checkup, const char *url)
{
	const char *origin = NULL;

	if (wr_url_origin(&origin, checkup->arena, url) != WR_OK) {
		wr_checkup_note(checkup, "transport", WR_FAILING,
				"A server's address starts with http:// or https://", "%s",
				wr_error_message());
		return false;
	}

	bool is_plain = wr_text_after(origin, "http://") != NULL;

	if (is_plain && !wr_url_is_loopback(url)) {
		wr_checkup_note(checkup, "transport", WR_FAILING,
				"Use https://. The key was not sent, so nothing more was checked",
				"%s would get keys and warrants in plain HTTP", origin);
		return false;
	}
	wr_checkup_note(checkup, "transport", WR_HEALTHY, NULL, "%s %s", origin,
			is_plain ? "is on this machine" : "uses TLS");
	return true;
}

static void read_header(void *context, const char *line, size_t length)
{
	static const char name[] = "date:";
	struct probe *probe = context;
	char text[128];

	snprintf(text, sizeof(text), "%.*s", (int)(length < sizeof(text) ? length : 0), line);
	if (strncasecmp(text, name, strlen(name)) != 0)
		return;

	int64_t seconds = curl_getdate(text + strlen(name), NULL);

	probe->date = seconds > 0 && seconds < INT64_MAX / 2 / WR_SECOND ? seconds * WR_SECOND : 0;
}

static int discard(void *context, long http_status, const char *bytes, size_t length)
{
	struct probe *probe = context;

	(void)http_status;
	(void)bytes;
	probe->received += length;
	return probe->received <= LARGEST_ANSWER
		       ? WR_OK
		       : wr_fail(WR_UNAVAILABLE,
				 "its answer is too large; is it a warrant server?");
}

static int ask_if_ready(long *http_status, struct probe *probe, const struct wr_checkup *checkup,
			const char *url)
{
	struct wr_http_client *http = NULL;
	struct wr_http_request request = {
		.url = wr_arena_printf(checkup->arena, "%s%sreadyz", url,
				       url[strlen(url) - 1] == '/' ? "" : "/"),
		.timeout_seconds = TIMEOUT_SECONDS,
		.receive = discard,
		.header = read_header,
		.context = probe,
		.ca_file = checkup->ca_file,
		.distrusted = &probe->distrusted,
		.certificate_expiry = &probe->certificate_expiry,
	};
	int status = request.url == NULL ? wr_no_memory() : wr_http_client_new(&http);

	if (status == WR_OK)
		status = wr_http_send(http_status, http, &request);
	wr_http_client_free(http);
	return status;
}

/* The server read its clock at some time between `asked` and `answered`. */
static void check_skew(struct wr_checkup *checkup, int64_t date, int64_t asked, int64_t answered)
{
	bool is_ahead = date > answered;
	int64_t skew = is_ahead ? date - answered : asked - date;

	if (date == 0) {
		wr_checkup_note(checkup, "skew", WR_UNCHECKED, NULL, "the server sent no date");
		return;
	}
	checkup->skew = date - asked;
	if (skew < NOTICEABLE_SKEW)
		wr_checkup_note(checkup, "skew", WR_HEALTHY, NULL,
				"the server's clock agrees with this one");
	else
		wr_checkup_note(checkup, "skew", skew < HARMFUL_SKEW ? WR_WORRYING : WR_FAILING,
				"Set both clocks by NTP: an offline check judges expiry by its own",
				"the server's clock is %lld seconds %s this one",
				(long long)(skew / WR_SECOND), is_ahead ? "ahead of" : "behind");
}

static void check_expiry(struct wr_checkup *checkup, int64_t expiry)
{
	bool is_near = expiry - wr_time_now() < RENEWAL_NOTICE;
	char time[WR_TIME_SIZE];

	wr_checkup_note(checkup, "certificate", is_near ? WR_WORRYING : WR_HEALTHY,
			is_near ? "Renew it, and send the server SIGHUP" : NULL,
			"it is trusted, and expires at %.19sZ", wr_time_format(time, expiry));
}

bool wr_checkup_server(struct wr_checkup *checkup, const char *url)
{
	struct probe probe = {0};
	long http_status = 0;
	int64_t asked = wr_time_now();

	if (!check_transport(checkup, url))
		return false;

	int status = ask_if_ready(&http_status, &probe, checkup, url);

	if (probe.distrusted)
		wr_checkup_note(checkup, "certificate", WR_FAILING,
				"Renew it, or name its authority's PEM file in WARRANT_CA_FILE",
				"it is not trusted, has expired or is for another name");
	else if (status != WR_OK)
		wr_checkup_note(checkup, "server", WR_FAILING,
				"Check the address, and that `warrant serve` is running there",
				"%s", wr_error_message());
	if (status != WR_OK)
		return false;
	if (probe.certificate_expiry != 0)
		check_expiry(checkup, probe.certificate_expiry);
	if (http_status == 200)
		wr_checkup_note(checkup, "server", WR_HEALTHY, NULL, "it is ready");
	else
		wr_checkup_note(checkup, "server", WR_FAILING,
				"Read its log, and run `warrant doctor` beside its state",
				"/readyz gives HTTP status %ld", http_status);
	check_skew(checkup, probe.date, asked, wr_time_now());
	return true;
}

/* The keys are asked for last, so that they include the signer even across a rotation. */
static void check_head(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *note = wr_checkup_call(checkup, "head", client, "checkpoint", json_object());
	const json_t *answer = note == NULL ? NULL
					    : wr_checkup_call(checkup, "head", client,
							      "pubkey-list", json_object());
	const char *first = wr_json_text(json_array_get(wr_json_get(answer, "keys"), 0), "key");
	struct wr_checkpoint head;
	struct wr_verifiers keys;

	if (answer == NULL)
		return;

	int status = wr_verifiers_parse(&keys, checkup->arena, first != NULL ? first : "");

	if (status == WR_OK)
		status = wr_verifiers_follow_all(&keys, checkup->arena,
						 wr_json_get(answer, "handovers"));
	if (status == WR_OK)
		status = wr_verifiers_open_checkpoint(&head, NULL, checkup->arena, &keys,
						      json_string_value(note));
	if (status == WR_OK)
		wr_checkup_note(checkup, "head", WR_HEALTHY, NULL,
				"the key that the server names signs a tree of size %lld",
				(long long)head.size);
	else
		wr_checkup_note(checkup, "head", WR_FAILING,
				"Run `warrant verify` beside the state", "the checkpoint: %s",
				wr_error_message());
}

void wr_checkup_remote_ledger(struct wr_checkup *checkup, struct wr_client *client)
{
	const json_t *identity = wr_checkup_call(checkup, "key", client, "identity", json_object());
	const char *name = wr_json_text(identity, "name");

	if (identity == NULL)
		return;
	checkup->tenant = wr_json_text(identity, "tenant");
	checkup->policy_tenant = checkup->tenant;
	wr_checkup_note(checkup, "key", WR_HEALTHY, NULL, "\"%s\" has the role %s",
			name != NULL ? name : "", wr_json_text(identity, "role"));
	check_head(checkup, client);
	wr_checkup_ledger(checkup, client);
	checkup->tenant = NULL;
}
