/*
 * A request's body, and the memory that all requests in flight may hold between them. Each is
 * charged an estimate as its bytes arrive, so declaring a length reserves nothing.
 */
#include <stdlib.h>
#include <string.h>

#include "http/internal.h"

/* Text is copied as it is parsed, made canonical, recorded and answered. */
#define BYTE_COST 12
/* What jansson spends on a container, and on any other value or a member. */
#define CONTAINER_COST 256
#define VALUE_COST 96
/* The buffer that an answer grows in, and the rows that it is made from. */
#define ANSWER_COST 6

/* So that ordinary requests go on while large ones are turned away. */
#define FREE_OF_CHARGE (64 * 1024)

static size_t count(char wanted, const char *bytes, size_t length)
{
	const char *end = bytes + length;
	size_t found = 0;

	for (; (bytes = memchr(bytes, wanted, (size_t)(end - bytes))) != NULL; bytes++)
		found++;
	return found;
}

static size_t weigh(const char *bytes, size_t length)
{
	size_t containers = count('{', bytes, length) + count('[', bytes, length);
	size_t values = count(',', bytes, length) + count(':', bytes, length);

	return length * BYTE_COST + containers * CONTAINER_COST + values * VALUE_COST;
}

static size_t charge_for(size_t weight)
{
	return weight > FREE_OF_CHARGE ? weight : 0;
}

/* False if that is too much. A request that is alone may take any amount, or it could never run. */
static bool charge(struct wr_exchange *exchange, size_t weight)
{
	struct wr_server *server = exchange->server;
	size_t before = charge_for(exchange->weight);

	exchange->weight += weight;

	size_t own = charge_for(exchange->weight);

	if (own == 0)
		return true;

	size_t total = atomic_fetch_add(&server->charged, own - before) + own - before;

	return total <= server->options.request_memory || total == own;
}

static int turn_away(struct wr_exchange *exchange)
{
	exchange->turned_away = true;
	return wr_fail(WR_UNAVAILABLE, "the server is busy with other large requests; try again");
}

int wr_memory_add_body(struct wr_exchange *exchange, const char *bytes, size_t length)
{
	struct wr_body *body = &exchange->body;

	if (!charge(exchange, weigh(bytes, length)))
		return turn_away(exchange);
	if (length > body->capacity - body->length) {
		size_t capacity = body->length + body->length / 2 + length;
		char *data = realloc(body->data, capacity);

		if (data == NULL)
			return wr_no_memory();
		body->data = data;
		body->capacity = capacity;
	}
	memcpy(body->data + body->length, bytes, length);
	body->length += length;
	return WR_OK;
}

void wr_memory_drop_body(struct wr_exchange *exchange)
{
	free(exchange->body.data);
	exchange->body = (struct wr_body){0};
}

/* What a write recorded must be answered, and the console's files are few and small. */
int wr_memory_keep_answer(struct wr_exchange *exchange)
{
	const struct wr_call *call = exchange->call;

	if (call->operation == NULL || call->operation->handler->access == WR_WRITE)
		return WR_OK;
	return charge(exchange, call->answer.length * ANSWER_COST) ? WR_OK : turn_away(exchange);
}

void wr_memory_release(struct wr_exchange *exchange)
{
	wr_memory_drop_body(exchange);
	if (charge_for(exchange->weight) > 0)
		exchange->server->charged -= exchange->weight;
	exchange->weight = 0;
}
