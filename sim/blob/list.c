#include "blob/list.h"
#include "blob/formation.h"

void list_report(Change change, const Blob *blob, Name event, const Unit *unit, Link order) {
    world_event(change.world, EVENT_BLOB)->blob =
        (BlobEvent){.event = event,
                    .reason = change.reason,
                    .blob = blob->id,
                    .player = blob->player,
                    .unit = unit ? unit->id : 0,
                    .command = order ? state_orders(change.world->state, order)->id : 0,
                    .by_command = change.by_command};
}

Blob *list_create(Change change, int32_t player) {
    Blob *blob = table_add(&change.world->state->tables[TABLE_BLOBS], ++change.world->globals->last_blob);
    blob->player = player;
    list_report(change, blob, WORD_CREATED, NULL, 0);
    return blob;
}

void list_join(Change change, Blob *blob, Unit *unit) {
    assert(!unit->blob && unit->player == blob->player);
    if (blob->first) state_units(change.world->state, blob->first)->blob_before = unit->link;
    unit->blob = blob->link;
    unit->blob_after = blob->first;
    blob->first = unit->link;
    blob->size++;
    list_report(change, blob, WORD_JOINED, unit, 0);
}

void list_leave(Change change, Unit *unit) {
    const State *state = change.world->state;
    Blob *blob = state_blobs(state, unit->blob);
    if (unit->cursor) state_listings(state, unit->cursor)->processing--;
    EACH_LINKED (Listing, listing, state, TABLE_LISTINGS, blob->interrupts, next)
        listing->processing -= state_serves(state, unit, listing->order);
    *(unit->blob_before ? &state_units(state, unit->blob_before)->blob_after : &blob->first) = unit->blob_after;
    if (unit->blob_after) state_units(state, unit->blob_after)->blob_before = unit->blob_before;
    unit->blob = unit->blob_before = unit->blob_after = unit->cursor = 0;
    blob->size--;
    list_report(change, blob, WORD_LEFT, unit, 0);
}

static Link *link_to(const State *state, Link *list, Link listing) {
    while (*list != listing) list = &state_listings(state, *list)->next;
    return list;
}

Listing *list_append(Change change, Blob *blob, Link *list, Link order) {
    Listing *listing = world_add_row(change.world, TABLE_LISTINGS);
    *link_to(change.world->state, list, 0) = listing->link;
    listing->order = order;
    Order *listed = state_orders(change.world->state, order);
    listed->listings++;
    holders_note(&change.world->holders, listed->id, listed->input, HOLDER_BLOB, blob->link);
    blob->listed++;
    assert(blob->listed <= LIMIT_BLOB_ORDERS);
    list_report(change, blob, WORD_ORDER_ADDED, NULL, order);
    return listing;
}

void list_remove(Change change, Blob *blob, Link *list, Listing *listing) {
    Order *order = state_orders(change.world->state, listing->order);
    list_report(change, blob, WORD_ORDER_REMOVED, NULL, listing->order);
    *link_to(change.world->state, list, listing->link) = listing->next;
    blob->listed--;
    world_remove_row(change.world, TABLE_LISTINGS, listing->link);
    if (!--order->listings) world_remove_row(change.world, TABLE_ORDERS, order->link);
}

void list_tidy(Change change, Blob *blob) {
    const State *state = change.world->state;
    for (Listing *head; (head = state_listings(state, blob->line)) && !head->processing;)
        list_remove(change, blob, &blob->line, head);
    for (Listing *listing = state_listings(state, blob->interrupts), *next; listing; listing = next) {
        next = state_listings(state, listing->next);
        if (!listing->processing) list_remove(change, blob, &blob->interrupts, listing);
    }
    if (blob->listed) return;
    change.reason = blob->size ? WORD_FINISHED : WORD_EMPTY;
    while (blob->first) list_leave(change, state_units(state, blob->first));
    list_report(change, blob, WORD_DISSOLVED, NULL, 0);
    world_remove_row(change.world, TABLE_BLOBS, blob->link);
}

Task list_task(const World *world, Link link, bool interrupts) {
    const Order *order = state_orders(world->state, link);
    const Action *action = world_action(world, order->action);
    return (Task){.action = action,
                  .arguments = ARGUMENTS_OF(order),
                  .priority = action->priority ? action->priority : PRIORITY_ORDER,
                  .command = order->id,
                  .input = order->input,
                  .cause = WORD_ORDERED,
                  .order = link,
                  .interrupts = interrupts,
                  .formation = order->formation};
}

void list_advance(World *world, Unit *unit, Listing *listing) {
    const Blob *blob = state_blobs(world->state, unit->blob);
    Actor actor = actor_of_unit(world, unit, WORD_BODY);
    for (; listing; listing = state_listings(world->state, listing->next)) {
        Task task = list_task(world, listing->order, false);
        formation_take_place(world, unit, &task);
        unit->cursor = listing->link;
        list_report((Change){.world = world}, blob, WORD_PROCESSING, unit, listing->order);
        Name moot = task_is_moot(&actor, &task);
        if (!moot) {
            listing->processing++;
            manager_schedule(world, unit, &task);
            return;
        }
        list_report((Change){world, moot, 0}, blob, WORD_COMPLETED, unit, listing->order);
    }
    unit->cursor = 0;
}

void list_complete(Change change, Unit *unit, Link order) {
    const State *state = change.world->state;
    const Blob *blob = state_blobs(state, unit->blob);
    Listing *listing = state_listings(state, unit->cursor);
    list_report(change, blob, WORD_COMPLETED, unit, order);
    if (listing && listing->order == order) {
        listing->processing--;
        list_advance(change.world, unit, state_listings(state, listing->next));
        return;
    }
    EACH_LINKED (Listing, other, state, TABLE_LISTINGS, blob->interrupts, next)
        other->processing -= other->order == order;
}
