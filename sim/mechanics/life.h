/* How units, buildings and nodes come into the world and leave it. */
#pragma once

#include "world/members.h"

typedef struct Birth {
    const UnitType *type;
    int32_t player;
    Point at;       /* a unit gets the nearest room; a structure snaps to whole tiles */
    int32_t amount; /* of a node; 0 for its type's */
    int32_t family; /* a number; 0 for any with room, if the type has families */
    int32_t maker;
    int32_t command, input; /* that place it as a plan; 0 for what is finished */
    Cause cause;
} Birth;

static inline int32_t site_first_health(int32_t full) {
    return MAX_OF(full / 4, 1);
}

/* Why this cannot be born now, or 0. */
Name life_obstacle(const World *world, const Birth *birth);

/* There must be no obstacle. */
Unit *life_begin(World *world, const Birth *birth);

/* Makes a plan a site, if its ground is still free. Other plans on that ground are refunded, and doomed. */
bool life_break_ground(World *world, Unit *plan);

/* Removes a unit that has no tasks and no blob. What it held is lost. */
void life_end(World *world, Unit *unit, Death death);

/* Makes a unit one of another type, with its id, its tasks and its share of health. Gives why it cannot, or 0. */
Name life_morph(World *world, Unit *unit, const UnitType *type);
