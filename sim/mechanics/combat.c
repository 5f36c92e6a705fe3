#include "mechanics/combat.h"

#include "nav/nav.h"

static bool applies(const Rules *rules, const Upgrade *upgrade, const UnitType *type) {
    for (int32_t i = 0; i < upgrade->applies_to.count; i++)
        if (rules_type_is(rules, type, upgrade->applies_to.items[i])) return true;
    return !upgrade->applies_to.count;
}

int64_t combat_bonus(const World *world, const Unit *unit, Stat stat) {
    int64_t bonus = 0;
    Link upgrades = unit->player ? world_player(world, unit->player)->upgrades : 0;
    EACH_LINKED (const Entry, entry, world->state, TABLE_UPGRADES, upgrades, next) {
        const Upgrade *upgrade = rules_meaning(world->rules, entry->key)->upgrade;
        if (upgrade->bonus[stat] && applies(world->rules, upgrade, world_type(world, unit)))
            bonus += upgrade->bonus[stat];
    }
    EACH_LINKED (const Entry, effect, world->state, TABLE_EFFECTS, unit->effects, next)
        if (effect->value >= world_tick(world)) bonus += rules_meaning(world->rules, effect->key)->ability->bonus[stat];
    return bonus;
}

/* Armour never stops a blow whole, and is no help against harm that nobody dealt. */
static int32_t harm_of(const World *world, Hit hit, const Unit *victim) {
    return MAX_OF(hit.damage - (hit.attacker ? combat_stat(world, victim, STAT_ARMOUR) : 0), 1);
}

bool combat_is_doomed(const World *world, const Unit *unit) {
    return unit->link < world->aimed.count && world->aimed.items[unit->link] >= unit->hp;
}

void combat_strike(World *world, Unit *unit, const Unit *target) {
    Hit hit = {unit->id, target->id, combat_stat(world, unit, STAT_DAMAGE), combat_stat(world, unit, STAT_SPLASH)};
    unit->ready_tick = world_tick(world) + combat_stat(world, unit, STAT_COOLDOWN);
    VEC_PUSH(&world->hits, hit);
    while (world->aimed.count <= target->link) VEC_PUSH(&world->aimed, 0);
    int32_t *aimed = &world->aimed.items[target->link];
    *aimed = MIN_OF(*aimed + harm_of(world, hit, target), target->hp);
}

static void land(World *world, Hit hit) {
    Unit *victim = world_unit(world, hit.victim);
    if (!victim || victim->hp <= 0) return;
    if (victim->link < world->aimed.count) world->aimed.items[victim->link] = 0;
    int32_t damage = MIN_OF(harm_of(world, hit, victim), victim->hp);
    victim->hp -= damage;
    victim->hurt_tick = world_tick(world);
    victim->attacker = hit.attacker;
    world_report(world, victim, (UnitEvent){.event = WORD_DAMAGED, .other = hit.attacker, .amount = damage});
    if (!victim->hp)
        VEC_PUSH(&world->deaths, (Death){victim->id, hit.attacker, hit.attacker ? WORD_KILLED : WORD_STARVED});
}

static void splash(World *world, Hit hit) {
    Ints *near = &world->nav->found;
    GridQuery query = {unit_position(world_unit(world, hit.victim)), hit.splash,
                       OWNERS_PLAYERS & ~(1U << world_unit(world, hit.attacker)->player)};
    grid_collect(&world->nav->grid, world->state, &query, near);
    for (int32_t i = 0; i < near->count; i++)
        if (near->items[i] != hit.victim && !unit_is_plan(world_unit(world, near->items[i])))
            land(world, (Hit){hit.attacker, near->items[i], hit.damage});
}

void combat_land_hits(World *world) {
    for (int32_t i = 0; i < world->hits.count; i++) {
        land(world, world->hits.items[i]);
        if (world->hits.items[i].splash) splash(world, world->hits.items[i]);
    }
    world->hits.count = 0;
}

bool ability_is_ready(const World *world, const Unit *unit, Name name) {
    if (!name_listed(world_type(world, unit)->abilities, name)) return false;
    const Entry *effect = state_entry(world->state, TABLE_EFFECTS, unit->effects, name);
    int32_t charges = rules_meaning(world->rules, name)->ability->charges;
    return !effect || (effect->extra <= world_tick(world) && (!charges || effect->uses < charges));
}

bool ability_is_active(const World *world, const Unit *unit, Name name) {
    const Entry *effect = state_entry(world->state, TABLE_EFFECTS, unit->effects, name);
    return effect && effect->value >= world_tick(world);
}

void ability_use(World *world, Unit *caster, Unit *target, Name name) {
    const Ability *ability = rules_meaning(world->rules, name)->ability;
    Entry *use = world_entry(world, TABLE_EFFECTS, &caster->effects, name);
    use->extra = world_tick(world) + ability->cooldown;
    use->uses++;
    if (ability->duration)
        world_entry(world, TABLE_EFFECTS, &target->effects, name)->value = world_tick(world) + ability->duration;
    int32_t healed = target->site ? 0 : clamp32(world_type(world, target)->hp - target->hp, 0, ability->heal);
    target->hp += healed;
    world_report(
        world, caster,
        (UnitEvent){.event = WORD_CAST, .other = target == caster ? 0 : target->id, .detail = name, .amount = healed});
}
