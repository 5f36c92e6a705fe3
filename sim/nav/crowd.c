#include "nav/crowd.h"

#include "base/random.h"

enum {
    SLACK = 20,                   /* an overlap that nobody minds */
    TOUCHING = 100,               /* a gap across which units count as touching */
    LONGEST_MOVE = 2 * CLEARANCE, /* less than it takes to jump the corner between two walls */
    RESTING_SPEED = 120,
    WAKE_TICKS = 32,
    WAKE_ROUNDING = 16, /* so that the deadline seldom changes, and costs the tape little */
    SHARES = 8,
    THRONG = 256, /* a unit with more than this in the cells around it stops weighing each of them */
};

static int32_t wake_deadline(const World *world) {
    return (world_tick(world) + WAKE_TICKS) | (WAKE_ROUNDING - 1);
}

void crowd_wake(const World *world, Unit *unit) {
    unit->awake_until = wake_deadline(world);
}

void crowd_put(World *world, Unit *unit, Point to) {
    assert(to.x >= 0 && to.y >= 0 && to.x < world->setup->map.width * ONE && to.y < world->setup->map.height * ONE);
    unit->x = to.x;
    unit->y = to.y;
    grid_move(&world->nav->grid, unit->link, to);
}

static Point stride_of(const Body *body) {
    return (Point){body->stride_x, body->stride_y};
}

static bool is_firm(const Body *body) {
    return body->stance == STANCE_FIRM && !body->walks;
}

static bool pass_through(const Body *a, const Body *b) {
    int slip = MAX_OF(a->slip, b->slip);
    if (b->stance == STANCE_PASSING) return true;
    if (a->owner != b->owner) return slip == SLIP_WALKERS && a->walks && b->walks;
    return slip == SLIP_WALKERS || (slip == SLIP_FRIENDS && !is_firm(a) && !is_firm(b));
}

/* How many SHARES of their overlap `body` gives way by. */
static int32_t share_of(const Body *body, const Body *other) {
    if (is_firm(body)) return is_firm(other);
    if (is_firm(other)) return SHARES;
    return body->walks == other->walks ? SHARES / 2 - 1 : body->walks ? 1 : SHARES - 2;
}

static Point drawn_way(const World *world, int32_t key) {
    int32_t draw = random_below(world->globals->seed, STREAM_SEPARATION, key, 32 * 32);
    return (Point){draw % 32 * 2 - 31, draw / 32 * 2 - 31};
}

/* Two units on one spot part along a line drawn from their ids. */
static Point parting_way(const World *world, Link link, Link other) {
    int32_t id = state_units(world->state, link)->id, other_id = state_units(world->state, other)->id;
    return point_scale(drawn_way(world, id ^ other_id), id < other_id ? 1 : -1, 1);
}

/* A stride turned to the side that `away` is on. */
static Point aside(Point stride, Point away) {
    return point_scale(point_turn(stride), point_cross(stride, away) < 0 ? -1 : 1, 1);
}

static Point push_from(const World *world, Link link, Link other_link, Point away, int32_t touch) {
    const Body *bodies = world->nav->grid.bodies.items, *body = &bodies[link], *other = &bodies[other_link];
    int32_t distance = point_length(away), overlap = touch - distance;
    if (!distance) distance = point_length(away = parting_way(world, link, other_link));
    Point push = point_scale(away, overlap * share_of(body, other), distance * SHARES), stride = stride_of(body);
    /* Straight pushes alone would hold a walker in front of what it cannot shove aside. */
    bool in_the_way = point_dot(stride, away) < 0 && (is_firm(other) || point_dot(stride, stride_of(other)) < 0);
    if (in_the_way) push = point_add(push, point_scale(aside(stride, away), 1, 2));
    /* They would also drive one at rest along in front of the walker. */
    if (!body->walks && !is_firm(body) && point_dot(stride_of(other), away) > 0)
        push = point_add(push, aside(stride_of(other), away));
    return push;
}

/* A unit in a throng takes back the wakes that it gave, which depend on the grid's order, and goes a way of its own. */
static Point leave_throng(World *world, const Unit *unit, int32_t wakes) {
    world->nav->wakes.count = wakes;
    VEC_PUSH(&world->nav->wakes, (Wake){unit->link, wake_deadline(world)});
    return point_scale(drawn_way(world, unit->id), RESTING_SPEED, 32);
}

static Point pushes_on(World *world, const Unit *unit) {
    Nav *nav = world->nav;
    const Grid *grid = &nav->grid;
    const Body *body = &grid->bodies.items[unit->link];
    Window window = grid_window(grid, LAYER_FINE, body->at, body->radius + grid->widest_unit);
    int32_t until = body->walks ? wake_deadline(world) : unit->awake_until;
    Point total = {0, 0};
    int32_t met = 0, wakes = nav->wakes.count;
    bool touched = false;
    EACH_NEAR (link, grid, LAYER_FINE, window) {
        if (++met > THRONG) return leave_throng(world, unit, wakes);
        const Body *other = &grid->bodies.items[link];
        int32_t touch = body->radius + other->radius;
        if (!point_within(body->at, other->at, touch - SLACK) || link == unit->link) continue;
        touched = true;
        if (pass_through(body, other)) continue;
        total = point_add(total, push_from(world, unit->link, link, point_sub(body->at, other->at), touch));
        if (!other->walks) VEC_PUSH(&nav->wakes, (Wake){link, until});
    }
    if (touched && body->walks) VEC_PUSH(&nav->wakes, (Wake){unit->link, until});
    return total;
}

/* Slides along a wall where the whole move does not fit. */
static Point slide(const Terrain *terrain, Point from, Point move) {
    Point whole = point_add(from, move), along_x = {whole.x, from.y}, along_y = {from.x, whole.y};
    if (terrain_fits(terrain, whole)) return whole;
    bool x_fits = terrain_fits(terrain, along_x), y_fits = terrain_fits(terrain, along_y);
    if (x_fits && (!y_fits || abs32(move.x) >= abs32(move.y))) return along_x;
    return y_fits ? along_y : from;
}

static Point destination(World *world, const Unit *unit, const Body *body) {
    Point move = stride_of(body), push = body->stance == STANCE_PASSING ? (Point){0, 0} : pushes_on(world, unit);
    if (push.x || push.y) {
        int32_t limit = body->walks ? clamp32(point_length(move), 1, LONGEST_MOVE) : RESTING_SPEED;
        move = point_add(move, push);
        if (!point_within(move, (Point){0, 0}, limit)) move = point_resize(move, limit);
    }
    return slide(&world->nav->terrain, body->at, move);
}

void crowd_move(World *world) {
    Nav *nav = world->nav;
    nav->shoves.count = nav->wakes.count = nav->charges.count = 0;
    nav->planning_spent = 0;
    EACH_ROW (const Unit, unit, world->state, TABLE_UNITS) {
        const Body *body = &nav->grid.bodies.items[unit->link];
        if (!body->walks && (!body->mobile || unit->awake_until < world_tick(world))) continue;
        Point to = destination(world, unit, body);
        VEC_PUSH(&nav->shoves, (Shove){unit->link, to});
    }
    for (int32_t i = 0; i < nav->shoves.count; i++) {
        const Shove *shove = &nav->shoves.items[i];
        Body *body = &nav->grid.bodies.items[shove->link];
        body->walks = false;
        body->stride_x = body->stride_y = body->slip = 0;
        crowd_put(world, state_units(world->state, shove->link), shove->to);
    }
    for (int32_t i = 0; i < nav->wakes.count; i++) {
        Unit *unit = state_units(world->state, nav->wakes.items[i].link);
        unit->awake_until = MAX_OF(unit->awake_until, nav->wakes.items[i].until);
    }
}

Company crowd_company(const World *world, const Unit *unit, int32_t command) {
    const Grid *grid = &world->nav->grid;
    Point at = unit_position(unit);
    Window window = grid_window(grid, LAYER_FINE, at, unit->radius + grid->widest_unit + TOUCHING);
    Company company = COMPANY_NONE;
    int32_t met = 0;
    EACH_NEAR (link, grid, LAYER_FINE, window) {
        if (++met > THRONG) return COMPANY_STRANGERS;
        const Body *other = &grid->bodies.items[link];
        if (link == unit->link || !point_within(at, other->at, unit->radius + other->radius + TOUCHING)) continue;
        if (command && state_units(world->state, link)->arrived == command) company = COMPANY_ARRIVED;
        if (company == COMPANY_NONE) company = COMPANY_STRANGERS;
    }
    return company;
}
