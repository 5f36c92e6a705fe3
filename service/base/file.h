#pragma once

#include "base/text.h"

#include <sys/stat.h>

/* Fills an empty `text` with a whole file, or with standard input for "-". On success its bytes
 * are not NULL; on failure it stays empty, and the error's detail leaves the path to the caller. */
bool file_read(const char *path, size_t most_bytes, Text *text, Error *error);

/* Describes `errno`, as "cannot <doing>: <cause>", with the code that fits. Returns false. */
bool file_error(Error *error, const char *doing);

/* Refuses a `what` that is past its limit. Returns false. */
bool file_too_large(Error *error, const char *what, uint64_t most_bytes);

/* Whether there is a file whose name is `path` and then `ending`. */
bool file_stat_beside(const char *path, const char *ending, struct stat *status);

/* A file that has no name, and so goes with its process, however that ends. */
typedef struct Draft {
    int descriptor;
    char path[32]; /* by which this process can open it again */
} Draft;

/* Makes one in the folder of `path`. On success the caller closes its descriptor. */
bool draft_open(Draft *draft, const char *path, Error *error);

/* Syncs it, and puts it in the place of any file at `path`, in one step. */
bool draft_publish(const Draft *draft, const char *path, Error *error);
