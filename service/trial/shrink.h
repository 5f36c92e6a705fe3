/* Cuts a match down to a small scenario that fails as it did. docs/scenarios.md gives the method. */
#pragma once

#include "ask/patience.h"
#include "base/writer.h"
#include "debrief/json.h"
#include "debrief/limits.h"
#include "debrief/warning.h"
#include "store/db.h"

/* A document of the user's that takes the place of a recorded one. With no `whole`, the recorded one stays. */
typedef struct StandIn {
    const cJSON *whole;
    const char *name; /* by which the scenario is to name it */
} StandIn;

typedef struct ShrinkRequest {
    const cJSON *json; /* `when`, and perhaps `from`: the tick to start at */
    StandIn rules, bots[LIMIT_PLAYERS];
    const Patience *patience;
    Warnings *warnings;
} ShrinkRequest;

/* Writes {"scenario", "units", "inputs", "ticks"}, and what it kept true. */
bool shrink_write(Db *db, int64_t match, const ShrinkRequest *request, Writer *writer, Error *error);
