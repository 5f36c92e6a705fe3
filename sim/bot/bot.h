/* Runs a bot's decision graphs, and traces every run. */
#pragma once

#include "world/world.h"

/* Runs each of the player's graphs that is due in this tick. */
void bot_run(World *world, int32_t player, const Bot *bot);
