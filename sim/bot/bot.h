/* Runs a bot's decision graphs, and traces every run. */
#pragma once

#include "sense/scope.h"

/* Runs each of the player's graphs that is due in this tick. */
void bot_run(World *world, int32_t player, const Bot *bot);

/* Works out the command of a `do`, in the room that `command->units` has. False if an argument or the address comes out
 * as nothing. */
bool bot_compose(const Scope *scope, const CommandSpec *spec, Command *command);
