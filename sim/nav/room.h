/* Where a unit is put: as near as may be to a point, and never where it is shut in if it need not be. */
#pragma once

#include "nav/reach.h"

/* The place nearest to a point of the map where a unit fits. From under a structure it goes to ground that has room,
 * through other structures if need be, but through no wall. False if all ground is taken. */
bool room_find(const World *world, Terrain *terrain, Point near, Point *room);

/* Moves a mobile unit that no longer fits where it stands. */
void room_make_fit(World *world, Unit *unit);

/* A place that the unit can walk straight to, at least `distance` from a goal's edge: dead away from it if the ground
 * allows, or else as little aside as may be. */
bool room_to_back_off(const World *world, const Unit *unit, Goal goal, int32_t distance, Point *room);

/* The region of the ground that room_find gives. */
int32_t room_region(const World *world, Terrain *terrain, Point point);
