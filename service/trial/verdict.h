/* Plays a scenario with one seed, and holds it against its expectations. */
#pragma once

#include "ask/patience.h"
#include "base/writer.h"
#include "trial/scratch.h"

typedef struct Failure {
    int32_t expectation, input; /* the place of the one that failed; the other is -1 */
    int32_t tick, unit;
    char *text;
    char *parts; /* a list, as JSON */
} Failure;

typedef struct Verdict {
    uint32_t seed;
    int32_t ticks; /* that were played */
    VEC(Failure) failures;
    Warnings warnings;
} Verdict;

/* Set the verdict's seed. The take is recorded in `scratch` if `records`, or if an expectation needs that. False only
 * if it could not be played. */
bool verdict_reach(Verdict *verdict, const Scenario *scenario, Scratch *scratch, bool records, const Patience *patience,
                   Error *error);
void verdict_free(Verdict *verdict);

/* The expectation or input that failed, as JSON. The caller frees it. */
char *failure_subject(const Failure *failure, const Scenario *scenario);

/* As members of an object that is open. */
void failure_write(const Failure *failure, const Scenario *scenario, uint32_t seed, Writer *writer);
