/* Moves all units at once: each by its stride, and by the push of those that it overlaps.
 *
 * Every push is computed from the positions before the move, so no unit gains by its place in a
 * table. A unit at rest costs nothing. A walker that touches one wakes it for a short while, and
 * it passes on no more than the time it has left, so a crowd always comes to rest.
 *
 * A unit that stands fast is solid: walkers steer round it, and no push gets an enemy into it. Those who cannot
 * get round friends who fight wait for a place. In a host they are as solid to the next, who waits in line. Each takes
 * over the deadline of the one before it, so a line lasts only while there is fighting at its head. */
#pragma once

#include "nav/nav.h"

/* Whom a stalled walker goes through. One that is tired goes through nobody, and round nobody. */
typedef enum Slip { SLIP_NOBODY, SLIP_TIRED, SLIP_FRIENDS, SLIP_WALKERS } Slip;

/* Which way a walker turns to get round those who stand fast. It keeps to one until a wall stops it, and then tries the
 * other. */
typedef enum Side { SIDE_NONE, SIDE_LEFT, SIDE_RIGHT, SIDE_LEFT_AGAIN, SIDE_RIGHT_AGAIN } Side;

void crowd_move(World *world);

/* Lets a unit step out of any overlap. */
void crowd_wake(const World *world, Unit *unit);

/* Whether its blob is too large for all to get round to the front. */
bool crowd_is_in_host(const World *world, const Unit *unit);

/* Keeps a unit at rest from being shoved in this tick, since someone is coming up to it. */
void crowd_seek(World *world, const Unit *unit);

/* Moves one unit at once, to where it fits. */
void crowd_put(World *world, Unit *unit, Point to);

typedef enum Company { COMPANY_NONE, COMPANY_STRANGERS, COMPANY_ARRIVED } Company;

/* Whether a unit touches others, and whether one of them arrived under this command. With `by_rest`, a member of its
 * blob that has stopped walking counts as arrived. */
Company crowd_company(const World *world, const Unit *unit, int32_t command, bool by_rest);

/* Whether one of its own side stands fast close by. */
bool crowd_is_among_friends(const World *world, const Unit *unit);
