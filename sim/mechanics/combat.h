/* Weapons, blows and abilities. */
#pragma once

#include "mechanics/figures.h"

/* No range is less than the reach, so a walk up to a target always ends in range. */
static inline int32_t weapon_range(const World *world, const Unit *unit, const Weapon *weapon) {
    int32_t range = figure_from(world, unit, FIGURE_RANGE, weapon->figures[FIGURE_RANGE]);
    return MAX_OF(range, REACH);
}

static inline bool weapon_may_hit(const World *world, const Weapon *weapon, const Unit *target) {
    return (!weapon->targets.count || unit_is_any(world, target, weapon->targets)) &&
           (!weapon->spares.count || !unit_is_any(world, target, weapon->spares));
}

static inline bool weapon_reaches(const World *world, const Unit *unit, const Weapon *weapon, const Unit *target) {
    return unit_within(unit, target, weapon_range(world, unit, weapon)) &&
           (!weapon->least_range || !unit_within(unit, target, weapon->least_range - 1));
}

/* The first that may hit the target, can be paid for and reaches it; or else, if `at_any_range`, the first that would.
 * May be NULL. */
const Weapon *combat_choose_weapon(const World *world, const Unit *unit, const Unit *target, bool at_any_range);

static inline const Weapon *combat_weapon(const World *world, const Unit *unit, const Unit *target, bool at_any_range) {
    const Weapon *first = world_type(world, unit)->weapons[0];
    if (first->name) return combat_choose_weapon(world, unit, target, at_any_range);
    return at_any_range || weapon_reaches(world, unit, first, target) ? first : NULL;
}

static inline bool combat_in_range(const World *world, const Unit *unit, const Unit *target) {
    return unit->kind != WORD_RESOURCE && combat_weapon(world, unit, target, false);
}

/* From a gap to how far the unit's centre then is from the target's centre, or from a structure's edge. */
static inline int32_t combat_stand_off(const Unit *unit, const Unit *target, int32_t gap) {
    return gap + unit->radius + (unit_is_mobile(target) ? target->radius : 0);
}

/* What armour leaves of a blow, under rules with no formula for it. It never stops one whole. */
int32_t combat_after_armour(const World *world, const Unit *victim, int32_t damage);

/* Strikes or shoots at a target or, if that is NULL, at a point. The unit may be dead. */
void combat_fire(World *world, const Unit *unit, const Weapon *weapon, const Unit *target, Point point, Cause cause);

/* Pays, fires, and starts the cooldown. */
void combat_strike(World *world, Unit *unit, const Weapon *weapon, const Unit *target, int32_t action);

/* Whether the plain blows aimed in this tick are enough to kill it. */
bool combat_is_doomed(const World *world, const Unit *unit);

/* Moves every projectile, and lands those that arrive. */
void combat_fly(World *world);

/* Lands the hits that are gathered, and dooms those left with no hit points. */
void combat_land_hits(World *world);

/* Gives how much it gained. */
int32_t combat_heal(const World *world, Unit *unit, int32_t amount);

bool ability_is_ready(const World *world, const Unit *unit, Name name);
bool ability_is_active(const World *world, const Unit *unit, Name name);

/* The cooldown, the charge and the cost are the caster's; the healing and the bonus, the target's. They may be one. */
void ability_use(World *world, Unit *caster, Unit *target, const Frame *frame);
