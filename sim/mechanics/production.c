#include "mechanics/production.h"

#include "mechanics/economy.h"
#include "mechanics/figures.h"
#include "mechanics/life.h"
#include "mechanics/occasion.h"

int32_t site_lacks(const World *world, const Unit *site, Name resource) {
    Amounts cost = world_type(world, site)->recipe.cost;
    for (int32_t i = 0; i < cost.count && site->site; i++)
        if (cost.items[i].resource == resource)
            return clamp32(cost.items[i].amount - state_stock(world->state, site->stock, resource), 0, LIMIT_AMOUNT);
    return 0;
}

Name site_need(const World *world, const Unit *site) {
    Amounts cost = world_type(world, site)->recipe.cost;
    for (int32_t i = 0; i < cost.count; i++)
        if (site_lacks(world, site, cost.items[i].resource)) return cost.items[i].resource;
    return 0;
}

/* A site gains the hit points that it was born without as the work goes on. */
static int32_t health_gained(const World *world, const Unit *site) {
    int32_t full = world_type(world, site)->figures[FIGURE_HP];
    return (int32_t)((int64_t)(full - site_first_health(full)) * site->progress / site->site);
}

bool site_labour(World *world, Unit *site, const Unit *builder) {
    site->hp -= health_gained(world, site);
    site->progress++;
    site->hp = MIN_OF(site->hp + health_gained(world, site), unit_max_hp(world, site));
    if (site->progress < site->site) return false;
    site->site = site->progress = 0;
    stock_pour(world, &site->stock, &world->globals->spent);
    world_report(world, site, (UnitEvent){.event = WORD_BUILT, .other = builder->id, .detail = site->type});
    figures_refresh(world, site);
    occasion_trigger(world, site, MOMENT_BUILT, builder->id, 0, (Cause){0});
    return true;
}

static bool is_researched(const World *world, int32_t player, Name name) {
    return player && state_entry(world->state, TABLE_UPGRADES, world_player(world, player)->upgrades, name);
}

int32_t production_finished(const World *world, int32_t player, Name name) {
    const Roster *roster = &world->rosters[player];
    int32_t count = is_researched(world, player, name);
    for (int32_t i = 0; i < roster->all.count; i++)
        count += !roster->all.items[i]->site && unit_is(world, roster->all.items[i], name);
    return count;
}

/* Counts a unit's work for `name`, or all of its work for 0. */
static int32_t count_work(const World *world, const Unit *unit, Name name) {
    const Link lists[] = {unit->work, unit->pending};
    int32_t count = 0;
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, world->state, TABLE_FRAMES, lists[i], next) {
            const UnitType *type = rules_meaning(world->rules, frame->type)->type;
            if (frame->is_root && frame->channel == WORD_WORK)
                count += !name || frame->type == name || (type && rules_type_is(world->rules, type, name));
        }
    return count;
}

int32_t production_count(const World *world, int32_t player, Name name) {
    const Roster *roster = &world->rosters[player];
    int32_t count = is_researched(world, player, name);
    for (int32_t i = 0; i < roster->all.count && name; i++) {
        const Unit *unit = roster->all.items[i];
        count += unit_is(world, unit, name);
        if (unit->work || unit->pending) count += count_work(world, unit, name);
    }
    return count;
}

bool production_unlocked(const World *world, int32_t player, Name name) {
    const Recipe *recipe = rules_recipe(world->rules, name);
    for (int32_t i = 0; recipe && i < recipe->requires.count; i++)
        if (!production_finished(world, player, recipe->requires.items[i])) return false;
    return recipe != NULL;
}

int32_t production_queue(const World *world, const Unit *unit) {
    return count_work(world, unit, 0);
}

Name production_deliver(World *world, const Unit *maker, Name name) {
    Birth birth = {.type = rules_meaning(world->rules, name)->type,
                   .player = maker->player,
                   .at = unit_position(maker),
                   .maker = maker->id};
    if (!birth.type) {
        world_entry(world, TABLE_UPGRADES, &world_player(world, maker->player)->upgrades, name)->value = 1;
        world_report(world, maker, (UnitEvent){.event = WORD_RESEARCHED, .detail = name});
        const Roster *roster = &world->rosters[maker->player];
        for (int32_t i = 0; world->rules->needs_upkeep && i < roster->all.count; i++)
            figures_refresh(world, roster->all.items[i]);
        return 0;
    }
    Name obstacle = life_obstacle(world, &birth);
    if (!obstacle) life_begin(world, &birth);
    return obstacle;
}
