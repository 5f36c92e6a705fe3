/* The list of a tournament's matches: every pairing of its bots from both sides, on each map, with each seed.
 *
 * The list does not depend on the order in which bots, maps and seeds were given, and higher seeds
 * only add to its end. Any thread may read it. */
#pragma once

#include "tournament/contenders.h"
#include "tournament/seeds.h"

enum { MOST_SCHEDULED_MATCHES = 10000000 };

typedef struct Pairing {
    const Contender *map, *bots[2];
} Pairing;

typedef struct Schedule {
    cJSON *setup;     /* whole, and what all the matches share */
    cJSON *documents; /* owns the contenders', in the order of the entries */
    DocumentHash rules_hash;
    Contenders bots, maps;
    bool has_opponents;
    VEC(Pairing) pairings;
    Seeds seeds;
    Warnings warnings; /* about its bots, each under its name */
} Schedule;

/* The first three are lists of names or documents. */
typedef struct Entries {
    cJSON *bots;
    cJSON *against;               /* the bots that each of those plays; NULL for one another */
    cJSON *maps;                  /* NULL for the setup's */
    VEC(const char *) variations; /* see contenders_vary */
    bool are_versions; /* the bots are versions of one: they may share a name, and the label leaves them out */
} Entries;

/* It takes the setup and the seeds, of which none means the setup's or else a default. A fault in a bot has the pointer
 * /players/INDEX/bot or /against/INDEX, and one in a map /maps/INDEX. Call schedule_free whatever the result. */
bool schedule_plan(Schedule *schedule, Db *db, cJSON *setup, const Entries *entries, Seeds seeds, Error *error);
void schedule_free(Schedule *schedule);

static inline int32_t schedule_count(const Schedule *schedule) {
    return schedule->pairings.count * schedule->seeds.count;
}

/* The bot that had this place in the entries, which had no variations. */
const Contender *schedule_entrant(const Schedule *schedule, int32_t place);

const char *schedule_label(const Schedule *schedule);
const Pairing *schedule_pairing(const Schedule *schedule, int32_t index);
uint32_t schedule_seed(const Schedule *schedule, int32_t index);

/* The whole setup of one match. The caller deletes it, before the schedule is freed. */
cJSON *schedule_setup(const Schedule *schedule, const Pairing *pairing, uint32_t seed);
