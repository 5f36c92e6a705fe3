/* Cancelling a command that is under way, and an input that has not had its tick. */
#include "command/apply.h"
#include "faction/faction.h"
#include "mechanics/economy.h"

#include <stdlib.h>

static void note_orders(World *world, const Blob *blob, Link list) {
    EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, list, next) {
        const Order *order = state_orders(world->state, listing->order);
        holders_note(&world->holders, order->id, order->input, HOLDER_BLOB, blob->link);
    }
}

static void note_tasks(World *world, const Unit *unit) {
    if (unit_is_plan(unit)) holders_note(&world->holders, unit->placed, unit->input, HOLDER_UNIT, unit->id);
    Roots roots;
    manager_roots(world, unit, &roots);
    for (Frame **root = roots.items; root < roots.items + roots.count; root++)
        if (!(*root)->order && !(*root)->parent)
            holders_note(&world->holders, (*root)->command, (*root)->input, HOLDER_UNIT, unit->id);
}

static Ints find_holders(World *world, int32_t command, int32_t input, HolderKind kind) {
    const State *state = world->state;
    if (world->holders.heads) return holders_find(&world->holders, command, input, kind);
    holders_open(&world->holders);
    EACH_ROW (const Blob, blob, state, TABLE_BLOBS) {
        note_orders(world, blob, blob->line);
        note_orders(world, blob, blob->interrupts);
    }
    EACH_ROW (const Unit, unit, state, TABLE_UNITS) note_tasks(world, unit);
    EACH_ROW (const Family, family, state, TABLE_FAMILIES)
        EACH_LINKED (const Job, job, state, TABLE_JOBS, family->jobs, next) {
            const Frame *root = frame_root(state, job->top);
            holders_note(&world->holders, root->command, root->input, HOLDER_FAMILY, family->link);
        }
    EACH_ROW (const Entry, entry, state, TABLE_VOIDS)
        holders_note(&world->holders, 0, entry->key, HOLDER_VOID, entry->link);
    return holders_find(&world->holders, command, input, kind);
}

/* NULL unless the input was cancelled ahead. */
static Entry *find_void(World *world, int32_t input) {
    Ints links = find_holders(world, 0, input, HOLDER_VOID);
    Entry *entry = links.count ? state_voids(world->state, links.items[0]) : NULL;
    free(links.items);
    return entry;
}

static void add_void(World *world, Player *player, int32_t input) {
    if (find_void(world, input)) return;
    Entry *entry = world_add_row(world, TABLE_VOIDS);
    *entry = (Entry){.id = entry->id, .value = 1, .key = input, .next = player->voided, .link = entry->link};
    player->voided = entry->link;
    holders_note(&world->holders, 0, input, HOLDER_VOID, entry->link);
}

bool cancel_spend_void(World *world, const Command *command) {
    const Player *player = world_player(world, command->player);
    Entry *entry = player && player->voided && command->input ? find_void(world, command->input) : NULL;
    if (entry) entry->value = 0;
    return entry != NULL;
}

void cancel_tidy(World *world) {
    if (!world->holders.heads) return;
    holders_close(&world->holders);
    EACH_ROW (Player, player, world->state, TABLE_PLAYERS)
        for (Link *link = &player->voided; *link;) {
            Entry *entry = state_voids(world->state, *link);
            if (entry->value)
                link = &entry->next;
            else
                world_remove_entry(world, TABLE_VOIDS, link, entry->key);
        }
}

typedef struct Cancel {
    Applying *applying;
    bool found;
    int32_t site; /* the id of the one that the command placed, or 0 */
} Cancel;

static bool is_named(const Command *cancel, int32_t command, int32_t input) {
    return cancel->cancel_command ? command == cancel->cancel_command : input == cancel->cancel_input;
}

static bool is_cancelled(const Frame *root, const void *cancel) {
    return !root->parent && is_named(cancel, root->command, root->input);
}

static void count_found(Cancel *cancel, Name action, Arguments arguments) {
    cancel->found = true;
    if (world_action(cancel->applying->world, action)->places && arguments.has_point) cancel->site = arguments.target;
}

static void cancel_in_blob(Cancel *cancel, int32_t link) {
    World *world = cancel->applying->world;
    const Command *command = cancel->applying->command;
    Blob *blob = state_blobs(world->state, link);
    const Link lists[] = {blob->line, blob->interrupts};
    for (int i = 0; blob->player == command->player && i < COUNT_OF(lists); i++)
        EACH_LINKED (const Listing, listing, world->state, TABLE_LISTINGS, lists[i], next) {
            const Order *order = state_orders(world->state, listing->order);
            if (!is_named(command, order->id, order->input)) continue;
            count_found(cancel, order->action, ARGUMENTS_OF(order));
            world->command_work[command->player] += blob->size - 1;
            blob_cancel(world, blob, order->link, cancel->applying->event.id);
            /* A decision's input may have given it more. */
            if (command->cancel_input && blob->id) cancel_in_blob(cancel, link);
            return;
        }
}

/* With no link, in the faction. */
static void cancel_in_family(Cancel *cancel, int32_t link) {
    World *world = cancel->applying->world;
    const Command *command = cancel->applying->command;
    Actor group = actor_of_group(world, command->player, state_families(world->state, link));
    if (group.family && group.family->player != command->player) return;
    EACH_LINKED (const Job, job, world->state, TABLE_JOBS, *group_jobs(&group), next) {
        const Frame *root = frame_root(world->state, job->top);
        if (is_cancelled(root, command)) count_found(cancel, root->action, ARGUMENTS_OF(root));
    }
    faction_end(&group, is_cancelled, command, WORD_CANCELLED);
}

static void cancel_in_unit(Cancel *cancel, int32_t id) {
    World *world = cancel->applying->world;
    const Command *command = cancel->applying->command;
    Unit *unit = world_unit(world, id);
    Roots roots = {.count = 0};
    if (!unit || unit->player != command->player) return;
    if (unit_is_plan(unit) && is_named(command, unit->placed, unit->input)) {
        cancel->found = true;
        cancel->site = id;
    }
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        if (!is_cancelled(roots.items[i], command)) continue;
        cancel->found = true;
        payment_refund(world, command->player, roots.items[i]);
        manager_end(world, unit, roots.items[i], WORD_CANCELLED);
        if (command->cancel_input) cancel_in_unit(cancel, id);
        return;
    }
}

static void cancel_in_each(Cancel *cancel, HolderKind kind, void (*cancel_in)(Cancel *, int32_t)) {
    const Command *command = cancel->applying->command;
    Ints holders = find_holders(cancel->applying->world, command->cancel_command, command->cancel_input, kind);
    for (int32_t i = 0; i < holders.count; i++) cancel_in(cancel, holders.items[i]);
    cancel->applying->world->command_work[command->player] += holders.count;
    free(holders.items);
}

/* Once labour has gone into a site, its materials stay with it. */
static void refund_site(World *world, int32_t player, Unit *site) {
    if (!site || site->player != player || !site->site || site->progress) return;
    stock_pour(world, &site->stock, &world_player(world, player)->stock);
    unit_retire(world, site, WORD_CANCELLED, 0);
}

Name command_cancel(Applying *applying) {
    World *world = applying->world;
    const Command *command = applying->command;
    if (command->cancels_ahead) {
        add_void(world, world_player(world, command->player), command->cancel_input);
        return 0;
    }
    Cancel cancel = {applying};
    cancel_in_each(&cancel, HOLDER_BLOB, cancel_in_blob);
    blob_settle(world);
    cancel_in_family(&cancel, 0);
    cancel_in_each(&cancel, HOLDER_FAMILY, cancel_in_family);
    cancel_in_each(&cancel, HOLDER_UNIT, cancel_in_unit);
    refund_site(world, command->player, world_unit(world, cancel.site));
    return cancel.found ? 0 : WORD_NOTHING_TO_CANCEL;
}
