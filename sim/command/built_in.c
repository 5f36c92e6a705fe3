/* The commands that every ruleset has. */
#include "command/apply.h"
#include "faction/faction.h"
#include "mechanics/economy.h"
#include "mechanics/life.h"

#include <stdlib.h>

static bool is_cancelled(const Frame *root, const void *context) {
    const Command *cancel = context;
    return !root->parent &&
           (cancel->cancel_command ? root->command == cancel->cancel_command : root->input == cancel->cancel_input);
}

static bool cancel_tasks(World *world, Unit *unit, const Command *cancel) {
    Roots roots;
    manager_roots(world, unit, &roots);
    for (int32_t i = 0; i < roots.count; i++) {
        Frame *root = roots.items[i];
        if (!is_cancelled(root, cancel)) continue;
        const Recipe *recipe = rules_recipe(world->rules, root->type);
        if (root->channel == WORD_WORK && world_action(world, root->action)->pays && recipe)
            bank_refund(world, unit->player, recipe->cost);
        manager_end(world, unit, root, WORD_CANCELLED);
        return true;
    }
    return false;
}

static bool placed_site(const World *world, Name action, Arguments arguments) {
    return world_action(world, action)->places && arguments.has_point && arguments.target;
}

/* The id of the site that the command to be cancelled has placed, or 0. */
static int32_t site_to_cancel(const World *world, const Command *cancel) {
    EACH_ROW (const Order, order, world->state, TABLE_ORDERS)
        if ((cancel->cancel_command ? order->id == cancel->cancel_command : order->input == cancel->cancel_input) &&
            placed_site(world, order->action, ARGUMENTS_OF(order)))
            return order->target;
    EACH_ROW (const Job, job, world->state, TABLE_JOBS) {
        const Frame *root = frame_root(world->state, job->top);
        if (is_cancelled(root, cancel) && placed_site(world, root->action, ARGUMENTS_OF(root))) return root->target;
    }
    return 0;
}

/* Once labour has gone into a site, its materials stay with it. */
static void refund_site(World *world, int32_t player, Unit *site) {
    if (!site || site->player != player || !site->site || site->progress) return;
    stock_pour(world, &site->stock, &world_player(world, player)->stock);
    unit_retire(world, site, WORD_CANCELLED, 0);
}

static Name cancel(Applying *applying) {
    World *world = applying->world;
    const Command *command = applying->command;
    if (command->cancels_ahead) {
        world_entry(world, TABLE_VOIDS, &world_player(world, command->player)->voided, command->cancel_input)->value =
            1;
        return 0;
    }
    int32_t site = site_to_cancel(world, command);
    bool found =
        blob_cancel(world, command->player, command->cancel_command, command->cancel_input, applying->event.id);
    found |= faction_end_all(world, command->player, is_cancelled, command, WORD_CANCELLED);
    const Roster *roster = &world->rosters[command->player];
    for (int32_t i = 0; i < roster->all.count; i++) found |= cancel_tasks(world, roster->all.items[i], command);
    if (found) refund_site(world, command->player, world_unit(world, site));
    return found ? 0 : WORD_NOTHING_TO_CANCEL;
}

static bool is_any(const Frame *root __attribute__((unused)), const void *context __attribute__((unused))) {
    return true;
}

static Name resign(const Applying *applying) {
    World *world = applying->world;
    int32_t player = applying->command->player;
    const Roster *roster = &world->rosters[player];
    world_player(world, player)->resigned = 1;
    faction_end_all(world, player, is_any, NULL, WORD_RESIGNED);
    while (roster->all.count) unit_retire(world, roster->all.items[roster->all.count - 1], WORD_RESIGNED, 0);
    return 0;
}

static Name spawn(Applying *applying) {
    const Command *command = applying->command;
    Birth birth = {.type = rules_meaning(applying->world->rules, command->arguments.type)->type,
                   .player = command->player,
                   .at = {command->arguments.x, command->arguments.y},
                   .amount = command->arguments.amount,
                   .family = command->family};
    Name obstacle = life_obstacle(applying->world, &birth);
    if (!obstacle) applying->event.created = life_begin(applying->world, &birth)->id;
    return obstacle;
}

/* For staging, and so it takes anyone's units. */
static Name destroy(Applying *applying) {
    Ints ids = command_addressees(applying);
    Name refusal = ids.count ? WORD_UNIT_GONE : WORD_NO_UNITS;
    for (int32_t i = 0; i < ids.count; i++) {
        Unit *unit = world_unit(applying->world, ids.items[i]);
        command_answer(applying, ids.items[i], unit ? 0 : WORD_UNIT_GONE);
        if (!unit) continue;
        unit_retire(applying->world, unit, WORD_DESTROYED, 0);
        refusal = 0;
    }
    free(ids.items);
    return refusal;
}

Name command_built_in(Applying *applying) {
    switch (applying->command->action) {
    case WORD_CANCEL: return cancel(applying);
    case WORD_RESIGN: return resign(applying);
    case WORD_SPAWN: return spawn(applying);
    case WORD_DESTROY: return destroy(applying);
    default: return 0;
    }
}
