#include "nav/walk.h"

#include "nav/crowd.h"

enum {
    LOOK_PERIOD = 4, /* ticks between looks past the next corner */
    LOOK_WITHIN = 6 * ONE,
    CHECK_PERIOD = 8, /* ticks between checks of progress; the stalls below count these */
    STALL_SIDESTEP = 2,
    STALL_SLIP_FRIENDS = 4,
    STALL_SLIP_ALL = 8,
    STALL_STUCK = 30,
};

static Point corner_point(const Corner *corner) {
    return (Point){corner->x, corner->y};
}

static bool goal_has_moved(const Unit *unit, Goal goal) {
    Point planned = {unit->plan_x, unit->plan_y};
    if (point_within(planned, goal.at, ONE)) return false;
    Point drift = point_sub(goal.at, planned), way = point_sub(planned, unit_position(unit));
    return 16 * point_dot(drift, drift) > point_dot(way, way);
}

/* False while the unit has no plan that it can follow. */
static bool keep_plan(World *world, Unit *unit, Goal goal) {
    bool is_new = unit->plan == PLAN_NONE || goal_has_moved(unit, goal);
    if (!is_new && (unit->plan != PLAN_PART || unit->route)) {
        if (unit->plan_epoch == world->globals->obstacles) return true;
        if (route_is_clear(world, unit, goal)) {
            unit->plan_epoch = world->globals->obstacles;
            return true;
        }
    }
    if (!route_plan(world, unit, goal)) return false;
    if (is_new) unit->stall = 0;
    unit->best = 0;
    return true;
}

/* Drops the next corner once the unit is on it, or can walk straight to what follows it. */
static void pass_corner(World *world, Unit *unit, Goal goal) {
    const Terrain *terrain = &world->nav->terrain;
    const Corner *corner = state_corners(world->state, unit->route), *after = state_corners(world->state, corner->next);
    Point from = unit_position(unit);
    if (!after && unit->plan > PLAN_PART) return;
    bool passed = point_equal(from, corner_point(corner));
    if (!passed && world_beat(world, unit->id, LOOK_PERIOD) && point_within(from, corner_point(corner), LOOK_WITHIN))
        passed = (!after && unit->plan == PLAN_PART) ||
                 terrain_line_clear(terrain, from, after ? corner_point(after) : route_end(terrain, goal, from));
    if (passed) route_drop_corner(world, unit);
}

static void check_progress(const World *world, Unit *unit, int32_t left, int32_t speed) {
    if (!unit->best) {
        unit->best = left + 2 * speed + 1;
    } else if (world_beat(world, unit->id, CHECK_PERIOD)) {
        bool progress = left < unit->best - 2 * speed;
        unit->stall = progress ? clamp32(unit->stall - 1, 0, STALL_SLIP_ALL) : unit->stall + 1;
        if (progress) unit->best = MAX_OF(left, 1);
    }
}

static void set_stride(World *world, const Unit *unit, Point stride) {
    Body *body = &world->nav->grid.bodies.items[unit->link];
    if (unit->stall >= STALL_SIDESTEP && unit->stall < STALL_SLIP_FRIENDS) {
        Point aside = point_scale(point_turn(stride), unit->stall % 2 ? -1 : 1, 1);
        stride = point_scale(point_add(stride, aside), 7, 10);
    }
    body->walks = true;
    body->stride_x = (int16_t)stride.x;
    body->stride_y = (int16_t)stride.y;
    body->slip = unit->stall >= STALL_SLIP_ALL       ? SLIP_WALKERS
                 : unit->stall >= STALL_SLIP_FRIENDS ? SLIP_FRIENDS
                                                     : SLIP_NOBODY;
}

Walk walk_toward(World *world, Unit *unit, Goal goal, int32_t speed, int32_t *left) {
    const Terrain *terrain = &world->nav->terrain;
    if (unit->route) pass_corner(world, unit, goal);
    if (!keep_plan(world, unit, goal)) return WALK_WAITING;

    const Corner *corner = state_corners(world->state, unit->route);
    Point from = unit_position(unit),
          way = point_sub(corner ? corner_point(corner) : route_end(terrain, goal, from), from);
    int32_t distance = point_length(way);
    bool is_last = !corner || (!corner->next && unit->plan > PLAN_PART);
    *left = distance + (corner ? corner->rest : 0);
    Point stride = distance > MAX_OF(speed, 0) ? point_scale(way, speed, distance) : way;
    check_progress(world, unit, *left, speed);
    if (unit->stall >= STALL_STUCK) return WALK_STUCK;
    set_stride(world, unit, stride);
    if (terrain_fits(terrain, point_add(from, stride))) return is_last && distance <= speed ? WALK_THERE : WALK_GOING;

    if (world_beat(world, unit->id, LOOK_PERIOD)) {
        route_mend(world, unit, goal);
        unit->best = 0;
    }
    return WALK_GOING;
}

void walk_stand(World *world, const Unit *unit) {
    Body *body = &world->nav->grid.bodies.items[unit->link];
    body->walks = false;
    body->stride_x = body->stride_y = body->slip = 0;
}
