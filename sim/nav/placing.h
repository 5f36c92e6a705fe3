/* Finds room for a structure. */
#pragma once

#include "nav/nav.h"

typedef struct Placing {
    Point near;
    const UnitType *type;
    int32_t lane;       /* open ground to leave all round it */
    int32_t from_nodes; /* how far its edge keeps from any node, out of the miners' way */
    int32_t radius;     /* of the search, in tiles */
    int32_t player;     /* whose plans take up ground */
} Placing;

/* Whether the ground is vacant, no plan of the player's is on it, and any unit that stands there can step aside. */
bool placing_is_free(const World *world, int32_t player, Point centre, const UnitType *type);

/* Replaces `found` with the plans of these owners that overlap a rectangle. */
void placing_find_plans(const World *world, uint32_t owners, Point centre, Point half, Ints *found);

/* The nearest centre, on ground that can be reached from `near`, at which the structure would cut no route in two, and
 * shut no other structure in. */
bool placing_find(const World *world, const Placing *placing, Point *centre);
