/* The ways in which an order ends for a unit: its task is over, it is cancelled, or the unit dies. */
#include "blob/list.h"

void blob_settle(World *world) {
    for (int32_t i = 0; i < world->order_ends.count; i++) {
        OrderEnd end = world->order_ends.items[i];
        Unit *unit = world_unit(world, end.unit);
        list_complete((Change){world, end.reason, 0}, unit, end.order);
        list_tidy((Change){world, WORD_PASSED, 0}, state_blobs(world->state, unit->blob));
    }
    world->order_ends.count = 0;
}

void blob_release(World *world, Unit *unit) {
    Blob *blob = state_blobs(world->state, unit->blob);
    if (!blob) return;
    Change change = {world, WORD_DIED, 0};
    Roots roots;
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++)
        if (roots.items[i]->order) list_report(change, blob, WORD_COMPLETED, unit, roots.items[i]->order);
    list_leave(change, unit);
    for (int32_t i = 0; i < roots.count; i++) roots.items[i]->order = 0;
    list_tidy((Change){world, WORD_PASSED, 0}, blob);
}

static void cancel_for(Change change, Unit *unit, Link order) {
    Roots roots;
    manager_roots(change.world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        if (roots.items[i]->order != order) continue;
        roots.items[i]->order = 0;
        manager_end(change.world, unit, roots.items[i], WORD_CANCELLED);
        list_complete(change, unit, order);
        return;
    }
}

static bool cancel_in(Change change, Blob *blob, Link *list, Link order) {
    const State *state = change.world->state;
    EACH_LINKED (Listing, listing, state, TABLE_LISTINGS, *list, next) {
        if (listing->order != order) continue;
        EACH_LINKED (Unit, unit, state, TABLE_UNITS, blob->first, blob_after) cancel_for(change, unit, order);
        list_remove(change, blob, list, listing);
        list_tidy((Change){change.world, WORD_PASSED, 0}, blob);
        return true;
    }
    return false;
}

void blob_cancel(World *world, Blob *blob, Link order, int32_t by_command) {
    Change change = {world, WORD_CANCELLED, by_command};
    if (!cancel_in(change, blob, &blob->line, order)) cancel_in(change, blob, &blob->interrupts, order);
}
