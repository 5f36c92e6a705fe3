/* Moves all units at once: each by its stride, and by the push of those that it overlaps.
 *
 * Every push is computed from the positions before the move, so no unit gains by its place in a
 * table. A unit at rest costs nothing. A walker that touches one wakes it for a short while, and
 * it passes on no more than the time it has left, so a crowd always comes to rest. */
#pragma once

#include "nav/nav.h"

/* Whom a stalled walker goes through. */
typedef enum Slip { SLIP_NOBODY, SLIP_FRIENDS, SLIP_WALKERS } Slip;

void crowd_move(World *world);

/* Lets a unit step out of any overlap. */
void crowd_wake(const World *world, Unit *unit);

/* Moves one unit at once, to where it fits. */
void crowd_put(World *world, Unit *unit, Point to);

typedef enum Company { COMPANY_NONE, COMPANY_STRANGERS, COMPANY_ARRIVED } Company;

/* Whether a unit touches others, and whether one of them arrived under this command. */
Company crowd_company(const World *world, const Unit *unit, int32_t command);
