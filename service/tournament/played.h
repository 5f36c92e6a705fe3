/* Which of a schedule's matches a database has.
 *
 * A match is there if a finished one that is no fork has the same rules, map, bots in the same seats, and rest of the
 * setup, which holds the label and the seed. */
#pragma once

#include "tournament/schedule.h"

typedef struct PlayedMatch {
    DocumentHash key; /* stands for all that decides how it goes */
    int64_t match;
    int32_t winner; /* the side: 1, 2, or 0 in a draw */
} PlayedMatch;

/* The caller frees the items. */
typedef VEC(PlayedMatch) Played;

Played played_read(Db *db, const Schedule *schedule);

/* NULL if it is not there. */
const PlayedMatch *played_find(const Played *played, const Schedule *schedule, const Pairing *pairing, uint32_t seed);
