#include "tournament/tournament.h"

#include "play/batch_run.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Tournament {
    const Schedule *schedule;
    const TournamentOptions *options;
    Committer *committer;
    Ints missing; /* indexes into the schedule */

    pthread_mutex_t mutex; /* guards the rest */
    int32_t taken;
    TournamentProgress progress;
    Error error;
} Tournament;

/* Stands for all that decides how a match goes. */
static DocumentHash match_key(const char *outline, const char *rules, const char *map, const char *first,
                              const char *second) {
    char joined[5 * sizeof(DocumentHash)];
    snprintf(joined, sizeof joined, "%s %s %s %s %s", outline, rules, map, first, second);
    return document_hash(joined);
}

static DocumentHash scheduled_key(const Schedule *schedule, int32_t index) {
    const Pairing *pairing = schedule_pairing(schedule, index);
    cJSON *setup = schedule_setup(schedule, index);
    DocumentHash outline = journal_outline_hash(setup);
    cJSON_Delete(setup);
    return match_key(outline.text, schedule->rules_hash.text, pairing->map->hash.text, pairing->bots[0]->hash.text,
                     pairing->bots[1]->hash.text);
}

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(DocumentHash));
}

static void find_missing(Tournament *tournament, Db *db) {
    const Schedule *schedule = tournament->schedule;
    VEC(DocumentHash) keys = {0};
    VEC_RESERVE(&keys, 1);
    Query *rows = db_query(db,
                           "SELECT setup_hash, rules_hash, map_hash, a.bot_hash, b.bot_hash FROM match_row m"
                           " JOIN player_row a ON a.match_id = m.match_id AND a.player = 1 AND a.bot_hash NOT NULL"
                           " JOIN player_row b ON b.match_id = m.match_id AND b.player = 2 AND b.bot_hash NOT NULL"
                           " WHERE label = ? AND NOT hidden AND end_reason NOT NULL AND fork_tick IS NULL",
                           "s", schedule_label(schedule));
    while (db_next(db, rows))
        VEC_PUSH(&keys, match_key(query_text(rows, 0), query_text(rows, 1), query_text(rows, 2), query_text(rows, 3),
                                  query_text(rows, 4)));
    qsort(keys.items, (size_t)keys.count, sizeof(DocumentHash), compare_keys);
    for (int32_t index = tournament->options->shard - 1; index < schedule_count(schedule);
         index += tournament->options->shard_count) {
        DocumentHash key = keys.count ? scheduled_key(schedule, index) : (DocumentHash){0};
        if (bsearch(&key, keys.items, (size_t)keys.count, sizeof key, compare_keys))
            tournament->progress.earlier++;
        else
            VEC_PUSH(&tournament->missing, index);
        tournament->progress.total++;
    }
    free(keys.items);
}

static void report(const Tournament *tournament) {
    if (tournament->options->report) tournament->options->report(tournament->options->context, tournament->progress);
}

static bool play_one(const Tournament *tournament, int32_t index, Error *error) {
    int64_t match;
    cJSON *setup = schedule_setup(tournament->schedule, index);
    bool ok =
        batch_run(tournament->committer, setup, LIMIT_MATCH_TICKS, tournament->options->stop, &match, NULL, error);
    cJSON_Delete(setup);
    return ok;
}

/* After a failure no more matches start, and those under way are played out. */
static void *work(void *context) {
    Tournament *tournament = context;
    pthread_mutex_lock(&tournament->mutex);
    while (!tournament->error.code && tournament->taken < tournament->missing.count) {
        int32_t index = tournament->missing.items[tournament->taken++];
        pthread_mutex_unlock(&tournament->mutex);
        Error error;
        bool ok = play_one(tournament, index, &error);
        pthread_mutex_lock(&tournament->mutex);
        if (!ok && !tournament->error.code) tournament->error = error;
        tournament->progress.played += ok;
        report(tournament);
    }
    pthread_mutex_unlock(&tournament->mutex);
    return NULL;
}

/* The caller's thread is one of the workers, so all is played even if no other can be started. */
static void play_missing(Tournament *tournament) {
    VEC(pthread_t) threads = {0};
    pthread_t thread;
    while (threads.count + 1 < MIN_OF(tournament->options->jobs, tournament->missing.count) &&
           pthread_create(&thread, NULL, work, tournament) == 0)
        VEC_PUSH(&threads, thread);
    work(tournament);
    for (int32_t i = 0; i < threads.count; i++) pthread_join(threads.items[i], NULL);
    free(threads.items);
}

bool tournament_play(Store *store, const Schedule *schedule, const TournamentOptions *options,
                     TournamentProgress *progress, Error *error) {
    Tournament tournament = {schedule, options, .mutex = PTHREAD_MUTEX_INITIALIZER};
    Db *db = store_read(store, &tournament.error);
    if (db) find_missing(&tournament, db);
    if (db && store_release(store, db, true, &tournament.error)) {
        report(&tournament);
        tournament.committer = committer_start_shared(store);
        play_missing(&tournament);
        committer_stop(tournament.committer);
    }
    free(tournament.missing.items);
    *progress = tournament.progress;
    if (tournament.error.code) *error = tournament.error;
    return !tournament.error.code;
}
