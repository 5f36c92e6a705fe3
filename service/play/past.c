#include "play/past.h"

#include "store/outside.h"

#define ZERO(column, type) ", " #column " = 0"
#define CLEAR(CELLS) "UPDATE action_row SET player = player" CELLS(ZERO) " WHERE match_id = ? AND action_id = ?"

Query *past_rows(const Tape *tape, const MatchTable *table, const char *condition) {
    const State *state = tape->decoder.state;
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = ?1 AND (%s) AND ?4 NOT NULL ORDER BY %s", table->name,
                condition, table->key);
    Query *rows = db_query(tape->db, sql.bytes, "lili", tape->match, state_tick(state), tape->decoder.seq,
                           state_globals(state, 1)->last_action);
    text_free(&sql);
    return rows;
}

void past_trim(Db *db, int64_t match, const Tape *tape) {
    const State *state = tape->decoder.state;
    db_run(db, "UPDATE unit_row SET died_tick = NULL WHERE match_id = ? AND died_tick > ?", "li", match,
           state_tick(state));
    EACH_ROW (const Frame, frame, state, TABLE_FRAMES) {
        db_run(db, CLEAR(POPPED_CELLS), "li", match, frame->id);
        if (!frame->started) db_run(db, CLEAR(PUSHED_CELLS), "li", match, frame->id);
    }
    db_run(db, "UPDATE path_row SET runs = 0 WHERE match_id = ?", "l", match);
    Query *runs = db_query(
        tape->db, "SELECT path_id, count(*) FROM decision_row WHERE match_id = ? AND decision_id <= ? GROUP BY 1", "li",
        tape->match, outside_last_decision(tape->db, tape->match, state));
    while (db_next(tape->db, runs))
        db_run(db, "UPDATE path_row SET runs = ?3 WHERE match_id = ?1 AND path_id = ?2", "lii", match,
               query_int32(runs, 0), query_int32(runs, 1));
}
