/* What a tracer saw, in words and as JSON. */
#pragma once

#include "ask/probe.h"
#include "debrief/warning.h"
#include "explain/trace.h"

/* A run of a tracer's checks, and the game that they were made in. */
typedef struct Checks {
    const Game *game;
    const Tracer *tracer;
    int32_t first, count;
} Checks;

/* "`in_range(target)` is false (gap(target, self) = 6, range(self) = 4)", and the like for each; "" for none. */
const char *checks_tell(Record *record, Checks checks);

/* Writes the member "parts" and, if a `where` turned any away, "turned_away". */
void checks_write_parts(Checks checks, Writer *writer);

/* Writes the member "checks": all that a unit's rules tried in a tick. */
bool checks_write_of_unit(Record *record, int32_t unit, int32_t tick, Writer *writer, Warnings *warnings, Error *error);

/* A recorded decision, played again for its values. Set the probe's tape, and leave the rest zeros. */
typedef struct Retrace {
    Probe probe;
    Tracer tracer;
    int32_t decision;   /* the one in hand */
    int32_t first_step; /* of its steps among the tick's; -1 if this engine walked it otherwise */
} Retrace;

/* If a `where` turned `candidate` away, its parts are the ones kept. */
bool retrace_load(Retrace *retrace, const Trace *trace, int32_t candidate, Error *error);
void retrace_free(Retrace *retrace);

/* Those of the step with this index. There are none if the walk could not be played again. */
Checks retrace_step(const Retrace *retrace, int32_t step);
