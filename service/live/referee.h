/* Lockstep for a pool that has one match, whose players are programs that this process has started.
 *
 * No turn is ever skipped, and within a tick the programs' commands are taken in the order of their seats. So the match
 * does not depend on which of them is the quicker. */
#pragma once

#include "live/pool.h"
#include "play/play.h"

typedef struct Referee {
    uint32_t seats;    /* a bit for each player that is waited for */
    int32_t last_tick; /* no step goes past it */
    /* May add inputs to the play's queue, at the start and after each tick. May be NULL. */
    void (*feed)(void *context, Play *play);
    void *context;
    struct Live *live;
} Referee;

/* Call it before the pool has any other user, and referee_end after its last. */
bool referee_begin(Referee *referee, Pool *pool, int64_t match, Error *error);
void referee_end(Referee *referee);

typedef struct Turn {
    int32_t tick;
    int32_t awaited; /* the first player that holds the match up; 0 while it runs */
    bool is_over;    /* the match has ended */
    bool is_done;    /* that, or it is at the last tick, or it has no program left to wait for */
} Turn;

bool referee_look(Referee *referee, Turn *turn, Error *error);

/* Has a player resign, with this note, which it takes. The player is waited for no more. */
bool referee_forfeit(Referee *referee, int32_t player, cJSON *note, Error *error);

/* Makes sure that every input is in the record. */
bool referee_commit(Referee *referee, Error *error);
