/* The movement of an engine that never was: every unit walks a tenth slower. The linker's --wrap
 * sends the simulation's calls here. */
#include "nav/walk.h"

__typeof__(walk_toward) todays_walk __asm__("__real_walk_toward"), old_walk __asm__("__wrap_walk_toward");

Walk old_walk(World *world, Unit *unit, Goal goal, Gait gait, int32_t *left) {
    return todays_walk(world, unit, goal, (Gait){gait.speed * 9 / 10, gait.target, gait.march}, left);
}
