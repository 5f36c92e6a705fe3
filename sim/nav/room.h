/* Where a unit is put: as near as may be to a point, and never where it is shut in if it need not be. */
#pragma once

#include "nav/nav.h"

/* The place nearest to a point of the map where a unit fits. From under a structure it goes to ground that has room,
 * through other structures if need be, but through no wall. False if all ground is taken. */
bool room_find(const World *world, Terrain *terrain, Point near, Point *room);

/* Moves a mobile unit that no longer fits where it stands. */
void room_make_fit(World *world, Unit *unit);

/* The region of the ground that room_find gives. */
int32_t room_region(const World *world, Terrain *terrain, Point point);
