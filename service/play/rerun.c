#include "play/rerun.h"

#include "base/json_edit.h"
#include "base/warnings.h"
#include "play/play.h"
#include "replay/diff.h"
#include "store/journal.h"

typedef struct Rerun {
    Tape tape;
    const Changes *changes;
    cJSON *setup;
    int32_t from; /* a fork's last shared tick, or -1 */
    Game *game;   /* NULL if it is sure to go as it went */
    InputQueue inputs;
    Text divergence;
} Rerun;

/* -1 if the seat stays as it was. */
static int32_t change_for(const Changes *changes, int32_t seat, const char *recorded_bot) {
    for (int32_t i = 0; i < changes->bots.count; i++) {
        const BotChange *change = &changes->bots.items[i];
        if (change->bot && (change->seat ? change->seat == seat : recorded_bot && !strcmp(change->name, recorded_bot)))
            return i;
    }
    return -1;
}

/* Whether that changed anything. */
static bool replace(cJSON *object, const char *key, const cJSON *document) {
    const cJSON *recorded = json_get(object, key);
    if (!document || (recorded && !strcmp(journal_hash(recorded).text, journal_hash(document).text))) return false;
    json_put(object, key, cJSON_Duplicate(document, true));
    return true;
}

static void blame_bot(const int32_t *sources, int32_t seats, Error *error) {
    for (int32_t seat = 0; seat < seats; seat++) {
        if (!error_unnest(error, "/players/%d/bot", seat)) continue;
        if (sources[seat] >= 0)
            error_nest(error, "/players/%d/bot", sources[seat]);
        else
            error_prefix(error, "in the recorded bot of player %d, ", seat + 1);
        return;
    }
}

static bool load(Rerun *rerun, Error *error) {
    const Tape *tape = &rerun->tape;
    const Changes *changes = rerun->changes;
    if (!(rerun->setup = journal_setup(tape->db, tape->match, error))) return false;
    const cJSON *players = json_get(rerun->setup, "players");
    int32_t seats = cJSON_GetArraySize(players), sources[LIMIT_PLAYERS];
    if (seats > LIMIT_PLAYERS || (changes->bots.count && changes->bots.items->seat && changes->bots.count != seats))
        return error_set(error, ERROR_INVALID,
                         "give one bot for each of the match's %d players; - keeps the one it has", seats);
    rerun->from =
        (int32_t)db_int(tape->db, "SELECT coalesce(fork_tick, -1) FROM match_row WHERE match_id = ?", "l", tape->match);
    bool is_changed = replace(rerun->setup, "rules", changes->rules);
    for (int32_t seat = 0; seat < seats; seat++) {
        cJSON *player = cJSON_GetArrayItem(players, seat);
        sources[seat] = change_for(changes, seat + 1, cJSON_GetStringValue(json_get(json_get(player, "bot"), "name")));
        is_changed |= sources[seat] >= 0 && replace(player, "bot", changes->bots.items[sources[seat]].bot);
    }
    if (!is_changed && !db_int(tape->db, "SELECT 1 FROM span_row WHERE match_id = ? AND engine IS NOT ?", "li",
                               tape->match, ENGINE_NUMBER))
        return true;
    if (!(rerun->game = game_create(rerun->setup, &tape->names, error))) blame_bot(sources, seats, error);
    return rerun->game != NULL;
}

static bool begin(Rerun *rerun, Error *error) {
    Tape *tape = &rerun->tape;
    const State *shared = rerun->from >= 0 ? tape_seek(tape, rerun->from, error) : NULL;
    if (!(rerun->from >= 0 ? shared && recorded_game_restore(rerun->game, tape, shared, error)
                           : game_begin(rerun->game, error)))
        return false;
    recorded_inputs_load(&rerun->inputs, tape->db, tape->match, rerun->game, state_tick(game_state(rerun->game)),
                         INT32_MAX);
    return true;
}

/* The game has the tape's names, so equal cells mean the same. */
static bool compare_tick(Rerun *rerun, Error *error) {
    Tape *tape = &rerun->tape;
    Side played = {game_state(rerun->game), game_names(rerun->game)};
    Side recorded = {tape_seek_unchecked(tape, state_tick(played.state), error), &tape->names, tape->decoder.fields};
    if (recorded.state && states_are_identical(recorded.state, played.state)) return true;
    if (!recorded.state || !tape_seek(tape, state_tick(played.state), error)) return false;
    if (!worlds_agree(recorded, played))
        divergence_write(recorded, played, false, &(Writer){.text = &rerun->divergence}, NULL);
    return true;
}

/* A match that has parted is played to its own end, if the record has one. */
static bool play_all(Rerun *rerun, Error *error) {
    const Tape *tape = &rerun->tape;
    bool is_finished =
        db_int(tape->db, "SELECT end_reason NOT NULL FROM match_row WHERE match_id = ?", "l", tape->match);
    for (;;) {
        if (!rerun->divergence.length && !compare_tick(rerun, error)) return false;
        bool goes_on =
            state_tick(game_state(rerun->game)) < tape->last_tick || (is_finished && rerun->divergence.length);
        if (!goes_on || game_is_over(rerun->game)) return true;
        input_queue_tick(&rerun->inputs, rerun->game);
    }
}

static void write_recorded(const Tape *tape, Writer *writer, const char *key) {
    Query *row =
        db_query(tape->db, "SELECT tick, winner, end_reason FROM match_row WHERE match_id = ?", "l", tape->match);
    writer_object(writer, key);
    while (db_next(tape->db, row)) query_write_members(row, writer);
    writer_end(writer);
}

static void write_played(const Game *game, Writer *writer, const char *key) {
    const Globals *globals = state_globals(game_state(game), 1);
    writer_object(writer, key);
    writer_int(writer, "tick", globals->tick);
    writer_int_or_null(writer, "winner", globals->winner);
    writer_string(writer, "end_reason", names_text(game_names(game), globals->end_reason));
    writer_end(writer);
}

static void write_verdict(const Rerun *rerun, Writer *writer) {
    writer_object(writer, NULL);
    writer_int(writer, "match", rerun->tape.match);
    writer_bool(writer, "differs", rerun->divergence.length);
    writer_raw(writer, "divergence", rerun->divergence.bytes);
    write_recorded(&rerun->tape, writer, "recorded");
    if (rerun->game)
        write_played(rerun->game, writer, "result");
    else
        write_recorded(&rerun->tape, writer, "result");
    writer_end(writer);
}

bool rerun_match(Db *db, int64_t match, const Changes *changes, Writer *writer, bool *differs, Warnings *warnings,
                 Error *error) {
    Rerun rerun = {.changes = changes};
    bool ok = tape_open(&rerun.tape, db, match, error) && load(&rerun, error) &&
              (!rerun.game || (begin(&rerun, error) && play_all(&rerun, error))) && db_ok(db, error);
    if (ok) write_verdict(&rerun, writer);
    if (ok && rerun.game) warnings_append(warnings, game_warnings(rerun.game));
    *differs = rerun.divergence.length;
    text_free(&rerun.divergence);
    input_queue_free(&rerun.inputs);
    game_destroy(rerun.game);
    cJSON_Delete(rerun.setup);
    tape_close(&rerun.tape);
    return ok;
}
