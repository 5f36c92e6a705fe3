/* Plays those of a tournament's matches that the store lacks, on several threads. */
#pragma once

#include "play/programs.h"
#include "tournament/schedule.h"

typedef struct TournamentProgress {
    int32_t total;   /* in this shard */
    int32_t earlier; /* of those, in the store at the start */
    int32_t played;  /* and added since */
} TournamentProgress;

typedef struct TournamentOptions {
    int32_t shard, shard_count; /* it plays every shard_count-th match, from number `shard`; they count from 1 */
    int32_t jobs;
    Programs programs; /* once its `stop` is set, the matches under way are given up */

    /* Called before the first match and after each, by one thread at a time. May be NULL. */
    void (*report)(void *context, TournamentProgress progress);
    void *context;
} TournamentOptions;

bool tournament_play(Store *store, const Schedule *schedule, const TournamentOptions *options,
                     TournamentProgress *progress, Error *error);
