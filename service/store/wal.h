/* When the write-ahead log goes to the disk, and into the database. */
#pragma once

#include <sqlite3.h>

/* In place of SQLite's own checkpoints. `last_pages` must last as long as the connection. */
void wal_tend(sqlite3 *writer, int *last_pages);
