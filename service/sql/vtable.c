#include "sql/vtable.h"

#include "sql/eval_function.h"
#include "sql/right_join.h"
#include "sql/scan.h"

#include <math.h>
#include <stdlib.h>

/* The two arguments are hidden columns. A function's own columns start at COLUMN_OWN. */
enum { COLUMN_FIRST_ARGUMENT, COLUMN_SECOND_ARGUMENT, COLUMN_MATCH, COLUMN_TICK, COLUMN_OWN };

/* A plan has a bit for each value that `filter` gets, in this order. Those after the arguments only narrow the
 * scan: SQLite tests them again. Yet an equality must give no row of another value, which an IN would repeat. */
enum { GIVEN_MATCH, GIVEN_SECOND, GIVEN_UNIT, GIVEN_FROM, GIVEN_TO, GIVEN_TICK, GIVEN_COUNT };
enum { PLAN_ARGUMENTS = 1 << GIVEN_MATCH | 1 << GIVEN_SECOND, PLAN_FOLLOWS_LINKS = 1 << GIVEN_COUNT };

/* A correlated subquery opens a new cursor for each outer row, and only then closes the last. So a
 * closed cursor's scan is kept for the next, while any cursor is open and thus holds the snapshot. */
typedef struct VirtualTable {
    sqlite3_vtab base;
    const TableFunction *function;
    Db db;
    int32_t width, open_cursors;
    VEC(Scan *) spare_scans;
} VirtualTable;

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    Scan *scan;
    int64_t second_argument;
    int32_t first_cell; /* of the row in hand */
} Cursor;

static int table_connect(sqlite3 *handle, void *data, int count __attribute__((unused)),
                         const char *const *words __attribute__((unused)), sqlite3_vtab **out,
                         char **message __attribute__((unused))) {
    const TableFunction *function = data;
    Text schema = {0};
    text_format(&schema,
                "CREATE TABLE x (of_match HIDDEN, %s HIDDEN, match_id INT, tick INT%s,"
                " PRIMARY KEY (match_id, tick, %s)) WITHOUT ROWID",
                function->follows_unit ? "of_unit" : "at_tick", function->columns, function->key);
    int result = sqlite3_declare_vtab(handle, schema.bytes);
    text_free(&schema);
    if (result != SQLITE_OK) return result;
    VirtualTable *table = memory_alloc(1, sizeof *table);
    *table = (VirtualTable){.function = function, .db = {.handle = handle}};
    for (const char *at = function->columns; *at; at++) table->width += *at == ',';
    *out = &table->base;
    return sqlite3_vtab_config(handle, SQLITE_VTAB_INNOCUOUS);
}

static int table_disconnect(sqlite3_vtab *base) {
    VirtualTable *table = (VirtualTable *)base;
    db_forget(&table->db);
    free(table->spare_scans.items);
    free(table);
    return SQLITE_OK;
}

/* Which of the values a constraint could give; -1 for none. */
static int role_of(const TableFunction *function, const struct sqlite3_index_constraint *constraint) {
    int column = constraint->iColumn, test = constraint->op;
    if (column == COLUMN_TICK && function->follows_unit) {
        if (test == SQLITE_INDEX_CONSTRAINT_GT || test == SQLITE_INDEX_CONSTRAINT_GE) return GIVEN_FROM;
        if (test == SQLITE_INDEX_CONSTRAINT_LT || test == SQLITE_INDEX_CONSTRAINT_LE) return GIVEN_TO;
        return test == SQLITE_INDEX_CONSTRAINT_EQ ? GIVEN_TICK : -1;
    }
    if (test != SQLITE_INDEX_CONSTRAINT_EQ) return -1;
    if (column == COLUMN_OWN && function->of_unit && !function->follows_unit) return GIVEN_UNIT;
    return column == COLUMN_FIRST_ARGUMENT ? GIVEN_MATCH : column == COLUMN_SECOND_ARGUMENT ? GIVEN_SECOND : -1;
}

static double rows_expected(const TableFunction *function, int plan) {
    if ((plan & PLAN_ARGUMENTS) != PLAN_ARGUMENTS) return 1e15;
    if (plan & (1 << GIVEN_UNIT | 1 << GIVEN_TICK)) return 1;
    if (!function->follows_unit) return 100;
    return 10000 >> 2 * __builtin_popcount((unsigned)plan & (1U << GIVEN_FROM | 1U << GIVEN_TO));
}

/* A missing argument is left for `filter` to name: SQLite also tries plans that it will not use. */
static int table_plan(sqlite3_vtab *base, sqlite3_index_info *info) {
    const TableFunction *function = ((VirtualTable *)base)->function;
    int plan = 0, offered = 0, values = 0;
    for (int role = 0; role < GIVEN_COUNT; role++)
        for (int i = 0; i < info->nConstraint && !(plan >> role & 1); i++) {
            if (role_of(function, &info->aConstraint[i]) != role) continue;
            offered |= 1 << role;
            if (!info->aConstraint[i].usable) continue;
            plan |= 1 << role;
            info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){++values, role <= GIVEN_SECOND};
        }
    if (offered & ~plan & PLAN_ARGUMENTS) return SQLITE_CONSTRAINT;
    bool follows_links = !function->plain_columns;
    for (int column = 0; !follows_links && column < ((VirtualTable *)base)->width; column++)
        follows_links = info->colUsed >> (COLUMN_OWN + column) & 1 && !function->plain_columns[column];
    info->idxNum = plan | (follows_links ? PLAN_FOLLOWS_LINKS : 0);
    info->estimatedRows = (sqlite3_int64)rows_expected(function, plan);
    info->estimatedCost = 1000 + 100 * rows_expected(function, plan);
    info->orderByConsumed = info->nOrderBy == 1 && info->aOrderBy->iColumn == COLUMN_TICK && !info->aOrderBy->desc;
    return SQLITE_OK;
}

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
    ((VirtualTable *)base)->open_cursors++;
    *out = memory_alloc(1, sizeof(Cursor));
    return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *base) {
    VirtualTable *table = (VirtualTable *)base->pVtab;
    Scan *scan = ((Cursor *)base)->scan;
    if (scan) VEC_PUSH(&table->spare_scans, scan);
    table->open_cursors--;
    while (!table->open_cursors && table->spare_scans.count)
        scan_free(table->spare_scans.items[--table->spare_scans.count]);
    free(base);
    return SQLITE_OK;
}

static int fail(VirtualTable *table, const Error *error) {
    db_rest(&table->db);
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg = sqlite3_mprintf("%s: %s", table->function->name, error->detail);
    return error->code == ERROR_DAMAGED ? SQLITE_CORRUPT_VTAB : SQLITE_ERROR;
}

static bool is_number(sqlite3_value *value) {
    return value && (sqlite3_value_numeric_type(value) == SQLITE_INTEGER || sqlite3_value_type(value) == SQLITE_FLOAT);
}

static bool is_whole(sqlite3_value *value) {
    return is_number(value) && sqlite3_value_double(value) == (double)sqlite3_value_int64(value);
}

static bool check_arguments(const TableFunction *function, sqlite3_value *const *given, Error *error) {
    if (is_whole(given[GIVEN_MATCH]) && is_whole(given[GIVEN_SECOND])) return true;
    error_format(error, ERROR_INVALID, "give two whole numbers, as in %s(match, %s)", function->name,
                 function->follows_unit ? "unit" : "tick");
    if (!given[GIVEN_MATCH] && !given[GIVEN_SECOND] && right_join_drops_arguments())
        error_format(error, ERROR_INVALID, "%s; after RIGHT JOIN, this SQLite needs (SELECT * FROM %s(...))",
                     error->detail, function->name);
    return false;
}

static bool start_tick(Scan *scan, int64_t tick, sqlite3_value *unit, Error *error) {
    if (tick < 0 || tick > scan->tape.last_tick)
        return error_set(error, ERROR_NOT_FOUND, "match %lld has no tick %lld; it runs from 0 to %d",
                         (long long)scan->tape.match, (long long)tick, scan->tape.last_tick);
    scan->unit = is_whole(unit) ? sqlite3_value_int64(unit) : 0;
    if (scan->unit || !unit) scan_start(scan, (int32_t)tick, (int32_t)tick);
    return true;
}

static bool start_track(Scan *scan, int64_t unit, sqlite3_value *const *given, Error *error) {
    Db *db = scan->tape.db;
    Query *life =
        db_query(db, "SELECT born_tick, coalesce(died_tick, ?3) FROM unit_row WHERE match_id = ?1 AND unit_id = ?2",
                 "lli", scan->tape.match, unit, scan->tape.last_tick);
    if (!db_next(db, life))
        return db_ok(db, error) && error_set(error, ERROR_NOT_FOUND, "match %lld has no unit %lld",
                                             (long long)scan->tape.match, (long long)unit);
    double first = query_int32(life, 0), last = MIN_OF(query_int32(life, 1), scan->tape.last_tick);
    sqlite3_reset(life);
    for (int role = GIVEN_FROM; role <= GIVEN_TICK; role++) {
        if (!is_number(given[role])) continue;
        if (role != GIVEN_TO) first = fmax(first, ceil(sqlite3_value_double(given[role])));
        if (role != GIVEN_FROM) last = fmin(last, sqlite3_value_double(given[role]));
    }
    scan->unit = unit;
    if (first <= last && (!given[GIVEN_TICK] || is_whole(given[GIVEN_TICK])))
        scan_start(scan, (int32_t)first, (int32_t)last);
    return true;
}

static bool is_null(sqlite3_value *value) {
    return value && sqlite3_value_type(value) == SQLITE_NULL;
}

static bool start(Cursor *cursor, VirtualTable *table, sqlite3_value *const *given, Error *error) {
    Scan *scan = cursor->scan;
    scan_start(scan, 0, -1);
    if (is_null(given[GIVEN_MATCH]) || is_null(given[GIVEN_SECOND])) return true;
    if (!check_arguments(table->function, given, error) ||
        !scan_open(scan, &table->db, sqlite3_value_int64(given[GIVEN_MATCH]), error))
        return false;
    cursor->second_argument = sqlite3_value_int64(given[GIVEN_SECOND]);
    return table->function->follows_unit ? start_track(scan, cursor->second_argument, given, error)
                                         : start_tick(scan, cursor->second_argument, given[GIVEN_UNIT], error);
}

static int cursor_filter(sqlite3_vtab_cursor *base, int plan, const char *text __attribute__((unused)),
                         int count __attribute__((unused)), sqlite3_value **values) {
    Cursor *cursor = (Cursor *)base;
    VirtualTable *table = (VirtualTable *)base->pVtab;
    sqlite3_value *given[GIVEN_COUNT];
    for (int role = 0; role < GIVEN_COUNT; role++) given[role] = plan >> role & 1 ? *values++ : NULL;
    if (!cursor->scan)
        cursor->scan = table->spare_scans.count ? table->spare_scans.items[--table->spare_scans.count]
                                                : memory_alloc(1, sizeof(Scan));
    cursor->scan->function = table->function;
    cursor->scan->follows_links = plan & PLAN_FOLLOWS_LINKS;
    cursor->first_cell = 0;
    Error error;
    return start(cursor, table, given, &error) && scan_on(cursor->scan, &error) ? SQLITE_OK : fail(table, &error);
}

static int cursor_next(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    VirtualTable *table = (VirtualTable *)base->pVtab;
    cursor->first_cell += table->width;
    if (cursor->first_cell < cursor->scan->rows.cells.count) return SQLITE_OK;
    cursor->first_cell = 0;
    Error error;
    return scan_on(cursor->scan, &error) ? SQLITE_OK : fail(table, &error);
}

static int cursor_at_end(sqlite3_vtab_cursor *base) {
    return !((Cursor *)base)->scan->rows.cells.count;
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    const Cursor *cursor = (Cursor *)base;
    const Scan *scan = cursor->scan;
    const int64_t shared[COLUMN_OWN] = {scan->tape.match, cursor->second_argument, scan->tape.match, scan->tick};
    Cell cell = column < COLUMN_OWN ? (Cell){CELL_INTEGER, shared[column]}
                                    : scan->rows.cells.items[cursor->first_cell + column - COLUMN_OWN];
    if (cell.kind == CELL_INTEGER) sqlite3_result_int64(context, cell.number);
    if (cell.kind == CELL_THOUSANDTHS) sqlite3_result_double(context, (double)cell.number / ONE);
    if (cell.kind == CELL_TEXT)
        sqlite3_result_text(context, cell.text, -1, SQLITE_TRANSIENT); /* NOLINT: SQLite's cast */
    return SQLITE_OK;
}

int vtable_register(sqlite3 *handle) {
    static const sqlite3_module module = {.xConnect = table_connect,
                                          .xBestIndex = table_plan,
                                          .xDisconnect = table_disconnect,
                                          .xOpen = cursor_open,
                                          .xClose = cursor_close,
                                          .xFilter = cursor_filter,
                                          .xNext = cursor_next,
                                          .xEof = cursor_at_end,
                                          .xColumn = cursor_column};
    int result = eval_function_register(handle);
    for (const TableFunction *function = table_functions; function->name && result == SQLITE_OK; function++)
        result = sqlite3_create_module(handle, function->name, &module, (void *)function);
    return result;
}
