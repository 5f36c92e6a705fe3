/* Whether a place can be walked to, how far that is, and what bars the way. */
#pragma once

#include "nav/nav.h"

/* A point, or a structure's rectangle. */
typedef struct Goal {
    Point at;
    Point half;
    int32_t short_of; /* it is enough to come this near; 0 to go all the way */
} Goal;

static inline Goal goal_of(const Unit *unit) {
    return (Goal){unit_position(unit), HALF_OF(unit)};
}

/* Where a unit that comes straight from `from` stops. */
Point reach_end(const Terrain *terrain, Goal goal, Point from);

/* Whether a mobile unit could walk up to another unit. */
bool reach_unit(const World *world, const Unit *unit, const Unit *other);

/* Finds the tile nearest to `goal` that can be walked to from `from`. Returns how many it looked at. */
int32_t reach_nearest(const World *world, Terrain *terrain, Point from, Point goal, Tile *nearest);

enum { NO_WAY = INT32_MAX };

/* The walk from a point at which a unit fits to the goal's edge: straight if that is clear, and else by tiles. NO_WAY
 * if there is none, or it is longer than `most`. */
int32_t reach_length(const World *world, Terrain *terrain, Point from, Goal goal, int32_t most);

/* The enemy building that a unit must break first, if only such buildings keep it from the goal; and the tile before
 * it. With a `gap` above 0, only one that is nearer than that. */
Unit *reach_barrier(const World *world, const Unit *unit, Goal goal, int32_t gap, Tile *before);
