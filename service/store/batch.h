/* All that a run of whole ticks adds to a match's record, held in memory until it is committed. */
#pragma once

#include "store/db.h"

/* X(constant, SQL, cells). The match id is ?1. SQL with no parameter is the head of an INSERT,
 * which takes many rows at once. Each cell is a letter: i integer, n integer or NULL if negative,
 * s text, b bytes; for the last two, see batch_text. They are written in this order. */
// clang-format off
#define ROW_KINDS(X) \
    X(NAME,       "INSERT OR IGNORE INTO name_row", "is") \
    X(INPUT,      "INSERT INTO input_row",          "iiissss") \
    X(UNIT,       "INSERT INTO unit_row",           "iiiiin") \
    X(UNIT_EVENT, "INSERT INTO unit_event_row",     "iiiiiiii") \
    X(COMMAND,    "INSERT INTO command_row",        "iiiiiiiiiiiiinnii") \
    X(ANSWER,     "INSERT INTO command_unit_row",   "iii") \
    X(BLOB_EVENT, "INSERT INTO blob_event_row",     "iiiiiiiii") \
    X(ACTION,     "INSERT INTO action_row",         "iiiiiii" "iiiiiinnii" "iiiiiii") \
    X(MARK,       "INSERT INTO action_mark_row",    "iiiiiniinnii") \
    X(DECISION,   "INSERT INTO decision_row",       "iiiiib") \
    X(PATH,       "INSERT INTO path_row",           "iiiiii") \
    X(PATH_STEP,  "INSERT INTO path_step_row",      "iiiiiiiiiiiiiis") \
    X(DEATH,      "UPDATE unit_row SET died_tick = ?3 WHERE match_id = ?1 AND unit_id = ?2", "ii") \
    X(RUNS,       "UPDATE path_row SET runs = runs + ?3 WHERE match_id = ?1 AND path_id = ?2", "ii") \
    X(PUSH,       "UPDATE action_row SET push_seq = ?3, pushed_tick = ?4, push_reason = ?5, depth = ?6, command_id = ?7," \
                  " target_id = ?8, x = ?9, y = ?10, type = ?11, amount = ?12" \
                  " WHERE match_id = ?1 AND action_id = ?2", "i" "iiiiiinnii") \
    X(POP,        "UPDATE action_row SET pop_seq = ?3, popped_tick = ?4, pop_reason = ?5, failed = ?6, succeeded = ?7," \
                  " pop_command_id = ?8 * (?8 != command_id), pop_target_id = ?9 * (?9 != target_id)" \
                  " WHERE match_id = ?1 AND action_id = ?2", "i" "iiiiiii")
// clang-format on

typedef enum RowKind {
#define X(constant, sql, cells) ROW_##constant,
    ROW_KINDS(X)
#undef X
        ROW_KIND_COUNT
} RowKind;

enum {
#define X(constant, sql, cells) ROW_WIDTH_##constant = sizeof cells - 1,
    ROW_KINDS(X)
#undef X
};

/* Ticks of tape. One that starts its chunk takes the place of any earlier pieces of that chunk. */
typedef struct TapePiece {
    int32_t chunk_tick, first_tick, last_tick;
    int64_t last_seq;
    Text bytes;
} TapePiece;

typedef struct Batch {
    int64_t match;
    VEC(int64_t) cells[ROW_KIND_COUNT];
    int32_t row_count;
    Text texts;
    VEC(TapePiece) pieces;

    /* Where the match stands after it. */
    int32_t tick, winner;
    uint64_t hash;
    const char *end_reason;
} Batch;

void batch_free(Batch *batch);

/* BATCH_ADD(batch, UNIT, id, type, ...) appends a row; cells left out are 0. */
#define BATCH_ADD(batch, kind, ...) \
    batch_add(batch, ROW_##kind, (const int64_t[ROW_WIDTH_##kind]){__VA_ARGS__}, ROW_WIDTH_##kind)

static inline void batch_add(Batch *batch, RowKind kind, const int64_t *cells, int32_t width) {
    VEC_RESERVE(&batch->cells[kind], batch->cells[kind].count + width);
    memcpy(batch->cells[kind].items + batch->cells[kind].count, cells, sizeof *cells * (size_t)width);
    batch->cells[kind].count += width;
    batch->row_count++;
}

/* Each gives the cell for some text: a copy of a string or NULL; all added to `texts` since `start`. */
int64_t batch_text(Batch *batch, const char *string);
int64_t batch_text_since(const Batch *batch, size_t start);

/* Compresses the pieces. It comes before batch_write, and needs no lock. */
void batch_pack(Batch *batch);

/* Writes it all, in the caller's transaction. */
void batch_write(const Batch *batch, Db *db);
