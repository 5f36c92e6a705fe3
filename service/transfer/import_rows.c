/* What each value in a match's rows may be. */
#include "debrief/limits.h"
#include "debrief/names.h"
#include "debrief/value.h"
#include "store/bulk.h"
#include "transfer/import_file.h"

#include <unistr.h>

enum { MOST_COLUMNS = 64 };

/* X(constant, the lowest value, the highest). Each is SQL, in which ?1 is the match. */
// clang-format off
#define LAST(column, table) "(SELECT coalesce(max(" column "), 0) FROM " table " WHERE match_id = ?1)"
#define FIRST_NAME "(SELECT min(code) FROM name_row WHERE match_id = ?1)"
#define LAST_NAME "(SELECT max(code) FROM name_row WHERE match_id = ?1 AND code < 1 << 30)"
#define RANGES(X) \
    X(CELL,     "-2147483648",          "2147483647") \
    X(WIDE,     "-9223372036854775808", "9223372036854775807") \
    X(COUNT,    "0",                    "2147483647") \
    X(FLAG,     "0",                    "1") \
    X(SEED,     "0",                    "4294967295") \
    X(TYPE,     "0",                    ":last_type") \
    X(ANY_TICK, "0",                    ":most_ticks") \
    X(TICK,     "0",                    LAST("tick", "match_row")) \
    X(SEQ,      "0",                    LAST("last_seq", "tape_row")) \
    X(NAME,     FIRST_NAME,             LAST_NAME) \
    X(PLAYER,   "0",                    LAST("player", "player_row")) \
    X(INPUT,    "0",                    LAST("input_id", "input_row")) \
    X(UNIT,     "0",                    LAST("unit_id", "unit_row")) \
    X(COMMAND,  "0",                    LAST("command_id", "command_row")) \
    X(ACTION,   "0",                    LAST("action_id", "action_row")) \
    X(DECISION, "0",                    LAST("decision_id", "decision_row")) \
    X(PATH,     "0",                    LAST("path_id", "path_row"))
// clang-format on

typedef enum Range {
#define X(constant, low, high) RANGE_##constant,
    RANGES(X)
#undef X
        RANGE_TOTAL
} Range;

typedef struct Bounds {
    int64_t low, high;
} Bounds;

enum { MAY_BE_NULL = 1, NOT_ZERO = 2, NUMERALS = 4, OR_OUTSIDE = 8 };

typedef struct ColumnRule {
    const char *table;   /* NULL for any */
    const char *columns; /* with a space on each side of each */
    Range range;
    int flags;
} ColumnRule;

/* The first that fits a column holds. An integer with none is any 32-bit one, and never NULL. */
static const ColumnRule column_rules[] = {
    {"match_row", " tick ", RANGE_ANY_TICK},
    {"match_row", " seed ", RANGE_SEED},
    {"match_row", " winner ", RANGE_PLAYER, MAY_BE_NULL | NOT_ZERO},
    {"match_row", " parent_match_id ", RANGE_WIDE, MAY_BE_NULL},
    {"input_row", " tick input_id ", RANGE_COUNT, NOT_ZERO},
    {"unit_row", " type ", RANGE_NAME, NOT_ZERO},
    {"command_row", " family_id ", RANGE_CELL}, /* a refused command may name anything */
    {"command_unit_row", " unit_id ", RANGE_CELL},
    {"action_row", " action ", RANGE_NAME, NOT_ZERO},
    {"action_row", " pushed_tick ", RANGE_ANY_TICK}, /* a fork keeps it for a task that its parent pushed later */
    {"action_row", " command_id ", RANGE_COUNT},
    {"action_mark_row", " depth ", RANGE_COUNT, MAY_BE_NULL},
    {"unit_event_row", " occasion cause action_id ", RANGE_COUNT, MAY_BE_NULL | NOT_ZERO}, /* of a kept state too */
    {"player_row", " team ", RANGE_COUNT, MAY_BE_NULL | NOT_ZERO},
    {"path_step_row", " type ", RANGE_TYPE},
    {"span_row", " seed ", RANGE_SEED, MAY_BE_NULL},
    {"span_row", " engine ", RANGE_COUNT, MAY_BE_NULL},
    {NULL, " from_tick bot_tick ", RANGE_COUNT},
    {NULL, " reflex ", RANGE_NAME, MAY_BE_NULL},
    {NULL, " match_id digest ", RANGE_WIDE},
    {NULL, " paused fog enters passed failed ", RANGE_FLAG},
    {NULL, " x y at_x at_y ", RANGE_COUNT, MAY_BE_NULL},
    {NULL, " depth step position runs value_at value_width bound_width family_id blob_id engine ", RANGE_COUNT},
    {NULL, " died_tick fork_tick ", RANGE_TICK, MAY_BE_NULL},
    {NULL, " tick seen_tick born_tick popped_tick first_tick last_tick chunk_tick ", RANGE_TICK},
    {NULL, " seq ", RANGE_SEQ, NOT_ZERO},
    {NULL, " push_seq pop_seq last_seq ", RANGE_SEQ},
    {NULL, " event status kind ", RANGE_NAME, NOT_ZERO},
    {NULL, " code graph node ", RANGE_NAME, NOT_ZERO | OR_OUTSIDE},
    {NULL, " condition wrote parent_node action_node ", RANGE_NAME, OR_OUTSIDE},
    {NULL, " type action mode channel resource detail ", RANGE_NAME},
    {NULL, " formation ", RANGE_NAME, MAY_BE_NULL},
    {NULL, " reason push_reason pop_reason ", RANGE_NAME},
    {NULL, " player ", RANGE_PLAYER},
    {NULL, " input_id ", RANGE_INPUT},
    {NULL, " unit_id other_id created_id ", RANGE_UNIT},
    {NULL, " command_id by_command_id pop_command_id ", RANGE_COMMAND},
    {NULL, " action_id ", RANGE_ACTION, NOT_ZERO},
    {NULL, " parent_action_id ", RANGE_ACTION},
    {NULL, " decision_id ", RANGE_DECISION},
    {NULL, " path_id ", RANGE_PATH, NOT_ZERO},
    {NULL, " packed fixed_bound ", RANGE_CELL, NUMERALS},
};

#define GAPS_IN(id, table) "SELECT (min(" id ") != 1 OR max(" id ") != count(*)) FROM " table " WHERE match_id = ?1"
#define HAS_GAPS(id, table) \
    { GAPS_IN(id, table), table "." id " has gaps" }

/* A kept state brings ids of its own. */
#define HAS_NEW_GAPS(id, table) \
    { GAPS_IN(id, table) " AND NOT " KEPT_UNITS, table "." id " has gaps" }

/* What no one value shows. Each query is true of a faulty match. */
static const struct {
    const char *sql, *fault;
} row_faults[] = {
    HAS_GAPS("player", "player_row"),
    HAS_NEW_GAPS("unit_id", "unit_row"),
    HAS_NEW_GAPS("command_id", "command_row"),
    HAS_NEW_GAPS("action_id", "action_row"),
    HAS_NEW_GAPS("decision_id", "decision_row"),
    HAS_GAPS("path_id", "path_row"),
    {"SELECT NOT count(*) OR min(code) > 0 OR max(code) < 0 OR max(code) - min(code) != count(*) FROM name_row"
     " WHERE match_id = ? AND code < 1 << 30",
     "name_row.code has gaps"},
    {"SELECT 1 FROM name_row WHERE match_id = ? AND code >= 1 << 30 GROUP BY code >> 20"
     " HAVING max(code) & 0xfffff != count(*) OR NOT min(code) & 0xfffff",
     "name_row.code has gaps"},
    {"SELECT 1 FROM path_step_row WHERE match_id = ? GROUP BY path_id HAVING min(step) != 1 OR max(step) != count(*)",
     "path_step_row.step has gaps"},
    {"SELECT min(from_tick) IS NOT 0 OR max(from_tick) > (SELECT tick + 1 FROM match_row WHERE match_id = ?1)"
     " OR NOT min(json_valid(coalesce(bots, 0)) AND json_valid(coalesce(bot_hashes, 0))) FROM span_row WHERE match_id "
     "= ?1",
     "its spans are malformed"},
    {"SELECT 1 FROM (SELECT setup_hash AS hash FROM match_row WHERE match_id = ?1 UNION SELECT map_hash FROM match_row "
     "WHERE match_id = ?1"
     " UNION SELECT rules_hash FROM span_row WHERE match_id = ?1 UNION SELECT value FROM span_row, "
     "json_each(bot_hashes) WHERE match_id = ?1)"
     " WHERE hash NOT NULL AND hash NOT IN (SELECT hash FROM match_document_row JOIN document_row USING (hash) WHERE "
     "match_id = ?1)",
     "a document that it needs is missing"},
    {"SELECT 1 FROM action_row WHERE match_id = ? AND parent_action_id >= action_id",
     "an action is older than its parent"},
    {"SELECT 1 FROM input_row WHERE match_id = ? AND (NOT json_valid(body) OR NOT json_valid(coalesce(note, 0)))",
     "an input is not JSON"},
    {"SELECT 1 FROM match_row WHERE match_id = ? AND (length(uid) != 32 OR uid GLOB '*[^0-9a-f]*' OR uid = parent_uid)",
     "its uid is malformed"},
};

typedef struct Column {
    int type, flags;
    Bounds bounds;
} Column;

static Column describe_column(Query *rows, int index, const char *table, const Bounds *bounds) {
    const char *declared = sqlite3_column_decltype(rows, index);
    int type = !strcmp(declared, "TEXT") ? SQLITE_TEXT : !strcmp(declared, "BLOB") ? SQLITE_BLOB : SQLITE_INTEGER;
    char spaced[LIMIT_NAME_BYTES];
    snprintf(spaced, sizeof spaced, " %s ", sqlite3_column_name(rows, index));
    Column column = {type, 0, bounds[RANGE_CELL]};
    for (const ColumnRule *rule = column_rules; rule < column_rules + COUNT_OF(column_rules); rule++)
        if ((!rule->table || !strcmp(rule->table, table)) && strstr(rule->columns, spaced)) {
            column = (Column){type, rule->flags, bounds[rule->range]};
            break;
        }
    /* The integrity check has seen to the text that is declared NOT NULL. */
    if (type == SQLITE_TEXT) column.flags |= MAY_BE_NULL;
    return column;
}

static bool value_fits(const Column *column, sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type != column->type) return type == SQLITE_NULL && column->flags & MAY_BE_NULL;
    if (type == SQLITE_INTEGER) {
        int64_t number = sqlite3_value_int64(value);
        if (column->flags & OR_OUTSIDE && number > NAME_OUTSIDE) return number <= INT32_MAX;
        return number >= column->bounds.low && number <= column->bounds.high && (number || !(column->flags & NOT_ZERO));
    }
    if (type == SQLITE_BLOB && !(column->flags & NUMERALS)) return true;
    const char *text = (const char *)sqlite3_value_text(value);
    size_t size = (size_t)sqlite3_value_bytes(value);
    if (!size) return true;
    if (column->flags & NUMERALS) return strspn(text, "0123456789-.,[] ") == size;
    return strlen(text) == size && !u8_check((const uint8_t *)text, size);
}

static bool check_table(Db *db, const MatchTable *table, int64_t match, const Bounds *bounds, Error *error) {
    Query *rows = bulk_rows(db, table, match);
    Column columns[MOST_COLUMNS];
    int count = sqlite3_column_count(rows);
    for (int i = 0; i < count; i++) columns[i] = describe_column(rows, i, table->name, bounds);
    while (db_next(db, rows))
        for (int i = 0; i < count; i++) {
            if (value_fits(&columns[i], sqlite3_column_value(rows, i))) continue;
            int type = sqlite3_column_type(rows, i);
            return error_set(error, ERROR_DAMAGED, "%s.%s cannot be %s", table->name, sqlite3_column_name(rows, i),
                             type == SQLITE_NULL      ? "NULL"
                             : type == SQLITE_INTEGER ? query_text(rows, i)
                                                      : "what it is");
        }
    return db_ok(db, error);
}

static void read_bounds(Db *db, int64_t match, Bounds *bounds) {
#define X(constant, low, high) ", " low ", " high
    Query *row = db_query(db, "SELECT ?1" RANGES(X), "lii", match, VALUE_POINTS, LIMIT_MATCH_TICKS);
#undef X
    while (db_next(db, row))
        for (int range = 0; range < RANGE_TOTAL; range++)
            bounds[range] =
                (Bounds){sqlite3_column_int64(row, 2 * range + 1), sqlite3_column_int64(row, 2 * range + 2)};
}

bool import_file_check_rows(ImportFile *file, int64_t match, Error *error) {
    Db *db = &file->db;
    for (int i = 0; i < COUNT_OF(row_faults); i++)
        if (db_int(db, row_faults[i].sql, "l", match))
            return error_set(error, ERROR_DAMAGED, "%s", row_faults[i].fault);
    Bounds bounds[RANGE_TOTAL] = {0};
    read_bounds(db, match, bounds);
    bool ok = check_table(db, &(MatchTable){"match_row", "match_id"}, match, bounds, error);
    for (const MatchTable *table = match_tables; ok && table->name; table++)
        ok = check_table(db, table, match, bounds, error);
    return ok;
}
