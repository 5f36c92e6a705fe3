#include "support/query.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUSY_TIMEOUT_MS = 10000 };

static int print_row(void *stream, int count, char **cells, char **names) {
    (void)names;
    for (int i = 0; i < count; i++) fprintf(stream, "%s%c", cells[i] ? cells[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

static const char *run(const char *database, const char *sql) {
    char *rows;
    size_t length;
    FILE *stream = open_memstream(&rows, &length);
    sqlite3 *connection;
    int result =
        sqlite3_open_v2(*database == '/' ? database : scratch_path(database), &connection, SQLITE_OPEN_READONLY, NULL);
    if (result == SQLITE_OK) {
        sqlite3_busy_timeout(connection, BUSY_TIMEOUT_MS);
        sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
        result = sqlite3_exec(connection, sql, print_row, stream, NULL);
    }
    if (result != SQLITE_OK) ck_abort_msg("%s: %s, in: %s", database, sqlite3_errmsg(connection), sql);
    sqlite3_close(connection);
    fclose(stream);
    if (length) rows[length - 1] = '\0';
    return test_keep(rows);
}

const char *query_rows(const char *database, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sql = test_format_list(format, arguments);
    va_end(arguments);
    return run(database, sql);
}

int64_t query_int(const char *database, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sql = test_format_list(format, arguments), *rows = run(database, sql);
    va_end(arguments);
    char *end;
    int64_t value = strtoll(rows, &end, 10);
    ck_assert_msg(*rows && !*end, "\"%.1000s\" is not one integer, from: %s", rows, sql);
    return value;
}
