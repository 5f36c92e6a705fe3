#include "cli/documents.h"

#include "cli/files.h"

#include <stdlib.h>
#include <sys/stat.h>

cJSON *cli_read_file(const char *path, DocumentKind kind) {
    Error error;
    cJSON *json = files_read(path, kind, &error);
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
    files_name(document, argument);
    return document;
}

char *cli_list_item(const char *list, long index) {
    for (; list && index > 0; index--) list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    return list ? strndup(list, strcspn(list, ",")) : NULL;
}

cJSON *cli_documents(const char *list, DocumentKind kind) {
    cJSON *documents = cJSON_CreateArray();
    for (long i = 0;; i++) {
        char *item = cli_list_item(list, i);
        if (!item) return documents;
        cJSON *document = cli_document(item, kind);
        free(item);
        if (!document) break;
        cJSON_AddItemToArray(documents, document);
    }
    cJSON_Delete(documents);
    return NULL;
}

bool cli_seat_bots(cJSON *setup, const char *list) {
    cJSON *bots = cli_documents(list, DOCUMENT_BOT);
    if (!bots) return false;
    if (!cJSON_IsArray(json_get(setup, "players"))) json_put(setup, "players", cJSON_CreateArray());
    cJSON *players = cJSON_GetObjectItemCaseSensitive(setup, "players");
    for (int seat = 0; bots->child; seat++) {
        cJSON *bot = cJSON_DetachItemFromArray(bots, 0);
        if (seat == cJSON_GetArraySize(players)) cJSON_AddItemToArray(players, cJSON_CreateObject());
        if (cli_is_dash(bot))
            cJSON_Delete(bot);
        else
            json_put(cJSON_GetArrayItem(players, seat), "bot", bot);
    }
    cJSON_Delete(bots);
    return true;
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

/* The argument that gave the document at fault, which the caller frees; or NULL. With one, the pointer becomes the
 * document's own. */
static char *take_source(const Invocation *invocation, Error *error) {
    static const struct {
        const char *flag, *place;
    } sources[] = {{"--rules", "/rules"},   {"--replace-rules", "/replace_rules"}, {"--map", "/map"},
                   {"--maps", "/maps/%ld"}, {"--against", "/against/%ld"},         {"--bots", "/players/%ld/bot"}};
    const char *second = strchrnul(error->pointer + (error->pointer[0] == '/'), '/');
    long index = *second ? strtol(second + 1, NULL, 10) : 0;
    for (int i = 0; i < COUNT_OF(sources); i++) {
        char *source = cli_list_item(flag_text(invocation, sources[i].flag), strchr(sources[i].place, '%') ? index : 0);
        if (source && error_unnest(error, sources[i].place, index)) return source;
        free(source);
    }
    return NULL;
}

int cli_fail_setup(const Invocation *invocation, const Error *error) {
    Error inner = *error;
    char *source = take_source(invocation, &inner);
    const char *setup = error->has_pointer ? flag_text(invocation, "--setup") : NULL;
    cli_fail(source ? source : setup, &inner);
    free(source);
    return 1;
}
