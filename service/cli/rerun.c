#include "play/rerun.h"

#include "base/workers.h"
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/selection.h"
#include "cli/table.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Verdict {
    Text json;
    bool differs, has_failed;
} Verdict;

typedef struct Reruns {
    Store *store;
    MatchIds matches;
    Verdict *verdicts;
    Changes changes;
    cJSON *documents; /* owns all that `changes` points to */

    pthread_mutex_t mutex; /* guards the rest */
    int32_t taken, done, failed;
    Warnings warnings; /* of one match, since the rest would repeat them */
    Error error;       /* of the first match */
} Reruns;

/* The names of the bots in the matches, as keys. */
static cJSON *recorded_bots(Db *db, const MatchIds *matches) {
    cJSON *names = cJSON_CreateObject();
    for (int32_t i = 0; i < matches->count; i++) {
        Query *rows =
            db_query(db, "SELECT bot FROM player_row WHERE match_id = ? AND bot NOT NULL", "l", matches->items[i]);
        while (db_next(db, rows)) json_put(names, query_text(rows, 0), cJSON_CreateTrue());
    }
    return names;
}

/* A bot stands in for the recorded ones of its own name, or else for those that it extends. */
static bool find_place(const cJSON *recorded, const cJSON *given, BotChange *change, Error *error) {
    const char *own = cJSON_GetStringValue(json_get(change->bot, "name"));
    const char *names[] = {own ? own : "", cJSON_GetStringValue(json_get(given, "extends"))};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i] && json_get(recorded, names[i])) return (change->name = names[i]) != NULL;
    Suggestion known = {.typed = names[0]};
    for (const cJSON *name = recorded->child; name; name = name->next) suggestion_offer(&known, name->string);
    return known.nearest
               ? error_set(error, ERROR_UNKNOWN_NAME,
                           "no bot in these matches is named \"%s\"; give it the \"name\" of the one that it replaces, "
                           "such as \"%s\"",
                           names[0], known.nearest)
               : error_set(error, ERROR_INVALID, "these matches have no bot to replace; give one for each seat");
}

static bool go_by_seat(const Invocation *invocation, Db *db, const MatchIds *matches, const cJSON *bots) {
    for (const cJSON *given = bots->child; given; given = given->next)
        if (cli_is_dash(given)) return true;
    return invocation->positionals.count == 1 &&
           cJSON_GetArraySize(bots) ==
               db_int(db, "SELECT count(*) FROM player_row WHERE match_id = ?", "l", matches->items[0]);
}

static const cJSON *resolve(const Reruns *reruns, Db *db, DocumentKind kind, const cJSON *given, Error *error) {
    cJSON *whole = library_resolve(db, kind, given, error);
    cJSON_AddItemToArray(reruns->documents, whole);
    return whole;
}

static bool is_new_place(const Changes *changes, const char *name, Error *error) {
    for (int32_t i = 0; i < changes->bots.count; i++)
        if (!strcmp(changes->bots.items[i].name, name))
            return error_set(error, ERROR_INVALID, "an earlier bot in the list replaces \"%s\" too", name);
    return true;
}

static bool plan_bots(const Invocation *invocation, Reruns *reruns, Db *db, const cJSON *bots, Error *error) {
    bool by_seat = go_by_seat(invocation, db, &reruns->matches, bots), ok = true;
    cJSON *recorded = by_seat ? NULL : recorded_bots(db, &reruns->matches);
    for (const cJSON *given = bots->child; ok && given; given = given->next) {
        int32_t index = reruns->changes.bots.count;
        BotChange change = {.seat = by_seat ? index + 1 : 0};
        ok = (cli_is_dash(given) || (change.bot = resolve(reruns, db, DOCUMENT_BOT, given, error))) &&
             (by_seat ||
              (find_place(recorded, given, &change, error) && is_new_place(&reruns->changes, change.name, error)));
        if (!ok) error_nest(error, "/players/%d/bot", index);
        VEC_PUSH(&reruns->changes.bots, change);
    }
    cJSON_Delete(recorded);
    return ok;
}

static bool plan(const Invocation *invocation, Reruns *reruns, const cJSON *rules, const cJSON *bots) {
    Error *error = &reruns->error;
    Db *db = store_read(reruns->store, error);
    if (!db) return false;
    bool ok = cli_select_matches(invocation, db, &reruns->matches, error);
    if (ok && rules && !(ok = (reruns->changes.rules = resolve(reruns, db, DOCUMENT_RULES, rules, error))))
        error_nest(error, "/rules");
    return store_release(reruns->store, db, ok && (!bots || plan_bots(invocation, reruns, db, bots, error)), error);
}

static void rerun_one(const Reruns *reruns, int32_t index, Warnings *warnings, Error *error) {
    Verdict *verdict = &reruns->verdicts[index];
    int64_t match = reruns->matches.items[index];
    Db *db = store_read(reruns->store, error);
    Writer writer = {.text = &verdict->json};
    if (db &&
        store_release(reruns->store, db,
                      rerun_match(db, match, &reruns->changes, &writer, &verdict->differs, warnings, error), error))
        return;
    text_free(&verdict->json);
    *verdict = (Verdict){.has_failed = true};
    writer = (Writer){.text = &verdict->json};
    writer_object(&writer, NULL);
    writer_int(&writer, "match", match);
    writer_string(&writer, "error", error->detail);
    writer_end(&writer);
}

static void show_progress(int32_t done, int32_t count) {
    if (!isatty(STDERR_FILENO)) return;
    fputs("\r\033[K", stderr);
    if (done < count) fprintf(stderr, "%d/%d", done, count);
}

static void *work(void *context) {
    Reruns *reruns = context;
    pthread_mutex_lock(&reruns->mutex);
    while (reruns->taken < reruns->matches.count) {
        int32_t index = reruns->taken++;
        pthread_mutex_unlock(&reruns->mutex);
        Warnings warnings = {0};
        Error error;
        rerun_one(reruns, index, &warnings, &error);
        pthread_mutex_lock(&reruns->mutex);
        reruns->failed += reruns->verdicts[index].has_failed;
        if (!index && reruns->verdicts->has_failed) reruns->error = error;
        if (!reruns->warnings.count) warnings_append(&reruns->warnings, &warnings);
        free(warnings.items);
        show_progress(++reruns->done, reruns->matches.count);
    }
    pthread_mutex_unlock(&reruns->mutex);
    return NULL;
}

static bool write_verdicts(Reading *reading) {
    const Reruns *reruns = reading->subject;
    int32_t differing = 0;
    writer_object(reading->writer, NULL);
    writer_array(reading->writer, "matches");
    for (int32_t i = 0; i < reruns->matches.count; i++) {
        writer_raw(reading->writer, NULL, reruns->verdicts[i].json.bytes);
        differing += reruns->verdicts[i].differs;
    }
    writer_end(reading->writer);
    writer_int(reading->writer, "differing", differing);
    writer_int(reading->writer, "failed", reruns->failed);
    writer_end(reading->writer);
    warnings_append(&reading->warnings, &reruns->warnings);
    reading->differs = differing || reruns->failed;
    return true;
}

static int winner_of(const cJSON *result) {
    return json_get(result, "winner") ? json_get(result, "winner")->valueint : json_get(result, "end_reason") ? 0 : -1;
}

static void add_result(TextTable *table, const cJSON *result) {
    int winner = winner_of(result), tick = json_get(result, "tick")->valueint;
    if (winner > 0)
        text_table_format(table, "player %d wins at %d", winner, tick);
    else
        text_table_format(table, "%s at %d", winner ? "open" : "a draw", tick);
}

static void add_row(TextTable *table, const cJSON *verdict) {
    const cJSON *divergence = json_get(verdict, "divergence"), *field = json_get(divergence, "fields")->child;
    Text scratch[2] = {0};
    text_table_add(table, cli_cell(verdict, "match", scratch));
    text_table_add(table, cli_cell(divergence, "tick", scratch));
    text_table_format(table, "%s %d %s: %s to %s", json_get(field, "table")->valuestring,
                      json_get(field, "id")->valueint, json_get(field, "field")->valuestring,
                      cli_cell(field, "a", scratch), cli_cell(field, "b", scratch + 1));
    add_result(table, json_get(verdict, "recorded"));
    add_result(table, json_get(verdict, "result"));
    text_free(scratch);
    text_free(scratch + 1);
}

static void print(const cJSON *reply) {
    const cJSON *verdicts = json_get(reply, "matches"), *verdict;
    TextTable table = text_table_start("match|parts at|first in|recorded|now");
    int turned = 0, differing = json_get(reply, "differing")->valueint;
    cJSON_ArrayForEach (verdict, verdicts) {
        if (json_get(verdict, "error")) {
            printf("match %d could not be played: ", json_get(verdict, "match")->valueint);
            text_print_escaped(stdout, json_get(verdict, "error")->valuestring);
            putchar('\n');
        } else if (json_get(verdict, "divergence")) {
            add_row(&table, verdict);
            turned += winner_of(json_get(verdict, "recorded")) != winner_of(json_get(verdict, "result"));
        }
    }
    if (differing) text_table_finish(&table, stdout);
    text_free(&table.cells);
    printf("%d of %d would go otherwise", differing,
           cJSON_GetArraySize(verdicts) - json_get(reply, "failed")->valueint);
    printf(differing ? ", and %d would have another outcome\n" : "\n", turned);
}

static int play_and_show(const Invocation *invocation, Reruns *reruns) {
    int32_t count = reruns->matches.count;
    reruns->verdicts = memory_alloc((size_t)count, sizeof(Verdict));
    workers_run((int32_t)MIN_OF(option_int(invocation, "--jobs", workers_count_cores()), count), work, reruns);
    int status = reruns->failed < count ? cli_show(invocation, reruns->store, reruns, write_verdicts, print)
                                        : cli_fail_setup(invocation, &reruns->error);
    for (int32_t i = 0; i < count; i++) text_free(&reruns->verdicts[i].json);
    free(reruns->verdicts);
    free(reruns->warnings.items);
    return status;
}

static int run(const Invocation *invocation) {
    cli_check_selection(invocation);
    const char *rules_given = option_text(invocation, "--rules"), *bots_given = option_text(invocation, "--bots");
    cJSON *rules = NULL, *bots = NULL;
    Reruns reruns = {.documents = cJSON_CreateArray(), .mutex = PTHREAD_MUTEX_INITIALIZER};
    int status = 1;
    if ((!rules_given || (rules = cli_document(rules_given, DOCUMENT_RULES))) &&
        (!bots_given || (bots = cli_documents(bots_given, DOCUMENT_BOT))) &&
        (reruns.store = cli_open(invocation, STORE_READ, false)))
        status = plan(invocation, &reruns, rules, bots) ? play_and_show(invocation, &reruns)
                                                        : cli_fail_setup(invocation, &reruns.error);
    store_close(reruns.store);
    free(reruns.matches.items);
    free(reruns.changes.bots.items);
    cJSON_Delete(reruns.documents);
    cJSON_Delete(rules);
    cJSON_Delete(bots);
    return status;
}

const Subcommand rerun_subcommand = {
    .name = "rerun",
    .usage = "MATCH...|--label LABEL",
    .summary = "Find which recorded matches would go otherwise with other rules or bots",
    .details = "It stores nothing. A bot replaces the recorded ones of its name, or else those that it extends.\n"
               "With a - in the list, or a bot for each seat of one match, the list goes by seat.",
    .options = (const Option[]){{"--label", "LABEL", "All the matches with this label"},
                                {"--rules", "RULES", "Whole rules in place of the recorded ones: a name or a file"},
                                {"--bots", "A,B", "Bots in place of the recorded ones: names or files"},
                                {"--jobs", "N", "Matches played at once (default: one for each core)", .low = 1,
                                 .high = MOST_WORKERS},
                                {0}},
    .takes_json = true,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
