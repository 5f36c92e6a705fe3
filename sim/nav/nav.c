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

static bool is_beside(const void *context, Tile tile) {
    const Patch *patch = context;
    int32_t x = abs32(tile.x - clamp32(tile.x, patch->low.x, patch->high.x));
    return x + abs32(tile.y - clamp32(tile.y, patch->low.y, patch->high.y)) == 1;
}

/* The nearest open tile that shares a side with the patch. One farther off might be behind a wall. */
static bool way_out(const World *world, Patch patch, Point from, Tile *tile) {
    TileSearch search = {from, point_sub(world_centre(world), from), patch.high.x - patch.low.x + 1, is_beside, &patch,
                         0};
    return terrain_nearest(&world->nav->terrain, &search, tile);
}

static GridQuery units_under(Point centre, int32_t half) {
    return (GridQuery){.from = centre, .range = (half + CLEARANCE) * 3 / 2, .owners = OWNERS_PLAYERS};
}

static bool is_in_patch(const void *context, const Unit *unit) {
    const Patch *patch = context;
    Tile tile = tile_at(unit_position(unit));
    return tile.x >= patch->low.x && tile.x <= patch->high.x && tile.y >= patch->low.y && tile.y <= patch->high.y;
}

bool nav_can_build(const World *world, Point centre, int32_t half) {
    if (!terrain_vacant(&world->nav->terrain, centre, half)) return false;
    Patch patch = patch_around(centre, half);
    GridQuery query = units_under(centre, half);
    query.accepts = is_in_patch;
    query.context = &patch;
    return way_out(world, patch, centre, &(Tile){0}) || !grid_nearest(&world->nav->grid, world->state, &query);
}

static void clear_ground(World *world, const Unit *structure) {
    Nav *nav = world->nav;
    GridQuery query = units_under(unit_position(structure), structure->radius);
    grid_collect(&nav->grid, world->state, &query, &nav->found);
    for (int32_t i = 0; i < nav->found.count; i++) {
        Unit *unit = world_unit(world, nav->found.items[i]);
        Point at = unit_position(unit);
        if (!unit_is_mobile(unit) || terrain_fits(&nav->terrain, at)) continue;
        Tile tile = tile_at(at);
        bool covered = terrain_ground(&nav->terrain, tile) && way_out(world, footprint(structure), at, &tile);
        crowd_put(world, unit, covered ? tile_centre(tile) : terrain_settle(&nav->terrain, at));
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

void nav_set_sight(World *world, Unit *unit, int32_t sight) {
    unit->sight = sight;
    world->nav->farthest_sight = MAX_OF(world->nav->farthest_sight, sight);
}

int32_t nav_region_near(const World *world, Point point) {
    Point room;
    return nav_standing_room(world, point, &room) ? terrain_region(&world->nav->terrain, tile_at(room)) : 0;
}

bool nav_can_reach(const World *world, const Unit *unit, const Unit *other) {
    Terrain *terrain = &world->nav->terrain;
    return terrain_touches(terrain, footprint(other), terrain_region(terrain, tile_at(unit_position(unit))));
}

typedef struct RegionTest {
    Terrain *terrain;
    int32_t region;
} RegionTest;

static bool is_in_region(const void *context, Tile tile) {
    const RegionTest *test = context;
    return terrain_region(test->terrain, tile) == test->region;
}

int32_t nav_nearest_reachable(const World *world, Point from, Point goal, Tile *nearest) {
    RegionTest test = {&world->nav->terrain, nav_region_near(world, from)};
    TileSearch search = {goal, point_sub(from, goal), LIMIT_MAP_SIDE, is_in_region, &test, 0};
    *nearest = tile_at(from);
    terrain_nearest(test.terrain, &search, nearest);
    return search.visited;
}

static bool is_watching(const void *context, const Unit *viewer) {
    return unit_sees(viewer, context);
}

bool nav_visible(const World *world, int32_t player, const Unit *unit) {
    if (!world->fog || !player || !unit_is_enemy(unit, player)) return true;
    GridQuery query = {unit_position(unit), world->nav->farthest_sight + unit->radius, 1U << player, is_watching, unit};
    return grid_nearest(&world->nav->grid, world->state, &query) != NULL;
}
