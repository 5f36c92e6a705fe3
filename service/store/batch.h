/* All that a run of whole ticks adds to a match's record, held in memory until it is committed. */
#pragma once

#include "store/db.h"
#include "store/row_kinds.h"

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

Batch *batch_create(int64_t match);
void batch_free(Batch *batch);

/* BATCH_ADD(batch, DEATH, .unit_id = 7, .died_tick = 90) appends a row; cells left out are 0. */
#define BATCH_ADD(batch, kind, ...) batch_add(batch, ROW_##kind, &(RowOf_##kind){__VA_ARGS__}, sizeof(RowOf_##kind))

static inline void batch_add(Batch *batch, RowKind kind, const void *row, size_t size) {
    int32_t width = (int32_t)(size / sizeof(int64_t));
    VEC_RESERVE(&batch->cells[kind], batch->cells[kind].count + width);
    memcpy(batch->cells[kind].items + batch->cells[kind].count, row, size);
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
