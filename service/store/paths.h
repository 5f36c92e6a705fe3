/* Turns decision traces into rows. The path that a walk took is stored once, and each decision
 * carries only the values that it saw. */
#pragma once

#include "store/outside.h"

typedef struct PathSlot {
    int64_t digest;
    int32_t id;
} PathSlot;

/* All zeros is a match with no paths yet. */
typedef struct Paths {
    PathSlot *slots; /* open addressing */
    int32_t slot_count;
    Ints runs;    /* by id - 1: since the last paths_tally */
    Ints touched; /* the ids for which that is not 0 */
    VEC(int64_t) steps;
    int32_t bot_ticks[LIMIT_PLAYERS + 1]; /* when each seat's bot took it: two bots share no path */
    Outside outside;
} Paths;

/* All but the texts of `outside`. */
void paths_load(Paths *paths, Db *db, int64_t match);
/* Goes on with the bots that hold the seats in a tick. */
void paths_seat_bots(Paths *paths, Db *db, int64_t match, int32_t tick);
void paths_free(Paths *paths);

void paths_add(Paths *paths, Batch *batch, const Events *events, const DecisionEvent *decision, int64_t seq,
               int32_t tick);

/* Adds the rows that raise each path's count of runs. */
void paths_tally(Paths *paths, Batch *batch);
