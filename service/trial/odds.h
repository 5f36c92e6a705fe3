/* How likely a condition was to come true, from each of some ticks of a match. docs/questions.md gives the method. */
#pragma once

#include "ask/patience.h"
#include "base/writer.h"
#include "debrief/json.h"
#include "debrief/warning.h"
#include "store/db.h"

enum { ODDS_RUNS = 16, ODDS_MOST_RUNS = 10000, ODDS_MOST_POINTS = 1000 };

typedef struct OddsRequest {
    const cJSON *json; /* `when`, `runs`, `at` and `to` */
    int32_t jobs;      /* 0 for one on each core */
    const Patience *patience;
    Warnings *warnings;
    void (*report)(int64_t done, int64_t planned); /* told of each run, by one thread at a time; may be NULL */
} OddsRequest;

/* Writes {"when", "to", "points", "turns"}. */
bool odds_write(Db *db, int64_t match, const OddsRequest *request, Writer *writer, Error *error);
