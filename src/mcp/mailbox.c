#include "mcp/mailbox.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/time.h"

#define CAPACITY 4096

struct wr_mcp_mailbox {
	atomic_int holders;
	atomic_bool closed;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	json_t *messages;
};

struct wr_mcp_mailbox *wr_mcp_mailbox_new(void)
{
	struct wr_mcp_mailbox *mailbox = malloc(sizeof(*mailbox));

	if (mailbox != NULL)
		*mailbox = (struct wr_mcp_mailbox){
			.holders = 1,
			.lock = PTHREAD_MUTEX_INITIALIZER,
			.changed = PTHREAD_COND_INITIALIZER,
			.messages = json_array(),
		};
	return mailbox;
}

struct wr_mcp_mailbox *wr_mcp_mailbox_hold(struct wr_mcp_mailbox *mailbox)
{
	if (mailbox != NULL)
		mailbox->holders++;
	return mailbox;
}

void wr_mcp_mailbox_drop(struct wr_mcp_mailbox *mailbox)
{
	if (mailbox == NULL || --mailbox->holders > 0)
		return;
	json_decref(mailbox->messages);
	free(mailbox);
}

void wr_mcp_mailbox_put(struct wr_mcp_mailbox *mailbox, json_t *message)
{
	bool is_response = json_object_get(message, "method") == NULL;

	if (mailbox != NULL && message != NULL) {
		pthread_mutex_lock(&mailbox->lock);
		if (!mailbox->closed &&
		    (is_response || json_array_size(mailbox->messages) < CAPACITY))
			json_array_append(mailbox->messages, message);
		pthread_mutex_unlock(&mailbox->lock);
		pthread_cond_broadcast(&mailbox->changed);
	}
	json_decref(message);
}

json_t *wr_mcp_mailbox_take(struct wr_mcp_mailbox *mailbox, int64_t patience)
{
	struct timespec until;
	int error = 0;

	if (mailbox == NULL)
		return NULL;
	clock_gettime(CLOCK_MONOTONIC, &until);

	int64_t microseconds = until.tv_nsec / 1000 + patience;

	until.tv_sec += microseconds / WR_SECOND;
	until.tv_nsec = microseconds % WR_SECOND * 1000;

	pthread_mutex_lock(&mailbox->lock);
	while (error == 0 && !mailbox->closed && json_array_size(mailbox->messages) == 0)
		error = pthread_cond_clockwait(&mailbox->changed, &mailbox->lock, CLOCK_MONOTONIC,
					       &until);

	json_t *message = json_incref(json_array_get(mailbox->messages, 0));

	json_array_remove(mailbox->messages, 0);
	pthread_mutex_unlock(&mailbox->lock);
	return message;
}

void wr_mcp_mailbox_close(struct wr_mcp_mailbox *mailbox)
{
	if (mailbox == NULL)
		return;
	pthread_mutex_lock(&mailbox->lock);
	mailbox->closed = true;
	pthread_cond_broadcast(&mailbox->changed);
	pthread_mutex_unlock(&mailbox->lock);
}

bool wr_mcp_mailbox_is_closed(struct wr_mcp_mailbox *mailbox)
{
	return mailbox == NULL || mailbox->closed;
}

size_t wr_mcp_mailbox_size(struct wr_mcp_mailbox *mailbox)
{
	if (mailbox == NULL)
		return 0;
	pthread_mutex_lock(&mailbox->lock);

	size_t size = json_array_size(mailbox->messages);

	pthread_mutex_unlock(&mailbox->lock);
	return size;
}
