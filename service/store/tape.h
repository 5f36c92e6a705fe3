/* Reads a match's state at any tick from its tape. Nothing is simulated. */
#pragma once

#include "store/chunk.h"
#include "store/db.h"

typedef struct Tape {
    Db *db;
    int64_t match;
    int32_t last_tick;
    Names names;

    ChunkDecoder decoder; /* its `seq` is that of the last event up to the tick in hand */
    Text bytes;           /* of the chunk in hand, as far as it has been fetched */
    int32_t chunk_tick, fetched_tick;
    struct ZSTD_DCtx_s *zstd;
} Tape;

/* ERROR_NOT_FOUND for a match that is absent or hidden. Call tape_close whatever the result. */
bool tape_open(Tape *tape, Db *db, int64_t match, Error *error);

/* The same for a hidden match, which must be the caller's own. */
bool tape_open_hidden(Tape *tape, Db *db, int64_t match, Error *error);
void tape_close(Tape *tape);

/* The state holds until the next seek. Going forward within a chunk costs only the ticks between. */
const State *tape_seek(Tape *tape, int32_t tick, Error *error);

/* Before the first seek: makes a tape_seek to the next tick cost only as much as has changed. A table's `end` may then
 * be too high, and its `live` is not kept. */
void tape_watch(Tape *tape);

/* Quicker, for a reader that takes cells as numbers and follows no link. */
const State *tape_seek_unchecked(Tape *tape, int32_t tick, Error *error);

/* The error for a match id that names nothing. Returns false. */
bool match_not_found(int64_t match, Error *error);
