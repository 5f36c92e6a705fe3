/* One stack of actions, and the interpreter that runs it. Units, families and factions share it.
 *
 * Pushes and pops nest strictly, and each leaves an event. A task that is ended beneath another
 * is only marked, and pops when it is on top again. */
#pragma once

#include "sense/scope.h"

/* Whose stack it is: a unit's, else a family's, else the faction's. */
typedef struct Actor {
    World *world;
    int32_t player;
    Unit *unit;
    Family *family;
    Link *top;
} Actor;

static inline Actor actor_of_unit(World *world, Unit *unit, Name channel) {
    return (Actor){world, unit->player, unit, NULL, unit_stack(unit, channel)};
}

static inline Scope actor_scope(const Actor *actor, const Frame *frame) {
    Tracer *tracer = actor->world->tracer;
    return (Scope){.world = actor->world,
                   .player = actor->player,
                   .self = actor->unit,
                   .family = actor->family,
                   .frame = frame,
                   .tracer = tracer && actor->unit && actor->unit->id == tracer->unit ? tracer : NULL};
}

/* What is asked of an actor, and why. */
typedef struct Task {
    const Action *action;
    Arguments arguments;
    int32_t priority, command, input;
    Name cause, reflex;
    Link order;
    const Frame *dealer;
    bool interrupts;
    Name formation;
} Task;

/* Why the actor would refuse the task now, or 0. */
Name task_refusal(const Actor *actor, const Task *task);

/* The reason of an exit condition that would end the task as soon as it began, or 0. */
Name task_is_moot(const Actor *actor, const Task *task);

/* What the rules charge for a root of the work channel. */
Amounts task_cost(const World *world, const Frame *root);

/* The task's root, on no list yet. */
Frame *task_create(World *world, const Task *task);

/* Tells whoever waits for a root that it is over, and frees it. It must be on no list. */
void task_retire(const Actor *actor, Frame *root, Outcome outcome);

/* Emits an action event. The pointer holds until the next event. */
ActionEvent *frame_report(const Actor *actor, const Frame *frame, Name event, Name reason);

/* Pushes a root, and suspends the task beneath it. */
void stack_start(const Actor *actor, Frame *root, bool is_new);

/* Runs the task on top for one tick. */
void stack_run(const Actor *actor);

/* Has the top action let go of its route and its seat, as when it is interrupted. */
void stack_halt(const Actor *actor);

/* Ends a task from outside, for a reason that counts as neither success nor failure. */
void stack_cut(const Actor *actor, Frame *root, Name reason);

/* Pops every frame with the same reason. */
void stack_clear(const Actor *actor, Name reason);
