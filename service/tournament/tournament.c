#include "tournament/tournament.h"

#include "base/workers.h"
#include "play/batch_run.h"
#include "tournament/played.h"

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

static void find_missing(Tournament *tournament, Db *db) {
    const Schedule *schedule = tournament->schedule;
    Played played = played_read(db, schedule);
    for (int32_t index = tournament->options->shard - 1; index < schedule_count(schedule);
         index += tournament->options->shard_count) {
        if (played_find(&played, schedule, schedule_pairing(schedule, index), schedule_seed(schedule, index)))
            tournament->progress.earlier++;
        else
            VEC_PUSH(&tournament->missing, index);
        tournament->progress.total++;
    }
    free(played.items);
}

static void report(const Tournament *tournament) {
    if (tournament->options->report) tournament->options->report(tournament->options->context, tournament->progress);
}

static bool play_one(const Tournament *tournament, int32_t index, Error *error) {
    int64_t match;
    const Schedule *schedule = tournament->schedule;
    cJSON *setup = schedule_setup(schedule, schedule_pairing(schedule, index), schedule_seed(schedule, index));
    bool ok = batch_run_with(tournament->committer, setup, LIMIT_MATCH_TICKS, &tournament->options->programs, &match,
                             NULL, error);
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

bool tournament_play(Store *store, const Schedule *schedule, const TournamentOptions *options,
                     TournamentProgress *progress, Error *error) {
    Tournament tournament = {schedule, options, .mutex = PTHREAD_MUTEX_INITIALIZER};
    Db *db = store_read(store, &tournament.error);
    if (db) find_missing(&tournament, db);
    if (db && store_release(store, db, true, &tournament.error)) {
        report(&tournament);
        tournament.committer = committer_start_shared(store);
        workers_run(MIN_OF(options->jobs, tournament.missing.count), work, &tournament);
        committer_stop(tournament.committer);
    }
    free(tournament.missing.items);
    *progress = tournament.progress;
    if (tournament.error.code) *error = tournament.error;
    return !tournament.error.code;
}
