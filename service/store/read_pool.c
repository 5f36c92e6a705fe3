#include "store/read_pool.h"

#include "store/old_format.h"
#include "store/reader.h"

#include <stdlib.h>

enum { MOST_SPARES = 8 };

static void discard(Db *db) {
    db_close(db);
    free(db);
}

static bool connect_to(const ReadPool *pool, Db *db, Error *error) {
    if (pool->has_writer) {
        if (!db_open(db, pool->path, SQLITE_OPEN_READWRITE, error)) return false;
        db_script(db, "PRAGMA query_only = 1");
    } else {
        if (!reader_open(db, pool->path, error)) return false;
        old_format_disguise(db);
    }
    return true;
}

Db *read_pool_take(ReadPool *pool, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    Db *db = pool->spares.count ? pool->spares.items[--pool->spares.count] : NULL;
    pthread_mutex_unlock(&pool->mutex);
    if (!db && !connect_to(pool, db = memory_alloc(1, sizeof *db), error)) {
        free(db);
        return NULL;
    }
    db_run(db, "BEGIN", "");
    return db;
}

bool read_pool_return(ReadPool *pool, Db *db, Error *error) {
    bool is_sound = db_ok(db, error);
    db_rest(db);
    db_run(db, "ROLLBACK", "");
    pthread_mutex_lock(&pool->mutex);
    bool is_kept = is_sound && !db->error.code && pool->spares.count < MOST_SPARES;
    if (is_kept) VEC_PUSH(&pool->spares, db);
    pthread_mutex_unlock(&pool->mutex);
    if (!is_kept) discard(db);
    return is_sound;
}

void read_pool_close(ReadPool *pool) {
    for (int32_t i = 0; i < pool->spares.count; i++) discard(pool->spares.items[i]);
    free(pool->spares.items);
}
