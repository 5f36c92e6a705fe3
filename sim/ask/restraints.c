#include "ask/restraints.h"

#include "mechanics/combat.h"
#include "mechanics/economy.h"
#include "mechanics/stats.h"

#include <string.h>

static bool has_step(const Action *action, const char *name) {
    return action->step && !strcmp(action->step->name, name);
}

/* Each of these gives an obstacle with no action if it finds none. */
static Obstacle find_unpaid(const World *world, const Unit *unit, Name name, Amounts cost, Name action) {
    for (int32_t i = 0; i < cost.count; i++) {
        Amount price = cost.items[i];
        if (cost_can_pay(world, unit, (Amounts){&price, 1})) continue;
        const Stat *stat = stat_find(world, unit, 0, price.resource);
        return (Obstacle){WAY_ANY,
                          name,
                          action,
                          HINDRANCE_UNPAID,
                          price.resource,
                          .number = price.amount,
                          .held = stat ? stat_now(world, stat)
                                       : bank_amount(world, unit->player, price.resource) * (Value)ONE};
    }
    return (Obstacle){0};
}

/* Only a strike needs the gap to be right already. With no target, any weapon would do. */
static Obstacle find_unarmed(const World *world, const Unit *unit, const Unit *target, const Action *action) {
    const UnitType *type = world_type(world, unit);
    Obstacle found = {WAY_ANY, .action = action->name, .hindrance = HINDRANCE_NO_WEAPON};
    for (int32_t i = 0; i < type->weapon_count; i++) {
        const Weapon *weapon = type->weapons[i];
        if (target && !weapon_may_hit(world, weapon, target)) continue;
        Obstacle unpaid = find_unpaid(world, unit, weapon->name, weapon->cost, action->name);
        if (unpaid.action)
            found = unpaid;
        else if (target && has_step(action, "strike") && weapon->least_range &&
                 unit_within(unit, target, weapon->least_range - 1))
            found = (Obstacle){WAY_ANY, weapon->name, action->name, HINDRANCE_TOO_NEAR, .number = weapon->least_range};
        else
            return (Obstacle){0};
    }
    return target || found.hindrance != HINDRANCE_NO_WEAPON ? found : (Obstacle){0};
}

void restraints_find(const World *world, Sought sought, Obstacles *obstacles) {
    const Unit *unit = world_unit(world, sought.unit);
    const Action *action = world_action(world, sought.action);
    const Ability *ability = rules_meaning(world->rules, sought.type)->ability;
    if (unit->holder)
        VEC_PUSH(obstacles, (Obstacle){WAY_ANY, 0, sought.action, HINDRANCE_HELD, .number = unit->holder});
    EACH_LINKED (const Status, status, world->state, TABLE_STATUSES, unit->statuses, next)
        if (rules_meaning(world->rules, status->key)->status->stuns)
            VEC_PUSH(obstacles,
                     (Obstacle){WAY_ANY, 0, sought.action, HINDRANCE_STUNNED, status->key, .number = status->until});
    Obstacle found = {0};
    if (ability && name_listed(world_type(world, unit)->abilities, sought.type))
        found = find_unpaid(world, unit, sought.type, ability->cost, sought.action);
    else if (has_step(action, "strike") || has_step(action, "approach"))
        found = find_unarmed(world, unit, world_unit(world, sought.target), action);
    if (found.action) VEC_PUSH(obstacles, found);
}
