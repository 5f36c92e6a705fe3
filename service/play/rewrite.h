/* A replay's history, written to a private database by the path that a recording takes, and compared with the record's.
 */
#pragma once

#include "debrief/game.h"
#include "store/paths.h"
#include "store/tape.h"

typedef struct Rewrite {
    Db db;
    Batch *batch;
    Paths paths;
    int64_t seq; /* of the last event */
} Rewrite;

/* Call rewrite_close whatever the result. A later fault shows in `db`. */
bool rewrite_open(Rewrite *rewrite, const Tape *tape, Error *error);
void rewrite_close(Rewrite *rewrite);

/* For a replay that starts after the tick that the tape has in hand: takes the record's word up to there. */
void rewrite_take_past(Rewrite *rewrite, const Tape *tape);
/* For each game that takes over, with its first tick. */
void rewrite_seat_bots(Rewrite *rewrite, const Tape *tape, int32_t tick, const Game *game);
void rewrite_add(Rewrite *rewrite, const Game *game);

/* Writes the earliest row that differs as a divergence, if there is one. With `is_foreign`, what the record lacks
 * because it is older does not count. */
bool rewrite_find_difference(Rewrite *rewrite, const Tape *tape, const Names *names, bool is_foreign, Writer *writer);
