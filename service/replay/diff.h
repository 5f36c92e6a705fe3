/* Where two states, or two recorded matches, differ. */
#pragma once

#include "debrief/state.h"
#include "store/tape.h"

/* A state, and the names that its codes stand for. */
typedef struct Side {
    const State *state;
    const Names *names;
    const uint64_t *fields; /* for each table, a bit for each field that its record has; NULL for all */
} Side;

/* Whether every cell is the same. The two must share their names. */
bool states_are_identical(const State *a, const State *b);
/* The same, in those fields alone. */
bool states_agree_in(const State *a, const State *b, const uint64_t *fields);

/* Writes {"tick", "fields", "more"}: the world's fields first, and then, if asked, the bookkeeping.
 * For that the two must share their names. Both must have passed state_check. */
void divergence_write(Side a, Side b, bool with_bookkeeping, Writer *writer, const char *key);

/* Whether all that a player could see is the same. Both must have passed state_check. */
bool worlds_agree(Side a, Side b);

/* Writes "divergence", for the first of these ticks at which the two worlds do not agree; or null.
 * The first `skip` of its fields are left out. */
bool diff_write_divergence(Tape *a, Tape *b, int32_t from, int32_t to, int64_t skip, Writer *writer, bool *differs,
                           Error *error);
