/* Matches as plain tables, for tools that have neither the extension nor SQLite's loose types. */
#pragma once

#include "store/db.h"

/* Tells such a file from a database of Debrief's, and from any other. */
enum { UNPACK_APPLICATION_ID = 0x44425255 };

/* Fills the empty file at `path` with each public view, and each function of a tick at every `every`-th tick. The
 * matches must exist, and keep their ids. */
bool unpack_matches(Db *source, const int64_t *matches, int32_t count, int32_t every, const char *path, Error *error);
