/* The list of a tournament's matches: every pairing of its bots from both sides, on each map, with each seed.
 *
 * The list does not depend on the order in which bots, maps and seeds were given, and higher seeds
 * only add to its end. Any thread may read it. */
#pragma once

#include "debrief/json.h"
#include "store/journal.h"
#include "tournament/seeds.h"

enum { MOST_SCHEDULED_MATCHES = 10000000 };

/* A bot or a map. */
typedef struct Contender {
    const cJSON *document;
    const char *name;
    DocumentHash hash;
    bool plays_itself; /* a bot that was listed twice */
} Contender;

typedef VEC(Contender) Contenders;

typedef struct Pairing {
    const Contender *map, *bots[2];
} Pairing;

typedef struct Schedule {
    cJSON *setup;     /* whole, and what all the matches share */
    cJSON *documents; /* owns the contenders' */
    DocumentHash rules_hash;
    Contenders bots, maps;
    VEC(Pairing) pairings;
    Seeds seeds;
    Warnings warnings; /* about its bots, each under its name */
} Schedule;

/* `bots` and `maps` are lists of names or documents; `maps` may be NULL for the setup's. It takes the
 * setup and the seeds, of which none means the setup's or else a default. A fault in a bot has the pointer
 * /players/INDEX/bot, and one in a map /maps/INDEX. Call schedule_free whatever the result. */
bool schedule_plan(Schedule *schedule, Db *db, cJSON *setup, const cJSON *bots, const cJSON *maps, Seeds seeds,
                   Error *error);
void schedule_free(Schedule *schedule);

static inline int32_t schedule_count(const Schedule *schedule) {
    return schedule->pairings.count * schedule->seeds.count;
}

const char *schedule_label(const Schedule *schedule);
const Pairing *schedule_pairing(const Schedule *schedule, int32_t index);

/* The whole setup of one match. The caller deletes it, before the schedule is freed. */
cJSON *schedule_setup(const Schedule *schedule, int32_t index);
