#include "sql/statement.h"

#include "sql/right_join.h"
#include "sql/rows.h"

#include <math.h>
#include <stdlib.h>

static const char no_table[] = "no such table: ", no_column[] = "no such column: ";

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

/* Offers the names of the views and table functions, or the columns of those that the query mentions. */
static void offer_names(const Statement *statement, bool of_columns, Suggestion *suggestion, Arena *arena) {
    Text sql = {0};
    text_add_string(&sql, "WITH source AS (SELECT name FROM sqlite_schema WHERE type = 'view'");
    for (const TableFunction *function = table_functions; function->name; function++)
        text_format(&sql, " UNION ALL SELECT '%s'", function->name);
    text_add_string(&sql, of_columns ? ") SELECT c.name FROM source s, pragma_table_info(s.name) c"
                                       " WHERE instr(lower(?), s.name)"
                                     : ") SELECT name FROM source WHERE ? IS NOT NULL");
    Db db = {.handle = statement->db->handle};
    Query *names = db_query(&db, sql.bytes, "s", statement->sql);
    while (db_next(&db, names)) suggestion_offer(suggestion, arena_copy_text(arena, query_text(names, 0)));
    db_forget(&db);
    text_free(&sql);
}

static void suggest(Statement *statement) {
    Error *error = &statement->error;
    bool of_columns = starts_with(error->detail, no_column);
    if (!of_columns && !starts_with(error->detail, no_table)) return;
    const char *name = strchr(error->detail, ':') + 2;
    /* Later releases put the name in quotes, and advice after it. */
    const char *end = of_columns && *name == '"' ? strrchr(name + 1, '"') : NULL;
    if (end) error_format(error, error->code, "%s%.*s", no_column, (int)(end - name - 1), name + 1);
    const char *quoted = strstr(statement->sql, name);
    if (of_columns && quoted > statement->sql && quoted[-1] == '"') error_prefix(error, "text goes in single quotes; ");
    name = strchr(error->detail, ':') + 2;
    const char *dot = strrchr(name, '.');
    Suggestion suggestion = {.typed = dot ? dot + 1 : name};
    Arena arena = {0};
    offer_names(statement, of_columns, &suggestion, &arena);
    if (suggestion.nearest && suggestion.edits)
        error_format(error, error->code, "%s; the nearest known is \"%s\"", error->detail, suggestion.nearest);
    arena_free(&arena);
}

static void locate(Statement *statement, int offset) {
    int line = 1;
    for (int i = 0; i < offset && statement->sql[i]; i++) line += statement->sql[i] == '\n';
    if (offset >= 0 && strchr(statement->sql, '\n')) error_prefix(&statement->error, "line %d: ", line);
}

/* Where the fault is in the text; -1 if SQLite cannot say. */
static int error_offset(sqlite3 *handle __attribute__((unused))) {
#if SQLITE_VERSION_NUMBER >= 3038000
    return sqlite3_error_offset(handle);
#else
    return -1;
#endif
}

static bool fail(Statement *statement, int result) {
    sqlite3 *handle = statement->db->handle;
    int primary = result & 0xFF, offset = error_offset(handle);
    ErrorCode code = primary == SQLITE_NOMEM                             ? ERROR_LIMIT
                     : primary == SQLITE_CORRUPT                         ? ERROR_DAMAGED
                     : primary == SQLITE_BUSY || primary == SQLITE_IOERR ? ERROR_STORAGE
                                                                         : ERROR_BAD_SQL;
    error_format(&statement->error, code, "%s", sqlite3_errmsg(handle));
    if (primary == SQLITE_TOOBIG)
        error_format(&statement->error, code, "a value is longer than the limit of %d bytes",
                     sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, -1));
    if (statement->guard.refusal.code) statement->error = statement->guard.refusal;
    suggest(statement);
    locate(statement, offset);
    return false;
}

/* Blanks, comments and semicolons prepare to no statement. */
static bool is_blank(sqlite3 *handle, const char *sql) {
    Query *query = NULL;
    bool blank = sqlite3_prepare_v2(handle, sql, -1, &query, NULL) == SQLITE_OK && !query;
    sqlite3_finalize(query);
    return blank;
}

static bool prepare(Statement *statement) {
    const char *rest;
    Error *error = &statement->error;
    int result = sqlite3_prepare_v2(statement->db->handle, statement->sql, -1, &statement->query, &rest);
    if (result != SQLITE_OK) return fail(statement, result);
    if (!statement->query) return error_set(error, ERROR_BAD_SQL, "the query is empty");
    if (!sqlite3_stmt_readonly(statement->query) || !sqlite3_column_count(statement->query))
        return error_set(error, ERROR_BAD_SQL, "a query may only read this database; use SELECT");
    return is_blank(statement->db->handle, rest) ||
           error_set(error, ERROR_BAD_SQL, "give one statement; more follows the first semicolon");
}

static void bind_value(Reader *reader, Query *query, int index, const cJSON *value) {
    double number = cJSON_IsNumber(value) ? value->valuedouble : cJSON_IsTrue(value);
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        json_fail(reader, value, ERROR_INVALID, "a parameter must be a number, a string, true, false or null");
    else if (cJSON_IsString(value))
        sqlite3_bind_text(query, index, value->valuestring, -1, SQLITE_STATIC);
    else if (cJSON_IsRaw(value))
        sqlite3_bind_int64(query, index, strtoll(value->valuestring, NULL, 10));
    else if (number != floor(number) || fabs(number) > 0x1p53)
        sqlite3_bind_double(query, index, number);
    else if (!cJSON_IsNull(value))
        sqlite3_bind_int64(query, index, (int64_t)number);
}

static void bind_list(Reader *reader, Query *query) {
    int wanted = sqlite3_bind_parameter_count(query), given = cJSON_GetArraySize(reader->root), index = 0;
    if (wanted != given)
        json_fail(reader, reader->root, ERROR_INVALID, "the query has %d parameters, and the list has %d", wanted,
                  given);
    JSON_EACH (value, reader, reader->root) bind_value(reader, query, ++index, value);
}

static void bind_names(Reader *reader, Query *query) {
    for (int index = 1; !reader->failed && index <= sqlite3_bind_parameter_count(query); index++) {
        const char *name = sqlite3_bind_parameter_name(query, index);
        const cJSON *value = name ? cJSON_GetObjectItemCaseSensitive(reader->root, name + 1) : NULL;
        if (name && !value) value = cJSON_GetObjectItemCaseSensitive(reader->root, name);
        if (value)
            bind_value(reader, query, index, value);
        else
            json_fail(reader, reader->root, ERROR_INVALID, "the parameter %.64s has no value", name ? name : "?");
    }
}

bool statement_open(Statement *statement, Db *db, const char *sql, const cJSON *params) {
    static const cJSON none = {.type = cJSON_Object};
    *statement = (Statement){.db = db, .sql = sql};
    if (right_join_drops_arguments()) {
        right_join_wrap_calls(sql, &statement->rewritten);
        statement->sql = text_string(&statement->rewritten);
    }
    guard_install(&statement->guard, db);
    if (!db_ok(db, &statement->error) || !prepare(statement)) return false;
    Reader reader = {params ? params : &none, &statement->error, false};
    (cJSON_IsArray(params) ? bind_list : bind_names)(&reader, statement->query);
    return !reader.failed;
}

bool statement_next(Statement *statement) {
    int result = statement->error.code ? SQLITE_DONE : sqlite3_step(statement->query);
    return result == SQLITE_ROW || (result != SQLITE_DONE && fail(statement, result));
}

bool statement_close(Statement *statement, Error *error) {
    sqlite3_finalize(statement->query);
    guard_lift(statement->db);
    text_free(&statement->rewritten);
    if (statement->error.code) *error = statement->error;
    return !statement->error.code;
}

void statement_write_cell(const Statement *statement, int column, Writer *writer) {
    int type = sqlite3_column_type(statement->query, column);
    if (type != SQLITE_TEXT && type != SQLITE_BLOB) {
        query_write_cell(statement->query, column, writer, NULL);
        return;
    }
    const uint8_t *bytes = sqlite3_column_blob(statement->query, column);
    size_t size = bytes ? (size_t)sqlite3_column_bytes(statement->query, column) : 0;
    Text hex = {0};
    for (size_t i = 0; type == SQLITE_BLOB && i < size; i++)
        text_add(&hex, (char[]){"0123456789abcdef"[bytes[i] >> 4], "0123456789abcdef"[bytes[i] & 15]}, 2);
    if (type == SQLITE_TEXT && size)
        writer_string_bytes(writer, NULL, bytes, size);
    else
        writer_string(writer, NULL, text_string(&hex));
    text_free(&hex);
}

/* A row that does not fit is taken back. */
static bool write_row(const Statement *statement, size_t most_bytes, Writer *writer) {
    size_t length = writer->text->length;
    writer_array(writer, NULL);
    for (int i = 0; i < sqlite3_column_count(statement->query) && writer->text->length <= most_bytes; i++)
        statement_write_cell(statement, i, writer);
    writer_end(writer);
    if (writer->text->length <= most_bytes) return true;
    text_truncate(writer->text, length);
    return false;
}

void statement_write(Statement *statement, int64_t most_rows, size_t most_bytes, Writer *writer) {
    writer_object(writer, NULL);
    writer_array(writer, "columns");
    for (int i = 0; i < sqlite3_column_count(statement->query); i++)
        writer_string(writer, NULL, sqlite3_column_name(statement->query, i));
    writer_end(writer);
    writer_array(writer, "rows");
    bool truncated = false;
    for (int64_t count = 0; !truncated && statement_next(statement); count++)
        truncated = count == most_rows || !write_row(statement, most_bytes, writer);
    writer_end(writer);
    writer_bool(writer, "truncated", truncated);
    writer_end(writer);
}
