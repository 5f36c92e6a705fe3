#include "store/store.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/turnstile.h"
#include "store/format.h"
#include "store/lockout.h"
#include "store/read_pool.h"
#include "store/reader.h"
#include "store/room.h"
#include "store/wal.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Bytes of the lock file. A hidden match's is BYTE_MATCHES plus its id. */
enum { BYTE_WRITE, BYTE_SERVE, BYTE_MATCHES };

enum { READER_POLL_US = 2000 };

struct Store {
    char *path;
    int lock_file;      /* -1 if it is only read */
    int64_t written_ns; /* when the file was last written, as of its opening */
    bool sync_full, is_syncing;

    Turnstile turnstile;
    Db writer;
    int wal_pages;
    Lockout lockout;
    Room room;
    bool is_removing;

    ReadPool readers;

    pthread_mutex_t mutex; /* of the leftovers */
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
    room_begin(&store->room);
    begin(store, durable && store->sync_full);
    store->is_removing = false;
    return db;
}

Db *store_begin_removal(Store *store, bool durable) {
    Db *db = store_begin(store, durable);
    store->is_removing = true;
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
    if (wal_empty(db->handle) == SQLITE_OK) return;
    char sql[64];
    begin(store, false);
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d; COMMIT", (int)db_int(db, "PRAGMA user_version", ""));
    db_script(db, sql);
    roll_back(db);
}

bool store_end(Store *store, bool ok, Error *error) {
    Db *db = &store->writer;
    if (ok) room_make(&store->room, store->is_removing);
    bool commits = ok && !db->error.code;
    if (commits) db_run(db, "COMMIT", "");
    if (db->error.code == ERROR_DISK_FULL) store->room.is_short = true;
    ok = db_ok(db, error) && ok;
    roll_back(db);
    if (commits && !ok) erase_failed_commit(store);
    room_end(&store->room);
    yield_writer(store);
    return ok;
}

bool store_script(Store *store, const char *sql, Error *error) {
    Db *db = take_writer(store);
    room_begin(&store->room);
    db_script(db, sql);
    if (db->error.code == ERROR_DISK_FULL) store->room.is_short = true;
    bool ok = db_ok(db, error);
    room_end(&store->room);
    yield_writer(store);
    return ok;
}

bool store_empty_wal(Store *store, Error *error) {
    for (int64_t deadline = clock_now_us() + BUSY_TIMEOUT_MS * 1000L;; usleep(READER_POLL_US)) {
        Db *db = take_writer(store);
        int result = wal_empty(db->handle);
        db_check(db, result);
        bool ok = db_ok(db, error);
        yield_writer(store);
        if (result != SQLITE_BUSY) return ok;
        if (clock_now_us() > deadline)
            return error_set(error, ERROR_STORAGE, "a long read keeps the space in use; try again when it has ended");
    }
}

bool store_retry_removal(Store *store, int32_t *most, const Error *error) {
    Error lesser;
    if (error->code != ERROR_DISK_FULL || *most == 1) return false;
    *most = MAX_OF(*most / 8, 1);
    return store_empty_wal(store, &lesser);
}

bool store_is_full(Store *store) {
    if (!room_seems_short(&store->room)) return false;
    take_writer(store);
    bool is_full = room_is_used_up(&store->room);
    yield_writer(store);
    return is_full;
}

Db *store_read(Store *store, Error *error) {
    return read_pool_take(&store->readers, error);
}

bool store_release(Store *store, Db *db, bool ok, Error *error) {
    return read_pool_return(&store->readers, db, error) && ok;
}

static bool open_lock_file(Store *store, StoreUse use, Error *error) {
    Text path = {0};
    text_format(&path, "%s-lock", store->path);
    store->lock_file = open(path.bytes, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    text_free(&path);
    store->room = (Room){store->path, store->lock_file, &store->writer, .is_short = true /* until it is tried */};
    if (store->lock_file < 0) return file_error(error, "open the lock file beside the database");
    if (use != STORE_SERVE || lock_byte(store, F_OFD_SETLK, F_WRLCK, BYTE_SERVE)) return true;
    return error_set(error, ERROR_BUSY, "another process is serving this database; stop it, or give another --db");
}

/* Another process may have migrated the file since its format was first read. */
static bool prepare_writer(Store *store, int32_t version, Error *error) {
    if (!db_open(&store->writer, store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error)) return false;
    /* Small pages, since a commit of one tick changes a little of several and logs each whole. */
    bool ok = (version || store_script(store, "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL", error)) &&
              store_script(store,
                           "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF;"
                           "PRAGMA journal_size_limit = 33554432; PRAGMA cache_size = -16000; PRAGMA user_version",
                           error);
    wal_tend(store->writer.handle, &store->wal_pages);
    if (!ok || version == FORMAT_VERSION) return ok;
    ok = format_read(store_begin(store, true), &version, error);
    if (ok) format_migrate(&store->writer, version, FORMAT_VERSION);
    return store_end(store, ok, error);
}

/* A file is read before anything is made beside it, since it may be another program's. */
static bool look_at_file(Store *store, const char *path, StoreUse use, int32_t *version, Error *error) {
    Db db;
    if (use < STORE_CREATE && access(path, F_OK) != 0)
        return errno != ENOENT
                   ? file_error(error, "open the database")
                   : error_set(error, ERROR_NOT_FOUND,
                               "there is no such database; record a match with `debrief run`, or give --db");
    if (!db_open(&db, path, use == STORE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                 error))
        return false;
    store->path = memory_copy_text(sqlite3_db_filename(db.handle, "main"));
    store->written_ns = wal_written_ns(store->path);
    bool ok = (*store->path || error_set(error, ERROR_INVALID, "the database must be a file")) &&
              (use == STORE_READ || reader_could_write(db.handle) ||
               error_set(error, ERROR_SYSTEM, "you may read the database, but not write to it or to its folder"));
    /* A journal is of a first write that was cut short, and only a writer can undo that. */
    if (use == STORE_READ || !file_stat_beside(store->path, "-journal", &(struct stat){0})) reader_adopt(db.handle);
    ok = ok && format_read(&db, version, error);
    db_close(&db);
    return ok;
}

static bool open_file(Store *store, const char *path, StoreUse use, Error *error) {
    int32_t version = 0;
    if (!look_at_file(store, path, use, &version, error)) return false;
    store->readers = (ReadPool){PTHREAD_MUTEX_INITIALIZER, store->path, .has_writer = use != STORE_READ};
    if (use == STORE_READ) return version || error_set(error, ERROR_BAD_FILE, "the file is empty");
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

/* The room that the WAL and its index took is free only now. */
static void save_room(Store *store) {
    if (lock_byte(store, F_OFD_SETLK, F_WRLCK, BYTE_WRITE)) room_save(&store->room);
}

void store_close(Store *store) {
    if (!store) return;
    read_pool_close(&store->readers);
    db_close(&store->writer);
    if (store->lock_file >= 0) save_room(store);
    if (store->lock_file >= 0) close(store->lock_file);
    if (store->lock_file < 0 && store->path) wal_finish(store->path, store->written_ns);
    free(store->leftovers.items);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}
