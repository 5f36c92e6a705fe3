#include "blob/formation.h"

#include "mechanics/combat.h"
#include "nav/room.h"

#include <stdlib.h>
#include <string.h>

enum { ELBOW_ROOM = 300, LINE_BREADTH = 8 /* times its depth */, ON_THE_SPOT = 2 * ONE, FACINGS = 64 };

typedef struct Member {
    Unit *unit;
    Point from;      /* from the middle of them all */
    Point offset;    /* its place, from the order's point */
    int64_t keys[3]; /* to sort by */
} Member;

static int compare_members(const void *left, const void *right) {
    const Member *a = left, *b = right;
    for (int i = 0; i < COUNT_OF(a->keys); i++)
        if (a->keys[i] != b->keys[i]) return a->keys[i] < b->keys[i] ? -1 : 1;
    return a->unit->id - b->unit->id;
}

static Point last_place(const World *world, const Unit *unit) {
    Point place = unit_position(unit);
    EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, unit->cursor, next) {
        const Order *order = state_orders(world->state, listing->order);
        const Entry *own = state_entry(world->state, TABLE_PLACES, unit->places, order->id);
        if (order->has_point) place = own ? (Point){own->value, own->extra} : (Point){order->x, order->y};
    }
    return place;
}

/* Gives their middle. */
static Point gather(const World *world, Selection selection, bool queues, Member *members) {
    Point first = unit_position(selection.units[0]);
    int64_t x = 0, y = 0;
    for (int32_t i = 0; i < selection.count; i++) {
        Unit *unit = selection.units[i];
        members[i] = (Member){unit, queues ? last_place(world, unit) : unit_position(unit)};
        x += members[i].from.x - first.x;
        y += members[i].from.y - first.y;
    }
    Point middle = {first.x + (int32_t)(x / selection.count), first.y + (int32_t)(y / selection.count)};
    for (int32_t i = 0; i < selection.count; i++)
        members[i].offset = members[i].from = point_sub(members[i].from, middle);
    return middle;
}

/* The unarmed go last. Among equals, and within a rank, each keeps its side, so that few paths cross. */
static void form_ranks(const World *world, Member *members, int32_t count, Point ahead, Name shape) {
    int32_t spacing = 0, area = shape == WORD_LINE ? LINE_BREADTH * count : count;
    int32_t breadth = MIN_OF(square_root(area - 1) + 1, count), ranks = (count - 1) / breadth + 1;
    for (Member *member = members; member < members + count; member++) {
        const Unit *unit = member->unit;
        spacing = MAX_OF(spacing, 2 * unit->radius + ELBOW_ROOM);
        member->keys[0] = unit_figure(world, unit, FIGURE_DAMAGE) && !unit_figure(world, unit, FIGURE_CARRY)
                              ? unit_figure(world, unit, FIGURE_RANGE)
                              : INT32_MAX;
        member->keys[1] = -unit_max_hp(world, unit);
        member->keys[2] = -point_dot(member->from, ahead);
    }
    qsort(members, (size_t)count, sizeof *members, compare_members);
    for (int32_t rank = 0; rank < ranks; rank++) {
        Member *first = members + (ptrdiff_t)rank * breadth;
        int32_t size = MIN_OF(breadth, count - rank * breadth);
        for (int32_t i = 0; i < size; i++)
            first[i] = (Member){first[i].unit, first[i].from, .keys = {point_cross(ahead, first[i].from)}};
        qsort(first, (size_t)size, sizeof *first, compare_members);
        for (int32_t i = 0; i < size; i++)
            first[i].offset = point_add(point_scale(ahead, (ranks - 1 - 2 * rank) * spacing, 2 * ONE),
                                        point_scale(point_turn(ahead), (2 * i - size + 1) * spacing, 2 * ONE));
    }
}

/* Those who stand at the point already come from nowhere, so they face the way that moves them least. */
static Point easiest_facing(const World *world, const Member *members, int32_t count, Name shape) {
    Member *trial = memory_alloc((size_t)count, sizeof *trial);
    Point best = {ONE, 0};
    int64_t least = INT64_MAX;
    for (int32_t i = -FACINGS / 8; i < FACINGS / 8; i++) {
        Point ahead = point_resize((Point){ONE, i * ONE * 8 / FACINGS}, ONE);
        for (int quarter = 0; quarter < 4; quarter++, ahead = point_turn(ahead)) {
            int64_t walked = 0;
            memcpy(trial, members, (size_t)count * sizeof *trial);
            form_ranks(world, trial, count, ahead, shape);
            for (const Member *member = trial; member < trial + count; member++)
                walked += point_distance(member->from, member->offset);
            if (walked < least) best = ahead;
            least = MIN_OF(least, walked);
        }
    }
    free(trial);
    return best;
}

/* A place that a wall or the map's edge cuts off from the point is drawn in toward it. */
static Point draw_in(const World *world, const Unit *unit, Point point, Point offset) {
    Terrain *terrain = nav_terrain_of(world, unit);
    Point room = point;
    room_find(world, terrain, point, &room);
    for (int32_t eighths = 8; eighths; eighths--) {
        Point place = point_add(room, point_scale(offset, eighths, 8));
        if (terrain_holds(terrain, place) && terrain_line_clear(terrain, room, place)) return place;
    }
    return point;
}

void formation_assign(World *world, Selection selection, const Order *order, bool queues) {
    Member *members = memory_alloc((size_t)selection.count, sizeof *members);
    Point point = {order->x, order->y}, way = point_sub(point, gather(world, selection, queues, members));
    if (order->formation != WORD_KEEP) {
        Point ahead = point_within(way, (Point){0}, ON_THE_SPOT)
                          ? easiest_facing(world, members, selection.count, order->formation)
                          : point_resize(way, ONE);
        form_ranks(world, members, selection.count, ahead, order->formation);
    }
    for (const Member *member = members; member < members + selection.count; member++) {
        if (!member->unit->cursor) formation_forget(world, member->unit, 0);
        Point place = draw_in(world, member->unit, point, member->offset);
        Entry *entry = world_entry(world, TABLE_PLACES, &member->unit->places, order->id);
        entry->value = place.x;
        entry->extra = place.y;
    }
    free(members);
}

void formation_take_place(World *world, Unit *unit, Task *task) {
    const Entry *place = state_entry(world->state, TABLE_PLACES, unit->places, task->command);
    if (!place) return;
    task->arguments.x = place->value;
    task->arguments.y = place->extra;
    world_remove_entry(world, TABLE_PLACES, &unit->places, task->command);
}

void formation_forget(World *world, Unit *unit, int32_t but) {
    for (Link *link = &unit->places; *link;) {
        Entry *place = state_places(world->state, *link);
        if (place->key == but)
            link = &place->next;
        else
            world_remove_entry(world, TABLE_PLACES, link, place->key);
    }
}
