#include "store/db.h"

#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

void db_check(Db *db, int result) {
    if (result == SQLITE_OK || db->error.code) return;
    /* SQLite reports a quota, or a lack of room that shows only at a sync, as any other I/O error.
     * sqlite3_system_errno misses those of a COMMIT, so the cause is taken from errno itself. */
    int primary = result & 0xFF, cause = primary == SQLITE_IOERR ? errno : 0;
    bool is_full = primary == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    ErrorCode code = is_full                     ? ERROR_DISK_FULL
                     : primary == SQLITE_CORRUPT ? ERROR_DAMAGED
                     : primary == SQLITE_NOTADB  ? ERROR_BAD_FILE
                                                 : ERROR_STORAGE;
    bool is_latest = (sqlite3_errcode(db->handle) & 0xFF) == primary;
    error_format(&db->error, code, "SQLite says: %s", is_latest ? sqlite3_errmsg(db->handle) : sqlite3_errstr(result));
    char text[128];
    if (cause) error_prefix(&db->error, "%s; ", strerror_r(cause, text, sizeof text));
}

bool db_ok(const Db *db, Error *error) {
    if (db->error.code) *error = db->error;
    return !db->error.code;
}

bool db_open(Db *db, const char *path, int flags, Error *error) {
    *db = (Db){0};
    db_check(db, sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (!db_ok(db, error)) {
        db_close(db);
        return false;
    }
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return true;
}

void db_forget(Db *db) {
    for (int32_t i = 0; i < db->kept.count; i++) sqlite3_finalize(db->kept.items[i].query);
    free(db->kept.items);
    *db = (Db){0};
}

void db_close(Db *db) {
    sqlite3 *handle = db->handle;
    db_forget(db);
    sqlite3_close(handle);
}

sqlite3_file *db_file(sqlite3 *handle) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

void db_rest(Db *db) {
    for (int32_t i = 0; i < db->kept.count; i++)
        if (sqlite3_stmt_busy(db->kept.items[i].query)) sqlite3_reset(db->kept.items[i].query);
    db->error.code = ERROR_NONE;
}

Query *db_prepare(Db *db, const char *sql) {
    Query *query = NULL;
    if (!db->error.code) db_check(db, sqlite3_prepare_v2(db->handle, sql, -1, &query, NULL));
    return query;
}

void db_script(Db *db, const char *sql) {
    if (!db->error.code) db_check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static Query *kept_query(Db *db, const char *sql) {
    uint64_t hash = XXH3_64bits(sql, strlen(sql));
    for (int32_t i = 0; i < db->kept.count; i++)
        if (db->kept.items[i].hash == hash) return db->kept.items[i].query;
    Query *query = db_prepare(db, sql);
    if (query) VEC_PUSH(&db->kept, (KeptQuery){hash, query});
    return query;
}

static Query *bound_query(Db *db, const char *sql, const char *types, va_list values) {
    Query *query = db->error.code ? NULL : kept_query(db, sql);
    sqlite3_reset(query);
    for (int at = 1; query && types[at - 1]; at++) {
        char type = types[at - 1];
        if (type == 'i') db_check(db, sqlite3_bind_int(query, at, va_arg(values, int)));
        if (type == 'l') db_check(db, sqlite3_bind_int64(query, at, va_arg(values, int64_t)));
        if (type == 's') db_check(db, sqlite3_bind_text(query, at, va_arg(values, const char *), -1, SQLITE_STATIC));
        if (type != 'b') continue;
        const void *bytes = va_arg(values, const void *);
        db_check(db, sqlite3_bind_blob64(query, at, bytes, va_arg(values, size_t), SQLITE_STATIC));
    }
    return query;
}

#define BIND_ARGUMENTS(query)                           \
    va_list values;                                     \
    va_start(values, types);                            \
    Query *query = bound_query(db, sql, types, values); \
    va_end(values)

Query *db_query(Db *db, const char *sql, const char *types, ...) {
    BIND_ARGUMENTS(query);
    return query;
}

bool db_next(Db *db, Query *query) {
    int result = db->error.code ? SQLITE_DONE : sqlite3_step(query);
    if (result == SQLITE_ROW) return true;
    if (result != SQLITE_DONE) db_check(db, result);
    sqlite3_reset(query);
    return false;
}

int64_t db_run(Db *db, const char *sql, const char *types, ...) {
    BIND_ARGUMENTS(query);
    while (db_next(db, query)) continue;
    return db->error.code ? 0 : sqlite3_changes(db->handle);
}

int64_t db_int(Db *db, const char *sql, const char *types, ...) {
    BIND_ARGUMENTS(query);
    int64_t value = db_next(db, query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    return value;
}

char *db_text(Db *db, const char *sql, const char *types, ...) {
    BIND_ARGUMENTS(query);
    char *text = db_next(db, query) && query_text(query, 0) ? memory_copy_text(query_text(query, 0)) : NULL;
    sqlite3_reset(query);
    return text;
}

void query_write_cell(Query *query, int column, Writer *writer, const char *key) {
    sqlite3_value *cell = sqlite3_column_value(query, column);
    switch (sqlite3_value_type(cell)) {
    case SQLITE_NULL: writer_null(writer, key); break;
    case SQLITE_INTEGER: writer_int(writer, key, sqlite3_value_int64(cell)); break;
    case SQLITE_FLOAT: writer_real(writer, key, sqlite3_value_double(cell)); break;
    default: writer_string(writer, key, (const char *)sqlite3_value_text(cell));
    }
}

void query_write_members(Query *query, Writer *writer) {
    for (int column = 0, count = sqlite3_column_count(query); column < count; column++)
        query_write_cell(query, column, writer, sqlite3_column_name(query, column));
}
