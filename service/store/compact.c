#include "store/compact.h"

#include "base/clock.h"
#include "base/file.h"

enum { TRANSACTION_US = 10000, MOST_PAGES = 4096 };

static int64_t bytes_on_disk(const Store *store) {
    struct stat file, wal;
    return (file_stat_beside(store_path(store), "", &file) ? file.st_size : 0) +
           (file_stat_beside(store_path(store), "-wal", &wal) ? wal.st_size : 0);
}

/* Moves the last pages into free ones, or drops them if they are free. */
static bool drop_free_pages(Store *store, Error *error) {
    for (int32_t most = MOST_PAGES;;) {
        Db *db = store_begin_removal(store, false);
        int64_t free_pages = db_int(db, "PRAGMA freelist_count", ""), deadline = clock_now_us() + TRANSACTION_US;
        for (int32_t count = 0; count < MIN_OF(most, free_pages) && (!count || clock_now_us() < deadline); count++)
            db_run(db, "PRAGMA incremental_vacuum(1)", "");
        bool ok = store_end(store, true, error);
        if (ok ? !free_pages : !store_retry_removal(store, &most, error)) return ok;
    }
}

static bool write_anew(Store *store, Error *error) {
    if (store_script(store, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM", error)) return true;
    if (error->code == ERROR_DISK_FULL)
        error_prefix(error, "this file must be written anew once, which needs room for a copy, beside it and in"
                            " $TMPDIR; or move it to another disk with `debrief export --all`: ");
    return false;
}

/* Pages can be moved only in a file that keeps a map of what points to them. */
bool compact_store(Store *store, Writer *writer, Error *error) {
    int64_t before = bytes_on_disk(store);
    Db *db = store_read(store, error);
    bool has_map = db && db_int(db, "PRAGMA auto_vacuum", "");
    if (!db || !store_release(store, db, true, error) || !(has_map ? drop_free_pages : write_anew)(store, error) ||
        !store_empty_wal(store, error))
        return false;
    writer_object(writer, NULL);
    writer_int(writer, "bytes_before", before);
    writer_int(writer, "bytes_after", bytes_on_disk(store));
    writer_end(writer);
    return true;
}
