#include "store/old_format.h"

#include "store/format.h"
#include <stdlib.h>

static int64_t count_columns(Db *db, const char *table) {
    return db_int(db, "SELECT count(*) FROM pragma_table_info(?, 'main')", "s", table);
}

static void write_added_columns(Text *sql, Db *model, const char *table, int64_t old_columns) {
    char *added = db_text(model,
                          "SELECT group_concat(printf('%s AS \"%w\"', coalesce(dflt_value, 'NULL'), name))"
                          " FROM pragma_table_info(?) WHERE cid >= ?",
                          "sl", table, old_columns);
    if (added) text_format(sql, "CREATE TEMP VIEW %1$s AS SELECT *, %2$s FROM main.%1$s;", table, added);
    free(added);
}

/* A view of the file's sees only the file's tables, so every view is made anew. */
static void write_schema(Text *sql, Db *db, Db *model) {
    Query *objects = db_query(
        model, "SELECT type, tbl_name, substr(sql, length('CREATE ') + 1) FROM sqlite_schema WHERE sql NOT NULL", "");
    while (db_next(model, objects)) {
        const char *type = query_text(objects, 0), *table = query_text(objects, 1);
        int64_t old_columns = strcmp(type, "view") != 0 ? count_columns(db, table) : 0;
        if (!old_columns)
            text_format(sql, "CREATE %s %s;", strcmp(type, "index") != 0 ? "TEMP" : "", query_text(objects, 2));
        else if (!strcmp(type, "table"))
            write_added_columns(sql, model, table, old_columns);
    }
}

static void fill_new_tables(Db *db, const char *migration) {
    for (const char *at = migration; (at = strstr(at, "\nINSERT ")); at++) {
        Query *insert = db_prepare(db, at);
        db_next(db, insert);
        sqlite3_finalize(insert);
    }
}

static void disguise(Db *db, int32_t version) {
    Db model;
    Text sql = {0};
    if (!db_open(&model, ":memory:", SQLITE_OPEN_READWRITE, &db->error)) return;
    format_migrate(&model, 0, FORMAT_VERSION);
    write_schema(&sql, db, &model);
    if (db_ok(&model, &db->error)) db_script(db, sql.bytes);
    while (version < FORMAT_VERSION) fill_new_tables(db, format_migration(++version));
    text_free(&sql);
    db_close(&model);
}

void old_format_disguise(Db *db) {
    db_script(db, "BEGIN");
    int32_t version = (int32_t)db_int(db, "PRAGMA user_version", "");
    if (version && version < FORMAT_VERSION) disguise(db, version);
    db_script(db, "COMMIT");
}
