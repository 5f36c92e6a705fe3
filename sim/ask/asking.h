/* What questions and choices share. */
#pragma once

#include "game/parts.h"
#include "rules/loader.h"
#include "sense/scope.h"

static inline Context asking_context(const Loader *loader, int32_t player, QuestionUse use) {
    Context context = question_context(loader, player, use.has_unit);
    context.has |= use.has_it ? NEEDS_IT : 0;
    context.it = VALUE_UNIT;
    return context;
}

/* A unit with nothing to do has an action that is aimed at nothing. */
static inline const Frame *asking_top_action(const State *state, const Unit *unit) {
    static const Frame none = {.is_root = 1};
    Link top = !unit ? 0 : unit->body ? unit->body : unit->work ? unit->work : unit->aux;
    return top ? state_frames(state, top) : &none;
}

static inline Scope asking_begin(World *world, Asker asker) {
    world->lists.count = 0;
    world->fog = world->setup->fog && asker.fog;
    world->sees_all = !asker.fog;
    return (Scope){.world = world,
                   .player = asker.player,
                   .is_bot = true,
                   .self = asker.unit,
                   .frame = asking_top_action(world->state, asker.unit),
                   .it = asker.it};
}

static inline void asking_end(World *world) {
    world->fog = world->setup->fog;
    world->sees_all = false;
}
