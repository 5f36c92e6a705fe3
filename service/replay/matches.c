#include "replay/matches.h"

#include "store/tape.h"

_Static_assert(DEATHS_SUSPECT == 2 && DEATHS_GUILTY == 3, "MATCH_COLUMNS names them");

#define MATCH_COLUMNS                                                                                                \
    "SELECT fog, match_id AS id, uid, name, label, status, tick, hash, winner, end_reason, seed, rules, rules_hash," \
    " map, map_hash, clock, speed, parent_match_id, fork_tick, engine, created_at,"                                  \
    " (SELECT CASE deaths WHEN 2 THEN 'service_died' WHEN 3 THEN 'killed_service' END FROM match_row"                \
    " WHERE match_id = m.match_id) AS pause_reason FROM matches m "

bool match_exists(Db *db, int64_t match, Error *error) {
    bool found = db_int(db, "SELECT 1 FROM match_row WHERE match_id = ? AND NOT hidden", "l", match);
    return db_ok(db, error) && (found || match_not_found(match, error));
}

/* Steps to the next row of a page, which holds at least one. Afterwards, `next` is the cursor if a row was left out. */
typedef struct Pager {
    Query *rows;
    int id_column;
    int64_t room, next;
    size_t most_bytes;
} Pager;

static bool pager_next(Pager *pager, Db *db, const Writer *writer) {
    if (!db_next(db, pager->rows)) {
        pager->next = 0;
        return false;
    }
    if (!pager->room-- || (pager->next && writer->text->length >= pager->most_bytes)) return false;
    pager->next = sqlite3_column_int64(pager->rows, pager->id_column);
    return true;
}

static void write_row(Db *db, Query *row, Writer *writer) {
    writer_object(writer, NULL);
    for (int column = 1; column < sqlite3_column_count(row); column++)
        query_write_cell(row, column, writer, sqlite3_column_name(row, column));
    writer_bool(writer, "fog", query_int32(row, 0));
    writer_array(writer, "players");
    Query *players = db_query(
        db, "SELECT player AS id, name, bot, bot_hash, team FROM player_row WHERE match_id = ? ORDER BY player", "l",
        (int64_t)sqlite3_column_int64(row, 1));
    while (db_next(db, players)) {
        writer_object(writer, NULL);
        for (int column = 0; column < 4; column++)
            query_write_cell(players, column, writer, sqlite3_column_name(players, column));
        if (query_int32(players, 4)) writer_int(writer, "team", query_int32(players, 4));
        writer_end(writer);
    }
    writer_end(writer);
    writer_end(writer);
}

bool match_write(Db *db, int64_t match, Writer *writer, Error *error) {
    Query *row = db_query(db, MATCH_COLUMNS "WHERE match_id = ?", "l", match);
    if (!db_next(db, row)) return db_ok(db, error) && match_not_found(match, error);
    write_row(db, row, writer);
    sqlite3_reset(row);
    return db_ok(db, error);
}

void matches_write(Db *db, const MatchFilter *filter, Writer *writer) {
    Query *rows =
        db_query(db,
                 MATCH_COLUMNS "WHERE match_id > ?1 AND (?2 IS NULL OR status = ?2) AND (?3 IS NULL OR label = ?3)"
                               " ORDER BY match_id",
                 "lss", filter->after, filter->status, filter->label);
    Pager pager = {rows, 1, filter->limit, .most_bytes = filter->limit == INT64_MAX ? SIZE_MAX : PAGE_BYTES};
    writer_object(writer, NULL);
    writer_array(writer, "matches");
    while (pager_next(&pager, db, writer)) write_row(db, rows, writer);
    writer_end(writer);
    writer_int_or_null(writer, "next", pager.next);
    writer_end(writer);
}

/* The stored body and note pass through json(), which refuses what is not JSON. */
void inputs_write(Db *db, int64_t match, const InputFilter *filter, Writer *writer) {
    Query *rows =
        db_query(db,
                 "SELECT input_id AS id, tick, player, key, received_at, json(body) AS body, json(note) AS note"
                 " FROM input_row WHERE match_id = ?1 AND input_id > ?2 AND ?3 IN (0, player)"
                 " AND (NOT ?4 OR tick > (SELECT tick FROM match_row WHERE match_id = ?1)) ORDER BY input_id",
                 "llii", match, filter->after, filter->player, filter->pending);
    Pager pager = {rows, 0, filter->limit, .most_bytes = PAGE_BYTES};
    writer_object(writer, NULL);
    writer_array(writer, "inputs");
    while (pager_next(&pager, db, writer)) {
        writer_object(writer, NULL);
        for (int column = 0; column < 5; column++)
            query_write_cell(rows, column, writer, sqlite3_column_name(rows, column));
        writer_raw(writer, "body", query_text(rows, 5));
        writer_raw(writer, "note", query_text(rows, 6));
        writer_end(writer);
    }
    writer_end(writer);
    writer_int_or_null(writer, "next", pager.next);
    writer_end(writer);
}
