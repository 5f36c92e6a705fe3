#include "action/march.h"

#include "mechanics/combat.h"
#include "sense/scope.h"

static Link find_listing(const State *state, const Unit *unit, const Order *order) {
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, state_blobs(state, unit->blob)->interrupts, next)
        if (listing->order == order->link) return listing->link;
    return unit->cursor;
}

/* Members that are fighting or have arrived are not waited for. */
static March measure(const World *world, const Blob *blob, const Order *order) {
    March march = {world_tick(world), INT32_MAX};
    int64_t x = 0, y = 0, left = 0, count = 0;
    EACH_LINKED (const Unit, member, world->state, TABLE_UNITS, blob->first, blob_after) {
        const Frame *top = state_frames(world->state, member->body);
        int32_t speed = unit_figure(world, member, FIGURE_SPEED);
        if (!top || !top->has_point || top->target || !speed ||
            frame_root(world->state, member->body)->order != order->link)
            continue;
        march.pace = MIN_OF(march.pace, speed);
        x += member->x - top->x;
        y += member->y - top->y;
        const Corner *corner = state_corners(world->state, member->route);
        Point next = corner ? (Point){corner->x, corner->y} : (Point){top->x, top->y};
        left += point_distance(unit_position(member), next) + (corner ? corner->rest : 0);
        count++;
    }
    march.lag = count ? (Point){(int32_t)(x / count), (int32_t)(y / count)} : (Point){0};
    march.left = count ? (int32_t)(left / count) : 0;
    return march;
}

/* In an order's first tick its members start one by one, and so have nothing to go by yet. */
const March *march_of(World *world, const Unit *unit, const Order *order) {
    Nav *nav = world->nav;
    if (frame_root(world->state, unit->body)->started == world_tick(world)) return NULL;
    Link listing = find_listing(world->state, unit, order);
    while (nav->marches.count <= listing) VEC_PUSH(&nav->marches, (March){0});
    March *march = &nav->marches.items[listing];
    if (march->tick != world_tick(world)) *march = measure(world, state_blobs(world->state, unit->blob), order);
    return march->pace == INT32_MAX ? NULL : march;
}
