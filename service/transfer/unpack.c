#include "transfer/unpack.h"

#include "replay/events.h"
#include "sql/rows.h"
#include "sql/vtable.h"
#include "store/bulk.h"
#include "store/columns.h"
#include "store/nameless.h"

#include <stdlib.h>

typedef struct Unpacking {
    Db *source, target;
    const int64_t *matches;
    int32_t count;
} Unpacking;

/* ANY keeps a number a number in SQLite, and is text to DuckDB, which refuses a column that mixes the two. */
static const char *const declared[] = {[COLUMN_INTEGER] = "INTEGER",
                                       [COLUMN_REAL] = "REAL",
                                       [COLUMN_NAME] = "TEXT",
                                       [COLUMN_TEXT] = "TEXT",
                                       [COLUMN_ANY] = "ANY"};

/* A function declares its columns. A view cannot, where they are expressions. */
static const char *type_of(Query *rows, int column, bool is_function) {
    const char *own = is_function ? sqlite3_column_decltype(rows, column) : NULL;
    return !own ? declared[column_type(sqlite3_column_name(rows, column))] : !strcmp(own, "INT") ? "INTEGER" : own;
}

static void create_table(Db *target, const char *table, Query *rows, bool is_function) {
    Text sql = {0};
    text_format(&sql, "CREATE TABLE %s (", table);
    for (int column = 0; column < sqlite3_column_count(rows); column++)
        text_format(&sql, "%s\"%s\" %s", column ? ", " : "", sqlite3_column_name(rows, column),
                    type_of(rows, column, is_function));
    text_add_byte(&sql, ')');
    db_script(target, sql.bytes);
    text_free(&sql);
}

/* The query's one parameter is the match, which is its first column too. It frees the text. */
static void copy_table(Unpacking *unpacking, const char *table, Text *sql, bool is_function) {
    Db *source = unpacking->source, *target = &unpacking->target;
    Query *rows = db_prepare(source, sql->bytes);
    text_free(sql);
    if (!rows) return;
    create_table(target, table, rows, is_function);
    for (int32_t i = 0; i < unpacking->count && !target->error.code; i++) {
        db_check(source, sqlite3_bind_int64(rows, 1, unpacking->matches[i]));
        bulk_append(target, unpacking->matches[i], table, source, rows);
    }
    sqlite3_finalize(rows);
}

static void copy_view(Unpacking *unpacking, const char *view, const char *order, bool has_steps) {
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = ?1 ORDER BY %s%s", view, order, has_steps ? ", step" : "");
    copy_table(unpacking, view, &sql, false);
}

static void copy_function(Unpacking *unpacking, const char *function, int32_t every) {
    Text sql = {0};
    text_format(&sql,
                "WITH RECURSIVE sample (tick) AS (SELECT 0 UNION ALL SELECT tick + %1$d FROM sample"
                " WHERE tick + %1$d <= (SELECT tick FROM match_row WHERE match_id = ?1))"
                " SELECT f.* FROM sample CROSS JOIN %2$s(?1, sample.tick) f",
                every, function);
    copy_table(unpacking, function, &sql, true);
}

bool unpack_matches(Db *source, const int64_t *matches, int32_t count, int32_t every, const char *path, Error *error) {
    Unpacking unpacking = {source, .matches = matches, .count = count};
    Db *target = &unpacking.target;
    char *uri = nameless_uri(path);
    bool opens = db_open(target, uri, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, error);
    free(uri);
    if (!opens) return false;
    char head[128];
    snprintf(head, sizeof head, "PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = %d", UNPACK_APPLICATION_ID);
    db_script(target, head);
    db_check(source, vtable_register(source->handle));
    copy_view(&unpacking, "matches", "match_id", false);
    for (const EventView *view = event_views; view < event_views + event_view_count; view++)
        copy_view(&unpacking, view->name, view->seq, event_view_has_steps(view));
    for (const TableFunction *function = table_functions; function->name; function++)
        if (!function->follows_unit) copy_function(&unpacking, function->name, every);
    db_script(target, "COMMIT");
    bool ok = db_ok(source, error) && db_ok(target, error);
    db_close(target);
    return ok;
}
