/* When the write-ahead log goes to the disk, and into the database. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

/* In place of SQLite's own checkpoints. `last_pages` must last as long as the connection. */
void wal_tend(sqlite3 *writer, int *last_pages);

/* Moves all of it into the database, and cuts it to nothing. It waits for no one: SQLITE_BUSY means a reader. */
int wal_empty(sqlite3 *writer);

/* When the database or its WAL was last written. */
int64_t wal_written_ns(const char *path);

/* For a reader that has closed. A writer that came and went meanwhile had to leave its WAL, and a copy of the
 * file alone would lack what is in it. So if the file is this user's, and has been written since `written_ns`,
 * this does what the last writer to close does. */
void wal_finish(const char *path, int64_t written_ns);
