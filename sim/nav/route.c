#include "nav/route.h"

enum {
    LONGEST_LEG = 24, /* tiles; this keeps mending local */
    MOST_CORNERS = 64,
    /* Planning is rationed by the tiles that it may visit, as estimated from its arguments. What
     * was really visited depends on the cache, and so must not count. */
    PLANNING_PER_TICK = 1 << 20,
    PLANNING_PER_TILE_WALKED = 8,
};

Point route_end(const Terrain *terrain, Goal goal, Point from) {
    if (goal.half) return point_clamp(from, goal.at, goal.half + CLEARANCE);
    return terrain_settle(terrain, goal.at);
}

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
    unit->stall = 0;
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
static int32_t farthest_in_line(const Nav *nav, Point from, int32_t first) {
    int32_t good = first, bad = MIN_OF(first + LONGEST_LEG, nav->trail.count);
    for (int32_t tried = bad - 1; tried > good; tried = (good + bad) / 2) {
        if (terrain_line_clear(&nav->terrain, from, nav->trail.items[tried]))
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
    Tile tile = tile_at(from);
    charge(nav, patch.low, tile);
    Flow *flow = flow_to(&nav->flows, &nav->terrain, patch);
    nav->trail.count = 0;
    VEC_PUSH(&nav->trail, tile_centre(tile));
    if (flow_cost(flow, tile) != FLOW_UNREACHABLE)
        while (nav->trail.count <= MOST_CORNERS * LONGEST_LEG && flow_descend(flow, &tile))
            VEC_PUSH(&nav->trail, tile_centre(tile));
    nav->planning_spent += (int64_t)nav->trail.count * PLANNING_PER_TILE_WALKED;

    Point corners[MOST_CORNERS];
    int32_t count = 0, next = 0;
    for (; next < nav->trail.count && count < MOST_CORNERS; next++) {
        next = farthest_in_line(nav, from, next);
        from = corners[count++] = nav->trail.items[next];
    }
    bool whole = next == nav->trail.count;
    if (!whole) {
        drop_corners(world, unit);
        rest = (int32_t)MIN_OF((int64_t)flow_cost(flow, tile_at(from)) * ONE / FLOW_SIDE, INT32_MAX / 2);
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

static Plan plan_detour(World *world, Unit *unit, Goal goal) {
    Nav *nav = world->nav;
    Terrain *terrain = &nav->terrain;
    Point from = unit_position(unit);
    Patch patch = patch_around(goal.at, goal.half);
    Ground ground = terrain_ground(terrain, patch.low);
    if ((goal.half || !ground) && terrain_touches(terrain, patch, terrain_region(terrain, tile_at(from))))
        return lay_corners(world, unit, patch, 0) ? PLAN_WHOLE : PLAN_PART;

    Tile nearest;
    nav->planning_spent += nav_nearest_reachable(world, from, goal.at, &nearest);
    if (!lay_corners(world, unit, (Patch){nearest, nearest}, 0)) return PLAN_PART;
    bool covered = !goal.half && ground > GROUND_WALL && !terrain_ground(terrain, nearest);
    for (Point at = tile_centre(nearest), step = point_resize(point_sub(goal.at, at), ONE / 2);
         covered && !point_within(at, goal.at, ONE); at = point_add(at, step))
        covered = terrain_ground(terrain, tile_at(at)) != GROUND_WALL;
    return covered ? PLAN_BESIDE : PLAN_NEAREST;
}

bool route_plan(World *world, Unit *unit, Goal goal) {
    Nav *nav = world->nav;
    if (nav->planning_spent >= PLANNING_PER_TICK) return false;
    Point from = unit_position(unit), end = route_end(&nav->terrain, goal, from);
    drop_corners(world, unit);
    unit->plan = (int32_t)(terrain_line_clear(&nav->terrain, from, end) ? PLAN_WHOLE : plan_detour(world, unit, goal));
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
    if (!lay_corners(world, unit, patch_around(at, 0), rest)) unit->plan = PLAN_PART;
}

bool route_is_clear(const World *world, const Unit *unit, Goal goal) {
    const Terrain *terrain = &world->nav->terrain;
    Point from = unit_position(unit);
    EACH_LINKED (const Corner, corner, world->state, TABLE_CORNERS, unit->route, next) {
        if (!terrain_line_clear(terrain, from, (Point){corner->x, corner->y})) return false;
        from = (Point){corner->x, corner->y};
    }
    return unit->plan == PLAN_PART ||
           (unit->plan == PLAN_WHOLE && terrain_line_clear(terrain, from, route_end(terrain, goal, from)));
}
