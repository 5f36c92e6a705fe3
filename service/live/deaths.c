/* Keeps a match that kills the service from doing so at every start.
 *
 * Nobody can tell which of the running matches was to blame. So after two deaths in a row all of them are paused, and
 * later each is tried alone, with a mark that stays if the service dies of it. */
#include "base/clock.h"
#include "base/log.h"
#include "live/live.h"
#include "replay/matches.h"

#include <stdlib.h>

/* Well past the second of ticks that a crash can lose. */
enum { TRIAL_SECONDS = 3 };

#define REALTIME " clock = 'realtime' AND end_reason IS NULL AND NOT hidden "
#define RUNNING REALTIME "AND NOT paused "
#define HELD REALTIME "AND paused AND deaths "

typedef VEC(int64_t) Matches;

static Matches find_matches(Store *store, const char *sql) {
    Error error;
    Matches found = {0};
    Db *db = store_read(store, &error);
    if (!db) return found;
    for (Query *rows = db_query(db, sql, ""); db_next(db, rows);) VEC_PUSH(&found, sqlite3_column_int64(rows, 0));
    store_release(store, db, true, &error);
    return found;
}

/* Gives whether it changed a row. Without a disk the matches go on as they are. */
static bool change(Store *store, const char *sql, int64_t match, int deaths) {
    Error error;
    bool has_changed = db_run(store_begin(store, true), sql, "li", match, deaths);
    if (store_end(store, true, &error)) return has_changed;
    log_line("cannot keep count of crashes: %s", error.detail);
    return false;
}

/* A service with no running clock need not wait for the right to write. */
static void change_running(Store *store, const char *sql, int deaths) {
    Matches running = find_matches(store, "SELECT match_id FROM match_row WHERE" RUNNING "LIMIT 1");
    if (running.count) change(store, sql, 0, deaths);
    free(running.items);
}

void deaths_start(Pool *pool) {
    change_running(pool->store, "UPDATE match_row SET deaths = deaths + 1, paused = deaths + 1 >= ?2 WHERE" RUNNING,
                   DEATHS_SUSPECT);
    Matches running = find_matches(pool->store, "SELECT match_id FROM match_row WHERE" RUNNING);
    for (int32_t i = 0; i < running.count; i++) pool_wake(pool, running.items[i]);
    free(running.items);
    Matches paused = find_matches(pool->store, "SELECT match_id FROM match_row WHERE" HELD);
    for (int32_t i = 0; i < paused.count; i++)
        log_line("match %lld is paused, since the service died twice while it ran", (long long)paused.items[i]);
    free(paused.items);
}

void deaths_stop(Pool *pool) {
    change_running(pool->store, "UPDATE match_row SET deaths = ?2 WHERE" RUNNING, DEATHS_AFTER_STOP);
}

/* Plays the next seconds at once, and keeps nothing of them. */
static bool survives_trial(Pool *pool, int64_t match) {
    Error error;
    Lane lane = {0};
    Play *play = play_resume(pool->committer, &lane, match, false, &error);
    if (!play) {
        log_line("match %lld cannot run: %s", (long long)match, error.detail);
        return false;
    }
    int64_t ticks = 1 + (int64_t)TRIAL_SECONDS * play->facts.ticks_per_second * play->pace.speed / ONE;
    int64_t end_us = clock_now_us() + (int64_t)TRIAL_SECONDS * 1000000;
    while (ticks-- && !game_is_over(play->game) && clock_now_us() < end_us && !pool->is_stopping) {
        play_advance(play);
        if (recorder_is_full(&play->recorder))
            batch_free(recorder_take(&play->recorder, game_state(play->game), game_names(play->game), CUT_NEW_TICKS));
    }
    play_free(play);
    return !pool->is_stopping;
}

static void try_suspect(Live *live) {
    Error error;
    Store *store = live->pool->store;
    if (!change(store, "UPDATE match_row SET deaths = ?2 WHERE match_id = ?1 AND deaths = ?2 - 1", live->match,
                DEATHS_GUILTY))
        return;
    if (!survives_trial(live->pool, live->match) ||
        !change(store, "UPDATE match_row SET deaths = ?2, paused = 0 WHERE match_id = ?1", live->match, 0)) {
        change(store, "UPDATE match_row SET deaths = ?2 WHERE match_id = ?1", live->match, DEATHS_SUSPECT);
        return;
    }
    log_line("match %lld ran safely on its own, and goes on", (long long)live->match);
    if (!live_load(live, &error)) return;
    live->play->pace.paused = false;
    realtime_start(live);
    live_announce(live);
}

void pool_acquit(Pool *pool) {
    Error no_room;
    change_running(pool->store, "UPDATE match_row SET deaths = ?2 WHERE deaths AND" RUNNING, 0);
    Matches suspects = find_matches(pool->store, "SELECT match_id FROM match_row WHERE" HELD);
    for (int32_t i = 0; i < suspects.count && !pool->is_stopping; i++) {
        Live *live = live_enter(pool, suspects.items[i], &no_room);
        if (!live) continue;
        try_suspect(live);
        live_leave(live);
    }
    free(suspects.items);
}
