/* A unit's numbers and tags, with what its upgrades, abilities and statuses make of them. */
#pragma once

#include "world/world.h"

static inline bool unit_is_plain(const World *world, const Unit *unit) {
    return !unit->effects && !unit->statuses && (!unit->player || !world_player(world, unit->player)->upgrades);
}

int32_t figure_with_bonuses(const World *world, const Unit *unit, Figure figure, int32_t base);

static inline int32_t figure_from(const World *world, const Unit *unit, Figure figure, int32_t base) {
    return unit_is_plain(world, unit) ? base : figure_with_bonuses(world, unit, figure, base);
}

static inline int32_t unit_figure(const World *world, const Unit *unit, Figure figure) {
    return figure_from(world, unit, figure, world_type(world, unit)->figures[figure]);
}

static inline int32_t unit_max_hp(const World *world, const Unit *unit) {
    return unit->max_hp ? unit->max_hp : world_type(world, unit)->figures[FIGURE_HP];
}

/* Visits each bonus that is on a unit, with how many times over. */
void figures_each_bonus(const World *world, const Unit *unit,
                        void (*visit)(void *context, const Bonus *bonus, int32_t times), void *context);

uint64_t unit_tags(const World *world, const Unit *unit);

/* Whether it has this type, kind or tag now. */
static inline bool unit_is(const World *world, const Unit *unit, Name name) {
    if (!unit->statuses) return rules_type_is(world->rules, world_type(world, unit), name);
    return unit->type == name || unit->kind == name || unit_tags(world, unit) & rules_meaning(world->rules, name)->tag;
}

bool unit_is_any(const World *world, const Unit *unit, NameList names);
bool unit_is_stunned(const World *world, const Unit *unit);

/* Sets what the state keeps of them, for readers that have no rules. Call it whenever one may have changed. */
void figures_refresh(World *world, Unit *unit);
