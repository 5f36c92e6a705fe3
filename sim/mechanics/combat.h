/* A unit's figures, its blows, and its abilities. */
#pragma once

#include "world/world.h"

/* What upgrades and lasting abilities add to one of a unit's figures. */
int64_t combat_bonus(const World *world, const Unit *unit, Stat stat);

static inline int32_t combat_stat(const World *world, const Unit *unit, Stat stat) {
    int32_t base = world_type(world, unit)->stats[stat];
    bool plain = !unit->effects && (!unit->player || !world_player(world, unit->player)->upgrades);
    return plain ? base : clamp32(base + combat_bonus(world, unit, stat), 0, stat_specs[stat].highest);
}

/* No unit's range is less than its reach, so a walk up to a target always ends in range. */
static inline bool combat_in_range(const World *world, const Unit *unit, const Unit *target) {
    int32_t range = combat_stat(world, unit, STAT_RANGE);
    return unit_within(unit, target, MAX_OF(range, REACH));
}

/* How far from the target's centre, or from a structure's edge, the unit's centre may be to strike it. */
static inline int32_t combat_stand_off(const World *world, const Unit *unit, const Unit *target) {
    return MAX_OF(combat_stat(world, unit, STAT_RANGE), REACH) + unit->radius +
           (unit_is_mobile(target) ? target->radius : 0);
}

/* Aims a blow, with its splash on the enemies round the target, and starts the cooldown. */
void combat_strike(World *world, Unit *unit, const Unit *target);

/* Whether the blows aimed in this tick are enough to kill it. */
bool combat_is_doomed(const World *world, const Unit *unit);

/* Lands all of the tick's blows, and dooms those left with no hit points. */
void combat_land_hits(World *world);

bool ability_is_ready(const World *world, const Unit *unit, Name name);
bool ability_is_active(const World *world, const Unit *unit, Name name);

/* The cooldown and the charge are the caster's; the healing and the bonus, the target's. They may be one. */
void ability_use(World *world, Unit *caster, Unit *target, Name name);
