#include "base/clock.h"
#include "base/json_edit.h"
#include "base/workers.h"
#include "cli/bots.h"
#include "cli/documents.h"
#include "cli/files.h"
#include "cli/test_parts.h"
#include "host/host.h"

#include <fts.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_KEPT = 10 }; /* of each scenario's failing seeds */

typedef struct Suite {
    TestFiles files;
    Programs programs;
    pthread_mutex_t mutex; /* guards the files' errors and counts */
} Suite;

static bool apply_flags(const Invocation *invocation, cJSON *document, Programs *programs, Error *error) {
    cJSON *setup = cJSON_GetObjectItemCaseSensitive(document, "setup");
    const char *bots = option_text(invocation, "--bots"), *rules = option_text(invocation, "--rules");
    cJSON *whole = rules && cJSON_IsObject(setup) ? cli_document(rules, DOCUMENT_RULES) : NULL;
    if (whole) json_put(setup, "rules", whole);
    if (option_given(invocation, "--seeds") && cJSON_IsObject(document))
        json_put(document, "seeds", cJSON_CreateString(option_text(invocation, "--seeds")));
    if (bots && cJSON_IsObject(setup) && !json_get(setup, "players"))
        json_put(setup, "players", cJSON_Parse("[{}, {}]"));
    return !cJSON_IsObject(setup) || ((whole || !rules) && (!bots || cli_seat_bots(setup, bots, programs))) ||
           error_set(error, ERROR_INVALID, "a document that a flag names cannot be read");
}

/* A folder may also hold the rules and bots that its scenarios name. */
static void add_file(Suite *suite, const Invocation *invocation, Db *db, const char *path, bool is_named) {
    TestFile file = {0};
    cJSON *document = files_read(path, DOCUMENT_RULES, &file.error);
    if (document && !is_named && !json_get(document, "setup") && !json_get(document, "expect")) {
        cJSON_Delete(document);
        return;
    }
    files_name(document, path);
    if (document && !apply_flags(invocation, document, &suite->programs, &file.error))
        cJSON_Delete(document);
    else if (document && scenario_load(&file.scenario, db, document, &file.error))
        file.error.code = ERROR_NONE;
    file.path = memory_copy_text(path);
    file.results = memory_alloc((size_t)file.scenario.seeds.count, sizeof(Result));
    VEC_PUSH(&suite->files, file);
}

static int compare_names(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static void add_path(Suite *suite, const Invocation *invocation, Db *db, const char *path) {
    int32_t before = suite->files.count;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        const char *dot = strrchr(entry->fts_name, '.');
        if (entry->fts_level && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && entry->fts_info != FTS_DC &&
                 (!entry->fts_level || entry->fts_info == FTS_DNR || (dot && !strcasecmp(dot, ".json"))))
            add_file(suite, invocation, db, entry->fts_path, !entry->fts_level);
    }
    if (tree) fts_close(tree);
    if (suite->files.count > before) return;
    VEC_PUSH(&suite->files, (TestFile){memory_copy_text(path)});
    error_format(&suite->files.items[before].error, ERROR_NOT_FOUND, "there is no scenario in this folder");
}

static void *work(void *context) {
    Suite *suite = context;
    Scratch scratch = {0};
    pthread_mutex_lock(&suite->mutex);
    for (TestFile *file = suite->files.items; file < suite->files.items + suite->files.count; file++)
        while (!file->error.code && file->taken < file->scenario.seeds.count) {
            Result *result = &file->results[file->taken];
            result->verdict.seed = file->scenario.seeds.items[file->taken++];
            pthread_mutex_unlock(&suite->mutex);
            Error error;
            int64_t start_us = clock_now_us();
            bool ok = host_scenario(&suite->programs, &file->scenario, result->verdict.seed, &result->played, &error) &&
                      verdict_reach(&result->verdict, &result->played, &scratch, false, NULL, &error);
            if (!result->verdict.failures.count) host_scenario_free(&result->played);
            result->took_us = clock_now_us() - start_us;
            pthread_mutex_lock(&suite->mutex);
            if (!ok) file->error = error;
        }
    pthread_mutex_unlock(&suite->mutex);
    scratch_free(&scratch);
    return NULL;
}

/* A failure is played once more, to be recorded. */
static bool keep(Store *store, Scratch *scratch, Result *result) {
    Error error;
    Verdict again = {result->verdict.seed};
    int64_t match = 0;
    bool ok = verdict_reach(&again, &result->played, scratch, true, NULL, &error) &&
              scratch_keep(scratch, store, &match, &error);
    verdict_free(&again);
    result->match = ok ? match : 0;
    return ok || !cli_fail(store_path(store), &error);
}

/* The database is not even made unless something fails. */
static void keep_failures(const Invocation *invocation, const TestFiles *files) {
    Store *store = NULL;
    Scratch scratch = {0};
    bool ok = true;
    for (const TestFile *file = files->items; file < files->items + files->count; file++)
        for (int32_t i = 0, kept = 0; ok && !file->error.code && i < file->scenario.seeds.count && kept < MOST_KEPT;
             i++) {
            if (!file->results[i].verdict.failures.count) continue;
            ok = (store || (store = cli_open(invocation, STORE_CREATE, true))) &&
                 keep(store, &scratch, &file->results[i]);
            kept++;
        }
    scratch_free(&scratch);
    store_close(store);
}

static void free_file(TestFile *file) {
    for (int32_t i = 0; i < file->scenario.seeds.count; i++) {
        verdict_free(&file->results[i].verdict);
        host_scenario_free(&file->results[i].played);
    }
    scenario_free(&file->scenario);
    free(file->results);
    free(file->path);
}

static int test(const Invocation *invocation, Db *db) {
    Suite suite = {.programs = cli_programs(), .mutex = PTHREAD_MUTEX_INITIALIZER};
    for (int32_t i = 0; i < invocation->positionals.count; i++)
        add_path(&suite, invocation, db, invocation->positionals.items[i]);
    workers_run((int32_t)option_int(invocation, "--jobs", workers_count_cores()), work, &suite);
    keep_failures(invocation, &suite.files);
    test_report(invocation, &suite.files);
    Error error;
    const char *junit = option_text(invocation, "--junit");
    int status = junit && !test_write_junit(invocation, &suite.files, junit, &error) ? cli_fail(junit, &error) : 0;
    for (int32_t i = 0; i < suite.files.count; i++) {
        status |= suite.files.items[i].error.code || test_file_count_failures(&suite.files.items[i]);
        free_file(&suite.files.items[i]);
    }
    free(suite.files.items);
    programs_free(&suite.programs);
    return status;
}

static int run(const Invocation *invocation) {
    return cli_with_library(invocation, test);
}

const Subcommand test_subcommand = {
    .name = "test",
    .usage = "FILE|FOLDER...",
    .summary = "Play scenarios, and check what they expect",
    .details = "A match that fails is kept in the database, and the rest leave nothing behind.\n"
               "`debrief show schema scenario` gives the format. " CLI_PROGRAM_DETAILS,
    .options = (const Option[]){{"--rules", "RULES", "Rules in place of each scenario's own"},
                                {"--bots", "A,B", "A bot for each player; - leaves a seat as the scenario has it"},
                                {"--seeds", "LIST", "Seeds in place of each scenario's own, such as 1-100,777"},
                                {"--junit", "FILE", "Also write the results as JUnit XML"},
                                {"--jobs", "N", "Matches played at once (default: one for each core)", .low = 1,
                                 .high = MOST_WORKERS},
                                {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
