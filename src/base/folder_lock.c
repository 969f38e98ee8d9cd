#include "base/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file_write.h"

static void close_folder(void *descriptor)
{
	close(*(int *)descriptor);
}

int wr_folder_lock(struct wr_arena *arena, const char *folder)
{
	int *descriptor = wr_arena_alloc(arena, sizeof(*descriptor));

	if (descriptor == NULL)
		return wr_no_memory();
	*descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (*descriptor < 0)
		return wr_fail_on_path(folder);
	if (!wr_arena_defer(arena, close_folder, descriptor))
		return wr_no_memory();
	return flock(*descriptor, LOCK_EX) == 0 ? WR_OK : wr_fail_on_path(folder);
}
