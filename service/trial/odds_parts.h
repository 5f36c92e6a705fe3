/* What the files of `odds` share: odds_runs.c plays, odds.c chooses where, and odds_story.c tells what happened. */
#pragma once

#include "ask/find.h"
#include "explain/phrase.h"
#include "trial/odds.h"

typedef struct OddsPoint {
    int32_t tick, runs, hits;
    int32_t planned;             /* how many runs it is to have */
    int64_t hit_seed, miss_seed; /* the lowest; 0 for none */
} OddsPoint;

typedef struct Odds {
    const OddsRequest *request;
    Record record;
    Game *game; /* with the rules and bots that a fork would have */
    InputQueue inputs;
    Search search; /* has the condition's JSON */
    When when;
    int32_t to;
    int32_t certain;       /* the tick by which it had come true in the record; INT32_MAX if it never did */
    VEC(OddsPoint) points; /* by tick */
    int64_t done, inputs_played, inputs_refused;
} Odds;

/* Gives every point the runs that are planned for it. */
bool odds_play(Odds *odds, Error *error);

/* The draws, commands and losses of the ticks after `from`, up to `to`. */
const char *odds_tell_story(Record *record, int32_t from, int32_t to);
