/* One match of the pool, for the files of this folder. Between live_enter and live_leave, it is the caller's alone. */
#pragma once

#include "base/turnstile.h"
#include "live/referee.h"

typedef struct Live {
    Pool *pool;
    int64_t match;
    int32_t users; /* these two are guarded by the pool's mutex */
    int64_t left_us;
    _Atomic int32_t tick;

    Turnstile turnstile;
    pthread_cond_t announced; /* these two go with the turnstile's mutex */
    uint64_t announcements;

    Play *play;
    VEC(Lane *) lanes; /* the play's is last; someone may still be waiting on an old one */
    bool has_clock, is_stepping;
    int32_t asked[LIMIT_PLAYERS + 1];      /* under lockstep, the tick that each player waits for, */
    int32_t turn_ticks[LIMIT_PLAYERS + 1]; /* and the length of its last whole step */
    Referee *referee;                      /* NULL unless programs of this process play it */
} Live;

struct Pool {
    Store *store;
    Committer *committer;
    int32_t most_live, idle_ms;
    atomic_bool is_stopping;
    PoolCounts counts;

    pthread_mutex_t mutex;
    pthread_cond_t changed;
    VEC(Live *) lives;
    int32_t evictions;     /* under way */
    VEC(int64_t) sleepers; /* matches that pool_wake could not load yet */
    pthread_t janitor;
};

/* Refuses while no more matches can be kept in memory. */
bool pool_has_room(Pool *pool, Error *error);

/* Loads a match, which starts its clock if it should run. While it lacks room or a disk, the janitor tries again. */
void pool_wake(Pool *pool, int64_t match);

/* Waits for the match's turn. It is not loaded yet: see live_load. */
Live *live_enter(Pool *pool, int64_t match, Error *error);

/* The same, or NULL if the turn has not come by the deadline. */
Live *live_enter_by(Pool *pool, int64_t match, int64_t deadline_us, Error *error);

void live_leave(Live *live);

/* The two halves of live_leave, for a caller that waits on a lane in between. */
void live_step_out(Live *live);
void live_let_go(Live *live);

/* Keeps the match in the pool until a live_let_go, for another thread. */
void live_hold(Live *live);

/* Makes sure of `play`, which is loaded afresh after a failed commit. Call it again after each
 * wait, since others have had their turns. */
bool live_load(Live *live, Error *error);
void live_unload(Live *live);

/* Lets others have their turns, until live_announce is called or the deadline comes. */
void live_wait(Live *live, int64_t deadline_us);
void live_announce(Live *live);

void live_advance(Live *live);

/* Whether lockstep waits for this player: one that is remote, or the referee's, and is not out of the match. */
bool live_waits_for(const Live *live, int32_t player);

/* The first of those that has asked for no further tick, or 0. */
int32_t referee_awaited(const Live *live);

/* Gives a realtime match that should be running its thread. */
void realtime_start(Live *live);

/* Waits, as live_wait does, for the thread of a clock that should stop, so that the match is no longer in use. */
void realtime_await_stop(Live *live);

/* Counts a death against the realtime matches that were running, unless deaths_stop came after them. Wakes them, or
 * pauses those for which it is the second. */
void deaths_start(Pool *pool);
void deaths_stop(Pool *pool);
