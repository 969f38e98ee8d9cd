/* The limit on a process's open files, which bounds its connections. */
#ifndef WR_NET_OPEN_FILES_H
#define WR_NET_OPEN_FILES_H

#include <stdint.h>

/* Raises the limit as far as the process may, and returns it. */
uint64_t wr_open_files_raise_limit(void);

#endif
