#include "store/mirror.h"

#include <string.h>

#include "store/ranges.h"

/* What an arena loses to alignment, on average. */
#define PADDING 8

struct wr_mirror_space {
	const char *name;
	struct wr_ranges ranges;
	struct wr_known *unsent;
	struct wr_mirror_space *next_in_bucket;
	struct wr_mirror_space *next_unsent;
};

/* The names of one family, such as the meters', differ at their ends. */
static size_t bucket_of(const char *name)
{
	size_t length = strlen(name);
	size_t hash = length;

	for (size_t i = length > 4 ? length - 4 : 0; i < length; i++)
		hash = hash * 31 + (unsigned char)name[i];
	return hash % WR_MIRROR_BUCKETS;
}

/* Null if memory runs out. */
static struct wr_mirror_space *space_named(struct wr_mirror *mirror, const char *name)
{
	struct wr_mirror_space **bucket = &mirror->buckets[bucket_of(name)];
	struct wr_mirror_space *space = *bucket;

	while (space != NULL && strcmp(space->name, name) != 0)
		space = space->next_in_bucket;
	if (space != NULL)
		return space;

	const char *copy = wr_arena_string(&mirror->arena, name);

	space = wr_arena_alloc(&mirror->arena, sizeof(*space));
	if (space == NULL || copy == NULL)
		return NULL;
	mirror->bytes += sizeof(*space) + strlen(name);
	space->name = copy;
	space->next_in_bucket = *bucket;
	*bucket = space;
	return space;
}

/* A key that is new counts as absent, which the caller must make true. Null if memory runs out. */
static struct wr_known *add_key(struct wr_mirror *mirror, struct wr_mirror_space *space,
				const char *key)
{
	struct wr_known *known = wr_ranges_add(&space->ranges, &mirror->arena, key);

	if (known != NULL && known->value == NULL)
		mirror->bytes += sizeof(*known) + strlen(key) + PADDING;
	return known;
}

/* The value is copied first, so that a failure leaves no key that passes for absent. */
static struct wr_known *add_row(struct wr_mirror *mirror, struct wr_mirror_space *space,
				const char *key, const char *value)
{
	size_t length = strlen(value);
	char *copy = wr_arena_copy(&mirror->arena, value, length);
	struct wr_known *known = copy != NULL ? add_key(mirror, space, key) : NULL;

	mirror->bytes += length + PADDING;
	if (known != NULL)
		known->value = copy;
	return known;
}

static int ask_store(struct wr_pair *out, struct wr_mirror *mirror, const char *space,
		     const char *from, enum wr_direction direction)
{
	struct wr_store *store = mirror->store;

	wr_arena_reset(&mirror->answers);

	int status =
		store->backend->state_seek(out, store, &mirror->answers, space, from, direction);
	int order = status == WR_OK && out->key != NULL ? strcmp(out->key, from) : 0;

	if (direction == WR_FORWARD ? order < 0 : order > 0)
		return wr_fail(WR_DAMAGED,
			       "the ledger's \"%s\" state is out of order; run `warrant verify`",
			       space);
	return status;
}

/* Learns the range from a key to the store's next in that direction, and tells if that is new. */
static int learn(bool *is_new, struct wr_mirror *mirror, struct wr_mirror_space *space,
		 const char *from, enum wr_direction direction)
{
	struct wr_known *end = NULL;
	struct wr_pair found;
	int status = ask_store(&found, mirror, space->name, from, direction);

	if (status != WR_OK)
		return status;

	/* A value that is known may be newer than the store's. */
	if (found.key != NULL)
		wr_ranges_get(&end, &space->ranges, found.key);
	*is_new = found.key != NULL && end == NULL;
	if (*is_new)
		end = add_row(mirror, space, found.key, found.value);
	if (*is_new && end == NULL)
		return wr_no_memory();

	struct wr_known *start = add_key(mirror, space, from);

	if (start == NULL)
		return wr_no_memory();
	if (direction == WR_FORWARD)
		wr_ranges_close(&space->ranges, start, end);
	else
		wr_ranges_close(&space->ranges, end, start);
	return WR_OK;
}

/* A seek costs the store no more than a get, and also shows which keys after this one it lacks. */
int wr_mirror_get(const char **out, struct wr_mirror *mirror, const char *space, const char *key)
{
	struct wr_mirror_space *held = space_named(mirror, space);
	struct wr_known *known = NULL;
	int status = held != NULL ? WR_OK : wr_no_memory();
	bool is_new;

	while (status == WR_OK && !wr_ranges_get(&known, &held->ranges, key))
		status = learn(&is_new, mirror, held, key, WR_FORWARD);
	*out = status == WR_OK && known != NULL ? known->value : NULL;
	return status;
}

/* A seek that finds only what was known starts from a place that moves, as a window's edge does. */
static int learn_for_seek(struct wr_mirror *mirror, struct wr_mirror_space *space, const char *from,
			  enum wr_direction direction)
{
	enum wr_direction opposite = direction == WR_FORWARD ? WR_BACKWARD : WR_FORWARD;
	struct wr_known *unused;
	bool is_new = false;
	int status = learn(&is_new, mirror, space, from, direction);

	if (status != WR_OK || is_new || wr_ranges_seek(&unused, &space->ranges, from, opposite))
		return status;
	return learn(&is_new, mirror, space, from, opposite);
}

int wr_mirror_seek(struct wr_pair *out, struct wr_mirror *mirror, const char *space,
		   const char *from, enum wr_direction direction)
{
	struct wr_mirror_space *held = space_named(mirror, space);
	struct wr_known *known = NULL;
	int status = held != NULL ? WR_OK : wr_no_memory();

	while (status == WR_OK && !wr_ranges_seek(&known, &held->ranges, from, direction))
		status = learn_for_seek(mirror, held, from, direction);
	*out = (struct wr_pair){0};
	if (status == WR_OK && known != NULL)
		*out = (struct wr_pair){known->key, known->value};
	return status;
}

static int delete_row(struct wr_mirror *mirror, struct wr_mirror_space *space, const char *key,
		      struct wr_known *known)
{
	int status = mirror->store->backend->state_put(mirror->store, space->name, key, NULL);

	if (status == WR_OK && known != NULL)
		wr_ranges_remove(&space->ranges, known);
	return status;
}

static void note_unsent(struct wr_mirror *mirror, struct wr_mirror_space *space,
			struct wr_known *known)
{
	if (known->is_unsent)
		return;
	if (space->unsent == NULL) {
		space->next_unsent = mirror->unsent;
		mirror->unsent = space;
	}
	known->is_unsent = true;
	known->next_unsent = space->unsent;
	space->unsent = known;
}

int wr_mirror_put(struct wr_mirror *mirror, const char *space, const char *key, const char *value)
{
	struct wr_mirror_space *held = space_named(mirror, space);
	struct wr_known *known = NULL;

	if (held == NULL)
		return wr_no_memory();

	bool is_known = wr_ranges_get(&known, &held->ranges, key);

	if (value == NULL)
		return is_known && known == NULL ? WR_OK : delete_row(mirror, held, key, known);
	if (known != NULL && strcmp(known->value, value) == 0)
		return WR_OK;

	if (known != NULL && strlen(value) <= strlen(known->value))
		memcpy(known->value, value, strlen(value) + 1);
	else
		known = add_row(mirror, held, key, value);
	if (known == NULL)
		return wr_no_memory();
	note_unsent(mirror, held, known);
	return WR_OK;
}

static int send_row(struct wr_mirror *mirror, const struct wr_mirror_space *space,
		    const struct wr_known *known)
{
	if (!known->is_unsent || known->value == NULL)
		return WR_OK;
	return mirror->store->backend->state_put(mirror->store, space->name, known->key,
						 known->value);
}

/* The oldest first, since a B-tree fills its pages best when keys come in rising order. */
static void reverse_unsent(struct wr_mirror_space *space)
{
	struct wr_known *rest = space->unsent;

	space->unsent = NULL;
	while (rest != NULL) {
		struct wr_known *known = rest;

		rest = known->next_unsent;
		known->next_unsent = space->unsent;
		space->unsent = known;
	}
}

int wr_mirror_send(struct wr_mirror *mirror)
{
	for (; mirror->unsent != NULL; mirror->unsent = mirror->unsent->next_unsent) {
		struct wr_mirror_space *space = mirror->unsent;

		reverse_unsent(space);
		for (; space->unsent != NULL; space->unsent = space->unsent->next_unsent) {
			int status = send_row(mirror, space, space->unsent);

			if (status != WR_OK)
				return status;
			space->unsent->is_unsent = false;
		}
	}
	return WR_OK;
}

/* There may be very many, so they go in the order of their keys, and each page is visited once. */
int wr_mirror_empty(struct wr_mirror *mirror)
{
	for (const struct wr_mirror_space *space = mirror->unsent; space != NULL;
	     space = space->next_unsent) {
		for (const struct wr_known *known = space->ranges.start.next; known != NULL;
		     known = known->next) {
			int status = send_row(mirror, space, known);

			if (status != WR_OK)
				return status;
		}
	}
	wr_mirror_forget(mirror);
	return WR_OK;
}

void wr_mirror_forget(struct wr_mirror *mirror)
{
	wr_arena_free(&mirror->arena);
	wr_arena_free(&mirror->answers);
	*mirror = (struct wr_mirror){mirror->store};
}
