/* A new order, in each of the modes. */
#include "blob/formation.h"
#include "blob/list.h"

#include <stdlib.h>
#include <string.h>

/* Compares the arguments as they were ordered, not as the task has retargeted them. */
static bool serves_the_same(const World *world, const Frame *root, const Task *task) {
    const Order *order = root ? state_orders(world->state, root->order) : NULL;
    if (!order || order->action != task->action->name || order->formation != task->formation) return false;
    Arguments ordered = ARGUMENTS_OF(order);
    return !memcmp(&ordered, &task->arguments, sizeof ordered);
}

/* The task of the order that the unit is at, or will be at once its manager has had its turn. */
static Frame *running_order(const World *world, const Unit *unit) {
    Roots roots;
    Frame *running = NULL;
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        Frame *root = roots.items[i];
        if (root->order && (!running || (!root->started && root->interrupts))) running = root;
    }
    return running;
}

/* That task, if its order came as an interrupt. */
static Frame *running_interrupt(const World *world, const Unit *unit) {
    const Blob *blob = state_blobs(world->state, unit->blob);
    Frame *running = running_order(world, unit);
    EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, running && blob ? blob->interrupts : 0, next)
        if (listing->order == running->order) return running;
    return NULL;
}

Name blob_refusal(const World *world, const Unit *unit, const Task *task, Name mode) {
    if (mode == WORD_REPLACE) return 0;
    if (unit->blob && state_blobs(world->state, unit->blob)->listed >= LIMIT_BLOB_ORDERS) return WORD_TOO_MANY_ORDERS;
    const Frame *ousted = mode == WORD_SWITCH ? running_interrupt(world, unit) : NULL;
    if (ousted && ousted->started && ousted->depth + task->action->height <= LIMIT_STACK_DEPTH) return 0;
    bool fits = mode == WORD_QUEUE || manager_can_interrupt(world, unit, task->action) ||
                serves_the_same(world, running_order(world, unit), task);
    return fits ? 0 : WORD_STACK_FULL;
}

static bool is_one_blob(const World *world, Selection selection) {
    const Blob *blob = state_blobs(world->state, selection.units[0]->blob);
    if (!blob || blob->size != selection.count) return false;
    for (int32_t i = 1; i < selection.count; i++)
        if (selection.units[i]->blob != blob->link) return false;
    return true;
}

/* Ends the body's orders and idle reflexes. A task that does what is now asked is kept, and returned. */
static Frame *clear_body(Change change, Unit *unit, const Task *task) {
    World *world = change.world;
    const Blob *blob = state_blobs(world->state, unit->blob);
    Listing *cursor = state_listings(world->state, unit->cursor);
    Frame *kept = NULL;
    Roots roots;
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        Frame *root = roots.items[i];
        if (root->channel != WORD_BODY || (!root->order && (root->parent || root->priority >= PRIORITY_FACTION)))
            continue;
        if (!kept && serves_the_same(world, root, task)) kept = root;
        if (root->order) list_report(change, blob, WORD_COMPLETED, unit, root->order);
        EACH_LINKED (Listing, listing, world->state, TABLE_LISTINGS, blob ? blob->interrupts : 0, next)
            listing->processing -= listing->order == root->order;
        root->order = 0;
        if (root != kept) manager_end(world, unit, root, WORD_REPLACED);
    }
    if (cursor) cursor->processing--;
    unit->cursor = 0;
    formation_forget(world, unit, kept ? 0 : task->command);
    return kept;
}

static void replace(World *world, Selection selection, const Task *task, Link order) {
    Change replacing = {world, WORD_REPLACED, task->command}, ordering = {world, 0, task->command};
    Blob *blob = is_one_blob(world, selection) ? state_blobs(world->state, selection.units[0]->blob) : NULL;
    Frame **kept = memory_alloc((size_t)selection.count, sizeof *kept);
    for (int32_t i = 0; i < selection.count; i++) {
        Unit *unit = selection.units[i];
        Blob *source = state_blobs(world->state, unit->blob);
        kept[i] = clear_body(replacing, unit, task);
        if (blob || !source) continue;
        list_leave(replacing, unit);
        list_tidy(replacing, source);
    }
    if (blob) {
        while (blob->line) list_remove(replacing, blob, &blob->line, state_listings(world->state, blob->line));
        while (blob->interrupts)
            list_remove(replacing, blob, &blob->interrupts, state_listings(world->state, blob->interrupts));
    } else {
        blob = list_create(ordering, selection.units[0]->player);
        for (int32_t i = 0; i < selection.count; i++) list_join(ordering, blob, selection.units[i]);
    }
    Listing *listing = list_append(ordering, blob, &blob->line, order);
    Task renewed = list_task(world, order, false);
    for (int32_t i = 0; i < selection.count; i++) {
        Unit *unit = selection.units[i];
        list_report((Change){.world = world}, blob, WORD_QUEUED, unit, order);
        if (!kept[i]) {
            list_advance(world, unit, listing);
            continue;
        }
        unit->cursor = listing->link;
        listing->processing++;
        list_report((Change){world, WORD_MERGED, 0}, blob, WORD_PROCESSING, unit, order);
        manager_renew(world, unit, kept[i], &renewed);
    }
    free(kept);
    list_tidy((Change){world, WORD_PASSED, 0}, blob);
}

/* Lists in `to` each order of `from` that some unit of the part still owes. */
static void copy_owed(Change change, Selection part, const Blob *from, Blob *to) {
    const State *state = change.world->state;
    int32_t earliest = INT32_MAX;
    for (int32_t i = 0; i < part.count; i++)
        if (part.units[i]->cursor) earliest = MIN_OF(earliest, state_listings(state, part.units[i]->cursor)->id);
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, from->line, next)
        if (listing->id >= earliest) list_append(change, to, &to->line, listing->order);
    EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, from->interrupts, next) {
        int32_t i = 0;
        while (i < part.count && !state_serves(state, part.units[i], listing->order)) i++;
        if (i < part.count) list_append(change, to, &to->interrupts, listing->order);
    }
}

/* Moves a unit to a blob that lists all it owes, and leaves its tasks as they are. */
static void transfer(Change change, Unit *unit, Blob *to) {
    const State *state = change.world->state;
    Link at = unit->cursor ? state_listings(state, unit->cursor)->order : 0;
    if (unit->blob) list_leave(change, unit);
    list_join(change, to, unit);
    EACH_LINKED (Listing, listing, state, TABLE_LISTINGS, to->line, next) {
        if (unit->cursor || listing->order == at) list_report(change, to, WORD_QUEUED, unit, listing->order);
        if (listing->order != at) continue;
        unit->cursor = listing->link;
        listing->processing++;
        list_report(change, to, WORD_PROCESSING, unit, at);
    }
    EACH_LINKED (Listing, listing, state, TABLE_LISTINGS, to->interrupts, next) {
        if (!state_serves(state, unit, listing->order)) continue;
        listing->processing++;
        list_report(change, to, WORD_QUEUED, unit, listing->order);
        list_report(change, to, WORD_PROCESSING, unit, listing->order);
    }
}

/* The blob whose members are exactly the part, all of which come from one blob or from none. */
static Blob *split_off(World *world, Selection part, int32_t command) {
    Blob *source = state_blobs(world->state, part.units[0]->blob);
    if (source && source->size == part.count) return source;
    Change change = {world, source ? WORD_SPLIT : 0, command};
    Blob *blob = list_create(change, part.units[0]->player);
    if (source) copy_owed(change, part, source, blob);
    for (int32_t i = 0; i < part.count; i++) transfer(change, part.units[i], blob);
    if (source) list_tidy(change, source);
    return blob;
}

static void oust_interrupt(Change change, Unit *unit, const Task *task) {
    Frame *running = running_interrupt(change.world, unit);
    if (!running || serves_the_same(change.world, running, task)) return;
    Link order = running->order;
    running->order = 0;
    manager_end(change.world, unit, running, WORD_REPLACED);
    list_complete(change, unit, order);
}

static void interrupt(World *world, Unit *unit, Listing *listing, Name mode) {
    const Blob *blob = state_blobs(world->state, unit->blob);
    Task task = list_task(world, listing->order, true);
    Actor actor = actor_of_unit(world, unit, WORD_BODY);
    if (mode == WORD_SWITCH) oust_interrupt((Change){world, WORD_REPLACED, task.command}, unit, &task);
    Frame *running = running_order(world, unit);
    bool resent = serves_the_same(world, running, &task);
    formation_take_place(world, unit, &task);
    Name moot = resent ? 0 : task_is_moot(&actor, &task);
    list_report((Change){world, resent ? WORD_MERGED : 0, 0}, blob, WORD_PROCESSING, unit, listing->order);
    listing->processing += !moot;
    if (moot) {
        list_report((Change){world, moot, 0}, blob, WORD_COMPLETED, unit, listing->order);
    } else if (resent) {
        Link before = running->order;
        manager_renew(world, unit, running, &task);
        list_complete((Change){world, WORD_MERGED, task.command}, unit, before);
    } else {
        manager_schedule(world, unit, &task);
    }
}

static void add_to_part(World *world, Selection part, Link order, Name mode) {
    int32_t command = state_orders(world->state, order)->id;
    Blob *blob = split_off(world, part, command);
    Listing *listing =
        list_append((Change){world, 0, command}, blob, mode == WORD_QUEUE ? &blob->line : &blob->interrupts, order);
    for (int32_t i = 0; i < part.count; i++) {
        Unit *unit = part.units[i];
        list_report((Change){.world = world}, blob, WORD_QUEUED, unit, order);
        if (mode != WORD_QUEUE)
            interrupt(world, unit, listing, mode);
        else if (!unit->cursor)
            list_advance(world, unit, listing);
    }
    list_tidy((Change){world, WORD_PASSED, 0}, blob);
}

static int compare_by_blob(const void *left, const void *right) {
    const Unit *a = *(Unit *const *)left, *b = *(Unit *const *)right;
    return a->blob != b->blob ? a->blob - b->blob : a->id - b->id;
}

static void add_to_parts(World *world, Selection selection, Link order, Name mode) {
    qsort(selection.units, (size_t)selection.count, sizeof *selection.units, compare_by_blob);
    for (int32_t first = 0, end = 0; first < selection.count; first = end) {
        while (end < selection.count && selection.units[end]->blob == selection.units[first]->blob) end++;
        add_to_part(world, (Selection){selection.units + first, end - first}, order, mode);
    }
}

void blob_order(World *world, Selection selection, const Task *task, Name mode) {
    Order *order = table_add(&world->state->tables[TABLE_ORDERS], task->command);
    order->action = task->action->name;
    order->input = task->input;
    order->size = selection.count;
    order->listings = 1; /* held here, so that a part which passes it at once does not free it */
    ARGUMENTS_SET(order, task->arguments);
    if ((order->formation = task->formation)) formation_assign(world, selection, order, mode == WORD_QUEUE);
    if (mode == WORD_REPLACE)
        replace(world, selection, task, order->link);
    else
        add_to_parts(world, selection, order->link, mode);
    if (!--order->listings) world_remove_row(world, TABLE_ORDERS, order->link);
    blob_settle(world);
}
