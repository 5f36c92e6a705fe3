#include "mechanics/combat.h"

#include "mechanics/occasion.h"
#include "mechanics/stats.h"

const Weapon *combat_choose_weapon(const World *world, const Unit *unit, const Unit *target, bool at_any_range) {
    const UnitType *type = world_type(world, unit);
    const Weapon *fit = NULL;
    for (int32_t i = 0; i < type->weapon_count; i++) {
        const Weapon *weapon = type->weapons[i];
        if (!weapon_may_hit(world, weapon, target) || (weapon->cost.count && !cost_can_pay(world, unit, weapon->cost)))
            continue;
        if (weapon_reaches(world, unit, weapon, target)) return weapon;
        if (!fit) fit = weapon;
    }
    return at_any_range ? fit : NULL;
}

int32_t combat_after_armour(const World *world, const Unit *victim, int32_t damage) {
    return MAX_OF(damage - unit_figure(world, victim, FIGURE_ARMOUR), 1);
}

static void launch(World *world, Occasion *shot) {
    if (world->state->tables[TABLE_PROJECTILES].live >= LIMIT_UNITS) {
        shot->event = WORD_FIZZLED;
        shot->name = WORD_TOO_MANY_UNITS;
    }
    int32_t id = occasion_open(world, shot).occasion;
    if (shot->event == WORD_FIZZLED) return;
    Projectile *projectile = table_add(&world->state->tables[TABLE_PROJECTILES], id);
    *projectile = (Projectile){id,
                               shot->at.x,
                               shot->at.y,
                               shot->arguments.x,
                               shot->arguments.y,
                               shot->name,
                               shot->player,
                               shot->self,
                               shot->type,
                               shot->arguments.target,
                               shot->arguments.amount,
                               shot->splash,
                               world_tick(world),
                               projectile->link};
}

/* A type's own weapon leaves no event but its harm, which then names the action. */
void combat_fire(World *world, const Unit *unit, const Weapon *weapon, const Unit *target, Point point, Cause cause) {
    Occasion shot = occasion_of(unit, weapon->effects,
                                !weapon->name    ? 0
                                : weapon->flight ? WORD_FIRED
                                                 : WORD_HIT,
                                weapon->name, cause);
    int32_t damage = weapon->figures[FIGURE_DAMAGE] || !weapon->name
                         ? figure_from(world, unit, FIGURE_DAMAGE, weapon->figures[FIGURE_DAMAGE])
                         : 0;
    shot.arguments = (Arguments){target ? target->id : 0, 1, point.x, point.y, 0, damage};
    shot.weapon = weapon;
    shot.splash = figure_from(world, unit, FIGURE_SPLASH, weapon->figures[FIGURE_SPLASH]);
    if (weapon->flight)
        launch(world, &shot);
    else
        VEC_PUSH(&world->occasions, shot);
}

void combat_strike(World *world, Unit *unit, const Weapon *weapon, const Unit *target, int32_t action) {
    unit->ready_tick = world_tick(world) + figure_from(world, unit, FIGURE_COOLDOWN, weapon->figures[FIGURE_COOLDOWN]);
    cost_pay(world, unit, weapon->cost, (Cause){.action = action});
    combat_fire(world, unit, weapon, target, unit_position(target), (Cause){.action = action});
    if (weapon->name || world->rules->harm || target->stats) return;
    while (world->aimed.count <= target->link) VEC_PUSH(&world->aimed, 0);
    int32_t *aimed = &world->aimed.items[target->link];
    *aimed = MIN_OF(*aimed + combat_after_armour(world, target, unit_figure(world, unit, FIGURE_DAMAGE)), target->hp);
}

bool combat_is_doomed(const World *world, const Unit *unit) {
    return unit->link < world->aimed.count && world->aimed.items[unit->link] >= unit->hp;
}

static void come_down(World *world, const Projectile *projectile, const Weapon *weapon, const Unit *target) {
    Point at = {projectile->x, projectile->y};
    bool hits = target && unit_distance(target, at) <= 0;
    Occasion landing = {weapon->effects,
                        .event = hits ? WORD_HIT : WORD_MISSED,
                        .name = weapon->name,
                        .self = projectile->source,
                        .player = projectile->player,
                        .type = projectile->type,
                        .by = projectile->source,
                        .at = at,
                        .arguments = {hits ? target->id : 0, 1, at.x, at.y, 0, projectile->damage},
                        .weapon = weapon,
                        .splash = projectile->splash,
                        .cause = {projectile->id}};
    VEC_PUSH(&world->occasions, landing);
    world_remove_row(world, TABLE_PROJECTILES, projectile->link);
}

/* One that homes goes on to where its target last was, if that is gone. */
void combat_fly(World *world) {
    EACH_ROW (Projectile, projectile, world->state, TABLE_PROJECTILES) {
        const Weapon *weapon = rules_meaning(world->rules, projectile->weapon)->weapon;
        const Unit *target = world_unit(world, projectile->target);
        if (target && unit_is_off_the_map(target)) target = NULL;
        Point goal = target && weapon->homes ? unit_position(target) : (Point){projectile->goal_x, projectile->goal_y};
        Point way = point_sub(goal, (Point){projectile->x, projectile->y});
        bool arrives = point_within(way, (Point){0}, weapon->flight);
        if (!arrives) way = point_resize(way, weapon->flight);
        projectile->x += way.x;
        projectile->y += way.y;
        projectile->goal_x = goal.x;
        projectile->goal_y = goal.y;
        if (arrives || world_tick(world) - projectile->fired >= LIMIT_FLIGHT_TICKS)
            come_down(world, projectile, weapon, target);
    }
}

/* Gives what is left of the harm. A stat that is struck at its least still has its rate put off. */
static int32_t absorb(World *world, const Unit *victim, Hit hit) {
    EACH_LINKED (Stat, stat, world->state, TABLE_STATS, hit.pierces ? 0 : victim->stats, next) {
        if (!rules_meaning(world->rules, stat->key)->stat->absorbs || !hit.damage) continue;
        int32_t now = stat_now(world, stat), taken = (int32_t)MIN_OF(hit.damage, ((int64_t)now - stat->low) / ONE);
        stat_set(world, stat, taken ? now - (int64_t)taken * ONE : (int64_t)stat->low - 1);
        hit.damage -= taken;
        if (taken)
            world_report(
                world, victim,
                event_from(
                    hit.cause,
                    (UnitEvent){.event = WORD_CHANGED, .detail = stat->key, .other = hit.attacker, .amount = -taken}));
    }
    return hit.damage;
}

static void land(World *world, Hit hit) {
    Unit *victim = world_unit(world, hit.victim);
    if (!victim || victim->hp <= 0) return;
    int32_t left = victim->stats ? absorb(world, victim, hit) : hit.damage, damage = MIN_OF(left, victim->hp);
    victim->hp -= damage;
    victim->hurt_tick = world_tick(world);
    victim->attacker = hit.attacker;
    if (damage)
        world_report(
            world, victim,
            event_from(hit.cause, (UnitEvent){.event = WORD_DAMAGED, .other = hit.attacker, .amount = damage}));
    if (!victim->hp)
        VEC_PUSH(&world->deaths,
                 (Death){victim->id, hit.attacker, hit.attacker ? WORD_KILLED : WORD_STARVED, hit.cause});
    if (!world->rules->needs_upkeep) return;
    const Unit *attacker = world_unit(world, hit.attacker);
    int32_t dealt = hit.damage - left + damage;
    if (!hit.is_quiet || !victim->hp)
        occasion_trigger(world, victim, victim->hp ? MOMENT_HURT : MOMENT_DYING, hit.attacker, dealt, hit.cause);
    if (!attacker || attacker == victim) return;
    if (!hit.is_quiet) occasion_trigger(world, attacker, MOMENT_HARMING, victim->id, dealt, hit.cause);
    if (!victim->hp) occasion_trigger(world, attacker, MOMENT_KILLING, victim->id, dealt, hit.cause);
}

void combat_land_hits(World *world) {
    for (int32_t i = 0; i < world->hits.count; i++) land(world, world->hits.items[i]);
    world->hits.count = world->aimed.count = 0;
}

int32_t combat_heal(const World *world, Unit *unit, int32_t amount) {
    int32_t healed = unit->site || unit->hp <= 0 ? 0 : clamp32(unit_max_hp(world, unit) - unit->hp, 0, amount);
    unit->hp += healed;
    return healed;
}

bool ability_is_ready(const World *world, const Unit *unit, Name name) {
    if (!name_listed(world_type(world, unit)->abilities, name)) return false;
    const Entry *effect = state_entry(world->state, TABLE_EFFECTS, unit->effects, name);
    const Ability *ability = rules_meaning(world->rules, name)->ability;
    return cost_can_pay(world, unit, ability->cost) &&
           (!effect || (effect->extra <= world_tick(world) && (!ability->charges || effect->uses < ability->charges)));
}

bool ability_is_active(const World *world, const Unit *unit, Name name) {
    const Entry *effect = state_entry(world->state, TABLE_EFFECTS, unit->effects, name);
    return effect && effect->value >= world_tick(world);
}

void ability_use(World *world, Unit *caster, Unit *target, const Frame *frame) {
    Name name = frame->type;
    Cause cause = {.action = frame->id};
    const Ability *ability = rules_meaning(world->rules, name)->ability;
    Entry *use = world_entry(world, TABLE_EFFECTS, &caster->effects, name);
    use->extra = world_tick(world) + ability->cooldown;
    use->uses++;
    cost_pay(world, caster, ability->cost, cause);
    if (ability->duration)
        world_entry(world, TABLE_EFFECTS, &target->effects, name)->value = world_tick(world) + ability->duration;
    if (ability->duration && world->rules->needs_upkeep) figures_refresh(world, target);
    UnitEvent event = {.event = WORD_CAST,
                       .other = target == caster ? 0 : target->id,
                       .detail = name,
                       .amount = combat_heal(world, target, ability->heal)};
    world_report(world, caster, event_from(cause, event));
    Occasion occasion = occasion_of(caster, ability->effects, WORD_INVOKED, name, cause);
    occasion.arguments = ARGUMENTS_OF(frame);
    if (ability->effects.count) VEC_PUSH(&world->occasions, occasion);
}
