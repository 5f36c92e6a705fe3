/* Follows a match tick by tick, and gathers its history and its tape into batches. It does no I/O. */
#pragma once

#include "store/chunk.h"
#include "store/paths.h"

typedef struct Recorder {
    Batch *batch;
    int64_t seq; /* of the last event */
    Paths paths;
    int32_t names_stored;
    uint64_t hash; /* of the latest tick; 0 until it is asked for */

    ChunkEncoder encoder;
    int32_t chunk_tick, chunk_ticks; /* where the open chunk starts, and how many ticks it has */
    size_t key_bytes;                /* up to the end of its first tick */
    int32_t ticks_taken;             /* of those, in batches already */
    size_t bytes_taken;
} Recorder;

/* For a new match. */
void recorder_init(Recorder *recorder, int64_t match);

/* Makes a new recorder go on from the end of a stored record. */
void recorder_resume(Recorder *recorder, Db *db);
void recorder_free(Recorder *recorder);

/* Takes in the next tick: the state at its end, and its events. */
void recorder_add(Recorder *recorder, const State *state, const Events *events);

/* The state's hash, computed once for each tick. */
uint64_t recorder_hash(Recorder *recorder, const State *state);

/* Whether the batch is about as large as one transaction should be. */
bool recorder_is_full(const Recorder *recorder);
bool recorder_is_empty(const Recorder *recorder);

/* What a batch does with the open chunk. Only a hidden match's tape may lag behind its history. */
typedef enum TapeCut { CUT_NOTHING, CUT_NEW_TICKS, CUT_WHOLE_CHUNK } TapeCut;

/* Hands over all that has been gathered. */
Batch *recorder_take(Recorder *recorder, const State *state, const Names *names, TapeCut cut);
