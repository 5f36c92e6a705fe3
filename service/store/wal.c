#include "store/wal.h"

#include <fcntl.h>
#include <unistd.h>

enum { CHECKPOINT_PAGES = 4000, SEND_PAGES = 250 };

/* Starts the writing, and does not wait. SQLite holds no lock on this file, so closing it drops none. */
static void send_to_disk(sqlite3 *writer, const char *name) {
    int file = open(sqlite3_filename_wal(sqlite3_db_filename(writer, name)), O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(file);
}

/* A checkpoint syncs the log while every writer waits. That is quick if most of it is on the disk by then. */
static int after_commit(void *context, sqlite3 *writer, const char *name, int pages) {
    int *last_pages = context;
    if (pages >= CHECKPOINT_PAGES)
        sqlite3_wal_checkpoint(writer, name);
    else if (pages / SEND_PAGES != *last_pages / SEND_PAGES)
        send_to_disk(writer, name);
    *last_pages = pages;
    return SQLITE_OK;
}

void wal_tend(sqlite3 *writer, int *last_pages) {
    sqlite3_wal_hook(writer, after_commit, last_pages);
}
