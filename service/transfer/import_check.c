#include "transfer/import_check.h"

#include "play/play.h"
#include "store/journal.h"
#include "store/tape.h"

#include <zstd.h>

/* In a zstd frame's header. */
enum { AT_FRAME_FLAGS = 4, FRAME_HAS_CHECKSUM = 4 };

enum { TICKS_BETWEEN_CLOCKS = 8 };

/* Unpacking a frame tests its checksum, but only if it has one. */
static bool is_one_checked_frame(Query *row, int column) {
    const uint8_t *frame = sqlite3_column_blob(row, column);
    size_t size = (size_t)sqlite3_column_bytes(row, column);
    return size > AT_FRAME_FLAGS && frame[AT_FRAME_FLAGS] & FRAME_HAS_CHECKSUM &&
           ZSTD_findFrameCompressedSize(frame, size) == size;
}

static bool read_ticks(const ImportFile *file, Tape *tape, int32_t first, int32_t last, Error *error) {
    for (int32_t tick = first; tick <= last; tick++)
        if (!tape_seek(tape, tick, error) || (tick % TICKS_BETWEEN_CLOCKS == 0 && !import_file_may_go_on(file, error)))
            return false;
    return true;
}

/* Leaves the tape at its last tick. */
static bool check_tape(const ImportFile *file, Tape *tape, Error *error) {
    tape_watch(tape);
    Query *pieces = db_query(tape->db,
                             "SELECT first_tick, last_tick, chunk_tick, last_seq, bytes FROM tape_row"
                             " WHERE match_id = ? ORDER BY first_tick",
                             "l", tape->match);
    int32_t next = 0;
    for (int32_t open_chunk = 0; db_next(tape->db, pieces) && query_int32(pieces, 0) == next;) {
        int32_t last = query_int32(pieces, 1), chunk = query_int32(pieces, 2);
        if (last < next || (chunk != next && chunk != open_chunk) || last - chunk >= CHUNK_MOST_TICKS)
            return error_set(error, ERROR_DAMAGED, "the tape's piece at tick %d is out of place", next);
        if (!is_one_checked_frame(pieces, 4))
            return error_set(error, ERROR_DAMAGED, "the tape's piece at tick %d is no zstd frame with a checksum",
                             next);
        if (!read_ticks(file, tape, next, last, error)) return false;
        if (tape->decoder.seq != sqlite3_column_int64(pieces, 3) ||
            (last == tape->fetched_tick && tape->decoder.offset != tape->bytes.length))
            return error_set(error, ERROR_DAMAGED, "the tape's piece at tick %d does not end where its row says", next);
        next = last + 1;
        open_chunk = chunk;
    }
    bool ends = next > tape->last_tick && !sqlite3_stmt_busy(pieces);
    return db_ok(tape->db, error) && (ends || error_set(error, ERROR_DAMAGED, "the tape breaks at tick %d", next));
}

static bool check_ending(const Tape *tape, Error *error) {
    const State *state = tape->decoder.state;
    const Globals *globals = state_globals(state, 1);
    if (!db_int(tape->db, "SELECT hash = printf('%016llx', ?2) FROM match_row WHERE match_id = ?1", "ll", tape->match,
                (int64_t)state_hash(state)))
        return error_set(error, ERROR_DAMAGED, "its last tick does not have the hash that is recorded");
    return db_int(tape->db,
                  "SELECT winner IS nullif(?2, 0) AND end_reason IS ?3"
                  " AND ?4 = (SELECT count(*) FROM player_row WHERE match_id = ?1)"
                  " AND (SELECT ?5 BETWEEN ifnull(max(unit_id), 0) AND count(*) + " KEPT_UNITS
                  " FROM unit_row WHERE match_id = ?1)"
                  " FROM match_row WHERE match_id = ?1",
                  "lisii", tape->match, globals->winner, names_text(&tape->names, globals->end_reason),
                  state->tables[TABLE_PLAYERS].end, globals->last_unit) ||
           error_set(error, ERROR_DAMAGED, "its result, players or units are not those of its last tick");
}

static bool check_setup(const Tape *tape, Error *error) {
    cJSON *setup = journal_setup(tape->db, tape->match, error);
    if (!setup) return false;
    Reader reader = {setup, error, false};
    plan_pace(&reader, setup);
    json_text(&reader, json_get(setup, "name"), LIMIT_TITLE_BYTES, NULL);
    json_text(&reader, json_get(setup, "label"), LIMIT_TITLE_BYTES, NULL);
    Game *game = reader.failed ? NULL : game_create(setup, &tape->names, error);
    if (!game) error_prefix(error, "its setup does not load, at %s: ", error->pointer);
    const char *lie;
    bool ok = game && (!(lie = journal_find_lie(tape->db, tape->match, setup)) ||
                       error_set(error, ERROR_DAMAGED, "its rows do not agree with its setup: see %s", lie));
    game_destroy(game);
    cJSON_Delete(setup);
    return ok;
}

static bool check_match(ImportFile *file, int64_t match, Error *error) {
    Tape tape = {0};
    bool ok = import_file_check_rows(file, match, error);
    if (ok) {
        ok = tape_open(&tape, &file->db, match, error) && check_setup(&tape, error) && check_tape(file, &tape, error) &&
             check_ending(&tape, error);
        tape_close(&tape);
    }
    if (db_ok(&file->db, error) && ok) return true;
    error_prefix(error, "match %lld: ", (long long)match);
    if (error->code != ERROR_NEWER_FORMAT) error->code = ERROR_DAMAGED;
    return false;
}

bool import_check(ImportFile *file, const char *path, Error *error) {
    bool ok = import_file_open(file, path, error);
    for (int32_t i = 0; ok && i < file->matches.count; i++) ok = check_match(file, file->matches.items[i], error);
    if (ok) file->deadline_us = INT64_MAX;
    if (ok || !import_file_may_go_on(file, error)) return ok;
    /* The damage is the sender's, and no fault of the service. */
    if (error->code == ERROR_DAMAGED) {
        error_prefix(error, "the file is damaged: ");
        error->code = ERROR_BAD_FILE;
    }
    error->has_pointer = false;
    return false;
}
