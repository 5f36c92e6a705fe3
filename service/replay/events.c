#include "replay/event_parts.h"

#include <errno.h>
#include <stdlib.h>

const EventView event_views[] = {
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
    {.name = "effects", KEY_NONE, .seq = "seq"},
    {.name = "players", KEY_NONE, .seq = "player"},
    {.name = "bot_nodes", KEY_NONE, .seq = "player, graph, parent_node, position, node"},
    {.name = "node_coverage", KEY_NONE, .seq = "player, graph, node"},
    {.name = "all_bot_nodes", KEY_NONE, .seq = "player, bot_tick, graph, parent_node, position, node"},
    {.name = "all_node_coverage", KEY_NONE, .seq = "player, bot_tick, graph, node"},
    {.name = "seat_bots", KEY_NONE, .seq = "player, bot_tick"},
    {.name = "match_spans", KEY_NONE, .seq = "from_tick"},
};

const int32_t event_view_count = COUNT_OF(event_views);

const char *const event_key_columns[KEY_NONE] = {"seq", "command_id", "action_id", "decision_id"};

enum { MOST_FILTERS = 32, WINDOW_PAGES = 8 };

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
    for (filter->view = event_views; filter->view < event_views + COUNT_OF(event_views); filter->view++) {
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

bool event_view_is_read(Db *db, const EventView *view, const EventFilter *filter) {
    return is_read(db, view, filter, NULL);
}

bool event_filter_check(Db *db, const EventFilter *filter, Error *error) {
    if (filter->view && filter->viewer && !filter->view->is_for_players)
        return error_set(error, ERROR_FORBIDDEN, "the view %s is not open to a player", filter->view->name);
    if (filter->view && filter->view->key == KEY_NONE && (filter->from || filter->to != INT32_MAX))
        return error_set(error, ERROR_INVALID, "the view %s takes no `from` or `to`", filter->view->name);
    Suggestion nearest = {0};
    for (const EventView *view = event_views; view < event_views + COUNT_OF(event_views); view++)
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

/* Column names have been checked against the view's. */
Query *event_view_select(Db *db, int64_t match, const EventView *view, const char *columns, const EventFilter *filter,
                         const char *rest) {
    Text sql = {0};
    text_format(&sql, "SELECT %s FROM %s WHERE match_id = %lld", columns, view->name, (long long)match);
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

typedef struct Page {
    Db *db;
    int64_t match;
    const EventFilter *filter;
    EventVisitor *visit;
    void *context;
    int64_t count, cursor;
    bool is_full;
} Page;

static bool has_enough(const Page *page) {
    const Text *text = page->filter->page;
    return page->count >= page->filter->limit || (text && text->length >= PAGE_BYTES);
}

static void visit_window(Page *page, EventFetcher *fetcher, const EventKeys *keys, int32_t last_tick) {
    for (int32_t i = 0; i < keys->count && keys->items[i].tick <= last_tick; i++) {
        EventKey key = keys->items[i];
        const EventRow *row = key.tick >= page->filter->from ? event_fetch(fetcher, key) : NULL;
        if (!row) continue;
        if ((page->is_full = has_enough(page))) return;
        do {
            page->count++;
            page->visit(page->context, row, page->cursor = key.seq);
        } while (event_fetch_more(fetcher, key));
    }
}

/* All that a window's keys depend on. A span changes when its action ends, and may then pass another filter. */
static Text question_of(const EventFilter *filter, const Tape *tape) {
    Text question = {0};
    bool may_change = filter->view && filter->view->key == KEY_ACTION && !filter->view->is_log && filter->columns.count;
    text_format(&question, "%lld %d %d %s", (long long)tape->match, may_change ? tape->last_tick : 0, filter->viewer,
                filter->view ? filter->view->name : "");
    for (int32_t i = 0; i < filter->columns.count; i++)
        text_format(&question, "%c%s%c%s", 0, filter->columns.items[i].column, 0, filter->columns.items[i].value);
    return question;
}

/* To open a window costs as much as the state is large. So a reader who has come far gets a long one, which is kept
 * for the pages that follow. */
static void read_windows(Page *page, Tape *tape) {
    const EventFilter *filter = page->filter;
    int32_t last_tick = MIN_OF(filter->to, tape->last_tick);
    int64_t seqs = filter->cache ? MAX_OF(WINDOW_PAGES * filter->limit, filter->after) : filter->limit;
    Text question = question_of(filter, tape);
    EventFetcher fetcher = {tape, filter};
    EventWindow window = {.last_seq = filter->after, .whole_tick = -1};
    while (window.whole_tick < last_tick && !page->is_full && !page->db->error.code) {
        bool was_kept = filter->cache && event_cache_advance(filter->cache, &question, &window, filter->limit + 1);
        int32_t first_tick = MAX_OF(filter->from, window.whole_tick + 1);
        if (!was_kept && !event_window_advance(&window, tape, filter, first_tick, last_tick, seqs)) break;
        visit_window(page, &fetcher, &window.keys, last_tick);
        if (page->is_full && filter->cache && !was_kept) event_cache_keep(filter->cache, &question, &window);
        seqs = 4 * MIN_OF(seqs, MOST_WINDOW_SEQS);
    }
    event_fetcher_close(&fetcher);
    free(window.keys.items);
    text_free(&question);
}

/* The cursor of a view that has no seq counts its rows. */
static void read_table(Page *page) {
    const EventView *view = page->filter->view;
    char rest[128];
    snprintf(rest, sizeof rest, " ORDER BY %s LIMIT -1 OFFSET %lld", view->seq, (long long)page->cursor);
    Query *rows = event_view_select(page->db, page->match, view, "*", page->filter, rest);
    for (; db_next(page->db, rows) && !(page->is_full = has_enough(page)); page->count++)
        page->visit(page->context, &(EventRow){view, rows}, ++page->cursor);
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

static void write_item(void *writer, const EventRow *row, int64_t cursor __attribute__((unused))) {
    event_write(row, writer, NULL);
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
