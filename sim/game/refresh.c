#include "action/stack.h"
#include "game/parts.h"
#include "mechanics/economy.h"
#include "nav/room.h"

void refresh_from_rules(World *world) {
    EACH_ROW (Unit, unit, world->state, TABLE_UNITS) {
        nav_set_sight(world, unit, world_type(world, unit)->sight);
        unit->claims = 0;
        room_make_fit(world, unit);
    }
    EACH_ROW (Frame, frame, world->state, TABLE_FRAMES) {
        Unit *target = world_unit(world, frame->target);
        if (target && frame->started && world_action(world, frame->action)->claims) target->claims++;
        if (frame->is_root && frame->channel == WORD_WORK && !frame->paid)
            payment_note(world, frame, task_cost(world, frame));
    }
}
