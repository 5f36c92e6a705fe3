#include "transfer/import_file.h"

#include "base/file.h"
#include "store/format.h"
#include "store/journal.h"
#include "store/nameless.h"
#include "store/reader.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { MIB = 1 << 20, OPERATIONS_BETWEEN_CLOCKS = 20000, PAGES_BETWEEN_CLOCKS = 1024 };

/* What a file counts for until its size is known. */
enum { OPENING_BYTES = 32 << 10 };

/* Where SQLite's header holds the size of a page, and how many there are. */
enum { AT_PAGE_SIZE = 16, AT_PAGE_COUNT = 28, HEADER_BYTES = 32 };

/* Unlike the time of day, it does not depend on how busy the machine is. */
static int64_t processor_time_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool import_file_may_go_on(const ImportFile *file, Error *error) {
    if (file->stop && *file->stop) return error_set(error, ERROR_STOPPING, "stopped; nothing of it was imported");
    return processor_time_us() < file->deadline_us ||
           error_set(error, ERROR_LIMIT, "the file takes longer to check than is allowed for its size");
}

static int must_stop(void *file) {
    Error asked_for_later;
    return !import_file_may_go_on(file, &asked_for_later);
}

static void allow_programs(const Db *db, int allowed) {
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, allowed, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, allowed, NULL);
}

static void guard(ImportFile *file, Db *db) {
    allow_programs(db, false);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_drop_modules(db->handle, (const char *[]){"json_each", NULL});
    sqlite3_progress_handler(db->handle, OPERATIONS_BETWEEN_CLOCKS, must_stop, file);
    db_script(db, "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0; PRAGMA cache_size = -16000");
}

/* SQLite would read zeros for the rest of a last page that is cut. */
static bool is_whole(const Db *db, int64_t size, Error *error) {
    sqlite3_file *file = db_file(db->handle);
    uint8_t header[HEADER_BYTES];
    if (file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, "SQLite format 3", 16) != 0)
        return error_set(error, ERROR_BAD_FILE, size ? "the file is not a database" : "the file is empty");
    int64_t pages = 0, page_size = header[AT_PAGE_SIZE] << 8 | header[AT_PAGE_SIZE + 1] << 16;
    for (int at = AT_PAGE_COUNT; at < HEADER_BYTES; at++) pages = pages << 8 | header[at];
    return size >= pages * page_size ||
           error_set(error, ERROR_BAD_FILE, "the file is cut short: it has %lld of its %lld bytes", (long long)size,
                     (long long)(pages * page_size));
}

static bool open_original(ImportFile *file, Db *db, const char *path, Error *error) {
    struct stat status;
    char *name = stat(path, &status) != 0 ? NULL : status.st_nlink ? realpath(path, NULL) : nameless_uri(path);
    if (!name) return file_error(error, "open the file");
    bool ok = (S_ISREG(status.st_mode) || error_set(error, ERROR_BAD_FILE, "it is not a regular file")) &&
              (status.st_size <= IMPORT_MOST_BYTES || file_too_large(error, "file", IMPORT_MOST_BYTES)) &&
              db_open(db, name, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error) &&
              (file_stat_beside(name, "-wal", &(struct stat){0}) || is_whole(db, status.st_size, error));
    free(name);
    if (!ok) return false;
    reader_adopt(db->handle);
    guard(file, db);
    return true;
}

static bool copy_pages(ImportFile *file, Db *original, Error *error) {
    int64_t size = db_int(original, "PRAGMA page_count", "") * db_int(original, "PRAGMA page_size", "");
    if (size > IMPORT_MOST_BYTES) return file_too_large(error, "file", IMPORT_MOST_BYTES);
    file->deadline_us += file->allowance_us * size / MIB;
    if (!db_ok(original, error) || !db_open(&file->db, "", SQLITE_OPEN_READWRITE, error)) return false;
    guard(file, &file->db);
    sqlite3_backup *backup = sqlite3_backup_init(file->db.handle, "main", original->handle, "main");
    int result = backup ? SQLITE_OK : sqlite3_errcode(file->db.handle);
    while (result == SQLITE_OK && !must_stop(file)) result = sqlite3_backup_step(backup, PAGES_BETWEEN_CLOCKS);
    sqlite3_backup_finish(backup);
    db_check(&file->db, result == SQLITE_DONE ? SQLITE_OK : result);
    return import_file_may_go_on(file, error) && db_ok(&file->db, error);
}

static bool read_format(Db *db, int32_t *version, Error *error) {
    return format_read(db, version, error) &&
           (*version || error_set(error, ERROR_BAD_FILE, "the database is empty, or its -wal file is not beside it"));
}

static bool take_copy(ImportFile *file, const char *path, int32_t *version, Error *error) {
    Db original = {0};
    bool ok = open_original(file, &original, path, error);
    if (ok) db_script(&original, "BEGIN");
    ok = ok && read_format(&original, version, error) && copy_pages(file, &original, error);
    db_close(&original);
    return ok && read_format(&file->db, version, error);
}

/* The tables that ANALYZE makes may be there too. */
static bool check_schema(Db *db, int32_t version, Error *error) {
    static const char sql[] = "SELECT quote(name), printf('%Q %Q %Q', type, tbl_name, sql) FROM sqlite_schema"
                              " WHERE sql IS NOT 'CREATE TABLE sqlite_stat1(tbl,idx,stat)'"
                              " AND sql IS NOT 'CREATE TABLE sqlite_stat4(tbl,idx,neq,nlt,ndlt,sample)' ORDER BY 1";
    Db model;
    if (!db_open(&model, ":memory:", SQLITE_OPEN_READWRITE, error)) return false;
    format_migrate(&model, 0, version);
    Query *found = db_query(db, sql, ""), *expected = db_query(&model, sql, "");
    bool ok = true;
    for (bool has_found = true, has_expected = true; ok && (has_found || has_expected);) {
        has_found = db_next(db, found);
        has_expected = db_next(&model, expected);
        int order = has_found && has_expected ? strcmp(query_text(found, 0), query_text(expected, 0))
                                              : has_expected - has_found;
        if (order || (has_found && strcmp(query_text(found, 1), query_text(expected, 1)) != 0))
            ok = error_set(error, ERROR_BAD_FILE, "its schema is not that of format %d: %.80s is %s", version,
                           query_text(order > 0 ? expected : found, 0),
                           order > 0 ? "missing"
                           : order   ? "no part of it"
                                     : "different");
    }
    ok = db_ok(db, error) && db_ok(&model, error) && ok;
    db_close(&model);
    return ok;
}

static bool check_integrity(Db *db, Error *error) {
    char *verdict = db_text(db, "PRAGMA integrity_check(1)", "");
    bool ok =
        db_ok(db, error) && (!strcmp(verdict, "ok") || error_set(error, ERROR_DAMAGED, "SQLite says: %.200s", verdict));
    free(verdict);
    return ok;
}

/* They are the sender's, and could steer a query into a slow plan. The last statement makes SQLite read them again. */
static void forget_statistics(Db *db) {
    db_script(db, "DROP TABLE IF EXISTS sqlite_stat1; DROP TABLE IF EXISTS sqlite_stat4; ANALYZE sqlite_schema");
}

static bool check_documents(Db *db, Error *error) {
    Query *rows = db_query(db, "SELECT hash, body FROM document_row", "");
    while (db_next(db, rows)) {
        bool is_text = sqlite3_column_type(rows, 0) == SQLITE_TEXT && sqlite3_column_type(rows, 1) == SQLITE_TEXT;
        if (!is_text || strlen(query_text(rows, 1)) != (size_t)sqlite3_column_bytes(rows, 1) ||
            strcmp(document_hash(query_text(rows, 1)).text, query_text(rows, 0)) != 0)
            return error_set(error, ERROR_DAMAGED, "a document does not have the hash that it is filed under");
    }
    return db_ok(db, error);
}

bool import_file_open(ImportFile *file, const char *path, Error *error) {
    Db *db = &file->db;
    int32_t version = 0;
    file->deadline_us = processor_time_us() + file->allowance_us * OPENING_BYTES / MIB;
    if (!take_copy(file, path, &version, error) || !check_schema(db, version, error) || !check_integrity(db, error))
        return false;
    allow_programs(db, true);
    db_script(db, "BEGIN");
    forget_statistics(db);
    format_migrate(db, version, FORMAT_VERSION);
    Query *matches = db_query(db, "SELECT match_id FROM match_row WHERE hidden = 0 ORDER BY match_id", "");
    while (db_next(db, matches)) VEC_PUSH(&file->matches, sqlite3_column_int64(matches, 0));
    return check_documents(db, error);
}

void import_file_close(ImportFile *file) {
    db_close(&file->db);
    free(file->matches.items);
}
