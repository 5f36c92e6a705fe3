#include "action/stack.h"
#include "game/parts.h"
#include "mechanics/economy.h"
#include "mechanics/figures.h"
#include "mechanics/stats.h"
#include "nav/room.h"

void refresh_from_rules(World *world) {
    EACH_ROW (Status, status, world->state, TABLE_STATUSES)
        status->value = MIN_OF(status->value, rules_meaning(world->rules, status->key)->status->stacks);
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS) {
        unit->claims = 0;
        room_make_fit(world, unit);
        figures_refresh(world, unit);
    }
    EACH_ROW (Player, player, world->state, TABLE_PLAYERS) stats_refresh_player(world, player);
    EACH_ROW (Frame, frame, world->state, TABLE_FRAMES) {
        Unit *target = world_unit(world, frame->target);
        if (target && frame->started && world_action(world, frame->action)->claims) target->claims++;
        if (frame->is_root && frame->channel == WORD_WORK && !frame->paid)
            payment_note(world, frame, task_cost(world, frame));
    }
}
