/* Spreads work over the cores. */
#pragma once

#include <stdint.h>

enum { MOST_WORKERS = 1024 };

/* Those that this process may use, which under Slurm or taskset are not all of the machine's. */
int32_t workers_count_cores(void);

/* Runs `work` on up to `count` threads at once, and waits for them. The caller's own is always one, so work that is
 * taken from a shared list is all done even if no other can be started. */
void workers_run(int32_t count, void *(*work)(void *context), void *context);
