#include "store/tape.h"

#include <zstd.h>

enum { MOST_CHUNK_BYTES = 1 << 29 };

bool match_not_found(int64_t match, Error *error) {
    return error_set(error, ERROR_NOT_FOUND, "there is no match %lld", (long long)match);
}

static bool open_match(Tape *tape, Db *db, int64_t match, bool hidden, Error *error) {
    *tape =
        (Tape){.db = db, .match = match, .decoder = {.state = state_create()}, .chunk_tick = -1, .fetched_tick = -1};
    tape->last_tick =
        (int32_t)(db_int(db, "SELECT tick + 1 FROM match_row WHERE match_id = ? AND hidden = ?", "li", match, hidden) -
                  1);
    Query *names = db_query(db, "SELECT text FROM name_row WHERE match_id = ? AND code BETWEEN 1 AND ? ORDER BY code",
                            "li", match, NAME_OUTSIDE - 1);
    while (db_next(db, names)) names_append(&tape->names, query_text(names, 0) ? query_text(names, 0) : "");
    return db_ok(db, error) && (tape->last_tick >= 0 || match_not_found(match, error));
}

bool tape_open(Tape *tape, Db *db, int64_t match, Error *error) {
    return open_match(tape, db, match, false, error);
}

bool tape_open_hidden(Tape *tape, Db *db, int64_t match, Error *error) {
    return open_match(tape, db, match, true, error);
}

void tape_watch(Tape *tape) {
    tape->decoder.watch = state_watch_create(tape->decoder.state, &tape->names);
}

void tape_close(Tape *tape) {
    chunk_decoder_free(&tape->decoder);
    text_free(&tape->bytes);
    names_free(&tape->names);
    ZSTD_freeDCtx(tape->zstd);
}

static bool inflate(Tape *tape, const void *frame, size_t size, Error *error) {
    unsigned long long expected = ZSTD_getFrameContentSize(frame, size);
    if (!expected || expected > MOST_CHUNK_BYTES - tape->bytes.length)
        return error_set(error, ERROR_DAMAGED, "it is no zstd frame of a likely size");
    if (!tape->zstd) tape->zstd = memory_granted(ZSTD_createDCtx());
    size_t got = ZSTD_decompressDCtx(tape->zstd, text_reserve(&tape->bytes, expected), expected, frame, size);
    if (got != expected) return error_set(error, ERROR_DAMAGED, "zstd says: %s", ZSTD_getErrorName(got));
    text_advance(&tape->bytes, got);
    return true;
}

/* Fetches the chunk that holds a tick, as far as its rows are whole. */
static bool fetch(Tape *tape, int32_t tick, Error *error) {
    Db *db = tape->db;
    tape->chunk_tick = (int32_t)db_int(
        db, "SELECT chunk_tick FROM tape_row WHERE match_id = ? AND first_tick <= ? ORDER BY first_tick DESC LIMIT 1",
        "li", tape->match, tick);
    tape->fetched_tick = MAX_OF(tape->chunk_tick, 0) - 1;
    tape->decoder.offset = 0;
    text_truncate(&tape->bytes, 0);
    Query *rows =
        db_query(db,
                 "SELECT first_tick, last_tick, bytes FROM tape_row"
                 " WHERE match_id = ?1 AND first_tick BETWEEN ?2 AND ?2 + ?3 AND chunk_tick = ?2 ORDER BY first_tick",
                 "lii", tape->match, tape->chunk_tick, CHUNK_MOST_TICKS);
    bool ok = tape->chunk_tick >= 0;
    while (ok && db_next(db, rows) && query_int32(rows, 0) == (int64_t)tape->fetched_tick + 1) {
        const void *frame = sqlite3_column_blob(rows, 2);
        if ((ok = inflate(tape, frame, (size_t)sqlite3_column_bytes(rows, 2), error)))
            tape->fetched_tick = query_int32(rows, 1);
    }
    sqlite3_reset(rows);
    if (!db_ok(db, error)) return false;
    if (tape->chunk_tick >= 0 && tape->fetched_tick >= tick) return true;
    return ok || tape->chunk_tick < 0 ? error_set(error, ERROR_DAMAGED, "a part of it is missing") : false;
}

static const State *blame(Tape *tape, int32_t tick, Error *error) {
    error_prefix(error, "tick %d of match %lld cannot be read from the chunk of tape that starts at tick %d: ", tick,
                 (long long)tape->match, tape->chunk_tick);
    tape->fetched_tick = -1;
    return NULL;
}

const State *tape_seek_unchecked(Tape *tape, int32_t tick, Error *error) {
    if (tick < 0 || tick > tape->last_tick) {
        error_format(error, ERROR_NOT_FOUND, "match %lld has no tick %d; it runs from 0 to %d", (long long)tape->match,
                     tick, tape->last_tick);
        return NULL;
    }
    if ((tick < tape->chunk_tick || tick > tape->fetched_tick) && !fetch(tape, tick, error))
        return blame(tape, tick, error);
    ChunkDecoder *decoder = &tape->decoder;
    int32_t ticks = tick - tape->chunk_tick + 1;
    if (ticks < decoder->ticks) decoder->offset = 0;
    if (!chunk_read(decoder, tape->bytes.bytes, tape->bytes.length, ticks, error)) return blame(tape, tick, error);
    if (decoder->state->tables[TABLE_GLOBALS].end == 1 && state_tick(decoder->state) == tick) return decoder->state;
    error_format(error, ERROR_DAMAGED, "it holds other ticks");
    return blame(tape, tick, error);
}

const State *tape_seek(Tape *tape, int32_t tick, Error *error) {
    const State *state = tape_seek_unchecked(tape, tick, error);
    StateWatch *watch = tape->decoder.watch;
    if (!state || (watch ? state_watch_check(watch, error) : state_check(state, &tape->names, error))) return state;
    return blame(tape, tick, error);
}
