/* A unit's action manager: its pending queue, its reflexes, and one stack for each channel. */
#pragma once

#include "action/stack.h"

/* Queues a task that task_refusal lets pass, or merges it with its twin. Work is paid for here. */
void manager_schedule(World *world, Unit *unit, const Task *task);

/* Whether a task of this priority would start on that channel in the unit's next turn. */
bool manager_has_room(const World *world, Unit *unit, Name channel, int32_t priority);

/* Whether one more interrupting task fits on the body's stack. */
bool manager_can_interrupt(const World *world, const Unit *unit, const Action *action);

/* The roots of a unit's tasks that have not been ended: started ones from the top down, then pending ones. */
typedef struct Roots {
    Frame *items[CHANNEL_COUNT * LIMIT_STACK_DEPTH + LIMIT_PENDING];
    int32_t count;
} Roots;

void manager_roots(const World *world, const Unit *unit, Roots *roots);

/* Ends one of those, pending or started. The other roots stay valid. */
void manager_end(World *world, Unit *unit, Frame *root, Name reason);

/* Ends all that a dying unit has. */
void manager_clear(World *world, Unit *unit);

/* Puts a task under a later command that asks for the same. */
void manager_renew(World *world, Unit *unit, Frame *root, const Task *task);

/* The unit's turn: reflexes, promotion, expiry, and a tick of each channel. */
void manager_run(World *world, Unit *unit);

/* Whether a reflex is due and holds, and if so its task. */
bool reflex_fires(const Actor *actor, const Reflex *reflex, Task *task);
