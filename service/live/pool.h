/* The matches that a service has in memory. Each is loaded when it is asked for, and leaves when
 * it has been idle for a while. Any thread may call these, and calls on one match take turns. */
#pragma once

#include "debrief/json.h"
#include "debrief/warning.h"
#include "store/store.h"

#include <stdatomic.h>

typedef struct Pool Pool;

enum { DEFAULT_MOST_LIVE = 1024, DEFAULT_IDLE_MS = 60000 };

/* Starts the clocks of the realtime matches that were running, unless the service has died twice while they ran. */
Pool *pool_open(Store *store, int32_t most_live, int32_t idle_ms);

/* Forgets a single death, and resumes each match that was paused after two if it survives a trial. The pool does this
 * itself once it has been open for a while. */
void pool_acquit(Pool *pool);

/* Makes every step and clock end soon. */
void pool_interrupt(Pool *pool);

/* Commits and frees all. No call may be under way. */
void pool_close(Pool *pool);

/* Takes the user's setup, and commits the match's tick 0. */
bool pool_create(Pool *pool, cJSON *setup, int64_t *match, Warnings *warnings, Error *error);

/* See fork_match. */
bool pool_fork(Pool *pool, int64_t parent, const cJSON *request, int64_t *match, Warnings *warnings, Error *error);

typedef struct Caller {
    int32_t seat; /* 0 for the owner */
    /* Asked now and then during a step, which ends once nobody waits for it. May be NULL. */
    bool (*has_left)(const void *context);
    const void *context;
} Caller;

/* Takes a command or a list, as intake_accept does, and returns when they are committed. */
bool pool_command(Pool *pool, int64_t match, cJSON *commands, Caller caller, Writer *writer, Error *error);

/* Runs a step, and writes its reply. A seat's is made as that player. */
bool pool_step(Pool *pool, int64_t match, cJSON *step, Caller caller, Writer *writer, Error *error);

/* Changes `name`, `paused` or `speed`. */
bool pool_patch(Pool *pool, int64_t match, const cJSON *patch, Error *error);
bool pool_delete(Pool *pool, int64_t match, Error *error);

/* Commits the ticks that a running clock has not yet, so that a read which follows sees them. It gives up after
 * half a second, and does not wait for a writer that another program keeps out. */
void pool_settle(Pool *pool, int64_t match);

/* The tick of a match in memory, which may be ahead of its record; -1 if it is not in memory. It never waits for the
 * match. */
int32_t pool_peek(Pool *pool, int64_t match);

typedef struct PoolCounts {
    _Atomic int64_t live, ticks, inputs, clock_ticks;
    _Atomic int64_t late_ticks; /* of clocks, run more than one tick after their time */
    _Atomic int64_t due_ticks;  /* of clocks, whose time has come: those run, and those that a stall cost */
} PoolCounts;

/* Set by pool_interrupt, for long work that does not go through the pool. */
const atomic_bool *pool_stopping(const Pool *pool);

const PoolCounts *pool_counts(const Pool *pool);
