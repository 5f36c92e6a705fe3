/* One match as a database of its own: the same schema, no WAL, and only the documents that it uses.
 *
 * It is always match 1 there, so the rows do not depend on which database it came from. */
#pragma once

#include "store/db.h"

/* Writes a visible match of the snapshot into an empty file, such as a Draft.
 * After a failure the file is of no use. */
bool export_match(Db *source, int64_t match, const char *path, Error *error);

/* The same for a snapshot of a whole database, in its own format, and with its own ids and stored documents. */
bool export_database(const char *database, const char *path, Error *error);
