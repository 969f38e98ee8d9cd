/* A witness believes nothing that the server says, except what its own keys and hashes confirm. */
#ifndef WR_WITNESS_WITNESS_H
#define WR_WITNESS_WITNESS_H

#include "notify/notifier.h"
#include "witness/memory.h"

/* What one round came to. If it found a fault, the memory has the alarm. */
struct wr_round {
	int fault;          /* WR_OK, or why the server gave nothing to judge */
	const char *detail; /* of that fault */

	/* The rest is set if the checkpoint passed. */
	const char *origin;
	const char *key;
	int64_t size;
	int64_t earlier_size; /* 0 in the first round */
	bool rotated;
};

/*
 * Asks for the latest checkpoint and judges it. It changes the memory, but does not save it. With
 * no keys in the memory, it takes the server's word for them.
 */
int wr_witness_look(struct wr_round *out, struct wr_witness_memory *memory,
		    struct wr_client *client);

/* Starts from these keys. Later, WR_INVALID unless one of them is among those remembered. */
int wr_witness_pin(struct wr_witness_memory *memory, const char *keys);

/*
 * Makes the checkpoint that raised the alarm the one to extend, and saves that. It must be signed
 * by a key in force, among `keys` or, if that is null, among those that the witness knows.
 */
int wr_witness_accept(struct wr_round *out, struct wr_witness_memory *memory, const char *keys,
		      const char *note);

/* tell.c: whether a round's fault is worth telling, given how long a server may go unheard. */
bool wr_witness_is_silence(const struct wr_witness_memory *memory, const struct wr_round *round,
			   int64_t longest);

/*
 * Each tells the receivers until all have taken it, and saves that they have. One that misses it
 * is logged, and tried at the next call. A server that was never heard has no silence to tell.
 */
void wr_witness_tell_alarm(const struct wr_notify_options *options,
			   struct wr_witness_memory *memory);
int wr_witness_tell_silence(const struct wr_notify_options *options,
			    struct wr_witness_memory *memory, const struct wr_round *round);

#endif
