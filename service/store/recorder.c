#include "store/recorder.h"

#include "store/history.h"

enum {
    FULL_BATCH_ROWS = 8192,
    FULL_BATCH_PIECES = 8,
    /* A busy chunk closes early, so that a seek never has much to read; but not before its ticks
     * outweigh its first one, which repeats the whole state. */
    BUSY_CHUNK_BYTES = 160 << 10,
    BUSY_CHUNK_KEYS = 3,
};

void recorder_init(Recorder *recorder, int64_t match) {
    *recorder = (Recorder){.batch = batch_create(match)};
}

void recorder_resume(Recorder *recorder, Db *db) {
    int64_t match = recorder->batch->match;
    recorder->seq =
        db_int(db, "SELECT last_seq FROM tape_row WHERE match_id = ? ORDER BY first_tick DESC LIMIT 1", "l", match);
    recorder->names_stored =
        (int32_t)db_int(db, "SELECT count(*) FROM name_row WHERE match_id = ? AND code < ?", "li", match, NAME_OUTSIDE);
    outside_texts_load(&recorder->paths.outside.texts, db, match);
    paths_load(&recorder->paths, db, match);
    paths_seat_bots(&recorder->paths, db, match, INT32_MAX);
}

void recorder_free(Recorder *recorder) {
    batch_free(recorder->batch);
    paths_free(&recorder->paths);
    chunk_encoder_free(&recorder->encoder);
}

static void cut_piece(Recorder *recorder, TapeCut cut) {
    if (cut == CUT_WHOLE_CHUNK) recorder->bytes_taken = (size_t)(recorder->ticks_taken = 0);
    if (cut == CUT_NOTHING || recorder->ticks_taken == recorder->chunk_ticks) return;
    const Text *bytes = &recorder->encoder.bytes;
    TapePiece piece = {.chunk_tick = recorder->chunk_tick,
                       .first_tick = recorder->chunk_tick + recorder->ticks_taken,
                       .last_tick = recorder->chunk_tick + recorder->chunk_ticks - 1,
                       .last_seq = recorder->seq};
    text_add(&piece.bytes, bytes->bytes + recorder->bytes_taken, bytes->length - recorder->bytes_taken);
    VEC_PUSH(&recorder->batch->pieces, piece);
    if (cut == CUT_WHOLE_CHUNK) recorder->chunk_ticks = 0;
    recorder->ticks_taken = recorder->chunk_ticks;
    recorder->bytes_taken = cut == CUT_WHOLE_CHUNK ? 0 : bytes->length;
}

void recorder_add(Recorder *recorder, const State *state, const Events *events) {

    recorder->hash = 0;
    recorder->seq = history_add(recorder->batch, &recorder->paths, events, state_tick(state), recorder->seq);
    if (!recorder->chunk_ticks) {
        chunk_begin(&recorder->encoder);
        recorder->chunk_tick = state_tick(state);
    }
    chunk_add(&recorder->encoder, state, recorder->seq);
    size_t size = recorder->encoder.bytes.length;
    if (!recorder->chunk_ticks++) recorder->key_bytes = size;
    if (recorder->chunk_ticks == CHUNK_MOST_TICKS || state_globals(state, 1)->end_reason ||
        (size >= BUSY_CHUNK_BYTES && size >= BUSY_CHUNK_KEYS * recorder->key_bytes))
        cut_piece(recorder, CUT_WHOLE_CHUNK);
}

uint64_t recorder_hash(Recorder *recorder, const State *state) {
    if (!recorder->hash) recorder->hash = state_hash(state);
    return recorder->hash;
}

bool recorder_is_full(const Recorder *recorder) {
    const Batch *batch = recorder->batch;
    return batch->row_count >= FULL_BATCH_ROWS || batch->pieces.count >= FULL_BATCH_PIECES ||
           batch->texts.length >= BUSY_CHUNK_BYTES * FULL_BATCH_PIECES;
}

bool recorder_is_empty(const Recorder *recorder) {
    return !recorder->batch->row_count && !recorder->batch->pieces.count &&
           recorder->ticks_taken == recorder->chunk_ticks;
}

static void add_names(Recorder *recorder, const Names *names) {
    if (recorder->names_stored == WORD_COUNT + names->texts.count) return;
    for (Name name = -WORD_COUNT; name <= names->texts.count; name++)
        if (name)
            BATCH_ADD(recorder->batch, NAME, .code = name,
                      .text = batch_text(recorder->batch, names_text(names, name)));
    recorder->names_stored = WORD_COUNT + names->texts.count;
}

Batch *recorder_take(Recorder *recorder, const State *state, const Names *names, TapeCut cut) {
    const Globals *globals = state_globals(state, 1);
    Batch *batch = recorder->batch;
    add_names(recorder, names);
    paths_tally(&recorder->paths, batch);
    cut_piece(recorder, cut);
    batch->tick = globals->tick;
    batch->hash = recorder_hash(recorder, state);
    batch->winner = globals->winner;
    batch->end_reason = globals->end_reason < 0 ? names_text(names, globals->end_reason) : NULL;
    recorder->batch = batch_create(batch->match);
    return batch;
}
