#include "nav/route.h"

enum {
    LONGEST_LEG = 24, /* tiles; this keeps mending local */
    MOST_CORNERS = 64,
    /* Planning is rationed by the tiles that it may visit, as estimated from its arguments. What
     * was really visited depends on the cache, and so must not count. */
    PLANNING_PER_TICK = 1 << 20,
    PLANNING_PER_TILE_WALKED = 8,
};

void route_drop_corner(World *world, Unit *unit) {
    Link link = unit->route;
    unit->route = state_corners(world->state, link)->next;
    world_remove_row(world, TABLE_CORNERS, link);
}

static void drop_corners(World *world, Unit *unit) {
    while (unit->route) route_drop_corner(world, unit);
}

void route_forget(World *world, Unit *unit) {
    drop_corners(world, unit);
    unit->plan = PLAN_NONE;
    unit->stall = unit->side = 0;
}

/* Searches for one goal share their work, so only the widest counts. */
static void charge(Nav *nav, Tile goal, Tile from) {
    int32_t span = MAX_OF(abs32(goal.x - from.x), abs32(goal.y - from.y)), side = 3 * span + 8, i = 0;
    int32_t area = MIN_OF(side * side, nav->terrain.cell_count);
    while (i < nav->charges.count && (nav->charges.items[i].goal.x != goal.x || nav->charges.items[i].goal.y != goal.y))
        i++;
    if (i == nav->charges.count) VEC_PUSH(&nav->charges, (Charge){goal, 0});
    Charge *paid = &nav->charges.items[i];
    nav->planning_spent += MAX_OF(area - paid->area, 0) + i;
    paid->area = MAX_OF(paid->area, area);
}

/* The farthest of the trail's next points that can be walked to in a line. The first always can. */
static int32_t farthest_in_line(const Nav *nav, const Terrain *terrain, Point from, int32_t first) {
    int32_t good = first, bad = MIN_OF(first + LONGEST_LEG, nav->trail.count);
    for (int32_t tried = bad - 1; tried > good; tried = (good + bad) / 2) {
        if (terrain_line_clear(terrain, from, nav->trail.items[tried]))
            good = tried;
        else
            bad = tried;
    }
    return good;
}

/* Puts the way to a patch in front of the unit's corners. `rest` is what is left after that.
 * False if only a part was laid. */
static bool lay_corners(World *world, Unit *unit, Patch patch, int32_t rest) {
    Nav *nav = world->nav;
    Point from = unit_position(unit);
    const Terrain *terrain = nav_terrain_of(world, unit);
    Tile tile = terrain_tile_at(terrain, from);
    charge(nav, patch.low, tile);
    Flow *flow = flow_to(&nav->flows, terrain, patch);
    nav->trail.count = 0;
    VEC_PUSH(&nav->trail, terrain_centre(terrain, tile));
    if (flow_cost(flow, tile) != FLOW_UNREACHABLE)
        while (nav->trail.count <= MOST_CORNERS * LONGEST_LEG && flow_descend(flow, &tile))
            VEC_PUSH(&nav->trail, terrain_centre(terrain, tile));
    nav->planning_spent += (int64_t)nav->trail.count * PLANNING_PER_TILE_WALKED;

    Point corners[MOST_CORNERS];
    int32_t count = 0, next = 0;
    for (; next < nav->trail.count && count < MOST_CORNERS; next++) {
        next = farthest_in_line(nav, terrain, from, next);
        from = corners[count++] = nav->trail.items[next];
    }
    bool whole = next == nav->trail.count;
    if (!whole) {
        drop_corners(world, unit);
        rest =
            (int32_t)MIN_OF((int64_t)flow_cost(flow, terrain_tile_at(terrain, from)) * ONE / FLOW_SIDE, INT32_MAX / 2);
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        Corner *corner = world_add_row(world, TABLE_CORNERS);
        rest += point_distance(corners[i], from);
        from = corners[i];
        *corner = (Corner){
            .id = corner->id, .x = from.x, .y = from.y, .rest = rest, .next = unit->route, .link = corner->link};
        unit->route = corner->link;
    }
    return whole;
}

/* Whether only a structure that covers the point, or the unit's own width, keeps it from going on from `at`. */
static bool is_beside(const Terrain *map, const Terrain *own, Point at, Point point) {
    if (!terrain_ground(own, terrain_tile_at(own, point))) return false;
    Ground ground = terrain_ground(map, tile_at(point));
    if (!ground) return point_within(at, point, 3 * ONE / 2);
    bool is_covered = ground != GROUND_WALL;
    for (Point step = point_resize(point_sub(point, at), ONE / 2); is_covered && !point_within(at, point, ONE);
         at = point_add(at, step))
        is_covered = terrain_ground(map, tile_at(at)) != GROUND_WALL;
    return is_covered;
}

static Plan plan_detour(World *world, Unit *unit, Goal goal) {
    Nav *nav = world->nav;
    Terrain *terrain = nav_terrain_of(world, unit);
    Point from = unit_position(unit);
    Patch patch = terrain_patch(terrain, goal.at, goal.half);
    int32_t region = terrain_region(terrain, terrain_tile_at(terrain, from));
    if (!region) return PLAN_NEAREST;
    if ((goal.half.x || !terrain_ground(terrain, patch.low)) && terrain_touches(terrain, patch, region))
        return lay_corners(world, unit, patch, 0) ? PLAN_WHOLE : PLAN_PART;

    Tile nearest;
    bool is_barred = reach_barrier(world, unit, goal, 0, &nearest);
    if (!is_barred) nav->planning_spent += reach_nearest(world, terrain, from, goal.at, &nearest);
    if (!lay_corners(world, unit, (Patch){nearest, nearest}, 0)) return PLAN_PART;
    return !goal.half.x && is_beside(&nav->terrain, terrain, terrain_centre(terrain, nearest), goal.at) ? PLAN_BESIDE
                                                                                                        : PLAN_NEAREST;
}

bool route_plan(World *world, Unit *unit, Goal goal) {
    Nav *nav = world->nav;
    if (nav->planning_spent >= PLANNING_PER_TICK) return false;
    const Terrain *terrain = nav_terrain_of(world, unit);
    Point from = unit_position(unit), end = reach_end(terrain, goal, from);
    drop_corners(world, unit);
    unit->plan = (int32_t)(terrain_line_clear(terrain, from, end) ? PLAN_WHOLE : plan_detour(world, unit, goal));
    unit->plan_x = goal.at.x;
    unit->plan_y = goal.at.y;
    unit->plan_epoch = world->globals->obstacles;
    return true;
}

void route_mend(World *world, Unit *unit, Goal goal) {
    Nav *nav = world->nav;
    const Corner *corner = state_corners(world->state, unit->route);
    if (!corner) {
        route_plan(world, unit, goal);
        return;
    }
    Point at = {corner->x, corner->y};
    int32_t rest = corner->rest;
    if (nav->planning_spent >= PLANNING_PER_TICK) return;
    route_drop_corner(world, unit);
    if (!lay_corners(world, unit, terrain_patch(nav_terrain_of(world, unit), at, (Point){0}), rest))
        unit->plan = PLAN_PART;
}

bool route_is_clear(const World *world, const Unit *unit, Goal goal) {
    const Terrain *terrain = nav_terrain_of(world, unit);
    Point from = unit_position(unit);
    EACH_LINKED (const Corner, corner, world->state, TABLE_CORNERS, unit->route, next) {
        if (!terrain_line_clear(terrain, from, (Point){corner->x, corner->y})) return false;
        from = (Point){corner->x, corner->y};
    }
    return unit->plan == PLAN_PART ||
           (unit->plan == PLAN_WHOLE && terrain_line_clear(terrain, from, reach_end(terrain, goal, from)));
}
