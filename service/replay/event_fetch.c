/* Rows by their keys.
 *
 * A view looks each name up with a subquery, which costs more than all the rest of a row. So the two views that hold
 * nearly all of a battle are read from their tables, and their cells are finished here. A test holds them to the views.
 */
#include "replay/event_parts.h"

/* A key that is so little above the last is likely to be the next row. */
enum { NEAR_KEYS = 8 };

/* What an integer of a table stands for. */
typedef enum CellKind { CELL_ITSELF, CELL_NAME, CELL_UNLESS_ZERO, CELL_THOUSANDTHS } CellKind;

typedef struct EventCell {
    const char *name;
    CellKind kind;
} EventCell;

static const EventCell unit_cells[] = {{"match_id"},
                                       {"seq"},
                                       {"tick"},
                                       {"event", CELL_NAME},
                                       {"unit_id"},
                                       {"other_id", CELL_UNLESS_ZERO},
                                       {"resource", CELL_NAME},
                                       {"amount", CELL_UNLESS_ZERO},
                                       {"detail", CELL_NAME},
                                       {"player"},
                                       {"at_x", CELL_THOUSANDTHS},
                                       {"at_y", CELL_THOUSANDTHS},
                                       {0}};

static const char unit_sql[] =
    "SELECT match_id, seq, tick, event, unit_id, other_id, resource, amount, detail, player, at_x, at_y"
    " FROM unit_event_row LEFT JOIN unit_row USING (match_id, unit_id) WHERE match_id = ? AND seq >= ? ORDER BY seq";

static const EventCell action_cells[] = {{"match_id"},
                                         {"seq"},
                                         {"tick"},
                                         {"event", CELL_NAME},
                                         {"reason", CELL_NAME},
                                         {"action_id"},
                                         {"action", CELL_NAME},
                                         {"level"},
                                         {"player"},
                                         {"family_id", CELL_UNLESS_ZERO},
                                         {"unit_id", CELL_UNLESS_ZERO},
                                         {"channel", CELL_NAME},
                                         {"depth"},
                                         {"parent_action_id", CELL_UNLESS_ZERO},
                                         {"command_id", CELL_UNLESS_ZERO},
                                         {"target_id", CELL_UNLESS_ZERO},
                                         {"x", CELL_THOUSANDTHS},
                                         {"y", CELL_THOUSANDTHS},
                                         {"type", CELL_NAME},
                                         {"amount", CELL_UNLESS_ZERO},
                                         {"failed"},
                                         {0}};

#define WHOSE_ACTION                                                                                              \
    " action_id, action, iif(unit_id, 'unit', iif(family_id, 'family', 'faction')), player, family_id, unit_id, " \
    "channel,"
#define BY_ACTION_ID " FROM action_row WHERE match_id = ? AND action_id >= ? ORDER BY action_id"

static const char *const action_sql[FORM_COUNT] = {
    [FORM_PLAIN] = "SELECT match_id, seq, tick, event, reason," WHOSE_ACTION
                   " k.depth, parent_action_id, k.command_id, k.target_id, k.x, k.y, k.type, k.amount, NULL"
                   " FROM action_mark_row k CROSS JOIN action_row USING (match_id, action_id)"
                   " WHERE match_id = ? AND seq >= ? ORDER BY seq",
    [FORM_PUSH] = "SELECT match_id, push_seq, pushed_tick, 'push', push_reason," WHOSE_ACTION
                  " depth, parent_action_id, command_id, target_id, x, y, type, amount, NULL" BY_ACTION_ID,
    [FORM_POP] = "SELECT match_id, pop_seq, popped_tick, 'pop', pop_reason," WHOSE_ACTION
                 " depth, parent_action_id, iif(pop_command_id, pop_command_id, command_id),"
                 " iif(pop_target_id, pop_target_id, target_id), x, y, type, amount, failed" BY_ACTION_ID,
};

static void write_cell(const EventRow *row, int column, Writer *writer) {
    const EventCell *cell = &row->cells[column];
    sqlite3_value *value = sqlite3_column_value(row->query, column);
    if (sqlite3_value_type(value) != SQLITE_INTEGER) {
        writer_string(writer, cell->name, (const char *)sqlite3_value_text(value));
        return;
    }
    int64_t number = sqlite3_value_int64(value);
    switch (cell->kind) {
    case CELL_ITSELF: writer_int(writer, cell->name, number); break;
    case CELL_NAME: writer_string(writer, cell->name, names_text(row->names, (Name)number)); break;
    case CELL_UNLESS_ZERO: writer_int_or_null(writer, cell->name, number); break;
    case CELL_THOUSANDTHS: writer_fixed(writer, cell->name, number); break;
    }
}

void event_write(const EventRow *row, Writer *writer, const char *key) {
    writer_object(writer, key);
    writer_string(writer, "view", row->view->name);
    if (!row->cells) query_write_members(row->query, writer);
    for (int column = 0; row->cells && row->cells[column].name; column++) write_cell(row, column, writer);
    writer_end(writer);
}

int32_t event_int(const EventRow *row, const char *column) {
    for (int at = 0; at < sqlite3_column_count(row->query); at++) {
        const char *name = row->cells ? row->cells[at].name : sqlite3_column_name(row->query, at);
        if (!strcmp(name, column)) return query_int32(row->query, at);
    }
    return 0;
}

static bool is_by_seq(EventKey key) {
    const EventView *view = &event_views[key.view];
    return view->key == KEY_SEQ || (view->key == KEY_ACTION && view->is_log && key.form == FORM_PLAIN);
}

static void open_cursor(EventFetcher *fetcher, EventCursor *cursor, EventKey key) {
    const EventView *view = &event_views[key.view];
    const char *column = event_key_columns[is_by_seq(key) ? KEY_SEQ : view->key];
    Tape *tape = fetcher->tape;
    bool of_units = view->kind == EVENT_UNIT, of_actions = view->kind == EVENT_ACTION && view->is_log;
    char view_sql[128];
    snprintf(view_sql, sizeof view_sql, "SELECT * FROM %s WHERE match_id = ? AND %s >= ? ORDER BY %s", view->name,
             column, column);
    const char *sql = of_units ? unit_sql : of_actions ? action_sql[key.form] : view_sql;
    Query *query = event_view_has_steps(view) ? event_view_select(tape->db, tape->match, view, "*", fetcher->filter,
                                                                  " AND decision_id = ? ORDER BY step")
                                              : db_query(tape->db, sql, "l", tape->match);
    cursor->row = (EventRow){view, query, of_units ? unit_cells : of_actions ? action_cells : NULL, &tape->names};
    while (query && strcmp(sqlite3_column_name(query, cursor->key_column), column) != 0) cursor->key_column++;
}

static bool steps_to(Db *db, EventCursor *cursor, int64_t key) {
    cursor->key = db_next(db, cursor->row.query) ? sqlite3_column_int64(cursor->row.query, cursor->key_column) : 0;
    return cursor->key == key;
}

const EventRow *event_fetch(EventFetcher *fetcher, EventKey key) {
    EventCursor *cursor = &fetcher->cursors[key.view][key.form];
    Db *db = fetcher->tape->db;
    if (!cursor->row.query) open_cursor(fetcher, cursor, key);
    if (!cursor->row.query) return NULL;
    int64_t wanted = is_by_seq(key) ? key.seq : key.id;
    bool is_near = cursor->key && wanted > cursor->key && wanted - cursor->key <= (is_by_seq(key) ? NEAR_KEYS : 1);
    if (is_near && steps_to(db, cursor, wanted)) return &cursor->row;
    sqlite3_reset(cursor->row.query);
    sqlite3_bind_int64(cursor->row.query, sqlite3_bind_parameter_count(cursor->row.query), wanted);
    return steps_to(db, cursor, wanted) ? &cursor->row : NULL;
}

bool event_fetch_more(EventFetcher *fetcher, EventKey key) {
    return event_view_has_steps(&event_views[key.view]) &&
           steps_to(fetcher->tape->db, &fetcher->cursors[key.view][key.form], key.id);
}

void event_fetcher_close(EventFetcher *fetcher) {
    for (int view = 0; view < LOG_AND_SPAN_VIEWS; view++)
        for (int form = 0; form < FORM_COUNT; form++)
            (event_view_has_steps(&event_views[view]) ? sqlite3_finalize
                                                      : sqlite3_reset)(fetcher->cursors[view][form].row.query);
}
