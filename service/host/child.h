/* A user's command, running in a process group of its own. The group does not outlive this process, however that ends.
 */
#pragma once

#include "base/text.h"

#include <sys/types.h>

/* All zeros is one that was never started. */
typedef struct Child {
    pid_t id;     /* 0 once it has been reaped */
    pid_t keeper; /* leads the group, and kills it when `lifeline` closes */
    int lifeline, errors;
    int status; /* as waitpid gives it */
    Text tail;  /* the end of its standard error */
} Child;

/* `variables` are NAME=VALUE, ended by NULL, and join the environment. Its standard output goes to this process's
 * standard error. If this process dies, `folder` is removed. Call child_end whatever the result. */
bool child_start(Child *child, const char *command, char *const *variables, const char *folder, Error *error);

/* Reads what it has written, and tells whether it still runs. It does not wait. */
bool child_runs(Child *child);

/* Sends a signal to its whole group. */
void child_signal(const Child *child, int signal);

/* Kills what is left of its group. */
void child_end(Child *child);
