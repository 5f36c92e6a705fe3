/* A run of recorded ticks, with what a viewer needs to draw them. Each frame lists only what changed since the one
 * before it. docs/debugger.md describes the shape. */
#pragma once

#include "store/db.h"

/* A reply ends at the first of these that it reaches, and names the tick to go on from. */
enum {
    FRAMES_MOST = 1024,
    FRAMES_MOST_BYTES = 4 << 20,
    FRAMES_MOST_UNIT_TICKS = 64 << 20, /* read from the tape */
};

typedef struct FramesView {
    int64_t match;
    int32_t from, to, every; /* `to` may lie past the last tick */
    int32_t fog_of;          /* the player whose fog hides things; 0 for none */
    bool totals;             /* the players alone, without units and blobs */
    int32_t viewer;          /* the player who looks, with fog or without; 0 for none */
} FramesView;

bool frames_write(Db *db, const FramesView *view, Writer *writer, Error *error);
