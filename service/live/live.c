/* Which matches are in memory, and whose turn it is at each. */
#include "live/live.h"

#include "base/clock.h"
#include "base/log.h"
#include "store/bulk.h"

#include <stdlib.h>

enum { JANITOR_PERIOD_US = 250000, RETRY_PERIOD_US = 1000000, SETTLED_US = 30000000 };

static Live *find(const Pool *pool, int64_t match) {
    for (int32_t i = 0; i < pool->lives.count; i++)
        if (pool->lives.items[i]->match == match) return pool->lives.items[i];
    return NULL;
}

static Live *longest_idle(const Pool *pool) {
    Live *oldest = NULL;
    for (int32_t i = 0; i < pool->lives.count; i++) {
        Live *live = pool->lives.items[i];
        if (!live->users && (!oldest || live->left_us < oldest->left_us)) oldest = live;
    }
    return oldest;
}

static bool has_one_user(const Live *live) {
    pthread_mutex_lock(&live->pool->mutex);
    bool is_alone = live->users == 1;
    pthread_mutex_unlock(&live->pool->mutex);
    return is_alone;
}

/* Called with the pool's mutex, which it lets go of meanwhile, so a request may get there first and
 * keep the match. The open chunk is packed on the way out. */
static void evict(Pool *pool, Live *live) {
    Error error;
    live->users++;
    pool->evictions++;
    pthread_mutex_unlock(&pool->mutex);
    turnstile_enter(&live->turnstile);
    if (live->play && has_one_user(live)) {
        if (!play_commit(live->play, CUT_WHOLE_CHUNK, &error))
            log_line("match %lld: %s", (long long)live->match, error.detail);
        live_unload(live);
    }
    live_leave(live);
    pthread_mutex_lock(&pool->mutex);
    pool->evictions--;
    pthread_cond_broadcast(&pool->changed);
}

static bool refuse_full(const Pool *pool, Error *error) {
    return error_set(error, ERROR_BUSY,
                     "the limit of %d matches in use at once is reached; pause or finish some, or raise --max-live",
                     pool->most_live);
}

bool pool_has_room(Pool *pool, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    bool has_room = pool->lives.count < pool->most_live || pool->evictions || longest_idle(pool);
    pthread_mutex_unlock(&pool->mutex);
    return has_room || refuse_full(pool, error);
}

static Live *admit(Pool *pool, int64_t match) {
    Live *live;
    while (!(live = find(pool, match)) && pool->lives.count >= pool->most_live) {
        if ((live = longest_idle(pool)))
            evict(pool, live);
        else if (pool->evictions)
            pthread_cond_wait(&pool->changed, &pool->mutex);
        else
            return NULL;
    }
    if (live) return live;
    live = memory_alloc(1, sizeof *live);
    *live = (Live){
        .pool = pool, .match = match, .tick = -1, .turnstile = TURNSTILE_OPEN, .announced = PTHREAD_COND_INITIALIZER};
    VEC_PUSH(&pool->lives, live);
    return live;
}

Live *live_enter_by(Pool *pool, int64_t match, int64_t deadline_us, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    Live *live = admit(pool, match);
    if (live) live->users++;
    pthread_mutex_unlock(&pool->mutex);
    if (live && turnstile_enter_by(&live->turnstile, deadline_us)) return live;
    if (!live) {
        refuse_full(pool, error);
        return NULL;
    }
    live_let_go(live);
    error_format(error, ERROR_BUSY, "match %lld is busy", (long long)match);
    return NULL;
}

Live *live_enter(Pool *pool, int64_t match, Error *error) {
    return live_enter_by(pool, match, INT64_MAX, error);
}

void live_hold(Live *live) {
    pthread_mutex_lock(&live->pool->mutex);
    live->users++;
    pthread_mutex_unlock(&live->pool->mutex);
}

void live_step_out(Live *live) {
    turnstile_leave(&live->turnstile);
}

static void free_lanes(Live *live) {
    while (live->lanes.count) free(live->lanes.items[--live->lanes.count]);
}

void live_let_go(Live *live) {
    Pool *pool = live->pool;
    pthread_mutex_lock(&pool->mutex);
    live->left_us = clock_now_us();
    if (!--live->users && !live->play) {
        int32_t at = 0;
        while (pool->lives.items[at] != live) at++;
        pool->lives.items[at] = pool->lives.items[--pool->lives.count];
        free_lanes(live);
        free(live->lanes.items);
        free(live);
    }
    if (pool->is_stopping) pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
}

void live_leave(Live *live) {
    live_step_out(live);
    live_let_go(live);
}

void live_unload(Live *live) {
    live->pool->counts.live -= live->play != NULL;
    play_free(live->play);
    live->play = NULL;
    live->tick = -1;
}

bool live_load(Live *live, Error *error) {
    Pool *pool = live->pool;
    if (live->play && !committer_has_failed(pool->committer, live->play->lane)) return true;
    live_unload(live);
    if (has_one_user(live)) free_lanes(live);
    Lane *lane = memory_alloc(1, sizeof *lane);
    if (!(live->play = play_resume(pool->committer, lane, live->match, false, error))) {
        free(lane);
        return false;
    }
    VEC_PUSH(&live->lanes, lane);
    pool->counts.live++;
    live->tick = play_tick(live->play);
    realtime_start(live);
    return true;
}

void live_announce(Live *live) {
    pthread_mutex_lock(&live->turnstile.mutex);
    live->announcements++;
    pthread_cond_broadcast(&live->announced);
    pthread_mutex_unlock(&live->turnstile.mutex);
}

void live_wait(Live *live, int64_t deadline_us) {
    pthread_mutex_t *mutex = &live->turnstile.mutex;
    pthread_mutex_lock(mutex);
    uint64_t heard = live->announcements;
    pthread_mutex_unlock(mutex);
    turnstile_leave(&live->turnstile);
    pthread_mutex_lock(mutex);
    while (heard == live->announcements && !live->pool->is_stopping &&
           clock_wait_until(&live->announced, mutex, deadline_us))
        continue;
    pthread_mutex_unlock(mutex);
    turnstile_enter(&live->turnstile);
}

void live_advance(Live *live) {
    play_advance(live->play);
    if (live->referee && live->referee->feed) live->referee->feed(live->referee->context, live->play);
    live->tick = play_tick(live->play);
    live->pool->counts.ticks++;
}

int32_t pool_peek(Pool *pool, int64_t match) {
    pthread_mutex_lock(&pool->mutex);
    const Live *live = find(pool, match);
    int32_t tick = live ? live->tick : -1;
    pthread_mutex_unlock(&pool->mutex);
    return tick;
}

const atomic_bool *pool_stopping(const Pool *pool) {
    return &pool->is_stopping;
}

const PoolCounts *pool_counts(const Pool *pool) {
    return &pool->counts;
}

static bool wake(Pool *pool, int64_t match, Error *error) {
    Live *live = live_enter(pool, match, error);
    bool ok = live && live_load(live, error);
    if (live) live_leave(live);
    if (ok || (error->code != ERROR_BUSY && error->code != ERROR_STORAGE && error->code != ERROR_DISK_FULL)) return ok;
    pthread_mutex_lock(&pool->mutex);
    VEC_PUSH(&pool->sleepers, match);
    pthread_mutex_unlock(&pool->mutex);
    return false;
}

void pool_wake(Pool *pool, int64_t match) {
    Error error;
    if (!wake(pool, match, &error)) log_line("match %lld cannot run: %s", (long long)match, error.detail);
}

/* Tries again what lacked room or a disk. Called with the pool's mutex, which it lets go of meanwhile. */
static void retry(Pool *pool) {
    Error logged_before;
    int64_t *sleepers = pool->sleepers.items;
    int32_t count = pool->sleepers.count;
    memset(&pool->sleepers, 0, sizeof pool->sleepers);
    pthread_mutex_unlock(&pool->mutex);
    for (int32_t i = 0; i < count; i++) wake(pool, sleepers[i], &logged_before);
    free(sleepers);
    bulk_tidy(pool->store);
    pthread_mutex_lock(&pool->mutex);
}

static void *tidy(void *context) {
    Pool *pool = context;
    int64_t retry_us = clock_now_us() + RETRY_PERIOD_US, acquit_us = clock_now_us() + SETTLED_US;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->is_stopping || pool->lives.count) {
        Live *idle = longest_idle(pool);
        int64_t now = clock_now_us();
        if (now >= retry_us && !pool->is_stopping) {
            retry(pool);
            retry_us = clock_now_us() + RETRY_PERIOD_US;
        } else if (now >= acquit_us && !pool->is_stopping) {
            acquit_us = INT64_MAX;
            pthread_mutex_unlock(&pool->mutex);
            pool_acquit(pool);
            pthread_mutex_lock(&pool->mutex);
        } else if (idle && (pool->is_stopping || now - idle->left_us >= (int64_t)pool->idle_ms * 1000)) {
            evict(pool, idle);
        } else {
            clock_wait_until(&pool->changed, &pool->mutex, now + JANITOR_PERIOD_US);
        }
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

Pool *pool_open(Store *store, int32_t most_live, int32_t idle_ms) {
    Pool *pool = memory_alloc(1, sizeof *pool);
    *pool = (Pool){.store = store,
                   .committer = committer_start(store),
                   .most_live = most_live,
                   .idle_ms = idle_ms,
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&pool->janitor, NULL, tidy, pool) != 0) abort();
    deaths_start(pool);
    return pool;
}

void pool_interrupt(Pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->is_stopping = true;
    for (int32_t i = 0; i < pool->lives.count; i++) live_announce(pool->lives.items[i]);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
}

/* The janitor may have ended already, and a late request have loaded a match since. */
void pool_close(Pool *pool) {
    pool_interrupt(pool);
    pthread_join(pool->janitor, NULL);
    tidy(pool);
    deaths_stop(pool);
    committer_stop(pool->committer);
    free(pool->lives.items);
    free(pool->sleepers.items);
    free(pool);
}
