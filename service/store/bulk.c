#include "store/bulk.h"

#include "base/clock.h"
#include "store/tape.h"

#include <stdlib.h>

enum { ROWS_IN_AN_INSERT = 32, BYTES_IN_AN_INSERT = 1 << 20 };
enum { TRANSACTION_US = 10000, ROWS_IN_A_DELETE = 500, MOST_ROWS_REMOVED = 1 << 15 };

Query *bulk_rows(Db *db, const MatchTable *table, int64_t match) {
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = ? ORDER BY %s", table->name, table->key);
    Query *rows = db_query(db, sql.bytes, "l", match);
    text_free(&sql);
    return rows;
}

/* Its parameters are the match, the other cells of each row, and last how many of the rows count. */
static Query *inserter(Db *db, const char *table, int columns, int rows) {
    Text sql = {0};
    text_format(&sql, "INSERT INTO %s SELECT * FROM (VALUES ", table);
    for (int row = 0; row < rows; row++) {
        text_add_string(&sql, row ? ", (?1" : "(?1");
        for (int i = 1; i < columns; i++) text_add_string(&sql, ", ?");
        text_add_byte(&sql, ')');
    }
    text_add_string(&sql, ") LIMIT ?");
    Query *insert = db_query(db, sql.bytes, "");
    text_free(&sql);
    return insert;
}

/* Gives the cell's size if it is text or a blob. */
static int64_t bind_copy(Db *db, Query *insert, int at, sqlite3_value *cell) {
    db_check(db, sqlite3_bind_value(insert, at, cell));
    int type = sqlite3_value_type(cell);
    return type == SQLITE_TEXT || type == SQLITE_BLOB ? sqlite3_value_bytes(cell) : 0;
}

/* Copies rows, many to a statement, until the deadline. `rows` has its first in hand. False once there are no more. */
static bool copy_until(int64_t deadline_us, Db *db, int64_t to, const char *table, Db *source, Query *rows) {
    int columns = sqlite3_column_count(rows);
    Query *insert = inserter(db, table, columns, ROWS_IN_AN_INSERT);
    bool more = true;
    while (more && !db->error.code) {
        int count = 0, at = 0;
        int64_t bytes = 0;
        db_check(db, sqlite3_bind_int64(insert, ++at, to));
        for (; more && count < ROWS_IN_AN_INSERT && bytes < BYTES_IN_AN_INSERT; count++, more = db_next(source, rows))
            for (int i = 1; i < columns; i++) bytes += bind_copy(db, insert, ++at, sqlite3_column_value(rows, i));
        db_check(db, sqlite3_bind_int(insert, sqlite3_bind_parameter_count(insert), count));
        db_next(db, insert);
        if (insert && bytes >= BYTES_IN_AN_INSERT) sqlite3_clear_bindings(insert);
        if (clock_now_us() >= deadline_us) break;
    }
    if (insert) sqlite3_clear_bindings(insert);
    return more;
}

void bulk_append(Db *db, int64_t to, const char *table, Db *source, Query *rows) {
    if (db_next(source, rows)) copy_until(INT64_MAX, db, to, table, source, rows);
}

static void copy_documents(Db *db, int64_t to, Db *source, int64_t match) {
    Query *documents = db_query(
        source,
        "SELECT hash, body FROM match_document_row JOIN document_row USING (hash) WHERE match_id = ? ORDER BY hash",
        "l", match);
    while (db_next(source, documents)) {
        const char *hash = query_text(documents, 0);
        db_run(db, "INSERT OR IGNORE INTO document_row (hash, body) VALUES (?, ?)", "ss", hash,
               query_text(documents, 1));
        db_run(db, "INSERT INTO match_document_row (match_id, hash) VALUES (?, ?)", "ls", to, hash);
    }
}

int64_t bulk_copy_head(Db *db, Db *source, int64_t match) {
    Query *row = db_query(source, "SELECT * FROM match_row WHERE match_id = ?", "l", match);
    Query *insert = inserter(db, "match_row", sqlite3_column_count(row), 1);
    while (db_next(source, row) && !db->error.code) {
        db_check(db, sqlite3_clear_bindings(insert));
        db_check(db, sqlite3_bind_int(insert, sqlite3_bind_parameter_count(insert), 1));
        for (int i = 1; i < sqlite3_column_count(row); i++)
            if (!strcmp(sqlite3_column_name(row, i), "hidden"))
                db_check(db, sqlite3_bind_int(insert, i + 1, 1));
            else if (strcmp(sqlite3_column_name(row, i), "parent_match_id") != 0)
                db_check(db, sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i)));
        db_next(db, insert);
    }
    int64_t copy = sqlite3_last_insert_rowid(db->handle);
    copy_documents(db, copy, source, match);
    return copy;
}

bool bulk_copy(Store *store, int64_t to, const char *table, Db *source, Query *rows, Error *error) {
    bool ok = true;
    for (bool more = db_next(source, rows); ok && more;) {
        Db *db = store_begin(store, false);
        more = copy_until(clock_now_us() + TRANSACTION_US, db, to, table, source, rows);
        ok = store_end(store, true, error);
    }
    return ok && db_ok(source, error);
}

bool bulk_publish(Store *store, int64_t match, Error *error) {
    db_run(store_begin(store, true), "UPDATE match_row SET hidden = 0 WHERE match_id = ?", "l", match);
    if (!store_end(store, true, error)) return false;
    store_unclaim(store, match);
    return true;
}

/* Deletes about `most` rows, those with the lowest keys, and gives how many. */
static int64_t delete_some(Db *db, const MatchTable *table, int64_t match, int64_t most) {
    Text sql = {0};
    text_format(&sql,
                "DELETE FROM %1$s WHERE match_id = ?1 AND %2$s <= (SELECT max(%2$s) FROM"
                " (SELECT %2$s FROM %1$s WHERE match_id = ?1 ORDER BY %2$s LIMIT ?2))",
                table->name, table->key);
    int64_t count = db_run(db, sql.bytes, "ll", match, MIN_OF(most, ROWS_IN_A_DELETE));
    text_free(&sql);
    return count;
}

static void release_documents(Db *db, int64_t match) {
    db_run(db,
           "DELETE FROM document_row WHERE hash IN (SELECT hash FROM match_document_row WHERE match_id = ?1)"
           " AND NOT EXISTS (SELECT 1 FROM match_document_row WHERE hash = document_row.hash AND match_id != ?1)",
           "l", match);
    db_run(db, "DELETE FROM match_document_row WHERE match_id = ?", "l", match);
}

/* One transaction's share, from `table` on. Gives the table to go on with. */
static const MatchTable *remove_some(Db *db, const MatchTable *table, int64_t match, int64_t most) {
    release_documents(db, match);
    for (int64_t deadline = clock_now_us() + TRANSACTION_US; table->name && most > 0 && clock_now_us() < deadline;) {
        int64_t count = delete_some(db, table, match, most);
        most -= count;
        table += !count;
    }
    if (!table->name) db_run(db, "DELETE FROM match_row WHERE match_id = ?", "l", match);
    return table;
}

/* Leaves a match that is not hidden as it is. */
static bool remove_hidden(Store *store, int64_t match) {
    Error left_to_tidy;
    int32_t most = MOST_ROWS_REMOVED;
    for (const MatchTable *table = match_tables; table->name;) {
        Db *db = store_begin_removal(store, false);
        if (!db_int(db, "SELECT hidden FROM match_row WHERE match_id = ?", "l", match) && !db->error.code)
            return store_end(store, true, &left_to_tidy);
        const MatchTable *next = remove_some(db, table, match, most);
        if (store_end(store, true, &left_to_tidy)) {
            table = next;
        } else if (!store_retry_removal(store, &most, &left_to_tidy)) {
            store_put_leftover(store, match);
            return false;
        }
    }
    return true;
}

void bulk_tidy(Store *store) {
    for (int64_t match; (match = store_take_leftover(store)) && remove_hidden(store, match);) continue;
}

bool bulk_delete(Store *store, int64_t match, Error *error) {
    if (!store_claim(store, match)) return match_not_found(match, error);
    bool found = db_run(store_begin_removal(store, true), "UPDATE match_row SET hidden = ? WHERE match_id = ?", "il",
                        HIDDEN_FOR_GOOD, match);
    bool ok = store_end(store, true, error) && (found || match_not_found(match, error));
    remove_hidden(store, match);
    store_unclaim(store, match);
    return ok;
}

/* A match is claimed in the transaction that makes it, and let go of after the one that shows it.
 * So one that is hidden and unclaimed while this holds the writer has been abandoned. */
bool bulk_sweep(Store *store, Error *error) {
    VEC(int64_t) abandoned = {0};
    Db *db = store_begin(store, false);
    Query *hidden = db_query(db, "SELECT match_id FROM match_row WHERE hidden", "");
    while (db_next(db, hidden))
        if (store_claim(store, sqlite3_column_int64(hidden, 0))) VEC_PUSH(&abandoned, sqlite3_column_int64(hidden, 0));
    bool ok = store_end(store, true, error);
    for (int32_t i = 0; i < abandoned.count; i++) {
        remove_hidden(store, abandoned.items[i]);
        store_unclaim(store, abandoned.items[i]);
    }
    free(abandoned.items);
    return ok;
}
