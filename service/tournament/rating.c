/* Newton's method on the log-likelihood. Strengths are natural logarithms of odds, and sum to 0. */
#include "tournament/rating.h"

#include "debrief/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 200 };

static const double elo_per_strength = 400 / M_LN10, errors_in_95_percent = 1.959964, close_enough = 1e-9;

typedef struct Fit {
    const double *points;
    size_t count;
    double *strengths, *slopes, *steps;
    double *matrix; /* the curvature, and then its inverse */
} Fit;

/* Everyone has one more draw, shared out among the others. That keeps a clean sweep finite, and ties
 * together those who never met. Moving all strengths alike changes no chance, so the curvature has
 * no inverse until 1/count is added to each cell; that adds 1/count to each cell of the inverse. */
static void measure(const Fit *fit) {
    size_t count = fit->count;
    double shared = 1 / (double)(count - 1), level = 1 / (double)count;
    for (size_t a = 0; a < count; a++) {
        double *row = fit->matrix + a * count;
        fit->slopes[a] = 0;
        row[a] = level;
        for (size_t b = 0; b < count; b++) {
            if (a == b) continue;
            double scored = fit->points[a * count + b] + shared / 2;
            double played = scored + fit->points[b * count + a] + shared / 2;
            double chance = 1 / (1 + exp(fit->strengths[b] - fit->strengths[a]));
            double weight = played * chance * (1 - chance);
            fit->slopes[a] += scored - played * chance;
            row[a] += weight;
            row[b] = level - weight;
        }
    }
}

/* Gauss-Jordan in place. A positive definite matrix needs no search for pivots. */
static void invert(double *matrix, size_t count) {
    for (size_t at = 0; at < count; at++) {
        double *pivot_row = matrix + at * count, pivot = pivot_row[at];
        pivot_row[at] = 1;
        for (size_t column = 0; column < count; column++) pivot_row[column] /= pivot;
        for (double *row = matrix; row < matrix + count * count; row += count) {
            if (row == pivot_row) continue;
            double factor = row[at];
            row[at] = 0;
            for (size_t column = 0; column < count; column++) row[column] -= factor * pivot_row[column];
        }
    }
}

/* Gives the longest step that was called for. None taken is over 1, since a long one can overshoot. */
static double improve(const Fit *fit) {
    measure(fit);
    invert(fit->matrix, fit->count);
    double longest = 0;
    for (size_t a = 0; a < fit->count; a++) {
        fit->steps[a] = 0;
        for (size_t b = 0; b < fit->count; b++) fit->steps[a] += fit->matrix[a * fit->count + b] * fit->slopes[b];
        longest = fmax(longest, fabs(fit->steps[a]));
    }
    for (size_t a = 0; a < fit->count; a++) fit->strengths[a] += fit->steps[a] / fmax(longest, 1);
    return longest;
}

void ratings_fit(const double *points, int32_t count, Rating *ratings) {
    if (count == 1) ratings[0] = (Rating){RATING_MEAN, 0};
    if (count <= 1) return;
    size_t size = (size_t)count;
    double *cells = memory_alloc(size * (size + 3), sizeof *cells);
    Fit fit = {points,
               size,
               .strengths = cells,
               .slopes = cells + size,
               .steps = cells + 2 * size,
               .matrix = cells + 3 * size};
    for (int round = 0; round < MOST_ROUNDS && improve(&fit) > close_enough; round++) continue;
    for (size_t a = 0; a < size; a++) {
        double variance = fit.matrix[a * size + a] - 1 / (double)size;
        ratings[a] = (Rating){RATING_MEAN + elo_per_strength * fit.strengths[a],
                              elo_per_strength * errors_in_95_percent * sqrt(variance)};
    }
    free(cells);
}
