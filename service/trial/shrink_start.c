#include "trial/shrink_parts.h"

/* A memory that was written longer ago than this is taken as given. */
enum { MOST_RECALLED_TICKS = 2000 };

/* The task that the unit is running at the failure, or else the last that it ended. One that runs alongside the body
 * comes last, unless the failure is an event of such a one. */
static Query *find_task(Shrink *shrink) {
    return db_query(
        shrink->record.db,
        "SELECT pushed_tick, iif(pop_seq AND popped_tick <= ?3, popped_tick, ?3), c.tick, c.input_id OR "
        "c.decision_id, c.decision_id"
        " FROM action_row a LEFT JOIN command_row c ON c.match_id = ?1 AND c.command_id = a.command_id"
        " WHERE a.match_id = ?1 AND unit_id = ?2 AND push_seq AND pushed_tick <= ?3 AND (NOT "
        "parent_action_id OR push_reason = ?4)"
        " ORDER BY (channel = ?5) != EXISTS (SELECT 1 FROM action_row WHERE match_id = ?1 AND action_id = ?6"
        " AND channel = ?5), 2 DESC, pop_seq AND popped_tick <= ?3, push_seq DESC LIMIT 1",
        "liiiii", shrink->record.match, shrink->found.unit, shrink->tick, WORD_DEALT, WORD_AUX, shrink->event.action);
}

/* A decision may only have carried out what an earlier one had settled: the latest to write a memory that it tested. */
static int32_t find_settling(Shrink *shrink, int32_t decision, int32_t tick) {
    return (int32_t)db_int(
        shrink->record.db,
        "SELECT coalesce(max(w.tick), ?5) FROM decision_steps r JOIN decision_steps w ON w.match_id = ?1 AND w.player "
        "= r.player"
        " AND w.decision_id < ?2 AND w.tick > ?3 AND w.wrote GLOB '@*' AND w.passed AND instr(r.condition, w.wrote)"
        " WHERE r.match_id = ?1 AND r.decision_id = ?2 AND r.kind = 'condition' AND r.passed"
        " AND w.tick > coalesce((SELECT born_tick FROM unit_row WHERE match_id = ?1 AND unit_id = ?4), 0)",
        "liiii", shrink->record.match, decision, tick - MOST_RECALLED_TICKS, shrink->found.unit, tick);
}

static int32_t find_cause(Shrink *shrink) {
    Db *db = shrink->record.db;
    const Happening *event = &shrink->event;
    if (event->tick && (event->kind == EVENT_COMMAND || event->kind == EVENT_DECISION))
        return find_settling(shrink, event->decision, event->tick);
    Query *task = find_task(shrink);
    if (!db_next(db, task)) return shrink->found.tick - SHRINK_LEAD_TICKS;
    int32_t began = query_int32(task, 0), ended = query_int32(task, 1), ordered = query_int32(task, 2),
            decision = query_int32(task, 4);
    bool is_reflex = sqlite3_column_type(task, 2) == SQLITE_NULL, is_chosen = query_int32(task, 3);
    sqlite3_reset(task);
    if (is_reflex) return began;
    if (!is_chosen) return MIN_OF(ended, shrink->found.tick) - SHRINK_LEAD_TICKS;
    return find_settling(shrink, decision, ordered);
}

static int32_t find_birth(const Shrink *shrink) {
    return (int32_t)db_int(shrink->record.db, "SELECT born_tick FROM unit_row WHERE match_id = ? AND unit_id = ?", "li",
                           shrink->record.match, shrink->found.unit);
}

bool shrink_is_of_birth(const Shrink *shrink) {
    return shrink->found.unit && shrink->tick && shrink->tick == find_birth(shrink);
}

/* When the making of the unit was ordered. */
static int32_t find_making(const Shrink *shrink) {
    return (int32_t)db_int(
        shrink->record.db,
        "SELECT coalesce(min(c.tick), ?3) FROM unit_event_row e JOIN action_row a ON a.match_id = ?1 AND a.unit_id = "
        "e.other_id"
        " AND a.popped_tick = ?3 JOIN command_row c ON c.match_id = ?1 AND c.command_id = a.command_id"
        " WHERE e.match_id = ?1 AND e.unit_id = ?2 AND e.event = ?4",
        "liii", shrink->record.match, shrink->found.unit, shrink->tick, WORD_BORN);
}

/* A unit keeps its id only if it is there at the start. Nor can the start be under other rules than the failure. */
int32_t shrink_choose_start(Shrink *shrink) {
    Record *record = &shrink->record;
    int32_t start = shrink_is_of_birth(shrink)
                        ? find_making(shrink) - 1
                        : MAX_OF(MIN_OF(find_cause(shrink), shrink->found.tick) - 1, find_birth(shrink));
    int32_t span =
        (int32_t)db_int(record->db, "SELECT max(from_tick) FROM span_row WHERE match_id = ? AND from_tick <= ?", "li",
                        record->match, shrink->tick);
    return MAX_OF(MAX_OF(start, span - 1), 0);
}
