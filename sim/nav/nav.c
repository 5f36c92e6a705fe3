#include "nav/nav.h"

#include "nav/crowd.h"
#include "nav/room.h"
#include "nav/route.h"

#include <stdlib.h>

static bool blocks(const World *world, const Unit *unit, Passage passage) {
    if (unit_is_mobile(unit) || unit_is_plan(unit) || world->rules->ways[passage.way].flies) return false;
    if (passage.side && world_type(world, unit)->is_gate && world_is_friend(world, passage.side, unit->player))
        return false;
    return !passage.breaker || !world_is_enemy(world, unit, passage.breaker);
}

static void fill(const World *world, Going going, const Unit *unit, Ground ground) {
    if (blocks(world, unit, going.passage))
        terrain_fill(going.terrain, terrain_patch(going.terrain, unit_position(unit), HALF_OF(unit)), ground);
}

static void add_going(const World *world, Passage passage, Terrain *terrain) {
    Going going = {passage, terrain};
    terrain_init(terrain, &world->setup->map, way_closed_kinds(&world->rules->ways[passage.way]), passage.is_wide);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) fill(world, going, unit, GROUND_BUILDING);
    VEC_PUSH(&world->nav->goings, going);
}

static int32_t find_going(const World *world, Passage passage) {
    const Nav *nav = world->nav;
    for (int32_t i = 0; i < nav->goings.count; i++) {
        Passage known = nav->goings.items[i].passage;
        if (known.way == passage.way && known.is_wide == passage.is_wide && known.side == passage.side &&
            known.breaker == passage.breaker)
            return i;
    }
    add_going(world, passage, memory_alloc(1, sizeof(Terrain)));
    return nav->goings.count - 1;
}

Terrain *nav_terrain(const World *world, Passage passage) {
    int32_t at = find_going(world, passage);
    return world->nav->goings.items[at].terrain;
}

/* A passenger has a body that is in no cell. */
static void occupy(const World *world, const Unit *unit) {
    Nav *nav = world->nav;
    const UnitType *type = world_type(world, unit);
    grid_add(&nav->grid, unit);
    Body *body = &nav->grid.bodies.items[unit->link];
    body->terrain = (uint16_t)find_going(world, passage_of(world, type, unit->player));
    body->range = (uint8_t)(type->figures[FIGURE_RANGE] / ONE);
    body->is_bodiless = world->rules->ways[type->way].is_bodiless;
    nav->farthest_sight = MAX_OF(nav->farthest_sight, MAX_OF(unit->sight, unit->detects));
    if (unit->holder) grid_remove(&nav->grid, unit->link);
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
    GridQuery query = {unit_position(structure), point_reach(point_grow(HALF_OF(structure), ONE)), UINT32_MAX};
    grid_collect(&world->nav->grid, world->state, &query, &world->nav->found);
}

void nav_close_ground(World *world, const Unit *structure) {
    Nav *nav = world->nav;
    world->globals->obstacles++;
    for (int32_t i = 0; i < nav->goings.count; i++) fill(world, nav->goings.items[i], structure, GROUND_BUILDING);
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
    if (!unit->holder) grid_remove(&nav->grid, unit->link);
    if (!blocks(world, unit, (Passage){0})) return;
    world->globals->obstacles++;
    find_neighbours(world, unit);
    for (const Going *going = nav->goings.items; going < nav->goings.items + nav->goings.count; going++) {
        fill(world, *going, unit, GROUND_OPEN);
        for (int32_t i = 0; going->passage.is_wide && i < nav->found.count; i++)
            fill(world, *going, world_unit(world, nav->found.items[i]), GROUND_BUILDING);
    }
}

void nav_set_stance(World *world, Unit *unit, Stance stance) {
    if (unit->stance == (int32_t)stance) return;
    if (unit->stance == STANCE_PASSING) crowd_wake(world, unit);
    unit->stance = (int32_t)stance;
    world->nav->grid.bodies.items[unit->link].stance = (uint8_t)stance;
}

void nav_set_sight(World *world, Unit *unit, int32_t sight, int32_t detects) {
    unit->sight = sight;
    unit->detects = detects;
    world->nav->farthest_sight = MAX_OF(world->nav->farthest_sight, MAX_OF(sight, detects));
}

static bool is_watching(const void *context, const Unit *viewer) {
    return unit_sees(viewer, context);
}

bool nav_visible(const World *world, int32_t player, const Unit *unit) {
    if (world->sees_all || !world_is_enemy(world, unit, player)) return true;
    if (unit_is_off_the_map(unit)) return false;
    if (!unit->hidden && (!world->fog || !player)) return true;
    GridQuery query = {unit_position(unit), world->nav->farthest_sight + unit->radius, world->setup->friends[player],
                       is_watching, unit};
    return grid_nearest(&world->nav->grid, world->state, &query) != NULL;
}
