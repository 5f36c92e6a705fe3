#include "play/verify.h"

#include "play/play.h"
#include "replay/diff.h"
#include "store/tape.h"

/* Leaves the game at the first tick that differs, or at the last. */
static bool replay(Tape *tape, Game *game, const atomic_bool *stop, bool *agrees, Error *error) {
    int32_t fork_tick =
        (int32_t)db_int(tape->db, "SELECT coalesce(fork_tick, -1) FROM match_row WHERE match_id = ?", "l", tape->match);
    const State *recorded = tape_seek(tape, MAX_OF(fork_tick, 0), error);
    if (!recorded || !(fork_tick < 0 ? game_begin(game, error) : game_restore(game, recorded, error))) return false;
    InputQueue inputs = {0};
    stored_inputs_load(&inputs, tape->db, tape->match, game);
    *agrees = fork_tick >= 0 || states_are_identical(recorded, game_state(game));
    while (recorded && *agrees && state_tick(recorded) < tape->last_tick && !(stop && *stop)) {
        input_queue_tick(&inputs, game);
        recorded = tape_seek_unchecked(tape, state_tick(game_state(game)), error);
        *agrees = recorded && states_are_identical(recorded, game_state(game));
    }
    input_queue_free(&inputs);
    if (stop && *stop) return error_set(error, ERROR_STOPPING, "verify again when the service is back");
    return recorded && db_ok(tape->db, error);
}

bool verify_match(Db *db, int64_t match, const atomic_bool *stop, Writer *writer, bool *agrees, Error *error) {
    Tape tape;
    Game *game = tape_open(&tape, db, match, error) ? play_load_game(db, match, &tape.names, NULL, error) : NULL;
    const State *recorded =
        game && replay(&tape, game, stop, agrees, error) ? tape_seek(&tape, state_tick(game_state(game)), error) : NULL;
    if (recorded) {
        writer_object(writer, NULL);
        writer_int(writer, "match", match);
        writer_bool(writer, "ok", *agrees);
        writer_int(writer, "ticks", state_tick(recorded));
        writer_int(writer, "recorded_engine",
                   db_int(db, "SELECT engine FROM match_row WHERE match_id = ?", "l", match));
        writer_int(writer, "engine", ENGINE_NUMBER);
        if (*agrees)
            writer_null(writer, "divergence");
        else
            divergence_write((Side){recorded, &tape.names}, (Side){game_state(game), game_names(game)}, true, writer,
                             "divergence");
        writer_end(writer);
    }
    game_destroy(game);
    tape_close(&tape);
    return recorded != NULL;
}
