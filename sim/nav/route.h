/* A unit's route: the corners at which it will turn on the way to its goal.
 *
 * Routes are state. They are drawn once from a flow, so a walk goes on with no search at all, and
 * the same whether or not the flow is still cached. */
#pragma once

#include "nav/reach.h"

typedef enum Plan {
    PLAN_NONE,
    PLAN_WHOLE,   /* the corners, if any, and then straight to the goal */
    PLAN_PART,    /* the corners are the first part of a long way */
    PLAN_BESIDE,  /* a structure covers the point; the last corner is next to it */
    PLAN_NEAREST, /* the goal cannot be reached; the last corner is as near as one gets */
} Plan;

/* Gives the unit a plan. False, with nothing changed, if this tick has had its share of planning. */
bool route_plan(World *world, Unit *unit, Goal goal);

/* Finds a way back to the route for a unit that was pushed behind an obstacle. */
void route_mend(World *world, Unit *unit, Goal goal);

/* Whether every leg can still be walked. */
bool route_is_clear(const World *world, const Unit *unit, Goal goal);

void route_drop_corner(World *world, Unit *unit);
void route_forget(World *world, Unit *unit);
