#include "nav/walk.h"

#include "nav/crowd.h"

enum {
    LOOK_PERIOD = 4, /* ticks between looks past the next corner */
    LOOK_WITHIN = 6 * ONE,
    CHECK_PERIOD = 8, /* ticks between checks of progress; the stalls below count these */
    STALL_SIDESTEP = 2,
    STALL_SLIP_FRIENDS = 4,
    STALL_SLIP_ALL = 8,
    STALL_TIRED = 3,
    STALL_TIRED_CLOSE = 14,
    FORGET_PERIOD = 16 * CHECK_PERIOD,
    SLIP_PERIOD = 3 * CHECK_PERIOD,
    STALL_STUCK = 30,
    CLOSE = 5 * ONE / 2,
    DETOUR = 2 * ONE,
    CATCH_UP_TICKS = 16, /* in which one would make up its offset in a formation */
    LEAST_PACE_PERCENT = 35,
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
    const Terrain *terrain = nav_terrain_of(world, unit);
    const Corner *corner = state_corners(world->state, unit->route), *after = state_corners(world->state, corner->next);
    Point from = unit_position(unit);
    if (!after && unit->plan > PLAN_PART) return;
    bool passed = point_equal(from, corner_point(corner));
    if (!passed && world_beat(world, unit->id, LOOK_PERIOD) && point_within(from, corner_point(corner), LOOK_WITHIN))
        passed = (!after && unit->plan == PLAN_PART) ||
                 terrain_line_clear(terrain, from, after ? corner_point(after) : reach_end(terrain, goal, from));
    if (passed) route_drop_corner(world, unit);
}

static void check_progress(const World *world, Unit *unit, int32_t left, int32_t speed) {
    if (!unit->best) {
        unit->best = left + 2 * speed + 1;
    } else if (world_beat(world, unit->id, CHECK_PERIOD)) {
        bool progress = left < unit->best - 2 * speed;
        /* One that gains ground by slipping through a crowd would be pushed back if it stopped in the thick of it. */
        bool slips_on = unit->stall == STALL_SLIP_FRIENDS && !world_beat(world, unit->id, SLIP_PERIOD);
        unit->stall = progress ? clamp32(unit->stall - !slips_on, 0, STALL_SLIP_ALL) : unit->stall + 1;
        if (progress) unit->best = MAX_OF(left, 1);
        if (progress && unit->side < SIDE_LEFT_AGAIN) unit->side = SIDE_NONE;
    }
}

/* Goes along its route at the formation's pace, and makes up what it is off its place by, as far as the ground lets it.
 * It never stops for others, since those who are first through a choke would plug it. Who is first goes by the
 * walk that is left: by the compass, those on two sides of a lake would each be ahead of the others. */
static Point keep_place(const Terrain *terrain, Point from, Point way, int32_t left, Goal goal, Gait gait) {
    int32_t pace = gait.march->pace, least = pace * LEAST_PACE_PERCENT / 100 + 1;
    Point off = point_sub(point_add(goal.at, gait.march->lag), from), ahead = point_resize(way, ONE),
          aside = point_turn(ahead);
    int32_t across = (int32_t)(point_dot(off, aside) / ONE), most = MAX_OF(gait.speed, least);
    int32_t forward = clamp32(pace + (left - gait.march->left) / CATCH_UP_TICKS, least, most);
    Point beside = point_add(from, point_scale(aside, clamp32(across, -2 * ONE, 2 * ONE), ONE));
    if (!terrain_holds(terrain, beside) || !terrain_line_clear(terrain, from, beside) ||
        !terrain_line_clear(terrain, beside, point_add(from, way)))
        across = 0;
    Point stride = point_add(point_scale(ahead, forward, ONE),
                             point_scale(aside, clamp32(across / CATCH_UP_TICKS, -pace, pace), ONE));
    return point_within(stride, (Point){0}, gait.speed) ? stride : point_resize(stride, gait.speed);
}

static Slip slip_of(const Unit *unit, bool is_close, bool is_in_host) {
    if (is_close)
        return unit->stall >= STALL_TIRED_CLOSE ? SLIP_TIRED : unit->side && unit->stall ? SLIP_FRIENDS : SLIP_NOBODY;
    if (unit->stall == STALL_TIRED && unit->side && is_in_host) return SLIP_TIRED;
    return unit->stall >= STALL_SLIP_ALL       ? SLIP_WALKERS
           : unit->stall >= STALL_SLIP_FRIENDS ? SLIP_FRIENDS
                                               : SLIP_NOBODY;
}

/* Now and then it tries a step, and it forgets by degrees that it was held up. */
static bool waits_in_line(World *world, Unit *unit) {
    if (unit->waits_until >= world_tick(world) && !world_beat(world, unit->id, CHECK_PERIOD)) {
        world->nav->grid.bodies.items[unit->link].waits = crowd_is_in_host(world, unit);
        return true;
    }
    if (unit->stall && world_beat(world, unit->id, FORGET_PERIOD)) unit->stall = unit->side = 0;
    unit->best = 0;
    return false;
}

static void set_stride(World *world, const Unit *unit, Point stride, Slip slip) {
    Body *body = &world->nav->grid.bodies.items[unit->link];
    if (unit->stall >= STALL_SIDESTEP && unit->stall < STALL_SLIP_FRIENDS && !unit->side) {
        Point aside = point_scale(point_turn(stride), unit->stall % 2 ? -1 : 1, 1);
        stride = point_scale(point_add(stride, aside), 7, 10);
    }
    body->walks = true;
    body->stride_x = (int16_t)stride.x;
    body->stride_y = (int16_t)stride.y;
    body->slip = (uint8_t)slip;
}

/* Only a real detour starts the count of progress anew. Two who push each other off a gap would else never stall. */
static void mend_route(World *world, Unit *unit, Goal goal) {
    route_mend(world, unit, goal);
    const Corner *corner = state_corners(world->state, unit->route);
    if (!corner ||
        point_length(point_sub(corner_point(corner), unit_position(unit))) + corner->rest > unit->best + DETOUR)
        unit->best = 0;
}

Walk walk_toward(World *world, Unit *unit, Goal goal, Gait gait, int32_t *left) {
    const Terrain *terrain = nav_terrain_of(world, unit);
    if (unit->waits_until && waits_in_line(world, unit)) return WALK_WAITING;
    if (unit->route) pass_corner(world, unit, goal);
    if (!keep_plan(world, unit, goal)) return WALK_WAITING;

    const Corner *corner = state_corners(world->state, unit->route);
    Point from = unit_position(unit),
          way = point_sub(corner ? corner_point(corner) : reach_end(terrain, goal, from), from);
    int32_t distance = point_length(way);
    bool is_last = !corner || (!corner->next && unit->plan > PLAN_PART);
    *left = distance + (corner ? corner->rest : 0);
    int32_t speed = gait.march ? MIN_OF(gait.march->pace, gait.speed) : gait.speed;
    Point stride = distance && distance > speed ? point_scale(way, speed, distance) : way;
    if (gait.march && *left > ONE && distance > gait.speed) stride = keep_place(terrain, from, way, *left, goal, gait);
    bool is_close = gait.target && !corner && unit_within(unit, gait.target, CLOSE);
    check_progress(world, unit, *left, gait.march ? speed / 2 : speed);
    if (unit->stall >= STALL_STUCK && is_close && crowd_is_among_friends(world, unit)) unit->stall = unit->side = 0;
    if (unit->stall >= STALL_STUCK) return WALK_STUCK;
    if (is_close) crowd_seek(world, gait.target);
    set_stride(world, unit, stride, slip_of(unit, is_close, unit->side && crowd_is_in_host(world, unit)));
    world->nav->grid.bodies.items[unit->link].attacks = gait.target && world_is_enemy(world, gait.target, unit->player);
    if (terrain_fits(terrain, point_add(from, stride))) return is_last && distance <= speed ? WALK_THERE : WALK_GOING;

    if (world_beat(world, unit->id, LOOK_PERIOD)) mend_route(world, unit, goal);
    return WALK_GOING;
}

void walk_stand(World *world, const Unit *unit) {
    Body *body = &world->nav->grid.bodies.items[unit->link];
    body->walks = body->attacks = false;
    body->stride_x = body->stride_y = body->slip = 0;
}
