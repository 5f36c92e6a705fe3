/* The commands that every ruleset has. */
#include "command/apply.h"
#include "faction/faction.h"

#include "mechanics/life.h"

#include <stdlib.h>

static bool is_any(const Frame *root __attribute__((unused)), const void *context __attribute__((unused))) {
    return true;
}

void player_retire(World *world, int32_t player, Name reason) {
    const Roster *roster = &world->rosters[player];
    world_player(world, player)->resigned = 1;
    faction_end_all(world, player, is_any, NULL, reason);
    while (roster->all.count) unit_retire(world, roster->all.items[roster->all.count - 1], reason, 0);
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
    case WORD_CANCEL: return command_cancel(applying);
    case WORD_RESIGN: player_retire(applying->world, applying->command->player, WORD_RESIGNED); return 0;
    case WORD_SPAWN: return spawn(applying);
    case WORD_DESTROY: return destroy(applying);
    default: return 0;
    }
}
