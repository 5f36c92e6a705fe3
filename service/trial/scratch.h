/* A database in memory that holds one take's record at a time: for its SQL, or to be kept. */
#pragma once

#include "store/recorder.h"
#include "store/store.h"
#include "trial/scenario.h"

/* All zeros is ready for use, by one thread. */
typedef struct Scratch {
    Db db;
    int64_t match;
    Recorder recorder;
} Scratch;

void scratch_free(Scratch *scratch);

/* Forgets the last take, and records tick 0 of this one. A later fault shows in `db`. */
bool scratch_begin(Scratch *scratch, const Take *take, Error *error);

/* Follows each tick; and the last, after which the match can be read. */
void scratch_add(Scratch *scratch, const Take *take);
bool scratch_finish(Scratch *scratch, const Take *take, Error *error);

/* Copies the finished match to a store, and gives its id there. */
bool scratch_keep(Scratch *scratch, Store *store, int64_t *match, Error *error);
