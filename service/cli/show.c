/* `debrief show`: a document, a bot's drawing, a schema or the vocabulary. */
#include "cli/show.h"

#include "cli/database.h"
#include "cli/documents.h"

#include <stdlib.h>

/* The first three are the DocumentKinds. */
enum { TOPIC_SCHEMA = DOCUMENT_KIND_COUNT, TOPIC_VOCABULARY, TOPIC_COUNT };

static const char *topic_title(int topic) {
    return topic == TOPIC_SCHEMA ? "schema" : topic == TOPIC_VOCABULARY ? "vocabulary" : document_titles[topic];
}

/* TOPIC_COUNT if the first argument is none. */
static int topic_of(const Invocation *invocation) {
    int topic = 0;
    while (topic < TOPIC_COUNT && strcmp(topic_title(topic), invocation->positionals.items[0]) != 0) topic++;
    return topic;
}

static bool check_usage(const Invocation *invocation, Error *error) {
    int topic = topic_of(invocation);
    bool dot = option_given(invocation, "--dot"), markdown = option_given(invocation, "--markdown");
    if (topic == TOPIC_COUNT)
        return error_set(error, ERROR_INVALID, "show rules, map, bot, schema or vocabulary, not \"%s\"",
                         invocation->positionals.items[0]);
    if ((topic == TOPIC_VOCABULARY) != (invocation->positionals.count == 1))
        return error_set(error, ERROR_INVALID, "show %s takes %s NAME", topic_title(topic),
                         topic == TOPIC_VOCABULARY ? "no" : "a");
    if (dot && topic != DOCUMENT_BOT) return error_set(error, ERROR_INVALID, "--dot draws a bot");
    if (markdown && topic != TOPIC_VOCABULARY)
        return error_set(error, ERROR_INVALID, "--markdown is for the vocabulary");
    if (option_given(invocation, "--resolved") && topic >= TOPIC_SCHEMA)
        return error_set(error, ERROR_INVALID, "--resolved is for rules, a map or a bot");
    return !invocation->json || !(dot || markdown) ||
           error_set(error, ERROR_INVALID, "give --json or %s, not both", dot ? "--dot" : "--markdown");
}

/* A shipped text keeps its layout, in which the name has a line to itself. A stored one has no lines. */
static bool add_as_written(const char *text, Text *out) {
    const char *name = strstr(text, "\n  \"name\": ");
    if (!name) return false;
    text_add(out, text, (size_t)(name - text));
    text_add_string(out, strchr(name + 1, '\n'));
    return true;
}

/* A copy to edit has no `name`, so that it is called after its file and cannot pass for the original. */
static void add_document(const Invocation *invocation, cJSON *document, Text *out) {
    if (option_given(invocation, "--dot")) {
        show_dot(document, out);
    } else if (invocation->json) {
        char *printed = cJSON_PrintUnformatted(document);
        writer_raw(&(Writer){.text = out}, NULL, printed);
        text_add_byte(out, '\n');
        free(printed);
    } else {
        cJSON_DeleteItemFromObjectCaseSensitive(document, "name");
        show_json(document, out);
    }
}

static bool add_reference(const Invocation *invocation, Db *db, const cJSON *reference, Text *out, Error *error) {
    DocumentKind kind = (DocumentKind)topic_of(invocation);
    bool dot = option_given(invocation, "--dot");
    cJSON *document = NULL;
    if (dot || option_given(invocation, "--resolved") || !(cJSON_IsString(reference) || cJSON_IsObject(reference))) {
        document = library_resolve(db, kind, reference, error);
    } else if (cJSON_IsString(reference)) {
        char *text = library_text(db, kind, reference->valuestring, error);
        bool is_added = text && !invocation->json && add_as_written(text, out);
        if (text && !is_added) document = json_parse(text, strlen(text), error);
        free(text);
        if (is_added) return true;
    } else {
        document = cJSON_Duplicate(reference, true);
    }
    bool ok = document && (!dot || cJSON_IsObject(json_get(document, "graphs")) ||
                           error_set(error, ERROR_INVALID, "there are no \"graphs\" to draw"));
    if (ok) add_document(invocation, document, out);
    cJSON_Delete(document);
    return ok;
}

static int print(Text *out) {
    fputs(text_string(out), stdout);
    text_free(out);
    return 0;
}

static int print_document(const Invocation *invocation, Db *db) {
    const char *argument = invocation->positionals.items[1];
    cJSON *reference = cli_document(argument, (DocumentKind)topic_of(invocation));
    if (!reference) return 1;
    Error error;
    Text out = {0};
    int status = add_reference(invocation, db, reference, &out, &error)
                     ? print(&out)
                     : cli_fail(cJSON_IsString(reference) ? NULL : argument, &error);
    cJSON_Delete(reference);
    return status;
}

static int run(const Invocation *invocation) {
    Error error;
    Text out = {0};
    if (!check_usage(invocation, &error)) return cli_misuse(invocation->subcommand, &error);
    if (topic_of(invocation) < TOPIC_SCHEMA) return cli_with_library(invocation, print_document);
    if (topic_of(invocation) == TOPIC_SCHEMA) {
        const Asset *schema = library_schema(invocation->positionals.items[1], &error);
        if (!schema) return cli_fail(NULL, &error);
        text_add_string(&out, schema->bytes);
    } else if (invocation->json) {
        show_vocabulary_json(&out);
    } else {
        (option_given(invocation, "--markdown") ? show_vocabulary_markdown : show_vocabulary_text)(&out);
    }
    return print(&out);
}

const Subcommand show_subcommand = {
    .name = "show",
    .usage = "rules|map|bot NAME | schema rules|map|bot|setup|scenario | vocabulary",
    .summary = "Print a document to start from, a JSON Schema, or the sensors and core steps",
    .details = "NAME is a shipped document, one stored in the database, or a file. It is printed without\n"
               "its \"name\", so that a copy is called after its file; --json keeps the name.\n\n"
               "  debrief show bot rush > mine.json\n"
               "  debrief show bot mine.json --dot | dot -Tsvg > mine.svg",
    .options = (const Option[]){{"--resolved", NULL, "Merge in all that it extends"},
                                {"--dot", NULL, "Draw a bot's graphs, for Graphviz"},
                                {"--markdown", NULL, "Print the vocabulary as Markdown"},
                                {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 2,
    .run = run,
};
