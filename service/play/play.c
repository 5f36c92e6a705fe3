#include "play/play.h"

#include "store/journal.h"
#include "store/spans.h"
#include "store/tape.h"

#include <stdlib.h>

static Play *new_play(Committer *committer, Lane *lane, int64_t match) {
    Play *play = memory_alloc(1, sizeof *play);
    *play = (Play){.match = match, .committer = committer, .lane = lane};
    recorder_init(&play->recorder, match);
    return play;
}

void play_free(Play *play) {
    if (!play) return;
    Error known_to_the_lane;
    committer_wait(play->committer, play->lane, play->ticket, &known_to_the_lane);
    game_destroy(play->game);
    recorder_free(&play->recorder);
    input_queue_free(&play->inputs);
    free(play->owners.items);
    free(play);
}

/* A kept state may have gaps among its ids. */
static void note_owner(Play *play, int32_t unit, int32_t player) {
    while (play->owners.count < unit) VEC_PUSH(&play->owners, 0);
    play->owners.items[unit - 1] = (uint8_t)player;
}

static void record(Play *play) {
    const Events *events = game_events(play->game);
    recorder_add(&play->recorder, game_state(play->game), events);
    for (int32_t i = 0;
         play->owners.count < state_globals(game_state(play->game), 1)->last_unit && i < events->list.count; i++)
        if (events->list.items[i].kind == EVENT_UNIT && events->list.items[i].unit.event == WORD_BORN)
            note_owner(play, events->list.items[i].unit.unit, events->list.items[i].unit.player);
}

static bool store_opening(Play *play, const cJSON *setup, bool hidden, Error *error) {
    Store *store = committer_store(play->committer);
    record(play);
    while (play_tick(play) < game_facts(play->game).first_tick) play_advance(play);
    Batch *batch = recorder_take(&play->recorder, game_state(play->game), game_names(play->game),
                                 hidden ? CUT_NOTHING : CUT_WHOLE_CHUNK);
    batch_pack(batch);
    Db *db = store_begin(store, !hidden);
    play->match = play->recorder.batch->match = batch->match = journal_create(db, setup, play->game, (Origin){0});
    batch_write(batch, db);
    batch_free(batch);
    if (!hidden) db_run(db, "UPDATE match_row SET hidden = 0 WHERE match_id = ?", "l", play->match);
    bool claims = hidden && !db->error.code && store_claim(store, play->match), ok = store_end(store, true, error);
    if (claims && !ok) store_unclaim(store, play->match);
    return ok;
}

Play *play_create(Committer *committer, Lane *lane, const cJSON *setup, bool hidden, Error *error) {
    Play *play = new_play(committer, lane, 0);
    play->pace = plan_pace(&(Reader){setup, error, false}, setup);
    if ((play->game = game_create(setup, NULL, error)) && game_begin(play->game, error) &&
        store_opening(play, setup, hidden, error)) {
        play->facts = game_facts(play->game);
        return play;
    }
    play_free(play);
    return NULL;
}

static bool load_game(Play *play, Db *db, const Names *names, Error *error) {
    cJSON *setup = journal_setup(db, play->match, error);
    if (!setup) return false;
    Reader reader = {setup, error, false};
    play->pace = plan_pace(&reader, setup);
    play->game = reader.failed ? NULL : game_create(setup, names, error);
    cJSON_Delete(setup);
    return play->game != NULL;
}

static bool restore(Play *play, Db *db, Tape *tape, Error *error) {
    int64_t match = play->match;
    const State *state = tape_seek(tape, tape->last_tick, error);
    if (!state) return false;
    play->is_upgraded = spans_engine(db, match, INT32_MAX) != ENGINE_NUMBER;
    if (!load_game(play, db, &tape->names, error) || !recorded_game_restore(play->game, tape, state, error))
        return false;
    if (outside_has_texts(db, match)) game_expect_outside(play->game);
    play->facts = game_facts(play->game);
    play->last_input = (int32_t)db_int(db, "SELECT max(input_id) FROM input_row WHERE match_id = ?", "l", match);
    recorder_resume(&play->recorder, db);
    recorded_inputs_load(&play->inputs, db, match, play->game, state_tick(game_state(play->game)), INT32_MAX);
    Query *owners =
        db_query(db, "SELECT unit_id, player FROM unit_row WHERE match_id = ? ORDER BY unit_id", "l", match);
    while (db_next(db, owners)) note_owner(play, query_int32(owners, 0), query_int32(owners, 1));
    play->lane->tick = tape->last_tick;
    return true;
}

Play *play_resume(Committer *committer, Lane *lane, int64_t match, bool hidden, Error *error) {
    Db *db = store_read(committer_store(committer), error);
    if (!db) return NULL;
    Play *play = new_play(committer, lane, match);
    Tape tape;
    bool ok = (hidden ? tape_open_hidden : tape_open)(&tape, db, match, error) && restore(play, db, &tape, error);
    tape_close(&tape);
    if (store_release(committer_store(committer), db, ok, error)) return play;
    play_free(play);
    return NULL;
}

void play_advance(Play *play) {
    if (play->is_upgraded) {
        BATCH_ADD(play->recorder.batch, SPAN, .from_tick = play_tick(play) + 1, .engine = ENGINE_NUMBER);
        BATCH_ADD(play->recorder.batch, ENGINE, .engine = ENGINE_NUMBER);
        play->is_upgraded = false;
    }
    input_queue_tick(&play->inputs, play->game);
    record(play);
}

int64_t play_submit(Play *play, TapeCut cut, bool will_wait) {
    bool has_scraps = cut == CUT_WHOLE_CHUNK && play->recorder.chunk_ticks;
    if (recorder_is_empty(&play->recorder) && !has_scraps) return play->ticket;
    Batch *batch = recorder_take(&play->recorder, game_state(play->game), game_names(play->game), cut);
    bool has_inputs = batch->cells[ROW_INPUT].count;
    play->ticket = committer_submit(play->committer, play->lane, batch, will_wait);
    if (has_inputs) play->input_ticket = play->ticket;
    return play->ticket;
}

bool play_commit(Play *play, TapeCut cut, Error *error) {
    return committer_wait(play->committer, play->lane, play_submit(play, cut, true), error);
}
