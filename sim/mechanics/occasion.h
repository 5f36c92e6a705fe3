/* Calls for effects to be run later in the tick, and keeps statuses, which have triggers of their own. */
#pragma once

#include "world/world.h"

/* One of a living unit's. The caller fills in the rest, and pushes it on world->occasions. */
static inline Occasion occasion_of(const Unit *unit, Effects effects, Name event, Name name, Cause cause) {
    return (Occasion){effects,
                      .event = event,
                      .name = name,
                      .self = unit->id,
                      .player = unit->player,
                      .type = unit->type,
                      .by = unit->id,
                      .at = unit_position(unit),
                      .cause = cause};
}

/* Records the event that begins an occasion, and gives the cause of all that comes of it. */
Cause occasion_open(World *world, const Occasion *occasion);

void occasion_trigger_all(World *world, const Unit *unit, Moment moment, int32_t other, int32_t amount, Cause cause);

/* Sets off the triggers that a unit's type and statuses have for this moment. `other` becomes their target. */
static inline void occasion_trigger(World *world, const Unit *unit, Moment moment, int32_t other, int32_t amount,
                                    Cause cause) {
    if (world->rules->needs_upkeep) occasion_trigger_all(world, unit, moment, other, amount, cause);
}

Status *status_find(const World *world, const Unit *unit, Name name);

/* Puts it on once more, up to its limit, and for `ticks` from now; for 0, without end. */
void status_gain(World *world, Unit *unit, Name name, int32_t ticks, int32_t source, Cause cause);
void status_shed(World *world, Unit *unit, Name name, Cause cause);

/* For a unit that is leaving the world. */
void status_clear(World *world, Unit *unit);
