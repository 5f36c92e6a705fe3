#include "nav/reach.h"

#include "nav/room.h"

/* At a corner a wide unit would stand too far off to reach, so it comes round to a face. */
Point reach_end(const Terrain *terrain, Goal goal, Point from) {
    Point edge = point_clamp(from, goal.at, goal.half), away = point_sub(from, edge);
    if (goal.short_of > 2 * (CLEARANCE + terrain->shift))
        return point_within(from, edge, goal.short_of) ? from : point_add(edge, point_resize(away, goal.short_of));
    if (!goal.half.x) return terrain_settle(terrain, goal.at);
    Point end = point_clamp(from, goal.at, point_grow(goal.half, CLEARANCE + terrain->shift));
    if (!terrain->shift) return end;
    return abs32(away.x) > abs32(away.y) ? (Point){end.x, edge.y} : (Point){edge.x, end.y};
}

bool reach_unit(const World *world, const Unit *unit, const Unit *other) {
    Terrain *terrain = nav_terrain_of(world, unit);
    Goal goal = goal_of(other);
    int32_t region = unit_is_mobile(unit) ? terrain_region(terrain, terrain_tile_at(terrain, unit_position(unit)))
                                          : room_region(world, terrain, unit_position(unit));
    return region && terrain_touches(terrain, terrain_patch(terrain, goal.at, goal.half), region);
}

typedef struct RegionTest {
    Terrain *terrain;
    int32_t region;
} RegionTest;

static bool is_in_region(const void *context, Tile tile) {
    const RegionTest *test = context;
    return terrain_region(test->terrain, tile) == test->region;
}

int32_t reach_nearest(const World *world, Terrain *terrain, Point from, Point goal, Tile *nearest) {
    RegionTest test = {terrain, room_region(world, terrain, from)};
    TileSearch search = {goal, point_sub(from, goal), LIMIT_MAP_SIDE, is_in_region, &test, 0};
    *nearest = tile_at(from);
    terrain_nearest(terrain, &search, nearest);
    return search.visited;
}

/* One search from the asker serves every goal that it asks about. */
int32_t reach_length(const World *world, Terrain *terrain, Point from, Goal goal, int32_t most) {
    Point edge = point_clamp(from, goal.at, goal.half);
    int32_t straight = point_distance(from, edge), least = NO_WAY;
    if (straight > most) return NO_WAY;
    if (terrain_line_clear(terrain, from, reach_end(terrain, goal, from))) return straight;
    Tile start = terrain_tile_at(terrain, from);
    Patch patch = terrain_patch(terrain, goal.at, goal.half);
    int32_t region = terrain_region(terrain, start), margin = goal.half.x || terrain_ground(terrain, patch.low);
    Flow *flow = flow_to(&world->nav->measures, terrain, (Patch){start, start});
    for (Tile tile = {0, patch.low.y - margin}; region && tile.y <= patch.high.y + margin; tile.y++) {
        int32_t reach = tile.y >= patch.low.y && tile.y <= patch.high.y ? margin : 0;
        for (tile.x = patch.low.x - reach; tile.x <= patch.high.x + reach; tile.x++) {
            if (terrain_region(terrain, tile) != region) continue;
            int32_t cost = flow_cost_within(flow, tile, MIN_OF(most, least) / (ONE / FLOW_SIDE));
            if (cost != FLOW_UNREACHABLE) least = MIN_OF(least, cost * (ONE / FLOW_SIDE) + margin * ONE / 2);
        }
    }
    return least > most ? NO_WAY : MAX_OF(least, straight);
}

static bool is_solid_structure(const void *context __attribute__((unused)), const Unit *unit) {
    return !unit_is_mobile(unit) && !unit_is_plan(unit);
}

/* Follows the way that there would be without those buildings, to where it leaves the unit's own ground for good. */
Unit *reach_barrier(const World *world, const Unit *unit, Goal goal, int32_t gap, Tile *before) {
    Nav *nav = world->nav;
    Terrain *own = nav_terrain_of(world, unit);
    Tile tile = terrain_tile_at(own, unit_position(unit)), last = tile, closed = tile;
    Patch patch = terrain_patch(own, goal.at, goal.half);
    int32_t region = terrain_region(own, tile);
    if (!unit->player || !region || terrain_touches(own, patch, region)) return NULL;
    GridQuery query = {unit_position(unit), gap + unit->radius, nav_enemies_of(world, unit->player),
                       is_solid_structure};
    if (gap && !grid_nearest(&nav->grid, world->state, &query)) return NULL;
    Passage passage = passage_of(world, world_type(world, unit), unit->player);
    passage.breaker = unit->player;
    Terrain *open = nav_terrain(world, passage);
    if (!terrain_touches(open, patch, terrain_region(open, tile))) return NULL;
    Flow *flow = flow_to(&nav->flows, open, patch);
    bool has_left = false;
    for (bool goes = flow_cost(flow, tile) != FLOW_UNREACHABLE; goes && flow_descend(flow, &tile); last = tile) {
        bool is_out = terrain_region(own, tile) != region;
        if (is_out && !has_left) {
            *before = last;
            closed = tile;
        }
        has_left = is_out;
    }
    /* A diagonal step may pass between two. */
    Point at = terrain_centre(own, closed),
          middle = point_scale(point_add(at, terrain_centre(own, has_left ? *before : closed)), 1, 2);
    query.from = terrain_ground(own, closed) ? at : middle;
    query.range = ONE;
    Unit *barrier = has_left ? grid_nearest(&nav->grid, world->state, &query) : NULL;
    return barrier && (!gap || unit_gap(unit, barrier) < gap) ? barrier : NULL;
}
