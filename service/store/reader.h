/* Reading a database with no write, and no file left behind.
 *
 * SQLite makes FILE-wal and FILE-shm even to read. That fails in a read-only folder, and another
 * user's would lock the owner out. So while there is no WAL, the file is read as if it never had one.
 * Such a reader has no place in FILE-shm, and holds off checkpoints by a lock on the folder instead. */
#pragma once

#include "store/db.h"

/* Opens a file for reading only, with reader_adopt. */
bool reader_open(Db *db, const char *path, Error *error);

/* For a connection that someone else opened. It can write to the file no more. */
void reader_adopt(sqlite3 *handle);

/* Whether the header of a file that has been read says to use a WAL, as that of any that was played into does. */
bool reader_hides_wal(sqlite3 *handle);

/* Whether SQLite could write to the connection's file, and make its own beside it. */
bool reader_could_write(sqlite3 *handle);

/* Whether a checkpoint would change the file under such a reader. Ask once the WAL has a commit:
 * readers that come later will see it. */
bool reader_holds_file(sqlite3 *writer);
