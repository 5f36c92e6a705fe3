/* A SQLite connection that keeps its statements and its first fault.
 *
 * After a fault every call does nothing and every query has no rows, so a caller works straight
 * through and asks once, with db_ok. Statements are reset at their last row, or by db_rest. */
#pragma once

#include "base/writer.h"
#include "debrief/memory.h"

/* In the loadable extension, the calls go through the host's table. */
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3

enum { BUSY_TIMEOUT_MS = 5000 };

typedef sqlite3_stmt Query;

typedef struct KeptQuery {
    uint64_t hash;
    Query *query;
} KeptQuery;

/* `(Db){.handle = h}` wraps a connection that someone else opened; end with db_forget. */
typedef struct Db {
    sqlite3 *handle;
    VEC(KeptQuery) kept;
    Error error; /* its code is ERROR_NONE while all is well */
} Db;

/* `flags` are those of sqlite3_open_v2. On failure the Db is closed. */
bool db_open(Db *db, const char *path, int flags, Error *error);
void db_close(Db *db);
void db_forget(Db *db);

/* The database's file, as SQLite has it open. To open and close it in any other way would drop SQLite's locks. */
sqlite3_file *db_file(sqlite3 *handle);

/* Copies the fault out, if there is one. */
bool db_ok(const Db *db, Error *error);

/* Takes a result code as the fault, unless it is SQLITE_OK. */
void db_check(Db *db, int result);

/* Resets every kept statement, and forgets the fault. */
void db_rest(Db *db);

/* `types` has a letter for each parameter: i int, l int64_t, s string or NULL, b bytes and a size_t.
 * Strings and bytes are not copied. One text of SQL can have only one query under way. */
Query *db_query(Db *db, const char *sql, const char *types, ...);
bool db_next(Db *db, Query *query);

/* Runs a statement to its end, and gives how many rows it changed. */
int64_t db_run(Db *db, const char *sql, const char *types, ...);

/* The first column of the first row; 0 or NULL if there is none. The caller frees the text. */
int64_t db_int(Db *db, const char *sql, const char *types, ...);
char *db_text(Db *db, const char *sql, const char *types, ...);

/* For SQL that is put together at run time, and not kept. The caller finalizes it. */
Query *db_prepare(Db *db, const char *sql);

/* Runs several statements that take no parameters. */
void db_script(Db *db, const char *sql);

static inline int32_t query_int32(Query *query, int column) {
    return sqlite3_column_int(query, column);
}

static inline const char *query_text(Query *query, int column) {
    return (const char *)sqlite3_column_text(query, column);
}

/* Writes one cell as JSON, or all the cells of the row in hand as members named after their columns. */
void query_write_cell(Query *query, int column, Writer *writer, const char *key);
void query_write_members(Query *query, Writer *writer);
