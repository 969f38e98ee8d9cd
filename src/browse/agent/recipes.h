/* Programs that completed on a page like this one. */
#ifndef WR_BROWSE_AGENT_RECIPES_H
#define WR_BROWSE_AGENT_RECIPES_H

#include "base/buffer.h"
#include "browse/agent/memory.h"

struct wr_agent_recipe {
	const char *signature;
	const char *goal;
	const json_t *program;
	const json_t *harmless; /* its setControl steps that ran, on controls that are not secret */
};

/* A program that is too large, or that may hold a password, is not kept. */
int wr_recipes_store(struct wr_memory *memory, const struct wr_agent_recipe *recipe);

/* Adds a paragraph for the model, or nothing if there are none for the page. */
void wr_recipes_describe(struct wr_buffer *out, const struct wr_memory *memory,
			 const char *signature);

#endif
