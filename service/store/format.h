/* The file format: what marks a database as Debrief's, and the migrations that bring it up to date. */
#pragma once

#include "store/db.h"

/* The number of files in schema/migrations. A released one is never edited. */
enum { FORMAT_VERSION = 2, FORMAT_APPLICATION_ID = 0x44425246 };

/* Reads the format without changing the file: 0 for an empty one. Refuses another program's
 * database, and a format that is newer than this release's. */
bool format_read(Db *db, int32_t *version, Error *error);

/* The SQL that makes this format from the one before. */
const char *format_migration(int32_t version);

/* Runs the migrations after `from`, up to `to`, in the caller's transaction. */
void format_migrate(Db *db, int32_t from, int32_t to);
