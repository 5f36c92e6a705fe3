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

const char *cli_command_in(const char *argument) {
    const char *rest = argument + strcspn(argument, "=,");
    rest = strncmp(argument, "exec:", strlen("exec:")) != 0 && *rest == '=' ? rest + 1 : argument;
    return strncmp(rest, "exec:", strlen("exec:")) != 0 ? NULL : rest + strlen("exec:");
}

cJSON *cli_document(const char *argument, DocumentKind kind) {
    if (cli_command_in(argument)) {
        Error error;
        error_format(&error, ERROR_INVALID, "a program can only be a bot of run, tournament, compare, test or fork");
        cli_fail(argument, &error);
        return NULL;
    }
    if (!names_a_file(argument)) return cJSON_CreateString(argument);
    cJSON *document = cli_read_file(argument, kind);
    files_name(document, argument);
    return document;
}

/* In a program's command, as in sh, a comma in quotes or after a backslash is plain text. */
static size_t item_length(const char *item) {
    const char *at = cli_command_in(item);
    if (!at) return strcspn(item, ",");
    for (char quote = 0; *at && (quote || *at != ','); at++)
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
    return (size_t)(at - item);
}

char *cli_list_item(const char *list, long index) {
    for (; list && index > 0; index--) list = list[item_length(list)] ? list + item_length(list) + 1 : NULL;
    return list ? strndup(list, item_length(list)) : NULL;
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
