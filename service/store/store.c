#include "store/store.h"

#include "base/file.h"
#include "base/turnstile.h"
#include "store/format.h"
#include "store/lockout.h"
#include "store/wal.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Bytes of the lock file. A hidden match's is BYTE_MATCHES plus its id. */
enum { BYTE_WRITE, BYTE_SERVE, BYTE_MATCHES };

enum { MOST_SPARE_READERS = 8 };

struct Store {
    char *path;
    int lock_file;
    bool sync_full, is_syncing;

    Turnstile turnstile;
    Db writer;
    int wal_pages;
    Lockout lockout;

    pthread_mutex_t mutex; /* of these two */
    VEC(Db *) spare_readers;
    VEC(int64_t) leftovers;
};

static bool lock_byte(const Store *store, int command, short type, int64_t byte) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    int result;
    while ((result = fcntl(store->lock_file, command, &range)) < 0 && errno == EINTR) continue;
    return result == 0;
}

bool store_claim(Store *store, int64_t match) {
    return lock_byte(store, F_OFD_SETLK, F_WRLCK, BYTE_MATCHES + match);
}

void store_unclaim(Store *store, int64_t match) {
    lock_byte(store, F_OFD_SETLK, F_UNLCK, BYTE_MATCHES + match);
}

void store_put_leftover(Store *store, int64_t match) {
    pthread_mutex_lock(&store->mutex);
    int32_t at = 0;
    while (at < store->leftovers.count && store->leftovers.items[at] != match) at++;
    if (at == store->leftovers.count) VEC_PUSH(&store->leftovers, match);
    pthread_mutex_unlock(&store->mutex);
}

int64_t store_take_leftover(Store *store) {
    pthread_mutex_lock(&store->mutex);
    int64_t match = store->leftovers.count ? store->leftovers.items[--store->leftovers.count] : 0;
    pthread_mutex_unlock(&store->mutex);
    return match;
}

static Db *take_writer(Store *store) {
    turnstile_enter(&store->turnstile);
    if (!lock_byte(store, F_OFD_SETLKW, F_WRLCK, BYTE_WRITE)) file_error(&store->writer.error, "lock the database");
    return &store->writer;
}

static void yield_writer(Store *store) {
    db_rest(&store->writer);
    lock_byte(store, F_OFD_SETLK, F_UNLCK, BYTE_WRITE);
    turnstile_leave(&store->turnstile);
}

static void begin(Store *store, bool syncs) {
    Db *db = &store->writer;
    if (syncs != store->is_syncing) db_script(db, syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    if (!db->error.code) store->is_syncing = syncs;
    lockout_begin(&store->lockout, db);
}

const Lockout *store_lockout(const Store *store) {
    return &store->lockout;
}

Db *store_begin(Store *store, bool durable) {
    Db *db = take_writer(store);
    begin(store, durable && store->sync_full);
    return db;
}

static void roll_back(Db *db) {
    db_rest(db);
    if (!sqlite3_get_autocommit(db->handle)) db_run(db, "ROLLBACK", "");
}

/* A commit that failed at its sync lies whole in the WAL, where recovery from a crash would find it
 * and make true what was refused. So the WAL is emptied, which also frees room on a full disk; or
 * else a commit that changes nothing is written over the failed one's first frame. */
static void erase_failed_commit(Store *store) {
    Db *db = &store->writer;
    sqlite3_busy_timeout(db->handle, 0);
    int result = sqlite3_wal_checkpoint_v2(db->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    if (result == SQLITE_OK) return;
    char sql[64];
    begin(store, false);
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d; COMMIT", (int)db_int(db, "PRAGMA user_version", ""));
    db_script(db, sql);
    roll_back(db);
}

bool store_end(Store *store, bool ok, Error *error) {
    Db *db = &store->writer;
    bool commits = ok && !db->error.code;
    if (commits) db_run(db, "COMMIT", "");
    ok = db_ok(db, error) && ok;
    roll_back(db);
    if (commits && !ok) erase_failed_commit(store);
    yield_writer(store);
    return ok;
}

static void free_reader(Db *db) {
    db_close(db);
    free(db);
}

/* Opened for writing, though it never writes, so that the last to close can remove the WAL. */
Db *store_read(Store *store, Error *error) {
    pthread_mutex_lock(&store->mutex);
    Db *db = store->spare_readers.count ? store->spare_readers.items[--store->spare_readers.count] : NULL;
    pthread_mutex_unlock(&store->mutex);
    if (!db) {
        db = memory_alloc(1, sizeof *db);
        if (!db_open(db, store->path, SQLITE_OPEN_READWRITE, error)) {
            free(db);
            return NULL;
        }
        db_script(db, "PRAGMA query_only = 1");
    }
    db_run(db, "BEGIN", "");
    return db;
}

bool store_release(Store *store, Db *db, bool ok, Error *error) {
    bool is_sound = db_ok(db, error);
    db_rest(db);
    db_run(db, "ROLLBACK", "");
    pthread_mutex_lock(&store->mutex);
    bool is_kept = is_sound && !db->error.code && store->spare_readers.count < MOST_SPARE_READERS;
    if (is_kept) VEC_PUSH(&store->spare_readers, db);
    pthread_mutex_unlock(&store->mutex);
    if (!is_kept) free_reader(db);
    return ok && is_sound;
}

static bool open_lock_file(Store *store, StoreUse use, Error *error) {
    Text path = {0};
    text_format(&path, "%s-lock", store->path);
    store->lock_file = open(path.bytes, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    text_free(&path);
    if (store->lock_file < 0) return file_error(error, "open the lock file beside the database");
    if (use != STORE_SERVE || lock_byte(store, F_OFD_SETLK, F_WRLCK, BYTE_SERVE)) return true;
    return error_set(error, ERROR_BUSY, "another process is serving this database; stop it, or give another --db");
}

/* Another process may have migrated the file since its format was first read. */
static bool prepare_writer(Store *store, int32_t version, Error *error) {
    Db *db = take_writer(store);
    /* Small pages, since a commit of one tick changes a little of several and logs each whole. */
    db_script(db, "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                  "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 33554432; PRAGMA cache_size = -16000");
    wal_tend(db->handle, &store->wal_pages);
    bool ok = db_ok(db, error);
    yield_writer(store);
    if (!ok || version == FORMAT_VERSION) return ok;
    ok = format_read(store_begin(store, true), &version, error);
    if (ok) format_migrate(db, version, FORMAT_VERSION);
    return store_end(store, ok, error);
}

static bool open_file(Store *store, const char *path, StoreUse use, Error *error) {
    int32_t version = 0;
    if (use < STORE_CREATE && access(path, F_OK) != 0)
        return error_set(error, ERROR_NOT_FOUND,
                         "there is no such database; record a match with `debrief run`, or give --db");
    if (!db_open(&store->writer, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error)) return false;
    store->path = memory_copy_text(sqlite3_db_filename(store->writer.handle, "main"));
    if (!*store->path) return error_set(error, ERROR_INVALID, "the database must be a file");
    if (!format_read(&store->writer, &version, error)) return false;
    if (use == STORE_READ && !version) return error_set(error, ERROR_BAD_FILE, "the file is empty");
    if (use == STORE_READ && version == FORMAT_VERSION) return true;
    return open_lock_file(store, use, error) && prepare_writer(store, version, error);
}

Store *store_open(const char *path, StoreUse use, bool sync_full, Error *error) {
    Store *store = memory_alloc(1, sizeof *store);
    *store = (Store){
        .lock_file = -1, .sync_full = sync_full, .turnstile = TURNSTILE_OPEN, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (open_file(store, path, use, error)) return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (!store) return;
    for (int32_t i = 0; i < store->spare_readers.count; i++) free_reader(store->spare_readers.items[i]);
    db_close(&store->writer);
    if (store->lock_file >= 0) close(store->lock_file);
    free(store->spare_readers.items);
    free(store->leftovers.items);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}
