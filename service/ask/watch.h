/* Follows a condition from tick to tick: for whom it holds, and since when. */
#pragma once

#include "ask/when.h"
#include "debrief/input_queue.h"

typedef struct Streak {
    int32_t unit; /* 0 for a condition that is about no unit */
    int32_t since;
} Streak;

typedef VEC(Streak) Streaks;

/* Set `when`, and leave the rest zeros. It is for one thread. */
typedef struct Watch {
    const When *when;
    int32_t tick;    /* the last that it has seen */
    Streaks streaks; /* those that reach that tick, by unit */
    Streaks ended;   /* those that reached only the tick before */
    Ints asked;      /* of a condition on the state, the units that it was last asked of */

    Ints holding; /* the units for which it holds in the tick that is being added */
    Ints ready;   /* for an event with an `if`, those for which that was true before the tick */
    uint32_t ready_players;
    EventOwners owners;
    Streaks spare;
} Watch;

void watch_free(Watch *watch);

/* These two stand round each tick. The second alone takes in a game as it stands. `match` and `seq` are as for
 * event_test_run. */
void watch_before(Watch *watch, Game *game);
void watch_after(Watch *watch, Game *game, int64_t match, int64_t seq);

/* Runs the game's next tick between those two, for a game that is not being recorded. */
void watch_tick(Watch *watch, Game *game, InputQueue *inputs);

/* For a caller that has filled `holding` by itself. */
void watch_close_tick(Watch *watch, int32_t tick);

static inline bool watch_counts(const Watch *watch, const Streak *streak, int32_t last_tick) {
    return last_tick - streak->since + 1 >= watch->when->lasting;
}

/* The streak that has lasted long enough and began first; NULL if there is none. */
const Streak *watch_hit(const Watch *watch);

/* As event_test_tell, for the event that made the condition hold for that unit in the tick that it has just seen. */
const Event *watch_tell_event(const Watch *watch, const Game *game, int32_t unit, Text *text);

/* The most that one tick of watching may take, in the measure of LIMIT_COMMAND_WORK. */
int64_t watch_work(const Watch *watch, const Game *game);
