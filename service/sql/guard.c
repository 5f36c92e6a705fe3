#include "sql/guard.h"

#include "sql/rows.h"
#include "sql/vtable.h"

/* The functions that compute a value and no more. Some are only in later releases of SQLite. */
static const char functions[] =
    " -> ->> abs acos acosh asin asinh atan atan2 atanh avg ceil ceiling char coalesce concat concat_ws cos cosh count"
    " cume_dist current_date current_time current_timestamp date datetime degrees dense_rank eval exp first_value floor"
    " format glob group_concat hex if ifnull iif instr json json_array json_array_length json_error_position"
    " json_extract json_group_array json_group_object json_insert json_object json_patch json_pretty json_quote"
    " json_remove json_replace json_set json_type json_valid julianday lag last_value lead length like likelihood"
    " likely ln log log10 log2 lower ltrim max min mod nth_value ntile nullif octet_length percent_rank pi pow power"
    " printf quote radians random randomblob rank replace round row_number rtrim sign sin sinh sqlite_version sqrt"
    " strftime string_agg substr substring sum tan tanh time timediff total trim trunc typeof unhex unicode unixepoch"
    " unlikely upper zeroblob ";

static bool is_listed(const char *list, const char *word) {
    char spaced[40];
    return snprintf(spaced, sizeof spaced, " %s ", word) < (int)sizeof spaced && strcasestr(list, spaced);
}

static bool is_allowed(int action, const char *first, const char *second, Error *error) {
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return true;
    case SQLITE_FUNCTION:
        return is_listed(functions, second) ||
               error_set(error, ERROR_BAD_SQL, "the function %.64s is not allowed in a query", second);
    case SQLITE_PRAGMA:
        return is_listed(" table_info table_xinfo ", first) ||
               error_set(error, ERROR_BAD_SQL, "PRAGMA %.64s is not allowed in a query; table_info is", first);
    /* SQLite 3.40 asks for this when it first meets a table function. It never lets a statement do it. */
    case SQLITE_UPDATE:
        if (!sqlite3_stricmp(first, "sqlite_master")) return true;
        break;
    default: break;
    }
    return error_set(error, ERROR_BAD_SQL, "a query may only read this database; use SELECT");
}

static int authorize(void *data, int action, const char *first, const char *second,
                     const char *database __attribute__((unused)), const char *view __attribute__((unused))) {
    Guard *guard = data;
    Error error;
    if (is_allowed(action, first, second, &error)) return SQLITE_OK;
    if (!guard->refusal.code) guard->refusal = error;
    return SQLITE_DENY;
}

/* Declaring a table function asks for the right to make its key's index. So that is done ahead of the guard. */
static void declare_functions(Db *db) {
    db_check(db, vtable_register(db->handle));
    for (const TableFunction *function = table_functions; function->name; function++) {
        char sql[64];
        snprintf(sql, sizeof sql, "SELECT 1 FROM %s", function->name);
        sqlite3_finalize(db_prepare(db, sql));
    }
}

void guard_install(Guard *guard, Db *db) {
    *guard = (Guard){0};
    db_check(db, sqlite3_drop_modules(db->handle, (const char *[]){"json_each", "json_tree", NULL}));
    declare_functions(db);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_limit(db->handle, SQLITE_LIMIT_ATTACHED, 0);
    db_check(db, sqlite3_set_authorizer(db->handle, authorize, guard));
}

void guard_lift(Db *db) {
    sqlite3_set_authorizer(db->handle, NULL, NULL);
}
