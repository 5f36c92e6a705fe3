/* Two versions of a bot, held against each other over pairs of matches: one of each, with the same seed, map, opponent
 * and seat. docs/tournaments.md describes the method. */
#pragma once

#include "tournament/schedule.h"

typedef struct Estimate {
    double low, high;
} Estimate;

/* The 95% interval for the mean of `count` differences from -1 to 1, given their sum and that of their squares. */
Estimate compare_interval(double sum, double sum_of_squares, int64_t count);

/* The schedule's two entries are the old bot and the new, and all of its matches have been played. */
bool compare_write(Db *db, const Schedule *schedule, Writer *writer, Error *error);
