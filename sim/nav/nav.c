#include "nav/nav.h"

#include "nav/crowd.h"
#include "nav/route.h"

#include <stdlib.h>

static Patch footprint(const Unit *unit) {
    return patch_around(unit_position(unit), unit_is_mobile(unit) ? 0 : unit->radius);
}

static void occupy(Nav *nav, const Unit *unit) {
    grid_add(&nav->grid, unit);
    nav->farthest_sight = MAX_OF(nav->farthest_sight, unit->sight);
    if (!unit_is_mobile(unit))
        terrain_fill(&nav->terrain, footprint(unit), unit->kind == WORD_RESOURCE ? GROUND_NODE : GROUND_BUILDING);
}

void nav_build(World *world, int32_t cached_flows) {
    nav_free(world);
    Nav *nav = world->nav = memory_alloc(1, sizeof *nav);
    terrain_init(&nav->terrain, &world->setup->map);
    grid_init(&nav->grid, &world->setup->map);
    flow_cache_init(&nav->flows, &nav->terrain, cached_flows);
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) occupy(nav, unit);
}

void nav_free(World *world) {
    Nav *nav = world->nav;
    if (!nav) return;
    terrain_free(&nav->terrain);
    grid_free(&nav->grid);
    flow_cache_free(&nav->flows);
    void *blocks[] = {nav->charges.items, nav->shoves.items, nav->wakes.items, nav->trail.items, nav->found.items, nav};
    for (int i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    world->nav = NULL;
}

bool nav_standing_room(const World *world, Point near, Point *room) {
    const Terrain *terrain = &world->nav->terrain;
    Tile tile = tile_at(near);
    if (!terrain_ground(terrain, tile)) {
        *room = terrain_settle(terrain, near);
        return true;
    }
    TileSearch search = {.from = near, .way = point_sub(world_centre(world), near), .radius = LIMIT_MAP_SIDE};
    if (!terrain_nearest(terrain, &search, &tile)) return false;
    *room = tile_centre(tile);
    return true;
}

static void clear_ground(World *world, const Unit *structure) {
    Nav *nav = world->nav;
    Query query = {
        .from = unit_position(structure), .range = (structure->radius + CLEARANCE) * 3 / 2, .owners = OWNERS_PLAYERS};
    grid_collect(&nav->grid, world->state, &query, &nav->found);
    for (int32_t i = 0; i < nav->found.count; i++) {
        Unit *unit = world_unit(world, nav->found.items[i]);
        Point room;
        if (!unit_is_mobile(unit) || terrain_fits(&nav->terrain, unit_position(unit))) continue;
        if (nav_standing_room(world, unit_position(unit), &room)) crowd_put(world, unit, room);
        crowd_wake(world, unit);
    }
}

void nav_enter(World *world, Unit *unit) {
    occupy(world->nav, unit);
    if (unit_is_mobile(unit)) {
        crowd_wake(world, unit);
        return;
    }
    world->globals->obstacles++;
    clear_ground(world, unit);
}

void nav_leave(World *world, Unit *unit) {
    route_forget(world, unit);
    grid_remove(&world->nav->grid, unit->link);
    if (unit_is_mobile(unit)) return;
    world->globals->obstacles++;
    terrain_fill(&world->nav->terrain, footprint(unit), GROUND_OPEN);
}

void nav_set_stance(World *world, Unit *unit, Stance stance) {
    if (unit->stance == (int32_t)stance) return;
    if (unit->stance == STANCE_PASSING) crowd_wake(world, unit);
    unit->stance = (int32_t)stance;
    world->nav->grid.bodies.items[unit->link].stance = (uint8_t)stance;
}

int32_t nav_region_near(const World *world, Point point) {
    Point room;
    return nav_standing_room(world, point, &room) ? terrain_region(&world->nav->terrain, tile_at(room)) : 0;
}

bool nav_can_reach(const World *world, const Unit *unit, const Unit *other) {
    Terrain *terrain = &world->nav->terrain;
    return terrain_touches(terrain, footprint(other), terrain_region(terrain, tile_at(unit_position(unit))));
}

static bool is_watching(const void *context, const Unit *viewer) {
    return unit_sees(viewer, context);
}

bool nav_visible(const World *world, int32_t player, const Unit *unit) {
    if (!world->setup->fog || !player || !unit_is_enemy(unit, player)) return true;
    Query query = {unit_position(unit), world->nav->farthest_sight + unit->radius, 1U << player, is_watching, unit};
    return grid_nearest(&world->nav->grid, world->state, &query) != NULL;
}
