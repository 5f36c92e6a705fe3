/* The registry of units' core steps. To add one, write a function and give it a row in its file's table. */
#pragma once

#include "action/stack.h"

extern const Step body_steps[], haul_steps[], production_steps[];

static inline Outcome goes_on(void) {
    return (Outcome){0};
}

static inline Outcome succeeds(Name reason) {
    return (Outcome){reason, false};
}

static inline Outcome fails(Name reason) {
    return (Outcome){reason, true};
}

/* NULL if the frame's target is dead or hidden. */
static inline Unit *step_target(const Actor *actor, const Frame *frame) {
    Scope scope = actor_scope(actor, frame);
    return scope_unit(&scope, frame->target);
}

/* Whether `ticks` ticks, this one included, have passed since the frame first asked. */
static inline bool step_timer(const Actor *actor, Frame *frame, int32_t ticks) {
    if (!frame->deadline) frame->deadline = world_tick(actor->world) + MAX_OF(ticks, 1) - 1;
    return world_tick(actor->world) >= frame->deadline;
}

/* One tick of a walk up to another unit. It never succeeds: the caller sees when it is near enough. */
Outcome step_approach(const Actor *actor, const Unit *target);
void step_stop_walking(const Actor *actor, Frame *frame);
