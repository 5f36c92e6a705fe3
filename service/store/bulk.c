#include "store/bulk.h"

#include "base/clock.h"
#include "store/tape.h"

#include <stdlib.h>

enum { TRANSACTION_US = 10000, ROWS_BETWEEN_CLOCKS = 64 };

const MatchTable match_tables[] = {
    {"player_row", "player", "0"},
    {"bot_node_row", "player", "0"},
    {"name_row", "code", "1"},
    {"input_row", "input_id", "1"},
    {"tape_row", "first_tick", "last_tick <= ?2"},
    {"unit_row", "unit_id", "born_tick <= ?2"},
    {"unit_event_row", "seq", "seq <= ?3"},
    {"command_row", "command_id", "seq <= ?3"},
    {"command_unit_row", "command_id",
     "command_id <= (SELECT max(command_id) FROM command_row WHERE match_id = ?1 AND seq <= ?3)"},
    {"blob_event_row", "seq", "seq <= ?3"},
    {"action_row", "action_id", "action_id <= ?4"},
    {"action_mark_row", "seq", "seq <= ?3"},
    {"decision_row", "decision_id", "seq <= ?3"},
    {"path_row", "path_id", "1"},
    {"path_step_row", "path_id", "1"},
    {0},
};

bool bulk_copy(Store *store, int64_t to, const char *table, Db *source, Query *rows, Error *error) {
    int columns = sqlite3_column_count(rows);
    Text sql = {0};
    text_format(&sql, "INSERT INTO %s VALUES (?", table);
    for (int i = 1; i < columns; i++) text_add_string(&sql, ", ?");
    text_add_byte(&sql, ')');
    bool ok = true;
    for (bool more = db_next(source, rows); ok && more;) {
        Db *db = store_begin(store, false);
        Query *insert = db_query(db, sql.bytes, "l", to);
        int64_t deadline = clock_now_us() + TRANSACTION_US;
        for (int32_t count = 1; more && !db->error.code && (count % ROWS_BETWEEN_CLOCKS || clock_now_us() < deadline);
             count++) {
            for (int i = 1; i < columns; i++)
                db_check(db, sqlite3_bind_value(insert, i + 1, sqlite3_column_value(rows, i)));
            db_next(db, insert);
            more = db_next(source, rows);
        }
        ok = store_end(store, true, error);
    }
    text_free(&sql);
    return ok && db_ok(source, error);
}

bool bulk_publish(Store *store, int64_t match, Error *error) {
    db_run(store_begin(store, true), "UPDATE match_row SET hidden = 0 WHERE match_id = ?", "l", match);
    if (!store_end(store, true, error)) return false;
    store_unclaim(store, match);
    return true;
}

/* Deletes the rows with the lowest keys. False once there are none. */
static bool delete_some(Db *db, const MatchTable *table, int64_t match) {
    Text sql = {0};
    text_format(&sql,
                "DELETE FROM %1$s WHERE match_id = ?1 AND %2$s <= (SELECT max(%2$s) FROM"
                " (SELECT %2$s FROM %1$s WHERE match_id = ?1 ORDER BY %2$s LIMIT 500))",
                table->name, table->key);
    bool any = db_run(db, sql.bytes, "l", match) > 0;
    text_free(&sql);
    return any;
}

static bool remove_hidden(Store *store, int64_t match, Error *error) {
    bool ok = true;
    for (const MatchTable *table = match_tables; ok && table->name;) {
        Db *db = store_begin(store, false);
        for (int64_t deadline = clock_now_us() + TRANSACTION_US; table->name && clock_now_us() < deadline;)
            table += !delete_some(db, table, match);
        if (!table->name) {
            db_run(db, "DELETE FROM match_row WHERE match_id = ?", "l", match);
            db_run(db,
                   "DELETE FROM document_row WHERE hash NOT IN (SELECT setup_hash FROM match_row"
                   " UNION SELECT rules_hash FROM match_row UNION SELECT map_hash FROM match_row"
                   " UNION SELECT bot_hash FROM player_row WHERE bot_hash NOT NULL)",
                   "");
        }
        ok = store_end(store, true, error);
    }
    return ok;
}

bool bulk_delete(Store *store, int64_t match, Error *error) {
    if (!store_claim(store, match)) return match_not_found(match, error);
    bool found = db_run(store_begin(store, true), "UPDATE match_row SET hidden = 1 WHERE match_id = ?", "l", match);
    bool ok = store_end(store, true, error) && (found || match_not_found(match, error));
    Error left_to_sweep;
    if (ok) remove_hidden(store, match, &left_to_sweep);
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
        ok = ok && remove_hidden(store, abandoned.items[i], error);
        store_unclaim(store, abandoned.items[i]);
    }
    free(abandoned.items);
    return ok;
}
