/* Times the cookbook and `why` on a full-length duel, alone and among many whole matches, and then a runaway query. */
#include "base/clock.h"
#include "explain/why.h"
#include "live/pool.h"
#include "play/batch_run.h"
#include "play/plan.h"
#include "sql/cookbook.h"
#include "sql/sandbox.h"
#include "sql/statement.h"

#include <stdlib.h>
#include <time.h>

enum { STORED = 1000, RUNS = 9, MOST_MS = 100, MOST_LATE_MS = 250, STEP_TICKS = 100 };

static Error error;

static void need(bool ok) {
    if (ok) return;
    fprintf(stderr, "bench-queries: %s\n", error.detail);
    exit(EXIT_FAILURE);
}

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A database, and the duel in it with a worker that is alive at its end. */
typedef struct Subject {
    Store *store;
    int64_t match;
    int32_t tick, unit;
} Subject;

/* Plays a match to its end. */
static int64_t record(Committer *committer, int seed, const char *victory, const char *rival) {
    char text[160];
    snprintf(text, sizeof text, "{\"seed\": %d, %s\"players\": [{\"bot\": \"macro\"}, {\"bot\": \"%s\"}]}", seed,
             victory, rival);
    cJSON *setup = plan_complete(NULL, cJSON_Parse(text), &error);
    int64_t match = 0;
    need(setup && batch_run(committer, setup, INT32_MAX, NULL, &match, NULL, &error));
    cJSON_Delete(setup);
    return match;
}

static Subject subject_create(const char *folder, int stored) {
    Text path = {0};
    text_format(&path, "%s/%d.db", folder, stored);
    Subject subject = {store_open(path.bytes, STORE_CREATE, false, &error)};
    text_free(&path);
    need(subject.store);
    Committer *committer = committer_start(subject.store);
    for (int i = 0; i < stored; i++)
        if (i == stored / 2)
            subject.match = record(committer, 1, "\"victory\": \"none\", ", "macro");
        else
            record(committer, i + 1, "", "rush");
    committer_stop(committer);
    Db *db = store_read(subject.store, &error);
    need(db);
    subject.tick = (int32_t)db_int(db, "SELECT tick - 1 FROM matches WHERE match_id = ?", "l", subject.match);
    subject.unit = (int32_t)db_int(
        db, "SELECT min(unit_id) FROM units WHERE match_id = ? AND type = 'worker' AND died_tick IS NULL", "l",
        subject.match);
    need(store_release(subject.store, db, true, &error));
    return subject;
}

/* On a new connection, as a request is. `sql` is NULL for `why`. */
static double answer_ms(const Subject *subject, const char *sql) {
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "match", (double)subject->match);
    cJSON_AddNumberToObject(params, "tick", subject->tick);
    cJSON_AddNumberToObject(params, "unit", subject->unit);
    Writer writer = {.text = &(Text){0}};
    Statement statement;
    Db db;
    double start = cpu_ms();
    need(db_open(&db, store_path(subject->store), SQLITE_OPEN_READONLY, &error));
    db_script(&db, "BEGIN");
    if (sql && statement_open(&statement, &db, sql, params))
        statement_write(&statement, SQL_MOST_ROWS, SQL_MOST_REPLY_BYTES, &writer);
    need(sql ? statement_close(&statement, &error)
             : why_write(&db, subject->match, subject->unit, subject->tick, NULL, &writer, &error));
    db_close(&db);
    text_free(writer.text);
    cJSON_Delete(params);
    return cpu_ms() - start;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool time_query(const Subject subjects[2], const char *name, const char *sql) {
    double times[2][RUNS];
    for (int run = 0; run < RUNS; run++)
        for (int i = 0; i < 2; i++) times[i][run] = answer_ms(&subjects[i], sql);
    for (int i = 0; i < 2; i++) qsort(times[i], RUNS, sizeof(double), compare_times);
    double alone = times[0][RUNS / 2], among = times[1][RUNS / 2];
    bool is_met = alone < MOST_MS && among < MOST_MS && among <= 2 * alone;
    printf("%-18s %8.1f %14.1f %6.2f%s\n", name, alone, among, among / alone, is_met ? "" : "  missed");
    return is_met;
}

static bool time_queries(const Subject subjects[2]) {
    printf("A duel of %d ticks. Median CPU time of %d runs, in ms; the aim is under %d, and a ratio of at most 2.\n\n",
           subjects[0].tick + 1, RUNS, MOST_MS);
    printf("%-18s %8s %6d matches %6s\n", "query", "1 match", STORED, "ratio");
    Text json = {0};
    cookbook_write(&(Writer){.text = &json});
    cJSON *cookbook = cJSON_Parse(json.bytes), *query;
    bool is_met = time_query(subjects, "why", NULL);
    cJSON_ArrayForEach (query, json_get(cookbook, "queries"))
        is_met &= time_query(subjects, json_get(query, "name")->valuestring, json_get(query, "sql")->valuestring);
    cJSON_Delete(cookbook);
    text_free(&json);
    return is_met;
}

typedef struct Runaway {
    const char *database;
    Error error;
    _Atomic int64_t took_us;
} Runaway;

static bool is_always_wanted(void *context __attribute__((unused)), Error *why_not __attribute__((unused))) {
    return true;
}

static void *run_away(void *data) {
    Runaway *runaway = data;
    Text request = {0}, reply = {0};
    text_add_string(&request, "{\"sql\": \"SELECT count(*) FROM unit_events a, unit_events b, unit_events c\"}");
    int64_t start = clock_now_us();
    sandbox_run(&(Sandbox){0}, &(SandboxJob){runaway->database, &request, is_always_wanted}, &reply, &runaway->error);
    runaway->took_us = clock_now_us() - start;
    text_free(&request);
    text_free(&reply);
    return NULL;
}

/* Steps the same opening again and again, for as long as a query may run. */
static void time_steps(Pool *pool, const char *title) {
    int64_t start = clock_now_us(), ticks = 0, slowest_us = 0, match = 0;
    for (; clock_now_us() - start < SQL_MOST_MS * 1000LL; ticks += STEP_TICKS) {
        if (ticks % 4000 == 0)
            need(pool_create(pool,
                             cJSON_Parse("{\"seed\": 1, \"players\": [{\"bot\": \"macro\"}, {\"bot\": \"macro\"}]}"),
                             &match, NULL, &error));
        cJSON *step = cJSON_CreateObject();
        cJSON_AddNumberToObject(step, "ticks", STEP_TICKS);
        Writer writer = {.text = &(Text){0}};
        int64_t before = clock_now_us();
        need(pool_step(pool, match, step, (Caller){0}, &writer, &error));
        int64_t took_us = clock_now_us() - before;
        slowest_us = MAX_OF(slowest_us, took_us);
        text_free(writer.text);
        cJSON_Delete(step);
    }
    printf("%-24s %7lld ticks/s; slowest step of %d ticks: %.1f ms\n", title, (long long)(ticks * 1000 / SQL_MOST_MS),
           STEP_TICKS, (double)slowest_us / 1e3);
}

static bool time_runaway(Store *store) {
    Pool *pool = pool_open(store, DEFAULT_MOST_LIVE, DEFAULT_IDLE_MS);
    Runaway runaway = {store_path(store)};
    pthread_t thread;
    puts("\nWall time:");
    time_steps(pool, "stepping alone");
    pthread_create(&thread, NULL, run_away, &runaway);
    time_steps(pool, "beside a runaway query");
    pthread_join(thread, NULL);
    pool_close(pool);
    bool is_met = runaway.error.code == ERROR_LIMIT && runaway.took_us < (SQL_MOST_MS + MOST_LATE_MS) * 1000LL;
    printf("cut off after %.3f s%s: %s\n", (double)runaway.took_us / 1e6, is_met ? "" : " (missed)",
           runaway.error.detail);
    return is_met;
}

int main(int count, char **words) {
    if (count == 3 && !strcmp(words[1], SANDBOX_WORD)) return sandbox_child(words[2]);
    need(count == 2 || error_set(&error, ERROR_INVALID, "give an empty folder for the databases"));
    Subject subjects[] = {subject_create(words[1], 1), subject_create(words[1], STORED)};
    bool is_met = time_queries(subjects);
    is_met &= time_runaway(subjects[0].store);
    for (int i = 0; i < 2; i++) store_close(subjects[i].store);
    return !is_met;
}
