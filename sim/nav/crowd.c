#include "nav/crowd.h"

#include "base/random.h"
#include "nav/steer.h"

enum {
    SLACK = 20,                   /* an overlap that nobody minds */
    TOUCHING = 100,               /* a gap across which units count as touching */
    LONGEST_MOVE = 2 * CLEARANCE, /* less than it takes to jump the corner between two walls */
    RESTING_SPEED = 120,
    WAKE_TICKS = 32,
    WAKE_ROUNDING = 16, /* so that the deadline seldom changes, and costs the tape little */
    SHARES = 8,
    PATIENCE_TICKS = 96,  /* that a line outlasts the latest blow at its head */
    SQUEEZE_PERCENT = 80, /* of the touching distance, to which a friend that stands fast lets a walker come */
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

bool crowd_is_in_host(const World *world, const Unit *unit) {
    enum { HOST = 64 };
    return unit->blob && state_blobs(world->state, unit->blob)->size > HOST;
}

void crowd_seek(World *world, const Unit *unit) {
    world->nav->grid.bodies.items[unit->link].is_sought = true;
}

static Point stride_of(const Body *body) {
    return (Point){body->stride_x, body->stride_y};
}

static bool is_firm(const Body *body) {
    return body->stance == STANCE_FIRM && !body->walks;
}

/* Friends with a longer range let one by, since it has farther to go. */
static bool pass_through(const Body *a, const Body *b, bool are_friends) {
    int slip = MAX_OF(a->slip, b->slip);
    if (b->stance == STANCE_PASSING) return true;
    if (!are_friends) return slip == SLIP_WALKERS && a->walks && b->walks;
    if ((a->attacks && !b->walks && a->range < b->range) || (b->attacks && !a->walks && b->range < a->range))
        return true;
    return slip == SLIP_WALKERS || (slip == SLIP_FRIENDS && !is_firm(a) && !is_firm(b) && !a->waits && !b->waits);
}

/* How many SHARES of their overlap `body` gives way by. */
static int32_t share_of(const Body *body, const Body *other) {
    if (is_firm(body)) return is_firm(other);
    if (body->is_sought && !body->walks) return is_firm(other);
    if (is_firm(other) || (other->is_sought && !other->walks) ||
        (other->waits && body->walks && other->owner == body->owner))
        return SHARES;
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
    /* Straight pushes alone would hold a walker in front of one that comes the other way. */
    bool in_the_way = point_dot(stride, away) < 0 && point_dot(stride, stride_of(other)) < 0;
    if (in_the_way) push = point_add(push, point_scale(aside(stride, away), 1, 2));
    /* They would also drive one at rest along in front of the walker. */
    if (!body->walks && !is_firm(body) && !body->is_sought && point_dot(stride_of(other), away) > 0)
        push = point_add(push, aside(stride_of(other), away));
    return push;
}

/* A unit in a throng goes a way of its own. */
static Point leave_throng(World *world, const Unit *unit) {
    VEC_PUSH(&world->nav->wakes, (Wake){unit->link, wake_deadline(world)});
    return point_scale(drawn_way(world, unit->id), RESTING_SPEED, 32);
}

/* Also lists those who stand fast within a move of it. */
static Point pushes_on(World *world, const Unit *unit, Posts *posts) {
    Nav *nav = world->nav;
    const Grid *grid = &nav->grid;
    const Body *body = &grid->bodies.items[unit->link];
    int32_t margin = body->walks ? abs32(body->stride_x) + abs32(body->stride_y) : RESTING_SPEED;
    Neighbours near;
    if (!grid_neighbours(grid, unit->link, margin, &near)) return leave_throng(world, unit);
    int32_t until = body->walks ? wake_deadline(world) : unit->awake_until;
    Point total = {0, 0};
    bool touched = false;
    for (int32_t i = 0; i < near.count; i++) {
        Link link = near.links[i];
        const Body *other = &grid->bodies.items[link];
        int32_t touch = body->radius + other->radius;
        if (other->is_bodiless) continue;
        bool is_friend = world_is_friend(world, body->owner, other->owner),
             is_post = is_firm(other) || (other->waits && is_friend);
        if (is_post && body->walks && is_friend) touch = touch * SQUEEZE_PERCENT / 100;
        if (is_post && !pass_through(body, other, is_friend))
            posts->items[posts->count++] = (Post){point_sub(other->at, body->at), touch, !is_friend, link};
        if (!point_within(body->at, other->at, touch - SLACK)) continue;
        touched = true;
        if (pass_through(body, other, is_friend)) continue;
        total = point_add(total, push_from(world, unit->link, link, point_sub(body->at, other->at), touch));
        if (!other->walks && !(is_post && body->walks)) VEC_PUSH(&nav->wakes, (Wake){link, until});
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

/* Until when the friends in its way are worth waiting for; 0 if they are not. */
static int32_t patience(const World *world, const Unit *unit, const Body *body, const Posts *posts, bool *joins_line) {
    int32_t until = 0;
    for (const Post *post = posts->items; post < posts->items + posts->count; post++) {
        if (post->is_enemy || !steer_runs_into(stride_of(body), post)) continue;
        const Unit *other = state_units(world->state, post->link);
        if (!body->attacks && other->blob != unit->blob) continue;
        *joins_line |= other->stance != STANCE_FIRM;
        until = MAX_OF(until, other->stance != STANCE_FIRM ? other->waits_until
                              : other->ready_tick          ? (other->ready_tick + PATIENCE_TICKS) | (WAKE_TICKS - 1)
                                                           : 0);
    }
    return until > world_tick(world) ? until : 0;
}

static Shove find_move(World *world, Unit *unit, const Body *body) {
    const Terrain *terrain = world->nav->goings.items[body->terrain].terrain;
    Shove shove = {unit->link, body->at, body->walks ? 0 : unit->waits_until};
    Posts posts;
    posts.count = 0;
    Point move = stride_of(body),
          push = body->stance == STANCE_PASSING || body->is_bodiless ? (Point){0, 0} : pushes_on(world, unit, &posts);
    if (posts.count && body->walks) {
        bool joins_line = false;
        int32_t until = patience(world, unit, body, &posts, &joins_line);
        move = steer_round(terrain, body->at, move, &posts,
                           body->slip == SLIP_TIRED || (until && joins_line) ? NULL : &unit->side);
        if (!move.x && !move.y && (body->slip == SLIP_TIRED || crowd_is_in_host(world, unit)) &&
            (shove.waits_until = until))
            return shove;
    }
    if (push.x || push.y) {
        int32_t limit = body->walks ? clamp32(point_length(stride_of(body)), 1, LONGEST_MOVE) : RESTING_SPEED;
        move = point_add(move, push);
        if (!point_within(move, (Point){0, 0}, limit)) move = point_resize(move, limit);
    }
    Point to = slide(terrain, body->at, posts.count ? steer_deflect(move, &posts) : move);
    if (!posts.count || !steer_meets_enemy(point_sub(to, body->at), &posts)) shove.to = to;
    return shove;
}

void crowd_move(World *world) {
    Nav *nav = world->nav;
    nav->shoves.count = nav->wakes.count = nav->charges.count = 0;
    nav->planning_spent = 0;
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS) {
        const Body *body = &nav->grid.bodies.items[unit->link];
        if (body->walks || (body->mobile && !body->waits && unit->awake_until >= world_tick(world)))
            VEC_PUSH(&nav->shoves, find_move(world, unit, body));
    }
    for (int32_t i = 0; i < nav->shoves.count; i++) {
        const Shove *shove = &nav->shoves.items[i];
        Body *body = &nav->grid.bodies.items[shove->link];
        Unit *unit = state_units(world->state, shove->link);
        body->walks = body->attacks = false;
        body->stride_x = body->stride_y = body->slip = 0;
        unit->waits_until = shove->waits_until;
        crowd_put(world, unit, shove->to);
    }
    for (Link link = 1; link <= world->state->tables[TABLE_UNITS].end; link++)
        nav->grid.bodies.items[link].waits = nav->grid.bodies.items[link].is_sought = false;
    for (int32_t i = 0; i < nav->wakes.count; i++) {
        Unit *unit = state_units(world->state, nav->wakes.items[i].link);
        unit->awake_until = MAX_OF(unit->awake_until, nav->wakes.items[i].until);
    }
}

Company crowd_company(const World *world, const Unit *unit, int32_t command, bool by_rest) {
    Neighbours near;
    if (!grid_neighbours(&world->nav->grid, unit->link, TOUCHING, &near)) return COMPANY_STRANGERS;
    for (int32_t i = 0; command && i < near.count; i++) {
        const Unit *other = state_units(world->state, near.links[i]);
        if (other->arrived == command || (by_rest && other->blob == unit->blob && !other->plan)) return COMPANY_ARRIVED;
    }
    return near.count ? COMPANY_STRANGERS : COMPANY_NONE;
}

static bool stands_fast(const void *context __attribute__((unused)), const Unit *unit) {
    return unit->stance == STANCE_FIRM;
}

bool crowd_is_among_friends(const World *world, const Unit *unit) {
    GridQuery query = {unit_position(unit), unit->radius + 2 * ONE, world->setup->friends[unit->player], stands_fast};
    return grid_nearest(&world->nav->grid, world->state, &query) != NULL;
}
