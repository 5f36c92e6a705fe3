/* Which matches are in memory, and whose turn it is at each. */
#include "match/live.h"

#include "base/clock.h"
#include "base/log.h"
#include "store/bulk.h"

#include <stdlib.h>

enum { JANITOR_PERIOD_US = 250000, RETRY_PERIOD_US = 1000000 };

static Live *find(const Hall *hall, int64_t match) {
    for (int32_t i = 0; i < hall->lives.count; i++)
        if (hall->lives.items[i]->match == match) return hall->lives.items[i];
    return NULL;
}

static Live *longest_idle(const Hall *hall) {
    Live *oldest = NULL;
    for (int32_t i = 0; i < hall->lives.count; i++) {
        Live *live = hall->lives.items[i];
        if (!live->users && (!oldest || live->left_us < oldest->left_us)) oldest = live;
    }
    return oldest;
}

static bool has_one_user(const Live *live) {
    pthread_mutex_lock(&live->hall->mutex);
    bool is_alone = live->users == 1;
    pthread_mutex_unlock(&live->hall->mutex);
    return is_alone;
}

/* Called with the hall's mutex, which it lets go of meanwhile, so a request may get there first and
 * keep the match. The open chunk is packed on the way out. */
static void evict(Hall *hall, Live *live) {
    Error error;
    live->users++;
    hall->evictions++;
    pthread_mutex_unlock(&hall->mutex);
    turnstile_enter(&live->turnstile);
    if (live->play && has_one_user(live)) {
        if (!play_commit(live->play, CUT_WHOLE_CHUNK, &error))
            log_line("match %lld: %s", (long long)live->match, error.detail);
        live_unload(live);
    }
    live_leave(live);
    pthread_mutex_lock(&hall->mutex);
    hall->evictions--;
    pthread_cond_broadcast(&hall->changed);
}

static bool refuse_full(const Hall *hall, Error *error) {
    return error_set(error, ERROR_BUSY,
                     "the limit of %d matches in use at once is reached; pause or finish some, or raise --max-live",
                     hall->most_live);
}

bool hall_has_room(Hall *hall, Error *error) {
    pthread_mutex_lock(&hall->mutex);
    bool has_room = hall->lives.count < hall->most_live || hall->evictions || longest_idle(hall);
    pthread_mutex_unlock(&hall->mutex);
    return has_room || refuse_full(hall, error);
}

static Live *admit(Hall *hall, int64_t match) {
    Live *live;
    while (!(live = find(hall, match)) && hall->lives.count >= hall->most_live) {
        if ((live = longest_idle(hall)))
            evict(hall, live);
        else if (hall->evictions)
            pthread_cond_wait(&hall->changed, &hall->mutex);
        else
            return NULL;
    }
    if (live) return live;
    live = memory_alloc(1, sizeof *live);
    *live = (Live){
        .hall = hall, .match = match, .tick = -1, .turnstile = TURNSTILE_OPEN, .announced = PTHREAD_COND_INITIALIZER};
    VEC_PUSH(&hall->lives, live);
    return live;
}

Live *live_enter(Hall *hall, int64_t match, Error *error) {
    pthread_mutex_lock(&hall->mutex);
    Live *live = admit(hall, match);
    if (live) live->users++;
    pthread_mutex_unlock(&hall->mutex);
    if (live)
        turnstile_enter(&live->turnstile);
    else
        refuse_full(hall, error);
    return live;
}

void live_hold(Live *live) {
    pthread_mutex_lock(&live->hall->mutex);
    live->users++;
    pthread_mutex_unlock(&live->hall->mutex);
}

void live_step_out(Live *live) {
    turnstile_leave(&live->turnstile);
}

static void free_lanes(Live *live) {
    while (live->lanes.count) free(live->lanes.items[--live->lanes.count]);
}

void live_let_go(Live *live) {
    Hall *hall = live->hall;
    pthread_mutex_lock(&hall->mutex);
    live->left_us = clock_now_us();
    if (!--live->users && !live->play) {
        int32_t at = 0;
        while (hall->lives.items[at] != live) at++;
        hall->lives.items[at] = hall->lives.items[--hall->lives.count];
        free_lanes(live);
        free(live->lanes.items);
        free(live);
    }
    if (hall->is_stopping) pthread_cond_broadcast(&hall->changed);
    pthread_mutex_unlock(&hall->mutex);
}

void live_leave(Live *live) {
    live_step_out(live);
    live_let_go(live);
}

void live_unload(Live *live) {
    live->hall->counts.live -= live->play != NULL;
    play_free(live->play);
    live->play = NULL;
    live->tick = -1;
}

bool live_load(Live *live, Error *error) {
    Hall *hall = live->hall;
    if (live->play && !committer_has_failed(hall->committer, live->play->lane)) return true;
    live_unload(live);
    if (has_one_user(live)) free_lanes(live);
    Lane *lane = memory_alloc(1, sizeof *lane);
    if (!(live->play = play_resume(hall->committer, lane, live->match, false, error))) {
        free(lane);
        return false;
    }
    VEC_PUSH(&live->lanes, lane);
    hall->counts.live++;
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
    while (heard == live->announcements && !live->hall->is_stopping &&
           clock_wait_until(&live->announced, mutex, deadline_us))
        continue;
    pthread_mutex_unlock(mutex);
    turnstile_enter(&live->turnstile);
}

void live_advance(Live *live) {
    play_advance(live->play);
    live->tick = play_tick(live->play);
    live->hall->counts.ticks++;
}

int32_t hall_peek(Hall *hall, int64_t match) {
    pthread_mutex_lock(&hall->mutex);
    const Live *live = find(hall, match);
    int32_t tick = live ? live->tick : -1;
    pthread_mutex_unlock(&hall->mutex);
    return tick;
}

const atomic_bool *hall_stopping(const Hall *hall) {
    return &hall->is_stopping;
}

const HallCounts *hall_counts(const Hall *hall) {
    return &hall->counts;
}

static bool wake(Hall *hall, int64_t match, Error *error) {
    Live *live = live_enter(hall, match, error);
    bool ok = live && live_load(live, error);
    if (live) live_leave(live);
    if (ok || (error->code != ERROR_BUSY && error->code != ERROR_STORAGE && error->code != ERROR_DISK_FULL)) return ok;
    pthread_mutex_lock(&hall->mutex);
    VEC_PUSH(&hall->sleepers, match);
    pthread_mutex_unlock(&hall->mutex);
    return false;
}

void hall_wake(Hall *hall, int64_t match) {
    Error error;
    if (!wake(hall, match, &error)) log_line("match %lld cannot run: %s", (long long)match, error.detail);
}

/* Tries again what lacked room or a disk. Called with the hall's mutex, which it lets go of meanwhile. */
static void retry(Hall *hall) {
    Error logged_before;
    int64_t *sleepers = hall->sleepers.items;
    int32_t count = hall->sleepers.count;
    memset(&hall->sleepers, 0, sizeof hall->sleepers);
    pthread_mutex_unlock(&hall->mutex);
    for (int32_t i = 0; i < count; i++) wake(hall, sleepers[i], &logged_before);
    free(sleepers);
    bulk_tidy(hall->store);
    pthread_mutex_lock(&hall->mutex);
}

static void *tidy(void *context) {
    Hall *hall = context;
    int64_t retry_us = clock_now_us() + RETRY_PERIOD_US;
    pthread_mutex_lock(&hall->mutex);
    while (!hall->is_stopping || hall->lives.count) {
        Live *idle = longest_idle(hall);
        int64_t now = clock_now_us();
        if (now >= retry_us && !hall->is_stopping) {
            retry(hall);
            retry_us = clock_now_us() + RETRY_PERIOD_US;
        } else if (idle && (hall->is_stopping || now - idle->left_us >= (int64_t)hall->idle_ms * 1000)) {
            evict(hall, idle);
        } else {
            clock_wait_until(&hall->changed, &hall->mutex, now + JANITOR_PERIOD_US);
        }
    }
    pthread_mutex_unlock(&hall->mutex);
    return NULL;
}

static void wake_clocks(Hall *hall) {
    Error error;
    VEC(int64_t) running = {0};
    Db *db = store_read(hall->store, &error);
    if (!db) return;
    Query *rows = db_query(db, "SELECT match_id FROM matches WHERE clock = 'realtime' AND status = 'running'", "");
    while (db_next(db, rows)) VEC_PUSH(&running, sqlite3_column_int64(rows, 0));
    store_release(hall->store, db, true, &error);
    for (int32_t i = 0; i < running.count; i++) hall_wake(hall, running.items[i]);
    free(running.items);
}

Hall *hall_open(Store *store, int32_t most_live, int32_t idle_ms) {
    Hall *hall = memory_alloc(1, sizeof *hall);
    *hall = (Hall){.store = store,
                   .committer = committer_start(store),
                   .most_live = most_live,
                   .idle_ms = idle_ms,
                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&hall->janitor, NULL, tidy, hall) != 0) abort();
    wake_clocks(hall);
    return hall;
}

void hall_interrupt(Hall *hall) {
    pthread_mutex_lock(&hall->mutex);
    hall->is_stopping = true;
    for (int32_t i = 0; i < hall->lives.count; i++) live_announce(hall->lives.items[i]);
    pthread_cond_broadcast(&hall->changed);
    pthread_mutex_unlock(&hall->mutex);
}

/* The janitor may have ended already, and a late request have loaded a match since. */
void hall_close(Hall *hall) {
    hall_interrupt(hall);
    pthread_join(hall->janitor, NULL);
    tidy(hall);
    committer_stop(hall->committer);
    free(hall->lives.items);
    free(hall->sleepers.items);
    free(hall);
}
