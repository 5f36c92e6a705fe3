/* Gives each member of a formation a place of its own at the order's point. */
#pragma once

#include "blob/blob.h"

/* Notes each unit's place. With `queues`, they will come from the end of the orders that they owe. */
void formation_assign(World *world, Selection selection, const Order *order, bool queues);

/* Aims a task for the order at the unit's place, and forgets that. */
void formation_take_place(World *world, Unit *unit, Task *task);

/* Forgets its places, but for that under one command. */
void formation_forget(World *world, Unit *unit, int32_t but);
