/* Actions, commands and decisions are keyed by their ids, not by seq. So rows are found in windows of ticks, and the
 * tape says which ids each window can hold. */
#include "replay/event_parts.h"
#include "store/outside.h"

#include <stdlib.h>

/* How far the ids had got at the end of a tick. */
typedef struct Edge {
    int32_t tick;
    int64_t ids[KEY_NONE];
    Text open_actions; /* as ", 3, 7" */
} Edge;

/* Where the tape cannot say, the edge is as wide as it could be. That costs time, and no rows. */
static Edge find_edge(Tape *tape, int32_t tick, bool is_upper) {
    Error ignored;
    const State *state =
        tick >= 0 && !(is_upper && tick == tape->last_tick) ? tape_seek_unchecked(tape, tick, &ignored) : NULL;
    Edge edge = {.tick = state ? tick : is_upper ? tape->last_tick : -1};
    for (int key = 0; key < KEY_NONE; key++) edge.ids[key] = is_upper ? INT64_MAX : 0;
    if (!state) return edge;
    const Globals *globals = state_globals(state, 1);
    edge.ids[KEY_SEQ] = tape->decoder.seq;
    edge.ids[KEY_COMMAND] = globals->last_command;
    edge.ids[KEY_ACTION] = globals->last_action;
    edge.ids[KEY_DECISION] = outside_last_decision(tape->db, tape->match, state);
    if (!is_upper)
        EACH_ROW (const Frame, frame, state, TABLE_FRAMES) text_format(&edge.open_actions, ", %d", frame->id);
    return edge;
}

typedef struct Search {
    EventWindow *window;
    Tape *tape;
    const EventFilter *filter;
    Edge low, high;
} Search;

/* Steps are found by their decisions, and filtered as they are fetched. */
static void find_keys(const Search *search, const EventView *view, bool of_open_actions) {
    const Edge *low = &search->low, *high = &search->high;
    EventWindow *window = search->window;
    const char *key = event_key_columns[view->key];
    Text columns = {0}, rest = {0};
    text_format(&columns, "%s, %s, %s, %s", view->seq, view->tick, key,
                view->key == KEY_ACTION && view->is_log ? "(event = 'push') + 2 * (event = 'pop')" : "0");
    text_format(&rest, " AND %s BETWEEN %d AND %d AND %s > %lld AND %s <= %lld", view->tick, low->tick + 1, high->tick,
                view->seq, (long long)window->after, view->seq, (long long)window->last_seq);
    if (of_open_actions)
        text_format(&rest, " AND action_id IN (0%s)", low->open_actions.bytes);
    else if (view->key != KEY_SEQ)
        text_format(&rest, " AND %s BETWEEN %lld AND %lld", key, (long long)low->ids[view->key] + 1,
                    (long long)high->ids[view->key]);
    bool is_steps = event_view_has_steps(view);
    Query *rows = event_view_select(search->tape->db, search->tape->match, is_steps ? &(EventView){"decisions"} : view,
                                    columns.bytes, is_steps ? &EVENT_FILTER_ANY : search->filter, rest.bytes);
    while (db_next(search->tape->db, rows))
        VEC_PUSH(&window->keys, (EventKey){sqlite3_column_int64(rows, 0), query_int32(rows, 1), query_int32(rows, 2),
                                           (uint8_t)(view - event_views), (uint8_t)query_int32(rows, 3)});
    sqlite3_finalize(rows);
    text_free(&columns);
    text_free(&rest);
}

static int compare_seqs(const void *a, const void *b) {
    int64_t left = ((const EventKey *)a)->seq, right = ((const EventKey *)b)->seq;
    return (left > right) - (left < right);
}

/* The first row of tape that goes past a seq, among those that may hold the tick or a later one. */
static Query *tape_row_past(Tape *tape, int32_t tick, int64_t seq) {
    Query *row = db_query(tape->db,
                          "SELECT first_tick, last_tick FROM tape_row WHERE match_id = ? AND first_tick >= ?"
                          " AND last_seq > ? ORDER BY first_tick LIMIT 1",
                          "lil", tape->match, tick - CHUNK_MOST_TICKS, seq);
    return db_next(tape->db, row) ? row : NULL;
}

/* A window ends with a row of tape, so that the next need not pass over the start of one; but a busy row is cut. */
static void choose_end(Search *search, int32_t last_tick, int64_t seqs) {
    EventWindow *window = search->window;
    Query *row = tape_row_past(search->tape, search->low.tick + 1, window->after + MIN_OF(seqs, MOST_WINDOW_SEQS / 2));
    int32_t tick = row ? MIN_OF(MAX_OF(query_int32(row, 1), search->low.tick + 1), last_tick) : last_tick;
    search->high = find_edge(search->tape, tick, true);
    int64_t end = MIN_OF(search->high.ids[KEY_SEQ], db_int(search->tape->db,
                                                           "SELECT last_seq FROM tape_row WHERE match_id = ?"
                                                           " ORDER BY first_tick DESC LIMIT 1",
                                                           "l", search->tape->match));
    window->last_seq = MIN_OF(MAX_OF(end, window->after), window->after + MOST_WINDOW_SEQS);
    window->whole_tick = window->last_seq < end ? search->low.tick : search->high.tick;
}

bool event_window_advance(EventWindow *window, Tape *tape, const EventFilter *filter, int32_t first_tick,
                          int32_t last_tick, int64_t seqs) {
    Query *row = tape_row_past(tape, first_tick, window->last_seq);
    if (!row || (first_tick = MAX_OF(first_tick, query_int32(row, 0))) > last_tick) return false;
    Search search = {window, tape, filter, find_edge(tape, first_tick - 1, false)};
    window->after = MAX_OF(window->last_seq, search.low.ids[KEY_SEQ]);
    window->keys.count = 0;
    choose_end(&search, last_tick, seqs);
    for (const EventView *view = event_views; view < event_views + LOG_AND_SPAN_VIEWS; view++) {
        if (!event_view_is_read(tape->db, view, filter)) continue;
        find_keys(&search, view, false);
        if (view->key == KEY_ACTION && search.low.open_actions.length) find_keys(&search, view, true);
    }
    if (window->keys.count) qsort(window->keys.items, (size_t)window->keys.count, sizeof(EventKey), compare_seqs);
    text_free(&search.low.open_actions);
    return true;
}
