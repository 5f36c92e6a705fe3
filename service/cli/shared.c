#include "cli/shared.h"

#include "base/file.h"
#include "cli/table.h"
#include "http/http.h"
#include "replay/matches.h"
#include "store/bulk.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_FIELDS_PRINTED = 20 };

Store *cli_open(const Invocation *invocation, StoreUse use, bool sync_full) {
    Error error;
    Store *store = store_open(invocation->db, use, sync_full, &error);
    if (store && (use == STORE_READ || bulk_sweep(store, &error))) return store;
    store_close(store);
    cli_fail(invocation->db, &error);
    return NULL;
}

void cli_print(const Invocation *invocation, const Text *json, CliPrint *print) {
    if (invocation->json) {
        puts(text_string(json));
        return;
    }
    cJSON *reply = cJSON_Parse(text_string(json));
    print(reply);
    cJSON_Delete(reply);
}

int cli_read(const Invocation *invocation, CliRead *read, CliPrint *print) {
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    Text json = {0};
    int status = 0;
    Db *db = store_read(store, &error);
    if (db && store_release(store, db, read(invocation, db, &(Writer){.text = &json}, &status, &error), &error))
        cli_print(invocation, &json, print);
    else
        status = cli_fail(NULL, &error);
    text_free(&json);
    store_close(store);
    return status;
}

int cli_with_library(const Invocation *invocation, int (*run)(const Invocation *invocation, Db *db)) {
    struct stat file;
    if (stat(invocation->db, &file) != 0) return run(invocation, NULL);
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    Db *db = store_read(store, &error);
    int status = db ? run(invocation, db) : 1;
    if (!db || !store_release(store, db, true, &error)) status = cli_fail(invocation->db, &error);
    store_close(store);
    return status;
}

const char *cli_cell(const cJSON *object, const char *key, Text *scratch) {
    const cJSON *member = json_get(object, key);
    if (!member || cJSON_IsString(member)) return member ? member->valuestring : "";
    char *printed = cJSON_PrintUnformatted(member);
    text_truncate(scratch, 0);
    text_add_string(scratch, printed);
    free(printed);
    return scratch->bytes;
}

void cli_print_table(const cJSON *list, const char *keys) {
    TextTable table = text_table_start(keys);
    Text scratch = {0};
    const cJSON *row;
    cJSON_ArrayForEach (row, list)
        for (const char *key = keys; *key; key += *key == '|') {
            char name[LIMIT_NAME_BYTES];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(key, "|"), key);
            key += strlen(name);
            text_table_add(&table, cli_cell(row, name, &scratch));
        }
    text_table_finish(&table, stdout);
    text_free(&scratch);
}

void cli_print_divergence(const cJSON *divergence, const char *a, const char *b) {
    char headings[128];
    snprintf(headings, sizeof headings, "table|id|field|%s|%s", a, b);
    TextTable table = text_table_start(headings);
    Text scratch = {0};
    const char *const keys[] = {"table", "id", "field", "a", "b"};
    int count = 0;
    const cJSON *field;
    cJSON_ArrayForEach (field, json_get(divergence, "fields"))
        for (int i = count++ < MOST_FIELDS_PRINTED ? 0 : COUNT_OF(keys); i < COUNT_OF(keys); i++)
            text_table_add(&table, cli_cell(field, keys[i], &scratch));
    text_table_finish(&table, stdout);
    text_free(&scratch);
    int more = MAX_OF(count - MOST_FIELDS_PRINTED, 0) + json_get(divergence, "more")->valueint;
    if (more) printf("and %d more\n", more);
}

static void print_match(const cJSON *match) {
    Text line = {0}, scratch = {0};
    const cJSON *players = json_get(match, "players"), *winner = json_get(match, "winner");
    text_format(&line, "match %s: ", cli_cell(match, "id", &scratch));
    for (const cJSON *player = players->child; player; player = player->next)
        text_format(&line, "%s%s", json_get(player, "bot") ? cli_cell(player, "bot", &scratch) : "remote",
                    player->next ? " against " : "");
    text_format(&line, " on %s", cli_cell(match, "map", &scratch));
    text_format(&line, ", seed %s; ", cli_cell(match, "seed", &scratch));
    if (winner)
        text_format(&line, "player %d won", winner->valueint);
    else
        text_add_string(&line, json_get(match, "end_reason") ? "a draw" : "still open");
    if (json_get(match, "end_reason")) text_format(&line, " by %s", cli_cell(match, "end_reason", &scratch));
    text_format(&line, " at tick %s", cli_cell(match, "tick", &scratch));
    text_print_escaped(stdout, line.bytes);
    putchar('\n');
    text_free(&line);
    text_free(&scratch);
}

int cli_show_match(const Invocation *invocation, Store *store, int64_t match) {
    Error error;
    Text json = {0};
    Db *db = store_read(store, &error);
    bool ok = db && store_release(store, db, match_write(db, match, &(Writer){.text = &json}, &error), &error);
    if (ok) cli_print(invocation, &json, print_match);
    text_free(&json);
    return ok ? 0 : cli_fail(NULL, &error);
}

int64_t cli_id(const Invocation *invocation, int32_t index, const char *what) {
    Error error;
    int64_t id;
    if (options_integer(invocation->positionals.items[index], what, 1, INT32_MAX, &id, &error)) return id;
    exit(cli_misuse(invocation->subcommand, &error));
}

cJSON *cli_read_file(const char *path, DocumentKind kind) {
    Error error;
    Text text = {0};
    cJSON *json =
        file_read(path, HTTP_BODY_LIMIT, &text, &error) ? library_parse(kind, text.bytes, text.length, &error) : NULL;
    text_free(&text);
    if (!json) cli_fail(path, &error);
    return json;
}

/* What looks like a path is one, so that a mistyped file is not reported as an unknown name. */
static bool names_a_file(const char *argument) {
    struct stat status;
    const char *dot = strrchr(argument, '.');
    return strchr(argument, '/') || (dot && (!strcmp(dot, ".json") || !strcmp(dot, ".map"))) ||
           (stat(argument, &status) == 0 && S_ISREG(status.st_mode));
}

cJSON *cli_document(const char *argument, DocumentKind kind) {
    if (!names_a_file(argument)) return cJSON_CreateString(argument);
    cJSON *document = cli_read_file(argument, kind);
    if (!cJSON_IsObject(document) || json_get(document, "name")) return document;
    char name[LIMIT_TITLE_BYTES + 1];
    snprintf(name, sizeof name, "%s", strrchr(argument, '/') ? strrchr(argument, '/') + 1 : argument);
    if (strrchr(name, '.') > name) *strrchr(name, '.') = '\0';
    json_put(document, "name", cJSON_CreateString(name));
    return document;
}

/* The item of a list such as "a,b" at an index; NULL past its end. The caller frees it. */
static char *list_item(const char *list, long index) {
    for (; list && index > 0; index--) list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    return list ? strndup(list, strcspn(list, ",")) : NULL;
}

cJSON *cli_documents(const char *list, DocumentKind kind) {
    cJSON *documents = cJSON_CreateArray();
    char *item;
    for (long i = 0; documents && (item = list_item(list, i)); i++) {
        if (!cJSON_AddItemToArray(documents, cli_document(item, kind))) {
            cJSON_Delete(documents);
            documents = NULL;
        }
        free(item);
    }
    return documents;
}

cJSON *cli_setup(const Invocation *invocation) {
    const char *path = option_text(invocation, "--setup"), *rules = option_text(invocation, "--rules");
    cJSON *setup = path ? cli_read_file(path, DOCUMENT_RULES) : cJSON_CreateObject();
    Error error;
    if (setup && !cJSON_IsObject(setup)) {
        error_format(&error, ERROR_INVALID, "a setup is a JSON object");
        cli_fail(path, &error);
    }
    cJSON *document = rules && cJSON_IsObject(setup) ? cli_document(rules, DOCUMENT_RULES) : NULL;
    if (document) json_put(setup, "rules", document);
    if (cJSON_IsObject(setup) && (document || !rules)) return setup;
    cJSON_Delete(setup);
    return NULL;
}

/* The value of a flag that this subcommand may not have. */
static const char *flag_text(const Invocation *invocation, const char *name) {
    for (int32_t i = 0; i < invocation->flags.count; i++)
        if (!strcmp(invocation->flags.items[i].option->name, name)) return invocation->flags.items[i].given;
    return NULL;
}

int cli_fail_setup(const Invocation *invocation, const Error *error) {
    Error inner = *error;
    char *rest = (char *)error->pointer, *source = NULL;
    if (!strncmp(rest, "/rules", 6) && (source = list_item(flag_text(invocation, "--rules"), 0)))
        rest += 6;
    else if (!strncmp(rest, "/map", 4) && (source = list_item(flag_text(invocation, "--map"), 0)))
        rest += 4;
    else if (!strncmp(rest, "/maps/", 6) && flag_text(invocation, "--maps"))
        source = list_item(flag_text(invocation, "--maps"), strtol(rest + 6, &rest, 10));
    else if (!strncmp(rest, "/players/", 9) && strstr(rest, "/bot") &&
             (source = list_item(flag_text(invocation, "--bots"), strtol(rest + 9, NULL, 10))))
        rest = strstr(rest, "/bot") + 4;
    snprintf(inner.pointer, sizeof inner.pointer, "%s", rest);
    inner.has_pointer &= *rest != '\0';
    cli_fail(source ? source : error->has_pointer ? flag_text(invocation, "--setup") : NULL, &inner);
    free(source);
    return 1;
}

static atomic_bool stop_asked;

static void note_stop(int signal __attribute__((unused))) {
    stop_asked = true;
}

const atomic_bool *cli_catch_stop(void) {
    struct sigaction action = {.sa_handler = note_stop, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &stop_asked;
}
