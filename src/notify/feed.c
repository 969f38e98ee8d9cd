/*
 * The queue is in the order of expiry, and a policy may shorten that, so no cursor into it marks
 * what is new. The ledger's size does: a review has the index of its decision, and opens in the
 * same commit. So we ask about each new entry, or list the whole queue if that is less work.
 */
#include "notify/feed.h"

#include <stdio.h>
#include <string.h>

#include "api/answer_grant.h"

#define ITEMS_PER_CALL 10 /* roughly how many listed reviews cost as much as one more call */

/* The arena owns the answer. A null `value` leaves the input empty. */
static int ask(const struct wr_buffer **out, struct wr_feed *feed, struct wr_arena *arena,
	       const char *operation, const char *member, const char *value)
{
	struct wr_call *call = wr_call_new_in(arena, operation);

	if (call == NULL)
		return wr_no_memory();
	*out = &call->answer;

	int status = wr_call_set(call, member, value);

	return status == WR_OK ? feed->client->run(feed->client, &call, 1) : status;
}

int wr_feed_look(struct wr_feed *feed)
{
	struct wr_arena arena = {0};
	const struct wr_buffer *note = NULL;
	struct wr_checkpoint checkpoint;
	int status = ask(&note, feed, &arena, "checkpoint", NULL, NULL);

	if (status == WR_OK && !wr_answer_read_note(&checkpoint, &arena, note->data))
		status = wr_fail(WR_UNAVAILABLE, "the checkpoint cannot be read");
	if (status == WR_OK) {
		snprintf(feed->origin, sizeof(feed->origin), "%.*s", (int)strcspn(note->data, "\n"),
			 note->data);
		feed->size = checkpoint.size;
	}
	wr_arena_free(&arena);
	return status;
}

/* -1 if it has no such id. */
static int64_t index_of(const json_t *review)
{
	const char *id = wr_json_text(review, "id");
	const char *digits = id != NULL ? wr_text_after(id, "r_") : NULL;
	int64_t index;

	return digits != NULL && wr_text_to_count(&index, digits) ? index : -1;
}

int wr_feed_read(json_t **out, struct wr_feed *feed, struct wr_arena *arena, int64_t review)
{
	const struct wr_buffer *answer = NULL;
	json_t *found = NULL;
	char id[WR_ID_SIZE];

	*out = NULL;
	snprintf(id, sizeof(id), "r_%lld", (long long)review);

	int status = ask(&answer, feed, arena, "review-show", "id", id);

	if (status == WR_NOT_FOUND || status == WR_FORBIDDEN)
		return WR_OK;
	if (status == WR_OK)
		status = wr_json_parse(&found, arena, answer->data, answer->length);

	/* A decision that repeats a waiting proposal leads to the earlier one's review. */
	if (index_of(found) == review && wr_text_equal(wr_json_text(found, "status"), "pending"))
		*out = found;
	return status;
}

static int ask_about_each_entry(struct wr_feed *feed, struct wr_outbox *outbox)
{
	while (outbox->position < feed->size && outbox->count < WR_OUTBOX_SIZE) {
		struct wr_arena arena = {0};
		json_t *review = NULL;
		int status = wr_feed_read(&review, feed, &arena, outbox->position);

		if (review != NULL)
			wr_outbox_add(outbox, outbox->position);
		wr_arena_free(&arena);
		if (status != WR_OK)
			return status;
		outbox->position++;
	}
	return WR_OK;
}

struct listing {
	struct wr_outbox *outbox;
	int64_t end; /* reviews from here on are for a later look */
	int64_t length;
	struct wr_buffer cursor; /* empty at the start, and again at the end */
};

static void take_reviews(struct listing *listing, const json_t *reviews)
{
	for (size_t i = 0; i < json_array_size(reviews); i++) {
		int64_t review = index_of(json_array_get(reviews, i));

		listing->length++;
		if (review < listing->outbox->position || review >= listing->end)
			continue;

		int64_t left_out = wr_outbox_add(listing->outbox, review);

		if (left_out < listing->end)
			listing->end = left_out;
	}
}

static int list_page(struct listing *listing, struct wr_feed *feed)
{
	struct wr_arena arena = {0};
	const struct wr_buffer *answer = NULL;
	json_t *page = NULL;
	int status = ask(&answer, feed, &arena, "review-list", "after", listing->cursor.data);

	if (status == WR_OK)
		status = wr_json_parse(&page, &arena, answer->data, answer->length);
	take_reviews(listing, wr_json_get(page, "reviews"));
	wr_buffer_truncate(&listing->cursor, 0);
	if (wr_json_text(page, "next") != NULL)
		wr_buffer_text(&listing->cursor, wr_json_text(page, "next"));
	wr_arena_free(&arena);
	return status == WR_OK ? wr_buffer_finish(NULL, &listing->cursor) : status;
}

static int list_queue(struct wr_feed *feed, struct wr_outbox *outbox)
{
	struct wr_arena arena = {0};
	struct listing listing = {outbox, feed->size, .cursor.arena = &arena};
	int status;

	do {
		status = list_page(&listing, feed);
	} while (status == WR_OK && listing.cursor.length > 0);
	wr_arena_free(&arena);

	if (status == WR_OK) {
		outbox->position = listing.end;
		feed->queue_length = listing.length;
	}
	wr_outbox_trim(outbox); /* so that a listing that failed part-way can start again */
	return status;
}

int wr_feed_collect(struct wr_feed *feed, struct wr_outbox *outbox)
{
	int64_t new_entries = feed->size - outbox->position;

	if (outbox->count == WR_OUTBOX_SIZE)
		return WR_OK;
	if (new_entries <= WR_FEED_FEW_ENTRIES + feed->queue_length / ITEMS_PER_CALL)
		return ask_about_each_entry(feed, outbox);
	return list_queue(feed, outbox);
}
