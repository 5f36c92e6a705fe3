/* One read-only statement of a user's, from its text to its rows. */
#pragma once

#include "debrief/json.h"
#include "sql/guard.h"

typedef struct Statement {
    Db *db;
    Guard guard;
    const char *sql;
    Text rewritten; /* holds `sql`, if that is not the caller's own */
    Query *query;
    Error error; /* its code is ERROR_NONE while all is well */
} Statement;

/* `params` is NULL, a list, or an object that may hold more names than the query uses. Both it and
 * `sql` must last until statement_close, which must follow whatever the result. */
bool statement_open(Statement *statement, Db *db, const char *sql, const cJSON *params);

/* False at the end, and at a fault. */
bool statement_next(Statement *statement);

/* Copies the fault out, if there was one. Running out of memory is an ERROR_LIMIT. */
bool statement_close(Statement *statement, Error *error);

/* A cell of the row in hand, as JSON. A blob is a string of hex digits. */
void statement_write_cell(const Statement *statement, int column, Writer *writer);

/* Writes {"columns", "rows", "truncated"}, and leaves out the rows that would pass either bound. */
void statement_write(Statement *statement, int64_t most_rows, size_t most_bytes, Writer *writer);
