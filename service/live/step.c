/* A step, under the step clock and under lockstep. */
#include "base/clock.h"
#include "live/live.h"
#include "play/intake.h"
#include "play/until.h"
#include "replay/state_view.h"

enum { MOST_STEP_TICKS = 1000000, SUBMIT_PERIOD_US = 200000, WATCH_PERIOD_US = 100000 };

typedef struct StepRequest {
    Live *live;
    cJSON *json;
    Caller caller;
    int32_t player, target;
    bool observes, has_until;
    Until until;
    Text hit;

    /* How things stood when it began. */
    Lane *lane;
    int64_t applied;
    int32_t last_command;
} StepRequest;

static bool read_step(StepRequest *step, Error *error) {
    Play *play = step->live->play;
    const cJSON *json = step->json, *to = json_get(json, "to"), *ticks = json_get(json, "ticks"),
                *player = json_get(json, "player");
    Reader reader = {json, error, false};
    json_object(&reader, json, "ticks to commands until observe player");
    if (to && ticks) json_fail(&reader, to, ERROR_INVALID, "give \"ticks\" or \"to\", not both");
    step->target = json_int(&reader, to, 0, LIMIT_MATCH_TICKS,
                            play_tick(play) + json_int(&reader, ticks, 0, LIMIT_MATCH_TICKS, 1));
    if (step->target - play_tick(play) > MOST_STEP_TICKS)
        json_fail(&reader, to ? to : ticks, ERROR_LIMIT, "one step is over the limit of %d ticks; take several",
                  MOST_STEP_TICKS);
    step->observes = json_bool(&reader, json_get(json, "observe"), false);
    step->player = json_int(&reader, player, 1, play->facts.players, step->caller.seat);
    if (step->caller.seat && step->player != step->caller.seat)
        json_fail(&reader, player, ERROR_FORBIDDEN, "this token is player %d's", step->caller.seat);
    if (play->pace.clock == CLOCK_LOCKSTEP && (!step->player || play->facts.bots >> step->player & 1))
        json_fail(&reader, player ? player : json, ERROR_INVALID,
                  "under lockstep, a step names the remote \"player\" who takes it");
    if (!(step->has_until = json_get(json, "until")) || reader.failed) return !reader.failed;
    if (play->pace.clock == CLOCK_LOCKSTEP)
        return error_set(error, ERROR_WRONG_CLOCK, "\"until\" needs the step clock");
    return until_read(&step->until, json, play, step->caller.seat, error);
}

/* A step to a named tick may be repeated, also after the match has ended on the way there. */
static bool check_status(const StepRequest *step, Error *error) {
    const Play *play = step->live->play;
    if (step->live->pool->is_stopping)
        return error_set(error, ERROR_STOPPING, "the step did not begin; send it again when the service is back");
    if (play->pace.clock == CLOCK_REAL)
        return error_set(error, ERROR_WRONG_CLOCK,
                         "a realtime match runs by itself; fork it with the step clock to step it");
    if (game_is_over(play->game) && !json_get(step->json, "to"))
        return error_set(error, ERROR_FINISHED, "match %lld ended at tick %d; fork it to play on from an earlier one",
                         (long long)play->match, play_tick(play));
    if (play->pace.paused && step->target > play_tick(play))
        return error_set(error, ERROR_PAUSED, "PATCH the match with {\"paused\": false} first");
    return true;
}

static bool is_awaited(const StepRequest *step, Error *error) {
    return !step->caller.has_left || !step->caller.has_left(step->caller.context) ||
           error_set(error, ERROR_HUNG_UP, "the client hung up, so the step was ended");
}

/* Whether the play is still the one that the step began with, the service is not stopping, and the caller is there. */
static bool is_unbroken(const StepRequest *step, Error *error) {
    Live *live = step->live;
    Committer *committer = live->pool->committer;
    if (committer_has_failed(committer, step->lane))
        return committer_wait(committer, step->lane, step->lane->submitted, error);
    if (!live->play || live->play->lane != step->lane)
        return error_set(error, ERROR_NOT_FOUND, "the match was deleted at tick %d, in the middle of the step",
                         step->lane->tick);
    if (!live->pool->is_stopping && is_awaited(step, error)) return true;
    return play_commit(live->play, CUT_NEW_TICKS, error) && live->pool->is_stopping &&
           error_set(error, ERROR_STOPPING,
                     "the step reached tick %d, and its commands are kept; step on when the service is back",
                     play_tick(live->play));
}

static bool is_under_way(const StepRequest *step, int32_t target) {
    const Play *play = step->live->play;
    return play_tick(play) < target && !game_is_over(play->game) && !play->pace.paused && !step->hit.length;
}

static bool is_out(const State *state, int32_t player) {
    if (!state_players(state, player)->has_owned) return state_players(state, player)->resigned;
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (unit->player == player) return false;
    return true;
}

bool live_waits_for(const Live *live, int32_t player) {
    uint32_t seats = live->referee ? live->referee->seats : ~live->play->facts.bots;
    return seats >> player & 1 && !is_out(game_state(live->play->game), player);
}

/* The lowest tick that a remote player has asked for. One who is out of the match does not count. One who is
 * late can be taken to ask for a turn like its last, of at least a second of the game. */
static int32_t agreed_tick(const StepRequest *step, bool skips_turn) {
    const Live *live = step->live;
    int32_t tick = play_tick(live->play),
            lowest = live->referee ? MIN_OF(step->target, live->referee->last_tick) : step->target;
    skips_turn &= !live->referee;
    for (int32_t player = 1; player <= live->play->facts.players; player++) {
        if (live->play->facts.bots >> player & 1 || live->asked[player] >= lowest) continue;
        int32_t turn = skips_turn ? MAX_OF(live->turn_ticks[player], live->play->facts.ticks_per_second) : 0;
        if (live->asked[player] > tick)
            lowest = live->asked[player];
        else if (live_waits_for(live, player))
            lowest = MIN_OF(lowest, tick + turn);
    }
    return lowest;
}

static bool run_to(StepRequest *step, int32_t target, Error *error) {
    Live *live = step->live;
    int64_t submit_us = clock_now_us() + SUBMIT_PERIOD_US;
    while (is_under_way(step, target)) {
        if (step->has_until) until_before(&step->until, live->play);
        live_advance(live);
        if (step->has_until && !until_check(&step->until, live->play, &step->hit, error)) return false;
        bool submits = recorder_is_full(&live->play->recorder) || clock_now_us() >= submit_us;
        bool yields = turnstile_has_queue(&live->turnstile);
        if (submits) {
            play_submit(live->play, CUT_NEW_TICKS, false);
            submit_us = clock_now_us() + SUBMIT_PERIOD_US;
        }
        if (yields) live_wait(live, 0);
        if ((submits || yields || live->pool->is_stopping) && !is_unbroken(step, error)) return false;
        /* A late player may have come back meanwhile, and asked for less. */
        if (yields && live->play->pace.clock == CLOCK_LOCKSTEP) target = MIN_OF(target, agreed_tick(step, true));
    }
    return true;
}

static bool take_turns(StepRequest *step, Error *error) {
    Live *live = step->live;
    int64_t timeout_us = (int64_t)live->play->pace.turn_timeout_ms * 1000, deadline_us = clock_now_us() + timeout_us;
    while (is_under_way(step, step->target)) {
        live->asked[step->player] = MAX_OF(live->asked[step->player], step->target);
        int32_t before = play_tick(live->play), agreed = agreed_tick(step, clock_now_us() >= deadline_us);
        if (agreed > before && !live->is_stepping) {
            live->is_stepping = true;
            bool ok = run_to(step, agreed, error);
            live->is_stepping = false;
            live_announce(live);
            if (!ok) return false;
        } else {
            play_submit(live->play, CUT_NEW_TICKS, false);
            live_wait(live, MIN_OF(clock_now_us() + WATCH_PERIOD_US,
                                   live->is_stepping || live->referee ? INT64_MAX : deadline_us));
            if (!is_unbroken(step, error)) return false;
        }
        if (play_tick(live->play) > before) deadline_us = clock_now_us() + timeout_us;
    }
    return true;
}

/* A step that is cut short no longer speaks for its player. */
static bool run_in_lockstep(StepRequest *step, Error *error) {
    Live *live = step->live;
    int32_t ticks = step->target - play_tick(live->play);
    if (live->referee) live_announce(live);
    bool ok = take_turns(step, error);
    if (live->asked[step->player] == step->target) live->asked[step->player] = 0;
    if (ok && ticks > 0 && play_tick(live->play) >= step->target) live->turn_ticks[step->player] = ticks;
    return ok;
}

static bool run_alone(StepRequest *step, Error *error) {
    step->live->is_stepping = true;
    bool ok = run_to(step, step->target, error);
    step->live->is_stepping = false;
    live_announce(step->live);
    return ok;
}

/* A player who is named hears of its own inputs alone, if the match has fog or it holds only a seat's token. */
static bool write_results(const StepRequest *step, Writer *writer, Error *error) {
    const Play *play = step->live->play;
    Store *store = step->live->pool->store;
    writer_array(writer, "results");
    Db *db = play->inputs.taken > step->applied ? store_read(store, error) : NULL;
    Query *rows =
        db ? db_query(db,
                      "SELECT input_id AS input, command_id AS command, tick, status, reason, created_id AS created"
                      " FROM commands WHERE match_id = ? AND command_id > ? AND input_id NOT NULL AND ? IN (0, player)"
                      " ORDER BY command_id",
                      "lii", play->match, step->last_command, step->caller.seat || play->facts.fog ? step->player : 0)
           : NULL;
    size_t start = writer->text->length;
    int32_t last = 0;
    bool has_more;
    while ((has_more = db && db_next(db, rows)) && writer->text->length - start < PAGE_BYTES) {
        last = query_int32(rows, 1);
        writer_object(writer, NULL);
        query_write_members(rows, writer);
        writer_end(writer);
    }
    writer_end(writer);
    if (has_more)
        writer_int(
            writer, "next",
            db_int(db, "SELECT seq FROM commands WHERE match_id = ? AND command_id = ?", "li", play->match, last));
    return db ? store_release(store, db, true, error) : play->inputs.taken == step->applied;
}

static bool write_reply(const StepRequest *step, Writer *writer, Error *error) {
    Play *play = step->live->play;
    const State *state = game_state(play->game);
    uint64_t hash = recorder_hash(&play->recorder, state);
    const Globals *globals = state_globals(state, 1);
    writer_int(writer, "tick", globals->tick);
    writer_hash(writer, "hash", hash);
    writer_string(writer, "status", globals->end_reason ? "finished" : play->pace.paused ? "paused" : "running");
    writer_int_or_null(writer, "winner", globals->winner);
    writer_string(writer, "end_reason", names_text(game_names(play->game), globals->end_reason));
    writer_raw(writer, "stopped_by", step->hit.bytes);
    until_warn(&step->until, play, writer);
    StateView view = {.match = play->match,
                      .fog_of = play->facts.fog ? step->player : 0,
                      .viewer = step->player,
                      .hash = hash,
                      .shows_memory = !step->caller.seat};
    if (step->observes) state_write(&view, state, game_names(play->game), writer, "state");
    return write_results(step, writer, error);
}

static bool take_commands(const StepRequest *step, Writer *writer, Error *error) {
    Play *play = step->live->play;
    cJSON *commands = (cJSON *)json_get(step->json, "commands");
    int32_t before = play->last_input;
    if (commands && !intake_accept(play, commands, step->caller.seat, writer, error)) {
        if (error->has_pointer) error_nest(error, "/commands");
        return false;
    }
    step->live->pool->counts.inputs += play->last_input - before;
    return true;
}

/* At the referee's last tick nobody's turn comes, so what is kept does not depend on who was quick enough to send more.
 */
static bool must_await_turn(const StepRequest *step) {
    const Live *live = step->live;
    if (!live->referee || !json_get(step->json, "commands") || game_is_over(live->play->game)) return false;
    int32_t awaited = referee_awaited(live);
    return (awaited && awaited < step->player) || play_tick(live->play) >= live->referee->last_tick;
}

static bool await_turn(StepRequest *step, Error *error) {
    Live *live = step->live;
    while (must_await_turn(step)) {
        live_wait(live, clock_now_us() + WATCH_PERIOD_US);
        if (!is_unbroken(step, error)) return false;
    }
    return true;
}

/* Steps on one match take turns, so that two of ten ticks make twenty. */
static bool take_step(StepRequest *step, Writer *writer, Error *error) {
    Live *live = step->live;
    while (live_load(live, error) && live->is_stepping && live->play->pace.clock == CLOCK_STEP) {
        if (!is_awaited(step, error)) return false;
        live_wait(live, clock_now_us() + WATCH_PERIOD_US);
    }
    if (!live->play || !read_step(step, error) || !check_status(step, error)) return false;
    step->lane = live->play->lane;
    step->applied = live->play->inputs.taken;
    step->last_command = state_globals(game_state(live->play->game), 1)->last_command;
    writer_object(writer, NULL);
    bool ok = await_turn(step, error) && take_commands(step, writer, error) &&
              (live->play->pace.clock == CLOCK_STEP ? run_alone : run_in_lockstep)(step, error) &&
              play_commit(live->play, CUT_NEW_TICKS, error) && write_reply(step, writer, error);
    writer_end(writer);
    return ok;
}

bool pool_step(Pool *pool, int64_t match, cJSON *json, Caller caller, Writer *writer, Error *error) {
    StepRequest step = {.live = live_enter(pool, match, error), .json = json, .caller = caller};
    if (!step.live) return false;
    bool ok = take_step(&step, writer, error);
    live_leave(step.live);
    until_free(&step.until);
    text_free(&step.hit);
    return ok;
}
