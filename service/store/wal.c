#include "store/wal.h"

#include "base/file.h"
#include "store/reader.h"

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
    if (pages >= CHECKPOINT_PAGES && !reader_holds_file(writer))
        sqlite3_wal_checkpoint(writer, name);
    else if (pages / SEND_PAGES != *last_pages / SEND_PAGES)
        send_to_disk(writer, name);
    *last_pages = pages;
    return SQLITE_OK;
}

void wal_tend(sqlite3 *writer, int *last_pages) {
    sqlite3_wal_hook(writer, after_commit, last_pages);
}

int wal_empty(sqlite3 *writer) {
    if (reader_holds_file(writer)) return SQLITE_BUSY;
    sqlite3_busy_timeout(writer, 0);
    int result = sqlite3_wal_checkpoint_v2(writer, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(writer, BUSY_TIMEOUT_MS);
    return result;
}

static int64_t changed_ns(const char *path, const char *ending) {
    struct stat status;
    return file_stat_beside(path, ending, &status) ? status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec : 0;
}

int64_t wal_written_ns(const char *path) {
    int64_t of_file = changed_ns(path, ""), of_wal = changed_ns(path, "-wal");
    return MAX_OF(of_file, of_wal);
}

void wal_finish(const char *path, int64_t written_ns) {
    Db db;
    Error left_to_the_next_writer;
    struct stat wal;
    if (!file_stat_beside(path, "-wal", &wal) || wal.st_uid != geteuid() || wal_written_ns(path) == written_ns ||
        !db_open(&db, path, SQLITE_OPEN_READWRITE, &left_to_the_next_writer))
        return;
    db_script(&db, "PRAGMA user_version");
    db_close(&db);
}
