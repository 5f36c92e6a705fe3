/* Where things are, and how units get about. All of it is derived from the state. */
#pragma once

#include "nav/flow.h"
#include "nav/grid.h"

/* How much of the tick's planning a goal has been charged for. */
typedef struct Charge {
    Tile goal;
    int32_t area;
} Charge;

typedef struct Shove {
    Link link;
    Point to;
} Shove;

typedef struct Wake {
    Link link;
    int32_t until;
} Wake;

typedef struct Nav {
    Terrain terrain;
    Grid grid;
    FlowCache flows;
    int32_t farthest_sight;

    /* Of this tick alone. */
    int64_t planning_spent;
    VEC(Charge) charges;
    VEC(Shove) shoves;
    VEC(Wake) wakes;

    /* Scratch space. */
    VEC(Point) trail;
    Ints found;
} Nav;

/* Makes world->nav afresh, for the units that the state holds. */
void nav_build(World *world, int32_t cached_flows);
void nav_free(World *world);

/* Whether a structure's ground is vacant, and any unit that stands on it can step aside. */
bool nav_can_build(const World *world, Point centre, int32_t half);
/* For a structure nav_can_build must hold. Units that stand on its ground are moved aside. */
void nav_enter(World *world, Unit *unit);
void nav_leave(World *world, Unit *unit);

void nav_set_stance(World *world, Unit *unit, Stance stance);
void nav_set_sight(World *world, Unit *unit, int32_t sight);

/* The place nearest to a point of the map where a unit fits. False if all ground is taken. */
bool nav_standing_room(const World *world, Point near, Point *room);

/* The region of the open ground at or nearest to a point. */
int32_t nav_region_near(const World *world, Point point);

/* Finds the tile nearest to `goal` that can be walked to from `from`. Returns how many it looked at. */
int32_t nav_nearest_reachable(const World *world, Point from, Point goal, Tile *nearest);
/* Whether a mobile unit could walk up to another unit. */
bool nav_can_reach(const World *world, const Unit *unit, const Unit *other);

/* Whether a player sees a unit. Without fog, and for the neutral player, all is seen. */
bool nav_visible(const World *world, int32_t player, const Unit *unit);
