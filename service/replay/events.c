/* Actions, commands and decisions are keyed by their ids, not by seq. So a page is read in windows
 * of ticks, and the tape says which ids each window can hold. */
#include "replay/events.h"

#include "store/tape.h"

#include <errno.h>
#include <stdlib.h>

static const EventView views[] = {
    {"commands", KEY_COMMAND, EVENT_COMMAND, "seq", "tick", true, .is_for_players = true},
    {"blob_events", KEY_SEQ, EVENT_BLOB, "seq", "tick", true, .is_for_players = true},
    {"action_events", KEY_ACTION, EVENT_ACTION, "seq", "tick", true, .is_for_players = true},
    {"unit_events", KEY_SEQ, EVENT_UNIT, "seq", "tick", true, .is_for_players = true},
    {"decisions", KEY_DECISION, EVENT_DECISION, "seq", "tick", true},
    {"action_spans", KEY_ACTION, EVENT_ACTION, "push_seq", "pushed_tick", false, .is_for_players = true},
    {"decision_steps", KEY_DECISION, EVENT_DECISION, "seq", "tick", false},
    {.name = "command_units", KEY_NONE, .seq = "command_id, unit_id"},
    {.name = "inputs", KEY_NONE, .seq = "input_id", .is_for_players = true},
    {.name = "units", KEY_NONE, .seq = "unit_id", .is_for_players = true},
    {.name = "players", KEY_NONE, .seq = "player"},
    {.name = "bot_nodes", KEY_NONE, .seq = "player, graph, parent_node, position, node"},
    {.name = "node_coverage", KEY_NONE, .seq = "player, graph, node"},
    {.name = "all_bot_nodes", KEY_NONE, .seq = "player, bot_tick, graph, parent_node, position, node"},
    {.name = "all_node_coverage", KEY_NONE, .seq = "player, bot_tick, graph, node"},
    {.name = "seat_bots", KEY_NONE, .seq = "player, bot_tick"},
    {.name = "match_spans", KEY_NONE, .seq = "from_tick"},
};

enum { MOST_ARMS = 2 * COUNT_OF(views), FIRST_WINDOW_TICKS = 64, MOST_FILTERS = 32 };

static bool set_number(const char *name, const char *text, int64_t low, int64_t high, int64_t *value, Error *error) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (*text && !*end && !errno && *value >= low && *value <= high) return true;
    return error_set(error, ERROR_BAD_QUERY, "%s must be a whole number from %lld to %lld", name, (long long)low,
                     (long long)high);
}

bool event_filter_set(EventFilter *filter, const char *name, const char *value, Error *error) {
    int64_t tick;
    if (!strcmp(name, "after")) return set_number(name, value, 0, INT64_MAX / 2, &filter->after, error);
    if (!strcmp(name, "limit")) return set_number(name, value, 1, MOST_EVENTS_IN_PAGE, &filter->limit, error);
    if (!strcmp(name, "from") || !strcmp(name, "to")) {
        if (!set_number(name, value, 0, INT32_MAX, &tick, error)) return false;
        *(name[0] == 'f' ? &filter->from : &filter->to) = (int32_t)tick;
        return true;
    }
    if (strcmp(name, "view") != 0) {
        VEC_PUSH(&filter->columns, (ColumnFilter){name, value});
        return filter->columns.count <= MOST_FILTERS ||
               error_set(error, ERROR_LIMIT, "give at most %d filters", MOST_FILTERS);
    }
    Suggestion suggestion = {.typed = value};
    for (filter->view = views; filter->view < views + COUNT_OF(views); filter->view++) {
        if (!strcmp(filter->view->name, value)) return true;
        suggestion_offer(&suggestion, filter->view->name);
    }
    filter->view = NULL;
    return error_unknown(error, ERROR_UNKNOWN_NAME, "view", &suggestion);
}

/* The first filter whose column the view lacks; NULL if it has them all. Its columns are offered to `nearest`. */
static const ColumnFilter *missing_column(Db *db, const EventView *view, const EventFilter *filter,
                                          Suggestion *nearest) {
    char sql[64];
    snprintf(sql, sizeof sql, "SELECT * FROM %s", view->name);
    Query *shape = filter->columns.count ? db_query(db, sql, "") : NULL;
    for (int32_t i = 0; shape && i < filter->columns.count; i++) {
        const ColumnFilter *wanted = &filter->columns.items[i];
        int column = 0, count = sqlite3_column_count(shape);
        while (column < count && strcmp(sqlite3_column_name(shape, column), wanted->column) != 0) column++;
        if (column < count) continue;
        if (nearest && !nearest->typed) nearest->typed = wanted->column;
        for (column = 0; nearest && column < count; column++)
            suggestion_offer(nearest, sqlite3_column_name(shape, column));
        return wanted;
    }
    return NULL;
}

static bool is_read(Db *db, const EventView *view, const EventFilter *filter, Suggestion *nearest) {
    if (filter->viewer && !view->is_for_players) return false;
    return (filter->view ? view == filter->view : view->is_log) && !missing_column(db, view, filter, nearest);
}

bool event_filter_check(Db *db, const EventFilter *filter, Error *error) {
    if (filter->view && filter->viewer && !filter->view->is_for_players)
        return error_set(error, ERROR_FORBIDDEN, "the view %s is not open to a player", filter->view->name);
    if (filter->view && filter->view->key == KEY_NONE && (filter->from || filter->to != INT32_MAX))
        return error_set(error, ERROR_INVALID, "the view %s takes no `from` or `to`", filter->view->name);
    Suggestion nearest = {0};
    for (const EventView *view = views; view < views + COUNT_OF(views); view++)
        if (is_read(db, view, filter, &nearest)) return db_ok(db, error);
    if (nearest.edits) return error_unknown(error, ERROR_UNKNOWN_FIELD, "column", &nearest);
    return error_set(error, ERROR_UNKNOWN_FIELD,
                     "no one view has all of these columns; name a `view`, and filter on its own");
}

static void bind_typed(Query *query, int at, const char *value) {
    char *end;
    double number = strtod(value, &end);
    if (*value && !*end && strchr("-.0123456789", *value))
        sqlite3_bind_double(query, at, number);
    else if (!strcmp(value, "true") || !strcmp(value, "false"))
        sqlite3_bind_int(query, at, *value == 't');
    else if (strcmp(value, "null") != 0)
        sqlite3_bind_text(query, at, value, -1, SQLITE_STATIC);
}

/* `rest` is more conditions, and the order. Column names have been checked against the view's. */
static Query *select_from(Db *db, int64_t match, const EventView *view, const EventFilter *filter, const char *rest) {
    Text sql = {0};
    text_format(&sql, "SELECT * FROM %s WHERE match_id = %lld", view->name, (long long)match);
    if (filter->viewer) text_format(&sql, " AND player = %d", filter->viewer);
    for (int32_t i = 0; i < filter->columns.count; i++)
        text_format(&sql, " AND \"%s\" IS ?", filter->columns.items[i].column);
    text_add_string(&sql, rest);
    Query *query = db_prepare(db, sql.bytes);
    for (int32_t i = 0; query && i < filter->columns.count; i++)
        bind_typed(query, i + 1, filter->columns.items[i].value);
    text_free(&sql);
    return query;
}

/* How far the ids had got at the end of a tick. */
typedef struct Edge {
    int32_t tick;
    int64_t ids[KEY_NONE];
    Text open_actions; /* as ", 3, 7" */
} Edge;

/* Where the tape cannot say, the edge is as wide as it could be. That costs time, and no rows. */
static void find_edge(Tape *tape, int32_t tick, bool is_upper, Edge *edge) {
    Error ignored;
    const State *state =
        tick >= 0 && !(is_upper && tick == tape->last_tick) ? tape_seek_unchecked(tape, tick, &ignored) : NULL;
    edge->tick = tick;
    text_truncate(&edge->open_actions, 0);
    for (int key = 0; key < KEY_NONE; key++) edge->ids[key] = is_upper ? INT64_MAX : 0;
    if (!state) return;
    const Globals *globals = state_globals(state, 1);
    edge->ids[KEY_SEQ] = tape->decoder.seq;
    edge->ids[KEY_COMMAND] = globals->last_command;
    edge->ids[KEY_ACTION] = globals->last_action;
    edge->ids[KEY_DECISION] = globals->last_decision;
    if (!is_upper)
        EACH_ROW (const Frame, frame, state, TABLE_FRAMES) text_format(&edge->open_actions, ", %d", frame->id);
}

typedef struct Arm {
    const EventView *view;
    Query *query;
    int seq_column;
    bool has_row;
} Arm;

typedef struct Page {
    Db *db;
    int64_t match;
    const EventFilter *filter;
    EventVisitor *visit;
    void *context;
    int64_t count, cursor;
    bool is_full;
    Arm arms[MOST_ARMS];
    int arm_count;
} Page;

static bool has_enough(const Page *page) {
    const Text *text = page->filter->page;
    return page->count >= page->filter->limit || (text && text->length >= PAGE_BYTES);
}

static void add_arm(Page *page, const EventView *view, const Edge *low, const Edge *high, bool of_open_actions) {
    static const char *const keys[KEY_NONE] = {"seq", "command_id", "action_id", "decision_id"};
    Text rest = {0};
    text_format(&rest, " AND %s BETWEEN %d AND %d AND %s > %lld AND %s <= %lld", view->tick, low->tick + 1, high->tick,
                view->seq, (long long)MAX_OF(page->cursor, low->ids[KEY_SEQ]), view->seq,
                (long long)high->ids[KEY_SEQ]);
    if (of_open_actions)
        text_format(&rest, " AND action_id IN (0%s)", low->open_actions.bytes);
    else if (view->key != KEY_SEQ)
        text_format(&rest, " AND %s BETWEEN %lld AND %lld", keys[view->key], (long long)low->ids[view->key] + 1,
                    (long long)high->ids[view->key]);
    text_format(&rest, " ORDER BY %s%s", view->key == KEY_ACTION ? view->seq : keys[view->key],
                view->key == KEY_DECISION && !view->is_log ? ", step" : "");
    Arm *arm = &page->arms[page->arm_count++];
    *arm = (Arm){.view = view, .query = select_from(page->db, page->match, view, page->filter, rest.bytes)};
    text_free(&rest);
    while (arm->query && strcmp(sqlite3_column_name(arm->query, arm->seq_column), view->seq) != 0) arm->seq_column++;
    arm->has_row = db_next(page->db, arm->query);
}

static int64_t arm_seq(const Arm *arm) {
    return sqlite3_column_int64(arm->query, arm->seq_column);
}

static void merge_arms(Page *page) {
    for (;;) {
        Arm *first = NULL;
        for (Arm *arm = page->arms; arm < page->arms + page->arm_count; arm++)
            if (arm->has_row && (!first || arm_seq(arm) < arm_seq(first))) first = arm;
        if (!first || (page->is_full = has_enough(page) && arm_seq(first) != page->cursor)) break;
        page->count++;
        page->visit(page->context, first->view, first->query, page->cursor = arm_seq(first));
        first->has_row = db_next(page->db, first->query);
    }
    while (page->arm_count) sqlite3_finalize(page->arms[--page->arm_count].query);
}

static void read_windows(Page *page, Tape *tape) {
    const EventFilter *filter = page->filter;
    int32_t last = MIN_OF(filter->to, tape->last_tick);
    int64_t first = db_int(page->db,
                           "SELECT first_tick + 1 FROM tape_row WHERE match_id = ? AND first_tick >= ? AND last_seq > ?"
                           " ORDER BY first_tick LIMIT 1",
                           "lil", page->match, filter->from - CHUNK_MOST_TICKS, filter->after) -
                    1;
    Edge low = {0}, high = {.tick = first < 0 ? last : (int32_t)MAX_OF(first, filter->from) - 1};
    for (int64_t span = FIRST_WINDOW_TICKS; high.tick < last && !page->is_full && !page->db->error.code; span *= 4) {
        find_edge(tape, high.tick, false, &low);
        find_edge(tape, (int32_t)MIN_OF(low.tick + span, last), true, &high);
        for (const EventView *view = views; view < views + COUNT_OF(views); view++) {
            if (!is_read(page->db, view, filter, NULL)) continue;
            add_arm(page, view, &low, &high, false);
            if (view->key == KEY_ACTION && low.open_actions.length) add_arm(page, view, &low, &high, true);
        }
        merge_arms(page);
    }
    text_free(&low.open_actions);
    text_free(&high.open_actions);
}

/* The cursor of a view that has no seq counts its rows. */
static void read_table(Page *page) {
    const EventView *view = page->filter->view;
    char rest[128];
    snprintf(rest, sizeof rest, " ORDER BY %s LIMIT -1 OFFSET %lld", view->seq, (long long)page->cursor);
    Query *rows = select_from(page->db, page->match, view, page->filter, rest);
    for (; db_next(page->db, rows) && !(page->is_full = has_enough(page)); page->count++)
        page->visit(page->context, view, rows, ++page->cursor);
    sqlite3_finalize(rows);
}

bool events_each(Db *db, int64_t match, const EventFilter *filter, EventVisitor *visit, void *context, int64_t *next,
                 Error *error) {
    Page page = {
        .db = db, .match = match, .filter = filter, .visit = visit, .context = context, .cursor = filter->after};
    Tape tape;
    bool ok = tape_open(&tape, db, match, error) && event_filter_check(db, filter, error);
    if (ok && filter->view && filter->view->key == KEY_NONE)
        read_table(&page);
    else if (ok)
        read_windows(&page, &tape);
    tape_close(&tape);
    *next = page.is_full ? page.cursor : 0;
    return ok && db_ok(db, error);
}

void event_write(const EventView *view, Query *row, Writer *writer, const char *key) {
    writer_object(writer, key);
    writer_string(writer, "view", view->name);
    query_write_members(row, writer);
    writer_end(writer);
}

static void write_item(void *writer, const EventView *view, Query *row, int64_t cursor __attribute__((unused))) {
    event_write(view, row, writer, NULL);
}

bool events_write(Db *db, int64_t match, const EventFilter *filter, Writer *writer, Error *error) {
    int64_t next;
    writer_object(writer, NULL);
    writer_array(writer, "events");
    bool ok = events_each(db, match, filter, write_item, writer, &next, error);
    writer_end(writer);
    writer_int_or_null(writer, "next", next);
    writer_end(writer);
    return ok;
}
