#include "play/until.h"

#include "ask/find.h"
#include "base/warnings.h"

#include <stdlib.h>

static bool is_affordable(const Until *until, const Play *play, Error *error) {
    if (!until->when.is_seat || watch_work(&until->watch, play->game) <= LIMIT_COMMAND_WORK) return true;
    error_format(
        error, ERROR_LIMIT,
        "at tick %d the condition is more work than a seat may ask for; make it shorter, or ask it of fewer units",
        play_tick(play));
    error_nest(error, "/until");
    return false;
}

/* The record need not be read if the condition holds for nobody now. */
static bool recall_streaks(Until *until, const cJSON *request, Play *play, int32_t seat, Error *error) {
    if (!until->when.has_event) watch_after(&until->watch, play->game, 0, 0);
    if (!until->when.has_event && !until->watch.streaks.count) return true;
    Search search = {.when = json_get(request, "until"), .seat = seat};
    Store *store = committer_store(play->committer);
    Db *db = play_commit(play, CUT_NEW_TICKS, error) ? store_read(store, error) : NULL;
    return db && store_release(store, db,
                               search_recall(&search, db, play->match, play_tick(play), &until->watch, error), error);
}

bool until_read(Until *until, const cJSON *request, Play *play, int32_t seat, Error *error) {
    Reader reader = {request, error, false};
    when_read(&until->when, &reader, json_get(request, "until"), play->game, seat);
    until->watch.when = &until->when;
    return !reader.failed && is_affordable(until, play, error) &&
           (until->when.lasting == 1 || recall_streaks(until, request, play, seat, error));
}

void until_free(Until *until) {
    watch_free(&until->watch);
    when_free(&until->when);
}

void until_before(Until *until, const Play *play) {
    watch_before(&until->watch, play->game);
}

static void keep_first(void *hit, const EventRow *row, int64_t cursor __attribute__((unused))) {
    if (!((Text *)hit)->length) event_write(row, &(Writer){.text = hit}, NULL);
}

static bool write_event(const Until *until, Play *play, Text *hit, Error *error) {
    EventFilter now = until->when.event.filter;
    now.from = now.to = play_tick(play);
    now.limit = 1;
    int64_t next;
    Store *store = committer_store(play->committer);
    Db *db = play_commit(play, CUT_NEW_TICKS, error) ? store_read(store, error) : NULL;
    return db && store_release(store, db, events_each(db, play->match, &now, keep_first, hit, &next, error), error);
}

bool until_check(Until *until, Play *play, Text *hit, Error *error) {
    if (!is_affordable(until, play, error)) return false;
    watch_after(&until->watch, play->game, play->match, play->recorder.seq);
    const Streak *streak = watch_hit(&until->watch);
    if (!streak) return true;
    if (!until->when.question) return write_event(until, play, hit, error);
    Writer writer = {.text = hit};
    writer_object(&writer, NULL);
    writer_string(&writer, "view", "state");
    writer_int(&writer, "tick", play_tick(play));
    writer_int_or_null(&writer, "unit_id", streak->unit);
    if (until->when.lasting > 1) writer_int(&writer, "since", streak->since);
    writer_end(&writer);
    return true;
}

void until_warn(const Until *until, const Play *play, Writer *writer) {
    Warnings warnings = {0};
    when_review(&until->when, play->game, state_globals(game_state(play->game), 1)->last_unit, "/until", &warnings);
    warnings_write(&warnings, writer);
    free(warnings.items);
}
