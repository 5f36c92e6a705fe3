/* A recorded match as a game again, at any tick, so that it can be asked questions. It writes nothing. */
#pragma once

#include "debrief/input_queue.h"
#include "debrief/question.h"
#include "store/tape.h"

/* Set `tape`, and leave the rest zeros. Each call may move the tape. */
typedef struct Probe {
    Tape *tape;
    Game *game;
    int32_t loads; /* rises when `game` is one with other rules or bots; what was compiled for the last is then stale */

    int32_t span_from, span_to; /* the ticks that this game played */
    bool is_own;                /* by this engine, which can so play them again */
    bool is_true;               /* the game stands as the record does */
    bool has_inputs;
    InputQueue inputs;
} Probe;

void probe_free(Probe *probe);

/* Brings the game to the end of a tick. The next tick or so is played, which is quicker than to restore it. */
bool probe_seek(Probe *probe, int32_t tick, Error *error);

/* Plays a tick again with a tracer on it, and leaves the game with its events. `is_true` then says whether it came out
 * as it is recorded. The tick may be one past the last. */
bool probe_trace(Probe *probe, int32_t tick, Tracer *tracer, Error *error);

/* The highest id that any unit of the match has had. */
int32_t probe_last_unit(const Probe *probe);
