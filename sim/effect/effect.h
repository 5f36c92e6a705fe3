/* Runs the effects that a tick has called for, and all that they set off.
 *
 * They go in rounds. In each, every effect is worked out from the same state, and only then applied, with harm last. So
 * no unit gains by its place in a table. What those changes trigger makes the next round. */
#pragma once

#include "world/world.h"

/* Ends and begins statuses, and calls for what happens by the clock. */
void effect_keep_up(World *world);

/* Puts passengers where their holders are, and gives each unit the height of its ground. Upkeep does so too. */
void effect_note_places(World *world);

/* Also takes the dead out of the world. */
void effect_resolve(World *world);
