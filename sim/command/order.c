/* Commands whose action is an order of the rules. */
#include "command/apply.h"
#include "faction/faction.h"
#include "mechanics/economy.h"
#include "mechanics/life.h"
#include "mechanics/production.h"
#include "nav/nav.h"

#include <stdlib.h>

/* The building that an order would place. It has no type if the order places none. */
static Birth site_of(const Applying *applying, const Task *task) {
    const Arguments *given = &task->arguments;
    bool places = task->action->places && given->has_point && !given->target;
    return (Birth){.type = places ? rules_meaning(applying->world->rules, given->type)->type : NULL,
                   .player = applying->command->player,
                   .at = {given->x, given->y},
                   .command = task->command,
                   .input = task->input};
}

/* An order to place what is already being built there is an order to go on with it. */
static void adopt_site(const Applying *applying, Task *task) {
    Birth birth = site_of(applying, task);
    const Roster *roster = &applying->world->rosters[birth.player];
    for (int32_t i = 0; birth.type && i < roster->buildings.count; i++) {
        const Unit *site = roster->buildings.items[i];
        if (site->site && site->type == birth.type->name &&
            point_equal(unit_position(site), terrain_snap(birth.at, HALF_OF(site))))
            task->arguments.target = site->id;
    }
}

/* What stands against the order as a whole, once somebody is fit for it. */
static Name site_refusal(const Applying *applying, const Task *task) {
    if (!task->action->places || task->arguments.target) return 0;
    Birth birth = site_of(applying, task);
    if (!birth.type || birth.type->kind != WORD_BUILDING) return WORD_CANNOT;
    if (task->action->pays && !bank_covers(applying->world, birth.player, birth.type->recipe.cost))
        return WORD_TOO_POOR;
    return life_obstacle(applying->world, &birth);
}

static void place_site(Applying *applying, Task *task, int32_t maker) {
    Birth birth = site_of(applying, task);
    if (!birth.type) return;
    birth.maker = maker;
    Unit *site = life_begin(applying->world, &birth);
    if (task->action->pays) bank_pay(applying->world, birth.player, birth.type->recipe.cost, &site->stock);
    task->arguments.target = applying->event.created = site->id;
    holders_note(&applying->world->holders, site->placed, site->input, HOLDER_UNIT, site->id);
}

static Name target_refusal(const Applying *applying, const Task *task) {
    Scope scope = {.world = applying->world, .player = applying->command->player};
    return task->arguments.target && !scope_unit(&scope, task->arguments.target) ? WORD_TARGET_GONE : 0;
}

/* Finds the group too. */
static Name group_refusal(const Applying *applying, Task *task, Actor *group) {
    const Command *command = applying->command;
    *group = actor_of_group(applying->world, command->player, NULL);
    if (command->family && !(group->family = family_find(applying->world, command->player, command->family)))
        return WORD_NO_UNITS;
    if (!task->priority) task->priority = group->family ? PRIORITY_FAMILY : PRIORITY_FACTION;
    Name refusal = target_refusal(applying, task);
    if (!refusal) refusal = task_refusal(group, task);
    return refusal ? refusal : faction_has_room(group) ? site_refusal(applying, task) : WORD_QUEUE_FULL;
}

static Name order_group(Applying *applying, Task *task) {
    Actor group;
    Name refusal = group_refusal(applying, task, &group);
    if (refusal) return refusal;
    place_site(applying, task, 0);
    faction_start(&group, task);
    return 0;
}

static Name unit_refusal(const Applying *applying, Unit *unit, const Task *task, Name mode) {
    if (!unit || unit->player != applying->command->player) return WORD_UNIT_GONE;
    if (unit->site) return WORD_UNFINISHED;
    Actor actor = actor_of_unit(applying->world, unit, task->action->channel);
    Name refusal = task_refusal(&actor, task);
    return refusal || task->action->channel != WORD_BODY ? refusal : blob_refusal(applying->world, unit, task, mode);
}

/* Answers for each unit addressed, and gathers those that take the order. Of work, only the one
 * with the shortest queue does; the others that could are not asked. */
static void select_units(Applying *applying, const Task *task, Name mode, Ints ids, Selection *selection) {
    World *world = applying->world;
    Name of_target = target_refusal(applying, task), of_site = site_refusal(applying, task);
    bool is_work = task->action->channel == WORD_WORK;
    for (int32_t i = 0; i < ids.count; i++) {
        Unit *unit = world_unit(world, ids.items[i]);
        Name refusal = of_target ? of_target : unit_refusal(applying, unit, task, mode);
        if (!refusal) refusal = of_site;
        if (refusal || !is_work) command_answer(applying, ids.items[i], refusal);
        if (refusal) continue;
        if (!is_work || !selection->count)
            selection->units[selection->count++] = unit;
        else if (production_queue(world, unit) < production_queue(world, selection->units[0]))
            selection->units[0] = unit;
    }
    if (is_work && selection->count) command_answer(applying, selection->units[0]->id, 0);
}

static Name order_units(Applying *applying, Task *task) {
    Name mode = applying->command->mode;
    if (task->action->stops && mode != WORD_QUEUE) mode = WORD_REPLACE;
    if (!task->priority) task->priority = PRIORITY_ORDER;
    Ints ids = command_addressees(applying);
    Selection selection = {memory_alloc((size_t)ids.count + 1, sizeof(Unit *)), 0};
    select_units(applying, task, mode, ids, &selection);
    if (selection.count) place_site(applying, task, selection.units[0]->id);
    if (selection.count && task->action->channel == WORD_BODY)
        blob_order(applying->world, selection, task, mode);
    else
        for (int32_t i = 0; i < selection.count; i++) manager_schedule(applying->world, selection.units[i], task);
    free(selection.units);
    free(ids.items);
    return selection.count ? 0 : applying->first_refusal ? applying->first_refusal : WORD_NO_UNITS;
}

Name command_order(Applying *applying, const Action *action) {
    Task task = {.action = action,
                 .arguments = applying->command->arguments,
                 .priority = action->priority,
                 .command = applying->event.id,
                 .input = applying->command->input,
                 .cause = WORD_ORDERED,
                 .formation = applying->command->formation};
    adopt_site(applying, &task);
    return action->for_groups ? order_group(applying, &task) : order_units(applying, &task);
}

bool command_would_be_taken(World *world, const Command *command) {
    const Action *action = rules_meaning(world->rules, command->action)->action;
    if (!action) return !world_player(world, command->player)->resigned;
    Applying applying = {world, command};
    Task task = {.action = action, .arguments = command->arguments, .priority = action->priority};
    adopt_site(&applying, &task);
    if (action->for_groups) return !group_refusal(&applying, &task, &(Actor){0});
    if (target_refusal(&applying, &task) || site_refusal(&applying, &task)) return false;
    bool is_listed = !command->family && !command->faction, is_taken = false;
    Ints ids = is_listed ? command->units : command_addressees(&applying);
    for (int32_t i = 0; i < ids.count && !is_taken; i++)
        is_taken = !unit_refusal(&applying, world_unit(world, ids.items[i]), &task, command->mode);
    if (!is_listed) free(ids.items);
    return is_taken;
}
