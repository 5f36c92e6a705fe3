/* One unit's walk, a tick at a time. */
#pragma once

#include "nav/route.h"

typedef enum Walk {
    WALK_WAITING, /* for its turn to plan, or in line */
    WALK_GOING,
    WALK_THERE, /* this tick's stride takes it to the end of its route */
    WALK_STUCK,
} Walk;

/* How a unit is to walk in this tick. */
typedef struct Gait {
    int32_t speed;
    const Unit *target; /* whom it goes up to, and so does not shove; may be NULL */
    const March *march; /* that of its formation; may be NULL */
} Gait;

/* Sets the unit's stride for this tick, and `left` to the way it has still to go. A walk that makes no progress first
 * sidesteps, then slips through friends, then through all who walk. Close to its target it waits for a free place
 * instead. */
Walk walk_toward(World *world, Unit *unit, Goal goal, Gait gait, int32_t *left);

/* Takes back this tick's stride. */
void walk_stand(World *world, const Unit *unit);
