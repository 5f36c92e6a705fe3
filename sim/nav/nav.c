#include "nav/nav.h"

#include "nav/crowd.h"
#include "nav/room.h"
#include "nav/route.h"

#include <stdlib.h>

static bool blocks(const Unit *unit, Passage passage) {
    return !unit_is_mobile(unit) && !unit_is_plan(unit) && !(passage.breaker && unit_is_enemy(unit, passage.breaker));
}

static void fill(Going going, const Unit *unit, Ground ground) {
    if (blocks(unit, going.passage))
        terrain_fill(going.terrain, terrain_patch(going.terrain, unit_position(unit), unit->radius), ground);
}

static void add_going(const World *world, Passage passage, Terrain *terrain) {
    Going going = {passage, terrain};
    terrain_init(terrain, &world->setup->map, passage.is_wide);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) fill(going, unit, GROUND_BUILDING);
    VEC_PUSH(&world->nav->goings, going);
}

static int32_t find_going(const World *world, Passage passage) {
    const Nav *nav = world->nav;
    for (int32_t i = 0; i < nav->goings.count; i++) {
        Passage known = nav->goings.items[i].passage;
        if (known.is_wide == passage.is_wide && known.breaker == passage.breaker) return i;
    }
    add_going(world, passage, memory_alloc(1, sizeof(Terrain)));
    return nav->goings.count - 1;
}

Terrain *nav_terrain(const World *world, Passage passage) {
    int32_t at = find_going(world, passage);
    return world->nav->goings.items[at].terrain;
}

static void occupy(const World *world, const Unit *unit) {
    Nav *nav = world->nav;
    grid_add(&nav->grid, unit);
    nav->grid.bodies.items[unit->link].terrain = (uint8_t)find_going(world, passage_of(world_type(world, unit)));
    nav->grid.bodies.items[unit->link].range = (uint8_t)(world_type(world, unit)->stats[STAT_RANGE] / ONE);
    nav->farthest_sight = MAX_OF(nav->farthest_sight, unit->sight);
}

void nav_build(World *world, int32_t cached_flows) {
    nav_free(world);
    Nav *nav = world->nav = memory_alloc(1, sizeof *nav);
    add_going(world, (Passage){0}, &nav->terrain);
    grid_init(&nav->grid, &world->setup->map);
    flow_cache_init(&nav->flows, &nav->terrain, cached_flows);
    flow_cache_init(&nav->measures, &nav->terrain, 1);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) occupy(world, unit);
}

void nav_free(World *world) {
    Nav *nav = world->nav;
    if (!nav) return;
    for (int32_t i = 0; i < nav->goings.count; i++) {
        terrain_free(nav->goings.items[i].terrain);
        if (i) free(nav->goings.items[i].terrain);
    }
    grid_free(&nav->grid);
    flow_cache_free(&nav->flows);
    flow_cache_free(&nav->measures);
    void *blocks[] = {nav->goings.items,  nav->charges.items, nav->shoves.items, nav->wakes.items,
                      nav->marches.items, nav->trail.items,   nav->found.items,  nav};
    for (int i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    world->nav = NULL;
}

/* Lists in `found` all that a structure's ground can bear on. */
static void find_neighbours(World *world, const Unit *structure) {
    GridQuery query = {unit_position(structure), (structure->radius + ONE) * 3 / 2, UINT32_MAX};
    grid_collect(&world->nav->grid, world->state, &query, &world->nav->found);
}

void nav_close_ground(World *world, const Unit *structure) {
    Nav *nav = world->nav;
    world->globals->obstacles++;
    for (int32_t i = 0; i < nav->goings.count; i++) fill(nav->goings.items[i], structure, GROUND_BUILDING);
    find_neighbours(world, structure);
    for (int32_t i = 0; i < nav->found.count; i++) room_make_fit(world, world_unit(world, nav->found.items[i]));
}

void nav_enter(World *world, Unit *unit) {
    occupy(world, unit);
    if (unit_is_mobile(unit))
        crowd_wake(world, unit);
    else if (!unit_is_plan(unit))
        nav_close_ground(world, unit);
}

/* On a wide terrain, neighbours close some of the same tiles. */
void nav_leave(World *world, Unit *unit) {
    Nav *nav = world->nav;
    route_forget(world, unit);
    grid_remove(&nav->grid, unit->link);
    if (!blocks(unit, (Passage){0})) return;
    world->globals->obstacles++;
    find_neighbours(world, unit);
    for (const Going *going = nav->goings.items; going < nav->goings.items + nav->goings.count; going++) {
        fill(*going, unit, GROUND_OPEN);
        for (int32_t i = 0; going->passage.is_wide && i < nav->found.count; i++)
            fill(*going, world_unit(world, nav->found.items[i]), GROUND_BUILDING);
    }
}

void nav_set_stance(World *world, Unit *unit, Stance stance) {
    if (unit->stance == (int32_t)stance) return;
    if (unit->stance == STANCE_PASSING) crowd_wake(world, unit);
    unit->stance = (int32_t)stance;
    world->nav->grid.bodies.items[unit->link].stance = (uint8_t)stance;
}

void nav_set_sight(World *world, Unit *unit, int32_t sight) {
    unit->sight = sight;
    world->nav->farthest_sight = MAX_OF(world->nav->farthest_sight, sight);
}

static bool is_watching(const void *context, const Unit *viewer) {
    return unit_sees(viewer, context);
}

bool nav_visible(const World *world, int32_t player, const Unit *unit) {
    if (!unit_is_enemy(unit, player)) return true;
    if (unit_is_plan(unit) || !world->fog || !player) return !unit_is_plan(unit);
    GridQuery query = {unit_position(unit), world->nav->farthest_sight + unit->radius, 1U << player, is_watching, unit};
    return grid_nearest(&world->nav->grid, world->state, &query) != NULL;
}
