/* Creating, commanding, changing and deleting the matches of a pool. */
#include "base/clock.h"
#include "live/live.h"
#include "play/fork.h"
#include "play/intake.h"
#include "replay/matches.h"
#include "store/bulk.h"

enum { MOST_SETTLING_US = 500000 };

bool pool_create(Pool *pool, cJSON *setup, int64_t *match, Warnings *warnings, Error *error) {
    Db *db = store_read(pool->store, error);
    if (db) setup = plan_complete(db, setup, error);
    bool ok = db && store_release(pool->store, db, setup != NULL, error);
    bool runs = ok && plan_pace(&(Reader){setup, error, false}, setup).clock == CLOCK_REAL;
    Lane lane = {0};
    Play *play =
        ok && (!runs || pool_has_room(pool, error)) ? play_create(pool->committer, &lane, setup, false, error) : NULL;
    cJSON_Delete(setup);
    if (!play) return false;
    *match = play->match;
    warnings_append(warnings, game_warnings(play->game));
    play_free(play);
    if (runs) pool_wake(pool, *match);
    return true;
}

bool pool_fork(Pool *pool, int64_t parent, const cJSON *request, int64_t *match, Warnings *warnings, Error *error) {
    bool runs = plan_pace(&(Reader){request, error, false}, request).clock == CLOCK_REAL;
    if ((runs && !pool_has_room(pool, error)) ||
        !fork_match(pool->committer, parent, request, 0, NULL, match, warnings, error))
        return false;
    if (runs) pool_wake(pool, *match);
    return true;
}

/* The match is free while the commit is waited for, so that its clock is not held up. */
static bool commit_and_leave(Live *live, Error *error) {
    Committer *committer = live->pool->committer;
    Lane *lane = live->play->lane;
    int64_t ticket = play_submit(live->play, CUT_NEW_TICKS, true);
    live_step_out(live);
    bool ok = committer_wait(committer, lane, ticket, error);
    live_let_go(live);
    return ok;
}

bool pool_command(Pool *pool, int64_t match, cJSON *commands, Caller caller, Writer *writer, Error *error) {
    Live *live = live_enter(pool, match, error);
    if (!live) return false;
    int32_t before = live_load(live, error) ? live->play->last_input : 0;
    writer_object(writer, NULL);
    bool ok = live->play && intake_accept(live->play, commands, caller.seat, writer, error);
    writer_end(writer);
    if (ok) pool->counts.inputs += live->play->last_input - before;
    if (ok) return commit_and_leave(live, error);
    live_leave(live);
    return false;
}

void pool_settle(Pool *pool, int64_t match) {
    Error no_room;
    int64_t deadline_us = clock_now_us() + MOST_SETTLING_US;
    if (pool_peek(pool, match) < 0 || !lockout_await_end(store_lockout(pool->store))) return;
    Live *live = live_enter_by(pool, match, deadline_us, &no_room);
    if (!live) return;
    Lane *lane = live->has_clock && live->play ? live->play->lane : NULL;
    if (lane && committer_has_room(pool->committer, lane)) play_submit(live->play, CUT_NEW_TICKS, false);
    int64_t ticket = lane ? live->play->ticket : 0;
    live_step_out(live);
    if (lane) committer_watch(pool->committer, lane, ticket, deadline_us);
    live_let_go(live);
}

static bool change_pace(Live *live, const cJSON *patch, Pace given, Error *error) {
    if (!live_load(live, error)) return false;
    Play *play = live->play;
    if (game_is_over(play->game)) return error_set(error, ERROR_FINISHED, "a finished match has no pace to change");
    if (!play_commit(play, CUT_NEW_TICKS, error)) return false;
    Pace pace = play->pace;
    if (json_get(patch, "paused")) pace.paused = given.paused;
    if (json_get(patch, "speed")) pace.speed = given.speed;
    Db *db = store_begin(live->pool->store, true);
    db_run(db,
           "UPDATE match_row SET paused = ?2, speed = ?3, name = iif(?4, ?5, name),"
           " deaths = iif(?6, 0, deaths) WHERE match_id = ?1",
           "liiisi", live->match, pace.paused, pace.speed, cJSON_HasObjectItem(patch, "name"),
           cJSON_GetStringValue(json_get(patch, "name")), json_get(patch, "paused") != NULL);
    if (!store_end(live->pool->store, true, error)) return false;
    play->pace = pace;
    realtime_start(live);
    live_announce(live);
    realtime_await_stop(live);
    return true;
}

bool pool_patch(Pool *pool, int64_t match, const cJSON *patch, Error *error) {
    Reader reader = {patch, error, false};
    json_object(&reader, patch, "name paused speed");
    const char *name = json_text(&reader, json_get(patch, "name"), LIMIT_TITLE_BYTES, NULL);
    Pace given = plan_pace(&reader, patch);
    if (reader.failed) return false;
    if (!json_get(patch, "paused") && !json_get(patch, "speed")) {
        db_run(store_begin(pool->store, true),
               "UPDATE match_row SET name = ?2 WHERE match_id = ?1 AND NOT hidden AND ?3", "lsi", match, name,
               cJSON_HasObjectItem(patch, "name"));
        return store_end(pool->store, true, error);
    }
    Live *live = live_enter(pool, match, error);
    bool ok = live && change_pace(live, patch, given, error);
    if (live) live_leave(live);
    return ok;
}

/* A hidden match is still being made by someone, and is not to be touched. */
static bool is_shown(Store *store, int64_t match, Error *error) {
    Db *db = store_read(store, error);
    return db && store_release(store, db, match_exists(db, match, error), error);
}

/* The match stays in memory until it is surely gone, so that a delete which fails disturbs nobody. */
bool pool_delete(Pool *pool, int64_t match, Error *error) {
    Live *live = live_enter(pool, match, error);
    if (!live) return false;
    Error known_to_the_lane;
    if (live->play) committer_wait(pool->committer, live->play->lane, live->play->ticket, &known_to_the_lane);
    bool ok = is_shown(pool->store, match, error) && bulk_delete(pool->store, match, error);
    if (ok) live_unload(live);
    live_announce(live);
    live_leave(live);
    return ok;
}
