#include "command/apply.h"

#include "mechanics/life.h"

#include <stdlib.h>
#include <string.h>

enum { ORDERS_COPIED_PER_WORK = 4 };

/* Passengers go with it, and so go first. None of them holds any. */
void unit_bury(World *world, Unit *unit, Death death) {
    EACH_ROW (Unit, passenger, world->state, TABLE_UNITS) {
        if (!unit->passengers) break;
        if (passenger->holder == unit->id)
            unit_bury(world, passenger, (Death){passenger->id, death.killer, WORD_HOLDER_GONE, death.cause});
    }
    blob_release(world, unit);
    manager_clear(world, unit);
    life_end(world, unit, death);
}

void unit_retire(World *world, Unit *unit, Name reason, int32_t killer) {
    unit_bury(world, unit, (Death){unit->id, killer, reason});
}

Ints command_addressees(const Applying *applying) {
    const World *world = applying->world;
    const Command *command = applying->command;
    const Roster *roster = &world->rosters[command->player];
    const Family *family = command->family ? family_find(world, command->player, command->family) : NULL;
    Ints ids = {0};
    for (int32_t i = 0; i < command->units.count; i++) VEC_PUSH(&ids, command->units.items[i]);
    for (int32_t i = 0; command->faction && i < roster->all.count; i++) VEC_PUSH(&ids, roster->all.items[i]->id);
    EACH_LINKED (const Unit, member, world->state, TABLE_UNITS, family ? family->first : 0, kin)
        VEC_PUSH(&ids, member->id);
    return ids;
}

void command_answer(Applying *applying, int32_t unit, Name refusal) {
    world_event(applying->world, EVENT_ANSWER)->answer = (AnswerEvent){applying->event.id, unit, refusal};
    if (!applying->first_refusal) applying->first_refusal = refusal;
}

/* About how many units' worth of work a command is. Taking part of a blob aside copies the orders that it owes. */
static int32_t work_of(const World *world, const Command *command) {
    const Family *family = command->family ? family_find(world, command->player, command->family) : NULL;
    int32_t work = command->units.count + (command->faction ? world->rosters[command->player].all.count : 0) +
                   (family ? family->size : 0);
    for (int32_t i = 0; command->mode != WORD_REPLACE && i < command->units.count; i++) {
        const Unit *unit = world_unit(world, command->units.items[i]);
        const Blob *blob = unit ? state_blobs(world->state, unit->blob) : NULL;
        if (blob && blob->size != command->units.count) work += blob->listed / ORDERS_COPIED_PER_WORK;
    }
    return MAX_OF(work, 1);
}

bool command_spend(World *world, int32_t player, int32_t work) {
    if (work > LIMIT_COMMAND_WORK - world->command_work[player]) return false;
    world->command_work[player] += work;
    return true;
}

static Name route(Applying *applying) {
    World *world = applying->world;
    const Command *command = applying->command;
    Player *player = world_player(world, command->player);
    if (cancel_spend_void(world, command)) return WORD_CANCELLED;
    if (command->does_not_fit) return WORD_DOES_NOT_FIT;
    if (player && player->resigned) return WORD_PLAYER_OUT;
    /* A player can always resign. */
    bool is_free = command->action == WORD_RESIGN;
    if (!is_free &&
        world->command_work[command->player] >= LIMIT_SPARE_WORK + world->rosters[command->player].all.count)
        return WORD_OVER_BUDGET;
    if (command->units_text || command->target_text) {
        Name refusal = command_address(world, command, &applying->addressed);
        applying->command = command = &applying->addressed;
        applying->event.arguments = command->arguments;
        if (refusal) return refusal;
    }
    if (!command_spend(world, command->player, work_of(world, command)) && !is_free) return WORD_OVER_BUDGET;
    const Action *action = rules_meaning(world->rules, command->action)->action;
    return action ? command_order(applying, action) : command_built_in(applying);
}

/* The command's event goes before all that it causes, and is filled in last. */
Name command_apply(World *world, const Command *command) {
    int32_t place = world->events.list.count;
    world_event(world, EVENT_COMMAND);
    Applying applying = {.world = world,
                         .command = command,
                         .event = {.id = ++world->globals->last_command,
                                   .player = command->player,
                                   .formation = command->formation,
                                   .input = command->input,
                                   .decision = command->decision,
                                   .action = command->action,
                                   .mode = command->mode,
                                   .arguments = command->arguments,
                                   .family = command->family}};
    Name refusal = route(&applying);
    free(applying.addressed.units.items);
    blob_settle(world);
    applying.event.status = refusal ? WORD_REFUSED : applying.first_refusal ? WORD_PARTIAL : WORD_APPLIED;
    applying.event.reason = refusal ? refusal : applying.first_refusal;
    world->events.list.items[place].command = applying.event;
    return refusal;
}

void command_apply_inputs(World *world, const Command *commands, int32_t count) {
    memset(world->command_work, 0, sizeof world->command_work);
    for (int32_t i = 0; i < count; i++)
        if (commands[i].is_decision)
            command_apply_decision(world, &commands[i]);
        else
            command_apply(world, &commands[i]);
    cancel_tidy(world);
}
