/* The bytes of one chunk of tape, before compression. docs/format.md describes them.
 *
 * A chunk names its tables and columns, starts from an empty state, and lists for each tick the
 * cells that are not as foreseen. A MOTION column is foreseen to change as it last did, and any
 * other to stay. In the first tick, a row is foreseen to be like the one before it. All arithmetic
 * on cells wraps. */
#pragma once

#include "base/text.h"
#include "debrief/state_watch.h"

enum { MOST_MOTIONS = 4, CHUNK_MOST_TICKS = 512 };

typedef struct TableEncoder {
    /* For each slot, its fields as last written, and then their velocities. If none moves, the link follows instead, as
     * in the state's table, so that several rows can be compared at once. */
    uint32_t *cells;
    int32_t end, capacity;
    int32_t motions[MOST_MOTIONS], motion_count;
} TableEncoder;

/* All zeros is ready for chunk_begin. */
typedef struct ChunkEncoder {
    TableEncoder tables[TABLE_COUNT];
    int64_t seq;
    int32_t ticks;
    Text bytes;
} ChunkEncoder;

/* Empties the bytes, and writes the header. */
void chunk_begin(ChunkEncoder *encoder);

/* Appends a tick. `seq` is that of the match's last event up to it. */
void chunk_add(ChunkEncoder *encoder, const State *state, int64_t seq);
void chunk_encoder_free(ChunkEncoder *encoder);

/* A row's MOTION cells are brought up to date only when it changes or is asked for. */
typedef struct Motion {
    uint32_t velocities[MOST_MOTIONS + 1]; /* the last takes the other columns' changes, which saves a branch */
    int32_t since;
    bool is_mover; /* it is in its table's `movers` */
} Motion;

typedef struct TableDecoder {
    TableId id;
    int32_t field_count, motion_count;
    int8_t fields[MOST_FIELDS];    /* today's index of each recorded column */
    int8_t motion_of[MOST_FIELDS]; /* and its index among the motions, or MOST_MOTIONS */
    int8_t motions[MOST_MOTIONS];  /* today's index of each of those */
    VEC(Motion) rows;
    Ints movers; /* under a watch, the slots that may have a velocity */
} TableDecoder;

/* Set `state` to a State of its own, and the rest to zeros. */
typedef struct ChunkDecoder {
    State *state;
    StateWatch *watch; /* may be set before the first read, and is then told of each change, and freed with the rest */
    int64_t seq;
    int32_t ticks; /* read so far */
    size_t offset; /* of the next tick's bytes; 0 starts afresh, at the header */
    TableDecoder tables[TABLE_COUNT];
    int32_t table_count;
    uint64_t fields[TABLE_COUNT]; /* a bit for each of today's fields that the chunk has */
} ChunkDecoder;

/* Reads on until `ticks` have been read. The state may be unsound: see state_check. */
bool chunk_read(ChunkDecoder *decoder, const void *bytes, size_t size, int32_t ticks, Error *error);
void chunk_decoder_free(ChunkDecoder *decoder);
