/* One unit's walk, a tick at a time. */
#pragma once

#include "nav/route.h"

typedef enum Walk {
    WALK_WAITING, /* for its turn to plan */
    WALK_GOING,
    WALK_THERE, /* this tick's stride takes it to the end of its route */
    WALK_STUCK,
} Walk;

/* Sets the unit's stride for this tick, and `left` to the way it has still to go. A walk that
 * makes no progress first sidesteps, then slips through friends, then through all who walk. */
Walk walk_toward(World *world, Unit *unit, Goal goal, int32_t speed, int32_t *left);

/* Takes back this tick's stride. */
void walk_stand(World *world, const Unit *unit);
