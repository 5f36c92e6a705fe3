/* The value of an expression at any tick of a recorded match. */
#pragma once

#include "ask/patience.h"
#include "ask/probe.h"
#include "debrief/warning.h"

enum { MOST_SERIES_POINTS = 100000 };

/* Set the probe's tape and the members above it, and leave the rest zeros. */
typedef struct Evaluator {
    const cJSON *root, *expression; /* a document, and the expression in it */
    int32_t player;                 /* 0 for the unit's, or else 1 */
    bool has_unit, fog;
    int32_t seat;

    Probe probe;
    Question *question; /* NULL where the tick's rules and bots do not fit it, for the reason `misfit` */
    int32_t loads;
    Error misfit;
} Evaluator;

void evaluator_free(Evaluator *evaluator);

/* Brings the game to a tick. False only if the record cannot give it. */
bool evaluator_seek(Evaluator *evaluator, int32_t tick, Error *error);

/* False if there is no question, or no such unit to ask it of. */
bool evaluator_asker(const Evaluator *evaluator, int32_t unit, Asker *asker);

typedef struct EvalRequest {
    const cJSON *json; /* `expression`, `player`, `unit`, `fog`, and either `tick` or `from`, `to` and `every` */
    int32_t seat;      /* who then sees only as that player does */
    const Patience *patience;
    Warnings *warnings;
} EvalRequest;

/* Writes {"tick", "type", "value", "parts"}, or {"type", "series"}. */
bool eval_write(Db *db, int64_t match, const EvalRequest *request, Writer *writer, Error *error);
