#include "play/verify.h"

#include "play/play.h"
#include "play/rewrite.h"
#include "replay/diff.h"
#include "store/journal.h"
#include "store/spans.h"

typedef struct Replay {
    Tape tape;
    const atomic_bool *stop;
    int32_t from;    /* the first tick that is played; 0 is the opening */
    bool is_foreign; /* another engine recorded those ticks */
    Game *game;
    InputQueue inputs;
    Rewrite rewrite;
    bool parts; /* the game's state is not the tape's */
} Replay;

static void choose_ticks(Replay *replay) {
    const Tape *tape = &replay->tape;
    replay->is_foreign = spans_engine(tape->db, tape->match, tape->last_tick) != ENGINE_NUMBER;
    int64_t from = replay->is_foreign
                       ? db_int(tape->db, "SELECT fork_tick + 1 FROM match_row WHERE match_id = ?", "l", tape->match)
                       : db_int(tape->db,
                                "SELECT min(from_tick) FROM span_row WHERE match_id = ?1 AND from_tick > (SELECT "
                                "coalesce(max(from_tick), -1)"
                                " FROM span_row WHERE match_id = ?1 AND from_tick <= ?2 AND engine IS NOT ?3)",
                                "lii", tape->match, tape->last_tick, ENGINE_NUMBER);
    replay->from = (int32_t)MAX_OF(0, MIN_OF(from, tape->last_tick + 1));
}

/* Loads the game that plays from a tick on, and brings it to the tick before. */
static bool enter_span(Replay *replay, int32_t tick, Error *error) {
    Tape *tape = &replay->tape;
    game_destroy(replay->game);
    input_queue_free(&replay->inputs);
    if (!(replay->game = recorded_game_load(tape->db, tape->match, tick, &tape->names, error))) return false;
    const State *before = tick ? tape_seek(tape, tick - 1, error) : NULL;
    if (!(tick ? before && recorded_game_restore(replay->game, tape, before, error) : game_begin(replay->game, error)))
        return false;
    if (tick && tick == replay->from) rewrite_take_past(&replay->rewrite, tape);
    rewrite_seat_bots(&replay->rewrite, tape, tick, replay->game);
    recorded_inputs_load(&replay->inputs, tape->db, tape->match, replay->game, state_tick(game_state(replay->game)),
                         INT32_MAX);
    return true;
}

/* Leaves the game at the first tick that differs, or at the last. */
static bool play_all(Replay *replay, Error *error) {
    Tape *tape = &replay->tape;
    for (int32_t tick = replay->from, next_span = tick; !replay->parts; tick++) {
        if (replay->stop && *replay->stop)
            return error_set(error, ERROR_STOPPING, "verify again when the service is back");
        if (tick == next_span) {
            if (!enter_span(replay, tick, error)) return false;
            next_span = spans_next(tape->db, tape->match, tick);
        }
        if (tick > tape->last_tick) break;
        if (tick) input_queue_tick(&replay->inputs, replay->game);
        rewrite_add(&replay->rewrite, replay->game);
        const State *recorded = tape_seek_unchecked(tape, tick, error);
        if (!recorded) return false;
        replay->parts = !states_agree_in(recorded, game_state(replay->game), tape->decoder.fields);
    }
    return true;
}

/* The name of a part of the match's own rows that is not what the replay gives, or NULL. */
static const char *find_wrong_result(Replay *replay, Error *error) {
    static const char *const columns[] = {"winner", "end_reason", "hash", "tick"};
    const Tape *tape = &replay->tape;
    const Globals *globals = state_globals(game_state(replay->game), 1);
    Query *row =
        db_query(tape->db,
                 "SELECT winner IS nullif(?2, 0), end_reason IS ?3, hash = printf('%016llx', ?4),"
                 " (tick, ?5) = (SELECT last_tick, last_seq FROM tape_row WHERE match_id = ?1 ORDER BY first_tick DESC)"
                 " FROM match_row WHERE match_id = ?1",
                 "lisll", tape->match, globals->winner, names_text(&tape->names, globals->end_reason),
                 (int64_t)state_hash(tape->decoder.state), replay->rewrite.seq);
    int column = 0;
    for (bool has_row = db_next(tape->db, row); has_row && column < COUNT_OF(columns) && query_int32(row, column);)
        column++;
    sqlite3_reset(row);
    if (column < COUNT_OF(columns)) return columns[column];
    cJSON *setup = journal_setup(tape->db, tape->match, error);
    const char *lie = setup ? journal_find_lie(tape->db, tape->match, setup) : "setup";
    cJSON_Delete(setup);
    return lie;
}

static void write_wrong_result(const Tape *tape, const char *column, Writer *writer) {
    writer_object(writer, NULL);
    writer_int(writer, "tick", tape->last_tick);
    writer_string(writer, "result", column);
    writer_array(writer, "fields");
    writer_end(writer);
    writer_int(writer, "more", 0);
    writer_end(writer);
}

/* Writes nothing if all agrees. */
static bool write_divergence(Replay *replay, Writer *writer, Error *error) {
    Tape *tape = &replay->tape;
    const State *replayed = game_state(replay->game), *recorded = tape_seek(tape, state_tick(replayed), error);
    if (!recorded) return false;
    if (replay->parts) {
        divergence_write((Side){recorded, &tape->names, tape->decoder.fields},
                         (Side){replayed, game_names(replay->game)}, true, writer, NULL);
    } else if (!rewrite_find_difference(&replay->rewrite, tape, game_names(replay->game), replay->is_foreign, writer)) {
        const char *column = find_wrong_result(replay, error);
        if (column) write_wrong_result(tape, column, writer);
    }
    return db_ok(&replay->rewrite.db, error) && db_ok(tape->db, error);
}

static void write_verdict(const Replay *replay, const Text *divergence, Writer *writer) {
    const Tape *tape = &replay->tape;
    int32_t reached = state_tick(game_state(replay->game));
    writer_object(writer, NULL);
    writer_int(writer, "match", tape->match);
    writer_bool(writer, "ok", !divergence->length);
    writer_int(writer, "ticks", reached);
    writer_int(writer, "from", MIN_OF(replay->from, reached));
    writer_int(writer, "to", reached);
    writer_int(writer, "recorded_engine", spans_engine(tape->db, tape->match, tape->last_tick));
    writer_int(writer, "engine", ENGINE_NUMBER);
    writer_raw(writer, "divergence", divergence->bytes);
    writer_end(writer);
}

bool verify_match(Db *db, int64_t match, const atomic_bool *stop, Writer *writer, bool *agrees, Error *error) {
    Replay replay = {.stop = stop};
    Text divergence = {0};
    bool ok = tape_open(&replay.tape, db, match, error) && rewrite_open(&replay.rewrite, &replay.tape, error);
    if (ok) choose_ticks(&replay);
    ok = ok && play_all(&replay, error) && write_divergence(&replay, &(Writer){.text = &divergence}, error);
    if (ok) write_verdict(&replay, &divergence, writer);
    *agrees = ok && !divergence.length;
    text_free(&divergence);
    rewrite_close(&replay.rewrite);
    input_queue_free(&replay.inputs);
    game_destroy(replay.game);
    tape_close(&replay.tape);
    return ok;
}
