#include "policy/guard.h"

const struct wr_guard *wr_tool_find_guard(const struct wr_tool *tool,
					  const struct wr_guard_kind *kind)
{
	for (size_t i = 0; i < tool->guards.count; i++) {
		if (tool->guards.items[i].kind == kind)
			return &tool->guards.items[i];
	}
	return NULL;
}

bool wr_tool_is_measured_by_a_guard(const struct wr_tool *tool)
{
	for (size_t i = 0; i < tool->guards.count; i++) {
		if (tool->guards.items[i].kind->measure != NULL)
			return true;
	}
	return false;
}
