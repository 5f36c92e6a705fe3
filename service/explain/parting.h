/* Where the play of two matches first parts: a command that only one of them has, or a bot that acts at another node.
 *
 * Ids, and the values that a bot saw, are no part of play. Nor is a node that only one of the two bots has, until it
 * gives a command or keeps another node from acting. So an edit shows where it first has an effect. */
#pragma once

#include "explain/trace.h"

typedef struct PartingSide {
    Trace trace;     /* its id is 0 if there is no decision */
    int32_t command; /* 0 if there is none */
} PartingSide;

typedef struct Parting {
    int32_t tick, player;
    PartingSide sides[2];     /* what each match has in that place */
    const char *graph, *node; /* where the two walks part; NULL if neither side has a decision */
} Parting;

/* False if they do not part in these ticks. What it fills in lasts as long as the two records. */
bool parting_find(Record records[2], int32_t from, int32_t to, Parting *parting);

/* The reply of `diff`: where the worlds first differ and where the play does, at `tick` or, if that is negative, up to
 * the last tick that both have. `skip` and `differs` are about the worlds. */
bool parting_write_diff(Db *db, int64_t a, int64_t b, int32_t tick, int64_t skip, Writer *writer, bool *differs,
                        Error *error);
