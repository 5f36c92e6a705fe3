#include "effect/effect.h"
#include "mechanics/figures.h"
#include "mechanics/occasion.h"
#include "sense/scope.h"

static void end_statuses(World *world, Unit *unit) {
    for (const Status *status = state_statuses(world->state, unit->statuses), *next; status; status = next) {
        next = state_statuses(world->state, status->next);
        if (status->until && status->until <= world_tick(world))
            status_shed(world, unit, status->key, (Cause){status->occasion});
    }
}

static void follow_conditions(World *world, Unit *unit) {
    NameList names = world_type(world, unit)->conditionals;
    Scope scope = {world, unit->player, .self = unit};
    for (int32_t i = 0; i < names.count && !unit->site; i++) {
        bool holds = scope_holds(&scope, rules_meaning(world->rules, names.items[i])->status->when);
        if (holds && !status_find(world, unit, names.items[i]))
            status_gain(world, unit, names.items[i], 0, unit->id, (Cause){0});
        if (!holds) status_shed(world, unit, names.items[i], (Cause){0});
    }
}

static bool has_lost_bonus(const World *world, const Unit *unit) {
    EACH_LINKED (const Entry, effect, world->state, TABLE_EFFECTS, unit->effects, next)
        if (effect->value && effect->value + 1 == world_tick(world)) return true;
    return false;
}

static void note_place(const World *world, Unit *unit) {
    const Unit *holder = unit->holder ? world_unit(world, unit->holder) : NULL;
    if (holder) {
        unit->x = holder->x;
        unit->y = holder->y;
    }
    unit->height = world->rules->grounds[map_kind_at(&world->setup->map, unit_position(unit))].height;
}

void effect_note_places(World *world) {
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS)
        if (unit->kind != WORD_RESOURCE) note_place(world, unit);
}

void effect_keep_up(World *world) {
    if (!world->rules->needs_upkeep) return;
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS) {
        if (unit->kind == WORD_RESOURCE || unit_is_plan(unit)) continue;
        note_place(world, unit);
        if (unit->effects && has_lost_bonus(world, unit)) figures_refresh(world, unit);
        occasion_trigger(world, unit, MOMENT_EVERY, 0, 0, (Cause){0});
        end_statuses(world, unit);
        follow_conditions(world, unit);
    }
}
