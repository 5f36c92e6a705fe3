#include "base/file.h"
#include "cli/database.h"
#include "cli/table.h"
#include "sql/cookbook.h"
#include "sql/sandbox.h"
#include "sql/statement.h"

#include <stdlib.h>
#include <unistd.h>

/* Text as it is, null as nothing, and anything else as JSON has it. Gives whether it is text. */
static bool read_cell(const Statement *statement, int column, Text *cell) {
    int type = sqlite3_column_type(statement->query, column);
    text_truncate(cell, 0);
    if (type == SQLITE_TEXT) text_add_string(cell, query_text(statement->query, column));
    if (type != SQLITE_TEXT && type != SQLITE_NULL) statement_write_cell(statement, column, &(Writer){.text = cell});
    if (type == SQLITE_BLOB) {
        memmove(cell->bytes, cell->bytes + 1, cell->length);
        text_truncate(cell, cell->length - 2);
    }
    return type == SQLITE_TEXT;
}

static void print_table(Statement *statement) {
    TextTable table = {.columns = sqlite3_column_count(statement->query)};
    Text cell = {0};
    for (int i = 0; i < table.columns; i++) text_table_add(&table, sqlite3_column_name(statement->query, i));
    while (statement_next(statement))
        for (int i = 0; i < table.columns; i++) {
            read_cell(statement, i, &cell);
            text_table_add(&table, cell.bytes);
        }
    if (statement->error.code) text_free(&table.cells);
    text_table_finish(&table, stdout);
    text_free(&cell);
}

/* An apostrophe keeps a spreadsheet from running text as a formula. Empty text is quoted, and null is not. */
static void print_csv_cell(const char *cell, bool is_text, bool is_last, bool to_terminal) {
    bool is_formula = is_text && *cell && (strchr("\t\r", *cell) || strspn(cell + strspn(cell, " \n"), "=+-@"));
    bool is_quoted = is_text && (!*cell || strpbrk(cell, ",;\"\t\r\n"));
    Text out = {0};
    text_format(&out, "%s%s", is_quoted ? "\"" : "", is_formula ? "'" : "");
    for (; *cell; cell++) text_add(&out, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    if (is_quoted) text_add_byte(&out, '"');
    if (to_terminal)
        text_print_escaped(stdout, out.bytes);
    else
        fputs(out.bytes, stdout);
    fputs(is_last ? "\r\n" : ",", stdout);
    text_free(&out);
}

static void print_csv(Statement *statement) {
    int columns = sqlite3_column_count(statement->query);
    bool to_terminal = isatty(STDOUT_FILENO), has_row = statement_next(statement);
    Text cell = {0};
    for (int i = 0; i < columns && !statement->error.code; i++)
        print_csv_cell(sqlite3_column_name(statement->query, i), true, i == columns - 1, to_terminal);
    for (; has_row && !ferror(stdout); has_row = statement_next(statement))
        for (int i = 0; i < columns; i++) {
            bool is_text = read_cell(statement, i, &cell);
            print_csv_cell(text_string(&cell), is_text, i == columns - 1, to_terminal);
        }
    text_free(&cell);
}

static void print_json(Statement *statement) {
    Text json = {0};
    statement_write(statement, INT64_MAX, SIZE_MAX, &(Writer){.text = &json});
    if (!statement->error.code) puts(json.bytes);
    text_free(&json);
}

static int print_rows(const Invocation *invocation, const char *sql, const cJSON *params) {
    const char *format = invocation->json ? "json" : option_text(invocation, "--format");
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    Statement statement;
    Db *db = store_read(store, &error);
    if (db && statement_open(&statement, db, sql, params))
        (!strcmp(format, "json") ? print_json : !strcmp(format, "csv") ? print_csv : print_table)(&statement);
    bool ok = db && store_release(store, db, statement_close(&statement, &error), &error);
    store_close(store);
    if (ok) return 0;
    if (!error.has_pointer) return cli_fail(NULL, &error);
    error_format(&error, error.code, "%s; give it with --param NAME=VALUE", error.detail);
    return cli_misuse(invocation->subcommand, &error);
}

/* A whole number stays as its digits, of which a double would lose some. */
static cJSON *param_value(const char *text) {
    Error no_number;
    if (options_integer(text, "", INT64_MIN, INT64_MAX, &(int64_t){0}, &no_number) && (text[0] != '0' || !text[1]))
        return cJSON_CreateRaw(text);
    cJSON *value = strpbrk(text, ".\"") || !strcmp(text, "null") ? json_parse(text, strlen(text), &no_number) : NULL;
    if (cJSON_IsNumber(value) || cJSON_IsString(value) || cJSON_IsNull(value)) return value;
    cJSON_Delete(value);
    return cJSON_CreateString(text);
}

static bool read_params(const Invocation *invocation, cJSON *params, Error *error) {
    const char *pair;
    for (int32_t i = 0; (pair = option_repeat(invocation, "--param", i)); i++) {
        const char *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return error_set(error, ERROR_INVALID, "--param takes NAME=VALUE, not \"%s\"", pair);
        char *name = memory_copy_text(pair);
        name[equals - pair] = '\0';
        bool is_new = !cJSON_GetObjectItemCaseSensitive(params, name) ||
                      error_set(error, ERROR_INVALID, "--param %s is given twice", name);
        if (is_new) cJSON_AddItemToObject(params, name, param_value(equals + 1));
        free(name);
        if (!is_new) return false;
    }
    return true;
}

static bool read_input(Text *sql, Error *error) {
    return file_read("-", SQL_MOST_TEXT_BYTES, sql, error) &&
           (strlen(sql->bytes) == sql->length ||
            error_set(error, ERROR_BAD_SQL, "the query holds a NUL byte; save it as UTF-8"));
}

static void print_cookbook(const cJSON *reply) {
    const cJSON *query;
    cJSON_ArrayForEach (query, json_get(reply, "queries")) {
        const char *about = json_get(query, "about")->valuestring;
        printf("%-18s %.*s\n", json_get(query, "name")->valuestring, (int)strcspn(about, "?") + 1, about);
    }
}

static int list_cookbook(const Invocation *invocation) {
    Text json = {0};
    cookbook_write(&(Writer){.text = &json});
    cli_print(invocation, &json, print_cookbook);
    text_free(&json);
    return 0;
}

static int run_query(const Invocation *invocation, const char *query, const cJSON *params) {
    Error error;
    if (!strcmp(query, "-")) {
        Text sql = {0};
        int status = read_input(&sql, &error) ? print_rows(invocation, sql.bytes, params) : cli_fail("-", &error);
        text_free(&sql);
        return status;
    }
    bool is_name = *query && !query[strspn(query, "abcdefghijklmnopqrstuvwxyz_-")];
    const char *sql = is_name ? cookbook_find(query, &error) : query;
    return sql ? print_rows(invocation, sql, params) : cli_misuse(invocation->subcommand, &error);
}

static int run(const Invocation *invocation) {
    Error error;
    bool lists = option_given(invocation, "--list");
    if (lists == (invocation->positionals.count == 1)) {
        error_format(&error, ERROR_INVALID, "give either a QUERY or --list");
        return cli_misuse(invocation->subcommand, &error);
    }
    if (lists) return list_cookbook(invocation);
    cJSON *params = cJSON_CreateObject();
    int status = read_params(invocation, params, &error)
                     ? run_query(invocation, invocation->positionals.items[0], params)
                     : cli_misuse(invocation->subcommand, &error);
    cJSON_Delete(params);
    return status;
}

const Subcommand sql_subcommand = {
    .name = "sql",
    .usage = "QUERY",
    .summary = "Run a read-only query, with the table functions",
    .details = "QUERY is SQL, the name of a query in the cookbook, or - to read SQL from standard input.\n\n"
               "  debrief sql 'SELECT type, count(*) FROM units_at(1, 600) GROUP BY type'\n"
               "  debrief sql unit_story --param match=1 --param unit=7 --param tick=600",
    .options =
        (const Option[]){{"--format", "table|csv|json", "How to print the rows", "table"},
                         {"--param", "NAME=VALUE", "The value of :NAME; give one flag for each", .repeats = true},
                         {"--list", NULL, "List the cookbook"},
                         {0}},
    .takes_json = true,
    .max_positionals = 1,
    .run = run,
};
