/* Who holds something of a command or an input, so that a cancel need not search the whole match.
 *
 * It is filled when a tick first needs it, and added to until that tick's inputs are applied. It may name one that no
 * longer holds anything, and the same one twice. */
#pragma once

#include "debrief/memory.h"

typedef enum HolderKind { HOLDER_BLOB, HOLDER_UNIT, HOLDER_FAMILY, HOLDER_VOID } HolderKind;

typedef struct Holding {
    int32_t key; /* a command's id, or an input's negated */
    HolderKind kind;
    int32_t holder; /* a unit's id, or any other's link */
    int32_t next;   /* in its bucket: a place in `chains`, plus one */
} Holding;

/* While `heads` is NULL it is closed, and takes no note. */
typedef struct Holders {
    int32_t *heads;
    VEC(Holding) chains;
} Holders;

void holders_open(Holders *holders);
void holders_close(Holders *holders);

/* An id of 0 is left out. */
void holders_note(Holders *holders, int32_t command, int32_t input, HolderKind kind, int32_t holder);

/* By command, or by input if that is 0. They come in order and once each, and the caller frees them. */
Ints holders_find(const Holders *holders, int32_t command, int32_t input, HolderKind kind);
