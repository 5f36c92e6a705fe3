#include "arena/keep.h"
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/prose.h"

#include <stdlib.h>

enum { HEADING_COLUMNS = 10 };

/* A bound that is infinite comes out as null. */
static void write_features(const Environment *environment, const Blocks *blocks, Writer *writer, const char *key) {
    Labels labels = environment_labels(environment, blocks);
    writer_array(writer, key);
    for (int32_t i = 0; i < labels.count; i++) {
        writer_object(writer, NULL);
        writer_string(writer, "name", labels.items[i].name);
        writer_real(writer, "low", MIN_OF(labels.items[i].measure->low, 0));
        writer_real(writer, "high", MAX_OF(labels.items[i].measure->high, 0));
        writer_end(writer);
    }
    writer_end(writer);
    free(labels.items);
}

static void write_environment(const Environment *environment, Writer *writer) {
    Labels options = environment_labels(environment, &environment->choose);
    char *document = cJSON_PrintUnformatted(environment->document);
    writer_object(writer, NULL);
    writer_int(writer, "sides", environment->sides);
    writer_int(writer, "agents", (int64_t)environment->sides * environment->agents);
    write_features(environment, &environment->observe, writer, "features");
    write_features(environment, &environment->state, writer, "state");
    writer_array(writer, "choices");
    writer_string(writer, NULL, "nothing");
    for (int32_t i = 0; i < options.count; i++) writer_string(writer, NULL, options.items[i].name);
    writer_end(writer);
    writer_raw(writer, "document", document);
    writer_end(writer);
    free(document);
    free(options.items);
}

static void print(const cJSON *reply) {
    static const char *const keys[] = {"features", "state", "choices"};
    printf("agents %d, features %d, choices %d\n", json_get(reply, "agents")->valueint,
           cJSON_GetArraySize(json_get(reply, "features")), cJSON_GetArraySize(json_get(reply, "choices")));
    for (int i = 0; i < COUNT_OF(keys); i++) {
        Text names = {0};
        const cJSON *item;
        cJSON_ArrayForEach (item, json_get(reply, keys[i]))
            text_format(&names, "%s%s", names.length ? ", " : "",
                        (cJSON_IsString(item) ? item : json_get(item, "name"))->valuestring);
        if (names.length) putchar('\n');
        if (names.length) prose_print(keys[i], HEADING_COLUMNS, names.bytes);
        text_free(&names);
    }
}

static int describe(const Invocation *invocation, const Environment *environment) {
    Text json = {0};
    write_environment(environment, &(Writer){.text = &json});
    cli_warn(invocation->positionals.items[0], game_warnings(environment->game));
    cli_print(invocation, &json, print);
    text_free(&json);
    return 0;
}

static int keep(const Invocation *invocation, const Environment *environment, const char *path) {
    cJSON *episode = cli_read_file(path, DOCUMENT_RULES);
    Store *store = episode ? cli_open(invocation, STORE_CREATE, true) : NULL;
    int status = 1;
    if (store) {
        Error error;
        int64_t match;
        Committer *committer = committer_start(store);
        bool ok = episode_keep(environment, episode, committer, &match, &error);
        committer_stop(committer);
        status = ok ? cli_show_match(invocation, store, match, (Warnings){0}) : cli_fail(path, &error);
    }
    store_close(store);
    cJSON_Delete(episode);
    return status;
}

static int use(const Invocation *invocation, Db *db) {
    const char *argument = invocation->positionals.items[0], *episode = option_text(invocation, "--keep");
    cJSON *reference = (strcmp(argument, "-") != 0 ? cli_document : cli_read_file)(argument, DOCUMENT_RULES);
    if (!reference) return 1;
    Error error;
    Environment environment;
    int status = !environment_resolve(&environment, db, reference, &error) ? cli_fail(argument, &error)
                 : episode                                                 ? keep(invocation, &environment, episode)
                                                                           : describe(invocation, &environment);
    environment_free(&environment);
    cJSON_Delete(reference);
    return status;
}

static int run(const Invocation *invocation) {
    return cli_with_library(invocation, use);
}

const Subcommand arena_subcommand = {
    .name = "arena",
    .usage = "ENVIRONMENT",
    .summary = "Check and describe an environment for learning, or record an episode of it",
    .details =
        "ENVIRONMENT is 5v5, 10v11, 27v30, duel, a file, or - for standard input. --json adds the whole document.",
    .options =
        (const Option[]){{"--keep", "FILE", "Record the episode in this file: its seed, and the choices of each step"},
                         {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
