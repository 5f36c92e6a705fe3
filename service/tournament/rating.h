/* Bradley-Terry ratings on the Elo scale. docs/tournaments.md describes the method. */
#pragma once

#include <stdint.h>

enum { RATING_MEAN = 1500 };

typedef struct Rating {
    double value;
    double margin; /* half the width of its 95% interval */
} Rating;

/* `points[a * count + b]` is what a scored against b: 1 for a win and a half for a draw. The diagonal
 * is not read. The time grows with the cube of `count`. */
void ratings_fit(const double *points, int32_t count, Rating *ratings);
