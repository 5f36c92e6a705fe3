/* Finds room for a structure. */
#pragma once

#include "nav/nav.h"

typedef struct Placing {
    Point near;
    int32_t half;       /* of the structure's side */
    int32_t lane;       /* open ground to leave all round it */
    int32_t from_nodes; /* how far its edge keeps from any node, out of the miners' way */
    int32_t radius;     /* of the search, in tiles */
} Placing;

/* The nearest centre, on ground that can be reached from `near`, at which the structure would cut
 * no route in two. */
bool placing_find(const World *world, const Placing *placing, Point *centre);
