#include "ask/probe.h"

#include "ask/recorded_game.h"
#include "replay/diff.h"
#include "store/spans.h"

enum { MOST_TICKS_PLAYED = 3 };

void probe_free(Probe *probe) {
    game_destroy(probe->game);
    input_queue_free(&probe->inputs);
}

/* Where a fork of format 1 has lost the rules of its past, its own stand in. */
static bool enter_span(Probe *probe, int32_t tick, Error *error) {
    const Tape *tape = probe->tape;
    if (probe->game && tick >= probe->span_from && tick <= probe->span_to) return true;
    game_destroy(probe->game);
    probe->is_true = false;
    probe->loads++;
    probe->span_from = (int32_t)db_int(
        tape->db, "SELECT max(from_tick) FROM span_row WHERE match_id = ? AND from_tick <= ?", "li", tape->match, tick);
    probe->span_to = spans_next(tape->db, tape->match, tick) - 1;
    probe->game = recorded_game_load(tape->db, tape->match, tick, &tape->names, error);
    probe->is_own = probe->game && spans_engine(tape->db, tape->match, tick) == ENGINE_NUMBER;
    if (!probe->game && error->code == ERROR_NOT_FOUND)
        probe->game = recorded_game_load(tape->db, tape->match, INT32_MAX, &tape->names, error);
    return probe->game != NULL;
}

static bool restore(Probe *probe, int32_t tick, Error *error) {
    const State *state = tape_seek(probe->tape, tick, error);
    input_queue_free(&probe->inputs);
    probe->has_inputs = false;
    return probe->is_true = state && recorded_game_restore(probe->game, probe->tape, state, error);
}

static void load_inputs(Probe *probe, int32_t to) {
    recorded_inputs_load(&probe->inputs, probe->tape->db, probe->tape->match, probe->game,
                         state_tick(game_state(probe->game)), to);
    probe->has_inputs = to == INT32_MAX;
}

bool probe_seek(Probe *probe, int32_t tick, Error *error) {
    if (!enter_span(probe, tick, error)) return false;
    int32_t ahead = probe->is_true ? tick - state_tick(game_state(probe->game)) : -1;
    if (ahead < 0 || ahead > (probe->is_own ? MOST_TICKS_PLAYED : 0) || tick > probe->tape->last_tick)
        return restore(probe, tick, error);
    if (ahead && !probe->has_inputs) load_inputs(probe, INT32_MAX);
    while (ahead--) input_queue_tick(&probe->inputs, probe->game);
    return true;
}

bool probe_trace(Probe *probe, int32_t tick, Tracer *tracer, Error *error) {
    Tape *tape = probe->tape;
    if (!enter_span(probe, tick, error) || !restore(probe, tick - 1, error)) return false;
    load_inputs(probe, tick);
    game_watch(probe->game, tracer);
    if (!game_is_over(probe->game)) input_queue_tick(&probe->inputs, probe->game);
    game_watch(probe->game, NULL);
    input_queue_free(&probe->inputs);
    const State *recorded = tick <= tape->last_tick ? tape_seek_unchecked(tape, tick, error) : NULL;
    probe->is_true = recorded && states_agree_in(recorded, game_state(probe->game), tape->decoder.fields);
    return recorded || tick > tape->last_tick;
}

int32_t probe_last_unit(const Probe *probe) {
    return (int32_t)db_int(probe->tape->db, "SELECT max(unit_id) FROM unit_row WHERE match_id = ?", "l",
                           probe->tape->match);
}
